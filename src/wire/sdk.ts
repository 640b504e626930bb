import { messageOf } from "../core/errors.js";
import { type Json, toJson, tryParseJson } from "../core/json.js";
import { NoGrade } from "../core/trace.js";
import type { Reply } from "./types.js";
import type { ClientOptions, HttpHeaders, Post } from "./vendor.js";

interface SdkClient {
  post(path: string, request: { body: string; headers: HttpHeaders }): { asResponse(): Promise<Response> };
}

/** The part that the `openai` and `@anthropic-ai/sdk` clients have in common. */
interface Sdk {
  new (options: object): SdkClient;
  APIConnectionTimeoutError: new () => Error;
}

interface SdkError {
  status?: number;
  headers?: Headers;
  error?: Json;
  cause?: unknown;
}

const AS_JSON = { "content-type": "application/json" };

function retryAfter(headers: Headers | undefined): number | undefined {
  const milliseconds = headers?.get("retry-after-ms");
  const secondsOrDate = headers?.get("retry-after");
  if (!milliseconds && !secondsOrDate) return undefined;
  const wait = milliseconds ? Number(milliseconds) : Number(secondsOrDate) * 1000;
  if (!Number.isNaN(wait)) return Math.max(0, wait);
  return Math.max(0, Date.parse(secondsOrDate ?? "") - Date.now() || 0);
}

export function sdkClient(Client: Sdk, options: ClientOptions): (post: Post) => Promise<Reply> {
  const client = new Client({
    apiKey: options.key,
    baseURL: options.baseUrl,
    defaultHeaders: { ...options.headers, ...AS_JSON },
    timeout: options.timeoutMs,
    maxRetries: 0,
    logLevel: "off",
    fetch: options.fetch,
  });
  return async ({ path, body }) => {
    try {
      // Both bodies travel as text, because the SDKs' own JSON would round integers beyond 2^53.
      const response = await client.post(path, { body: toJson(body), headers: AS_JSON }).asResponse();
      const text = await response.text();
      return { kind: "answered", status: response.status, body: tryParseJson(text), text };
    } catch (error) {
      const { status, headers, error: answer, cause } = error as SdkError;
      if (cause instanceof NoGrade) throw cause;
      if (error instanceof Client.APIConnectionTimeoutError) return { kind: "timeout" };
      if (!status) return { kind: "unreachable", detail: messageOf(cause ?? error) || "the connection failed" };
      return { kind: "answered", status, body: answer, text: messageOf(error), retryAfterMs: retryAfter(headers) };
    }
  };
}
