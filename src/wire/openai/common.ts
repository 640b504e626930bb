// What Chat Completions and Responses have in common.
import { asNumber, asObject, asText, isObject, type Json, type JsonObject, mapLeaves } from "../../core/json.js";
import { malformedCall } from "../common.js";
import { readGoogleError } from "../google/errors.js";
import type { ProviderError, Tokens, Wire } from "../types.js";

/** Some compatible servers answer a call that they cannot parse with an error that holds it. Google's gives its own. */
export function readOpenAiError(body: JsonObject, text: string): ProviderError {
  const error = readGoogleError(body, text);
  const { code, failed_generation: generated } = isObject(body.error) ? body.error : body;
  if (code !== "tool_use_failed") return error;
  return { ...error, malformedCall: malformedCall(asText(generated) ?? error.message) };
}

type Count = Json | undefined;

export function tokensOf(input: Count, output: Count, total: Count, details: Json | undefined): Tokens | undefined {
  if (typeof input !== "number" || typeof output !== "number") return undefined;
  const { cached_tokens: cached, cache_write_tokens: written } = asObject(details);
  return {
    input,
    // Some providers bill reasoning on top of the output that they state. Their total holds it.
    output: Math.max(output, (asNumber(total) ?? 0) - input),
    cached: asNumber(cached) ?? 0,
    cacheWrite: asNumber(written) ?? 0,
  };
}

function unforced(request: JsonObject, anyTool: boolean): JsonObject {
  const { tool_choice: choice } = request;
  if (choice === undefined || choice === "auto" || choice === "none") return request;
  if (asObject(choice).type !== "allowed_tools") return { ...request, tool_choice: anyTool ? "required" : undefined };
  const automatic = mapLeaves(choice, (leaf) => (leaf === "required" ? "auto" : leaf));
  return anyTool ? request : { ...request, tool_choice: automatic };
}

export const ofBothApis = {
  takesLateInstructions: true,
  // OpenAI caches by itself, on each machine. The key sends requests that share a prefix to the same one.
  withCacheMarks: (request, { key }) =>
    request.prompt_cache_key === undefined ? { ...request, prompt_cache_key: key } : request,
  readError: readOpenAiError,
  unforced,
} satisfies Partial<Wire>;
