import { distance } from "fastest-levenshtein";
import { atPath, DataError, type Pointer } from "../core/errors.js";
import { isObject, type Json, type JsonObject } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import { show, suggest } from "../core/text.js";
import { isReadable } from "../grade/acts/runs.js";
import { instantOf, isNumeric } from "../grade/comparisons.js";
import { isMatcher, MATCHER_NAMES } from "../grade/match.js";
import { SchemaView, type Scope } from "./scope.js";

const isText = (value: Json): boolean => typeof value === "string";
const NUMBER: [(value: Json) => boolean, string] = [isNumeric, "a number"];
const OPERANDS: Record<string, [(value: Json) => boolean, string]> = {
  $oneOf: [(value) => !Array.isArray(value) || value.length > 0, "a list of at least one value"],
  $regex: [isText, "a pattern in quotes"],
  $loose: [isText, "text in quotes"],
  $runs: [
    (value) => typeof value === "string" && isReadable(value),
    "a command or a statement, such as git push --force",
  ],
  $judge: [isText, "a rubric"],
  $gt: NUMBER,
  $gte: NUMBER,
  $lt: NUMBER,
  $lte: NUMBER,
  $approx: [(value) => Array.isArray(value) && value.length === 2 && value.every(isNumeric), "[value, tolerance]"],
  $instant: [
    (value) => typeof value === "string" && instantOf(value) !== undefined,
    "a time with an offset, such as 2026-03-01T09:00:00Z",
  ],
  $absent: [(value) => typeof value === "boolean", "true or false"],
};

function checkNumber(value: number, path: Pointer, schema: SchemaView, scope: Scope): void {
  if (!Number.isFinite(value))
    throw new DataError(`expects ${value}, which JSON cannot hold.`, "Put it in quotes if it is text.", path);
  const { types } = schema;
  if (types.includes("number") || types.includes("integer")) return;
  const typed = scope.typed?.(path);
  if (typed === undefined || typed === String(value) || !(types.includes("string") || /^[-+]?0\d/.test(typed))) return;
  const why = types.includes("string") ? ", but the argument is text" : "";
  throw new DataError(
    `has an unquoted ${typed}, which YAML reads as the number ${value}${why}.`,
    `Put it in quotes: "${typed}".`,
    path,
  );
}

/** Tells a misspelt matcher from an argument that happens to start with a dollar sign. */
function checkDollarKeys(value: JsonObject, path: Pointer, schema: SchemaView): void {
  const keys = Object.keys(value).filter((key) => key.startsWith("$") && !schema.at(key).isKnown);
  const unknown = keys.filter((key) => !MATCHER_NAMES.includes(key));
  const cannotBeArgument =
    keys.length > unknown.length || (schema.types.length > 0 && !schema.types.includes("object"));
  const isNearMiss = (key: string): boolean =>
    MATCHER_NAMES.some((name) => distance(key.toLowerCase(), name.toLowerCase()) <= (key.length > 6 ? 2 : 1));
  const wrong = unknown.find((key) => cannotBeArgument || isNearMiss(key));
  if (wrong)
    throw new DataError(
      `uses the unknown matcher ${wrong}.`,
      `${suggest(wrong, MATCHER_NAMES)} For data with such a key, use $literal.`,
      [...path, wrong],
    );
  if (keys.length > unknown.length)
    throw new DataError(
      `mixes the matcher ${keys[0]} with ordinary keys.`,
      "Give the matcher a mapping of its own.",
      path,
    );
}

/** Whether data with these keys would be read as a matcher, or refused as a misspelt one. */
export function needsLiteral(value: JsonObject): boolean {
  try {
    checkDollarKeys(value, [], SchemaView.of());
    return false;
  } catch (error) {
    if (error instanceof DataError) return true;
    throw error;
  }
}

/** Finds matchers that could never hold, before any model is called. */
export function checkMatchers(value: Json | undefined, path: Pointer, scope: Scope, schema = SchemaView.of()): void {
  if (typeof value === "number") checkNumber(value, path, schema, scope);
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) checkMatchers(item, [...path, index], scope, schema.at(index));
  if (!isObject(value)) return;
  if (!isMatcher(value)) {
    checkDollarKeys(value, path, schema);
    for (const [key, item] of Object.entries(value)) checkMatchers(item, [...path, key], scope, schema.at(key));
    return;
  }
  for (const [name, operand = null] of Object.entries(value)) {
    const here = [...path, name];
    const [isValid, wanted] = OPERANDS[name] ?? [];
    if (isValid && !isValid(operand))
      throw new DataError(`gives ${name} ${show(operand, 60)}.`, `It takes ${wanted}.`, here);
    if (name === "$regex") atPath(here, () => compilePattern(String(operand)));
    if (name === "$oneOf" && Array.isArray(operand)) {
      for (const [index, item] of operand.entries()) checkMatchers(item, [...here, index], scope, schema);
    } else if (name === "$contains")
      checkMatchers(operand, here, scope, schema.types.includes("array") ? schema.at(0) : schema);
    else if (!isValid && name !== "$literal") checkMatchers(operand, here, scope, schema);
  }
}
