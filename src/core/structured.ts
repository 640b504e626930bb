import type { JsonObject } from "./json.js";
import { isObject } from "./json.js";

/** The schema that a request wants its answer in, wherever its vendor keeps that. */
export function schemaIn(params: JsonObject): JsonObject | undefined {
  for (const [key, value] of Object.entries(params)) {
    if (!isObject(value)) continue;
    const found = /schema$/i.test(key) && value.properties ? value : schemaIn(value);
    if (found) return found;
  }
  return undefined;
}
