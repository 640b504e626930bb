import { asList, asObject, type Json, type JsonObject, parseJson, toJson, withPlainNumbers } from "../core/json.js";
import { isNumeric, type Numeric } from "./comparisons.js";

/** Ajv knows no integer beyond 2^53, so the keywords that compare values are checked here where that matters. */
export const EXACT_KEYWORD = "routecheck:exact";

const canonical = (value: Json | undefined): string => {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value !== "object" || value === null) return toJson(value ?? null);
  return `{${Object.entries(value)
    .map(([key, item]) => `${toJson(key)}:${canonical(item)}`)
    .sort()}}`;
};

type Check = (operand: Json, value: Json | undefined) => boolean;
const bound =
  (holds: (limit: Numeric, value: Numeric) => boolean): Check =>
  (limit, value) =>
    !isNumeric(value) || holds(limit as Numeric, value);

const CHECKS: Record<string, Check> = {
  const: (wanted, value) => canonical(wanted) === canonical(value),
  enum: (wanted, value) => asList(wanted).map(canonical).includes(canonical(value)),
  uniqueItems: (_, value) => !Array.isArray(value) || new Set(value.map(canonical)).size === value.length,
  minimum: bound((limit, value) => value >= limit),
  maximum: bound((limit, value) => value <= limit),
  exclusiveMinimum: bound((limit, value) => value > limit),
  exclusiveMaximum: bound((limit, value) => value < limit),
};

/** Moves those keywords under ours, as text, which nothing rounds. */
export function withExactKeywords(schema: JsonObject): JsonObject {
  const moved = Object.keys(CHECKS).filter((key) =>
    key === "uniqueItems" ? schema[key] === true : withPlainNumbers(schema[key]) !== schema[key],
  );
  if (moved.length === 0) return schema;
  const exact = toJson(Object.fromEntries(moved.map((key) => [key, schema[key]])));
  return { ...schema, ...Object.fromEntries(moved.map((key) => [key, undefined])), [EXACT_KEYWORD]: exact };
}

export const holdsExactly = (keywords: string, value: Json | undefined): boolean =>
  Object.entries(asObject(parseJson(keywords))).every(([key, operand = null]) => CHECKS[key]?.(operand, value));
