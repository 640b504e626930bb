import type { Access, Address } from "../core/agent.js";
import { InputError, messageOf } from "../core/errors.js";
import { type Json, type JsonObject, parseJson, toJson, tryParseJson } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import { NoGrade } from "../core/trace.js";
import { importModule, mainFunction } from "../system/modules.js";
import { displayPath } from "../system/paths.js";
import { isWireName } from "../wire/index.js";
import type { WireName } from "../wire/types.js";
import { lightFetch } from "./fetch.js";

export type Reply =
  | { kind: "answered"; status: number; body: Json | undefined; text: string; retryAfterMs?: number }
  | { kind: "timeout" }
  | { kind: "unreachable"; detail: string };

/** Sends one request once. */
export type Transport = (request: JsonObject) => Promise<Reply>;

const PATHS: Record<WireName, string> = {
  openai: "/chat/completions",
  "openai-responses": "/responses",
  anthropic: "/v1/messages",
};

const vendorOf = ({ provider }: Address): string => (provider === "anthropic" ? "ANTHROPIC" : "OPENAI");
const keyNameOf = (address: Address): string => address.apiKeyEnv ?? `${vendorOf(address)}_API_KEY`;
export const keyOf = (address: Address, access: Access, env: Env): string | undefined =>
  access.key ?? (env[keyNameOf(address)]?.trim() || undefined);

export function baseUrlOf(address: Address, env: Env): string {
  const hosted = address.provider === "anthropic" ? "https://api.anthropic.com" : "https://api.openai.com/v1";
  const url = (
    address.baseUrl ||
    env[`${vendorOf(address)}_BASE_URL`] ||
    env[address.provider === "anthropic" ? "ANTHROPIC_API_URL" : "OPENAI_API_BASE"] ||
    hosted
  ).replace(/\/+$/, "");
  return address.provider === "anthropic" ? url.replace(/\/v1$/, "") : url;
}

/** The variable that has to be set before the model can be called, if there is one. */
export function missingKey(address: Address, access: Access, env: Env): string | undefined {
  if (access.missing) return access.missing;
  if (keyOf(address, access, env)) return undefined;
  const hasOwnAuthentication = Object.keys(access.headers).some((name) => /authorization|key/i.test(name));
  return address.apiKeyEnv ?? (isWireName(address.provider) && !hasOwnAuthentication ? keyNameOf(address) : undefined);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const [milliseconds, given] = [headers?.get("retry-after-ms"), headers?.get("retry-after")];
  if (!milliseconds && !given) return undefined;
  const wait = milliseconds ? Number(milliseconds) : Number(given) * 1000;
  return Math.max(0, Number.isNaN(wait) ? Date.parse(given ?? "") - Date.now() || 0 : wait);
}

interface SdkError {
  status?: number;
  headers?: Headers;
  error?: Json;
  cause?: unknown;
}

async function sdkTransport(address: Address, access: Access, env: Env, timeoutMs: number): Promise<Transport> {
  const options = {
    apiKey: keyOf(address, access, env) ?? "none",
    baseURL: baseUrlOf(address, env),
    defaultHeaders: { ...access.headers, "content-type": "application/json" },
    timeout: timeoutMs,
    maxRetries: 0,
    logLevel: "off" as const,
    fetch: lightFetch,
  };
  const Sdk =
    address.provider === "anthropic" ? (await import("@anthropic-ai/sdk")).default : (await import("openai")).default;
  const client = new Sdk(options);
  const path = PATHS[address.provider as WireName];
  return async (request) => {
    try {
      // Both bodies travel as text, because the SDKs' own JSON would round integers beyond 2^53.
      const response = await client
        .post(path, { body: toJson(request), headers: { "content-type": "application/json" } })
        .asResponse();
      const text = await response.text();
      return { kind: "answered", status: response.status, body: tryParseJson(text), text };
    } catch (error) {
      const { status, headers, error: body, cause } = error as SdkError;
      if (cause instanceof NoGrade) throw cause;
      if (error instanceof Sdk.APIConnectionTimeoutError) return { kind: "timeout" };
      if (status) return { kind: "answered", status, body, text: messageOf(error), retryAfterMs: retryAfter(headers) };
      return { kind: "unreachable", detail: messageOf(cause ?? error) || "the connection failed" };
    }
  };
}

async function moduleTransport(file: string, timeoutMs: number): Promise<Transport> {
  const exports = await importModule(file).catch((error) => {
    throw new InputError(
      `the provider module does not load: ${messageOf(error)}`,
      "Check that it runs, and that its dependencies are installed.",
      displayPath(file),
    );
  });
  const answer = mainFunction(exports);
  if (!answer)
    throw new InputError(
      "the provider module exports no function.",
      "Export one by default that answers a model turn.",
      displayPath(file),
    );
  return async (request) => {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<Reply>((resolve) => {
      timer = setTimeout(resolve, timeoutMs, { kind: "timeout" });
    });
    const ask = async (): Promise<Reply> => {
      const text = toJson((await answer(parseJson(toJson(request)))) ?? null);
      return { kind: "answered", status: 200, body: parseJson(text), text };
    };
    try {
      return await Promise.race([ask(), late]);
    } catch (error) {
      const status = (error as SdkError | undefined)?.status;
      if (typeof status === "number") return { kind: "answered", status, body: undefined, text: messageOf(error) };
      throw new NoGrade("crash", `The provider module threw: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  };
}

export const openTransport = (address: Address, access: Access, env: Env, timeoutMs: number): Promise<Transport> =>
  access.module ? moduleTransport(access.module, timeoutMs) : sdkTransport(address, access, env, timeoutMs);
