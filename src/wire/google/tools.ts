// Gemini lists functions in groups. Inside routecheck each stands alone, as `{functionDeclaration}`.
import { asList, asObject, isObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { extraFor, objectSchemaOf } from "../common.js";
import type { ToolShape } from "../vendor.js";

const WRAPPER = "functionDeclaration";
const BUILTIN =
  /^(google(Search(Retrieval)?|Maps)|codeExecution|urlContext|retrieval|fileSearch|computerUse|mcpServers|\w+(Web|Ai)Search)$/;

const camelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());

/** The API takes its keys in snake case too, and some clients write them so. */
export const inCamelCase = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [camelCase(key), value]));

const mapValues = (object: Json, change: (value: Json | undefined) => Json): JsonObject =>
  Object.fromEntries(Object.entries(asObject(object)).map(([key, value]) => [key, change(value)]));

function keywordOf(key: string, value: Json): [string, Json] {
  if (key === "properties") return [key, mapValues(value, asJsonSchema)];
  if (key === "defs") return ["$defs", mapValues(value, asJsonSchema)];
  if (key === "ref") return ["$ref", String(value).replace("#/defs/", "#/$defs/")];
  if (key === "anyOf") return [key, asList(value).map(asJsonSchema)];
  if (key === "items" && isObject(value)) return [key, asJsonSchema(value)];
  if (key === "type") return [key, typeof value === "string" ? value.toLowerCase() : value];
  // Whole numbers travel as text.
  return [key, /^(min|max)(Items|Length|Properties)$/.test(key) ? Number(value) : value];
}

/** From the subset of OpenAPI that `parameters` is written in. */
function asJsonSchema(written: Json | undefined): JsonObject {
  const { nullable, ...keywords } = inCamelCase(asObject(written));
  const present = Object.entries(keywords).flatMap(([key, value]) =>
    value == null || value === "TYPE_UNSPECIFIED" ? [] : [keywordOf(key, value)],
  );
  const schema: JsonObject = Object.fromEntries(present);
  const isNumeric = schema.type === "integer" || schema.type === "number";
  if (isNumeric && schema.enum) schema.enum = asList(schema.enum).map(Number);
  return nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
}

function membersOf(raw: JsonObject): JsonObject[] | undefined {
  const { functionDeclarations, ...others } = inCamelCase(raw);
  if (!functionDeclarations) return undefined;
  return [
    ...objectsIn(asList(functionDeclarations)).map((declaration) => ({ [WRAPPER]: declaration })),
    ...Object.entries(others).flatMap(([key, value]) => (value ? [{ [key]: value }] : [])),
  ];
}

const builtinName = (raw: JsonObject): string | undefined =>
  raw.name === undefined && raw.type === undefined
    ? Object.keys(raw)
        .map(camelCase)
        .find((key) => BUILTIN.test(key))
    : undefined;

export const geminiShape: ToolShape = {
  name: "gemini",
  schemaKey: "parameters",
  wrapper: WRAPPER,
  fitsBare: (raw) => isObject(inCamelCase(raw).parametersJsonSchema) || asObject(raw.parameters).type === "OBJECT",
  fits: (raw) => isObject(raw[WRAPPER]) || builtinName(raw) !== undefined || membersOf(raw) !== undefined,
  builtinName,
  membersOf,
  schema: {
    keys: ["parametersJsonSchema", "parameters_json_schema"],
    read(body) {
      const { parameters, parametersJsonSchema } = inCamelCase(body);
      if (isObject(parametersJsonSchema)) return { parameters: parametersJsonSchema };
      return isObject(parameters) ? { parameters: asJsonSchema(parameters), written: { parameters } } : {};
    },
  },
};

export function writeTool(tool: Tool): Json {
  if (tool.kind === "builtin") return tool.extra ?? null;
  const { name, description, parameters, kind } = tool;
  const takesNothing = !parameters && kind === "function";
  const schema = tool.written ?? (takesNothing ? {} : { parametersJsonSchema: objectSchemaOf(tool) });
  return { [WRAPPER]: { name, description, ...schema, ...extraFor(tool, "gemini") } };
}

export const ungrouped = (tools: Json | undefined): JsonObject[] =>
  objectsIn(asList(tools)).flatMap((tool) => membersOf(tool) ?? [tool]);

export function grouped(tools: Json | undefined): Json[] {
  const functionDeclarations = objectsIn(objectsIn(tools).map((tool) => tool[WRAPPER]));
  const builtins = objectsIn(tools).filter((tool) => !tool[WRAPPER]);
  return [...(functionDeclarations.length > 0 ? [{ functionDeclarations }] : []), ...builtins];
}
