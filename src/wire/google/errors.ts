import { asObject, asText, type JsonObject, objectsIn } from "../../core/json.js";
import { readErrorObject } from "../common.js";
import type { ProviderError } from "../types.js";

// Its limits are counted by the minute, which the attempts at a request must outlast.
const USUAL_WAIT_MS = 8000;

export function readGoogleError(body: JsonObject, text: string): ProviderError {
  const { status, details } = asObject(body.error);
  const delay = objectsIn(details)
    .map(({ retryDelay }) => asText(retryDelay))
    .find(Boolean);
  const usualWait = status === "RESOURCE_EXHAUSTED" ? USUAL_WAIT_MS : undefined;
  return { ...readErrorObject(body, text), waitMs: delay ? Number.parseFloat(delay) * 1000 || 0 : usualWait };
}
