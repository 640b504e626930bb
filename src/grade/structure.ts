import type { Formats } from "../core/case.js";
import { remembered } from "../core/collections.js";
import type { Finding, Mismatch } from "../core/finding.js";
import { asObject, isObject, type Json, type JsonObject, objectsIn } from "../core/json.js";
import { compileSchemaPattern } from "../core/pattern.js";
import type { Tool } from "../core/tool.js";
import type { Call } from "../core/trace.js";
import { followPointer, schemaMismatches, undeclared } from "./schema.js";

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

const declaredBy = remembered((schema: JsonObject): ((name: string) => boolean) => {
  const parts = partsOf(schema, schema);
  if (parts.some((part) => part.additionalProperties || part.unevaluatedProperties)) return () => true;
  const names = new Set(parts.flatMap((part) => [Object.keys(asObject(part.properties)), part.required].flat()));
  const patterns = parts.flatMap((part) => Object.keys(asObject(part.patternProperties))).map(compileSchemaPattern);
  return (name) => names.has(name) || patterns.some((pattern) => pattern.test(name));
});

const NO_PARAMETERS: JsonObject = {};

export function argumentMismatches(tool: Tool, args: JsonObject, formats?: Formats): Mismatch[] {
  if (tool.kind !== "function") return [];
  const schema = tool.parameters ?? NO_PARAMETERS;
  const extras = Object.entries(args).filter(([name]) => !declaredBy(schema)(name));
  return [
    ...schemaMismatches(schema, args, formats),
    ...extras.map(([name, value]) => undeclared([name], value as Json)),
  ];
}

export function structureFindings(
  { tool, args, malformed }: Call,
  offered: Tool | undefined,
  formats?: Formats,
): Finding[] {
  const about = { dimension: "structure", tool } as const;
  if (malformed !== undefined) return [{ ...about, code: "malformed-arguments", text: malformed }];
  if (args === undefined) return [];
  if (!isObject(args)) return [{ ...about, code: "arguments-not-object", actual: args }];
  if (!offered) return [];
  return argumentMismatches(offered, args, formats).map((mismatch) => ({
    ...about,
    code: "invalid-argument",
    mismatch,
  }));
}
