import type { Access, Address } from "../core/agent.js";
import { InputError, messageOf } from "../core/errors.js";
import { type JsonObject, parseJson, toJson } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import { NoGrade } from "../core/trace.js";
import { importModule, mainFunction } from "../system/modules.js";
import { displayPath } from "../system/paths.js";
import { findProvider } from "../wire/index.js";
import type { Reply } from "../wire/types.js";
import { baseUrlOf, keyOf } from "./endpoint.js";
import { lightFetch } from "./fetch.js";

/** Sends one request once. */
export type Transport = (request: JsonObject) => Promise<Reply>;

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
      const status = (error as { status?: unknown } | undefined)?.status;
      if (typeof status === "number") return { kind: "answered", status, body: undefined, text: messageOf(error) };
      throw new NoGrade("crash", "The provider module threw.", { quote: messageOf(error) });
    } finally {
      clearTimeout(timer);
    }
  };
}

export async function openTransport(address: Address, access: Access, env: Env, timeoutMs: number): Promise<Transport> {
  const provider = findProvider(address.provider);
  if (!provider) return moduleTransport(access.module ?? address.provider, timeoutMs);
  const { vendor, api } = provider;
  const send = await vendor.connect({
    baseUrl: baseUrlOf(vendor, address, env),
    key: keyOf(address, access, env) ?? "none",
    headers: access.headers,
    timeoutMs,
    fetch: lightFetch,
  });
  return (request) => send(api.toPost(request));
}
