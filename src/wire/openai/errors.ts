import { asObject, asText, isObject, type JsonObject, tryParseJson } from "../../core/json.js";
import type { ModelCall } from "../../core/trace.js";
import { readErrorObject } from "../common.js";
import type { ProviderError } from "../types.js";

function malformedCall(generated: string): ModelCall {
  const asJson = asText(asObject(tryParseJson(generated)).name);
  const inText = /(?:<function=|"name":\s*")([\w.-]+)/.exec(generated)?.[1];
  return { id: "call_0", tool: asJson ?? inText ?? "", malformed: generated };
}

/** Some compatible servers answer a call that they cannot parse with an error that holds it. */
export function readOpenAiError(body: JsonObject, text: string): ProviderError {
  const error = readErrorObject(body, text);
  const { code, failed_generation: generated } = isObject(body.error) ? body.error : body;
  if (code !== "tool_use_failed") return error;
  return { ...error, malformedCall: malformedCall(asText(generated) ?? error.message) };
}
