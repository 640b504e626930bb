import { cached } from "../core/collections.js";
import { asObject, isObject, type Json, type JsonObject, objectsIn } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import { clip, show } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Call, Finding } from "../core/trace.js";
import { followPointer, type Mismatch, mismatchText, pathText, schemaMismatches, undeclared } from "./schema.js";

/** A schema and the others that apply to the same value. */
export function partsOf(schema: JsonObject, root: JsonObject, seen = new Set<JsonObject>()): JsonObject[] {
  if (seen.has(schema)) return [];
  seen.add(schema);
  const target = typeof schema.$ref === "string" ? followPointer(root, schema.$ref).value : undefined;
  const dependent = Object.values({ ...asObject(schema.dependentSchemas), ...asObject(schema.dependencies) });
  const others = objectsIn(
    [target, schema.allOf, schema.anyOf, schema.oneOf, schema.then, schema.else, dependent].flat(),
  );
  return [schema, ...others.flatMap((other) => partsOf(other, root, seen))];
}

const declarations = new WeakMap<JsonObject, (name: string) => boolean>();

function declares(schema: JsonObject, name: string): boolean {
  return cached(declarations, schema, () => {
    const parts = partsOf(schema, schema);
    if (parts.some((part) => part.additionalProperties || part.unevaluatedProperties)) return () => true;
    const names = new Set(parts.flatMap((part) => [Object.keys(asObject(part.properties)), part.required].flat()));
    const patterns = parts.flatMap((part) => Object.keys(asObject(part.patternProperties))).map(compilePattern);
    return (key: string) => names.has(key) || patterns.some((pattern) => pattern.test(key));
  })(name);
}

const NO_PARAMETERS: JsonObject = {};

export function argumentMismatches(tool: Tool, args: JsonObject): Mismatch[] {
  if (tool.kind !== "function") return [];
  const schema = tool.parameters ?? NO_PARAMETERS;
  const extras = Object.entries(args).filter(([name]) => !declares(schema, name));
  return [...schemaMismatches(schema, args), ...extras.map(([name, value]) => undeclared([name], value as Json))];
}

export function structureFindings(call: Call, tool: Tool | undefined): Finding[] {
  const finding = (message: string, path?: string): Finding => ({
    dimension: "structure",
    message,
    tool: call.tool,
    path,
  });
  if (call.malformed !== undefined)
    return [finding(`${call.tool}: the arguments are not valid JSON: ${clip(call.malformed, 120)}`)];
  if (call.args === undefined) return [];
  if (!isObject(call.args))
    return [finding(`${call.tool}: the arguments are ${show(call.args)}, expected a JSON object`)];
  if (!tool) return [];
  return argumentMismatches(tool, call.args).map((mismatch) =>
    finding(mismatchText(mismatch, call.tool), pathText(mismatch.path)),
  );
}
