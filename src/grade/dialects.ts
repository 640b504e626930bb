import { asList, asObject, isObject, type Json, type JsonObject, omit, own } from "../core/json.js";
import { withExactKeywords } from "./exact.js";

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"];
const SUBSCHEMAS = [
  ...["items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames"],
  ...["unevaluatedProperties", "unevaluatedItems", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
];

const convert = (value: Json | undefined): Json | undefined => {
  if (Array.isArray(value)) return value.map((item) => convert(item) ?? null);
  return isObject(value) ? toDraft2020(value) : value;
};

/** Rewrites what draft-04, draft-07 and OpenAPI say differently, so that one validator reads them all. */
export function toDraft2020(written: JsonObject): JsonObject {
  const schema = omit(written, ["$schema", "id", "nullable", "$async"]);
  for (const key of SUBSCHEMAS) if (key in schema) schema[key] = convert(schema[key]);
  for (const key of SCHEMA_MAPS) {
    const map = schema[key];
    if (isObject(map))
      schema[key] = Object.fromEntries(Object.entries(map).map(([name, item]) => [name, convert(item)]));
  }
  if (Array.isArray(schema.items)) [schema.prefixItems, schema.items] = [schema.items, schema.additionalItems];
  // A reference into a tuple has to move with it.
  if (typeof schema.$ref === "string")
    schema.$ref = schema.$ref.replace(/(?<!\/properties)\/(?:items(?=\/\d+(?:\/|$))|(additionalItems))/g, (_, rest) =>
      rest ? "/items" : "/prefixItems",
    );
  if (!Array.isArray(schema.required)) schema.required = undefined;
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] === "boolean") schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
  }
  if (schema.type !== undefined) {
    const types = asList(schema.type).map((type) => String(type).toLowerCase());
    schema.type = written.nullable === true && !types.includes("null") ? [...types, "null"] : types;
  }
  // Ajv passes over a property of this name, but not over a pattern for it.
  const proto = own(asObject(schema.properties), "__proto__");
  if (proto !== undefined) schema.patternProperties = { ...asObject(schema.patternProperties), "^__proto__$": proto };
  return withExactKeywords(schema);
}
