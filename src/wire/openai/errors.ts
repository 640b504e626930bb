import { asText, isObject, type JsonObject } from "../../core/json.js";
import { malformedCall } from "../common.js";
import { readGoogleError } from "../google/errors.js";
import type { ProviderError } from "../types.js";

/** Some compatible servers answer a call that they cannot parse with an error that holds it. Google's gives its own. */
export function readOpenAiError(body: JsonObject, text: string): ProviderError {
  const error = readGoogleError(body, text);
  const { code, failed_generation: generated } = isObject(body.error) ? body.error : body;
  if (code !== "tool_use_failed") return error;
  return { ...error, malformedCall: malformedCall(asText(generated) ?? error.message) };
}
