import type { JsonObject } from "../core/json.js";
import { asObject, asText, objectsIn } from "../core/json.js";
import generated from "./report.schema.json" with { type: "json" };

/** The build makes it from the report's types. */
export const REPORT_SCHEMA = generated as unknown as JsonObject;

/** A schema, and all those that it refers to or offers as alternatives. */
export function branchesIn(part: JsonObject): JsonObject[] {
  const name = asText(part.$ref)?.replace("#/definitions/", "") ?? "";
  const target = asObject(REPORT_SCHEMA.definitions)[name];
  return [part, ...objectsIn([target, part.anyOf].flat()).flatMap(branchesIn)];
}
