import type { ErrorObject } from "ajv";
import { DataError, type Pointer } from "../core/errors.js";
import { asList, asObject, isObject, type Json, withPlainNumbers } from "../core/json.js";
import { pathText, show, suggest, TYPE_NAMES } from "../core/text.js";
import { followPointer } from "../grade/schema.js";
import { validate } from "./validator.js";

const MISSING: Record<string, [string, string]> = {
  expect: ["has no expectation", "Add one, such as expect: { calls: [TOOL] }, or { calls: [] } for no call."],
  id: ["has no id", "Add one that is unique and that you will not change."],
};

function subjectOf(root: Json, path: Pointer): string {
  const { value } = followPointer(root, `/${path.join("/")}`);
  if (path[0] === "cases" && path.length <= 2) return isObject(value) && value.id ? `case "${value.id}"` : "this case";
  return pathText(path[0] === "cases" ? path.slice(2) : path) || "the suite";
}

function explain(error: ErrorObject, root: Json): DataError {
  const { path, value } = followPointer(root, error.instancePath);
  const subject = subjectOf(root, path);
  const schema = asObject(error.parentSchema);
  const { additionalProperty: unknown, missingProperty: missing, type } = error.params;
  if (unknown !== undefined)
    return new DataError(
      `unknown key "${unknown}" in ${subject}.`,
      suggest(unknown, Object.keys(asObject(schema.properties))),
      [...path, unknown],
    );
  if (missing !== undefined) {
    const [problem, remedy] = MISSING[missing] ?? [`has no ${missing}`, `Add ${missing}.`];
    return new DataError(`${subject} ${problem}.`, remedy, path);
  }
  const problem = `${subject} is ${value === null ? "empty" : show(value, 60)}`;
  if (error.keyword === "pattern")
    return new DataError(
      `${problem}, which is not a known word.`,
      suggest(String(value), asList(schema.examples).map(String)),
      path,
    );
  if (error.keyword === "minItems" || error.keyword === "minLength")
    return new DataError(`${subject} is empty.`, "Fill it in, or remove the key.", path);
  if (error.keyword !== "type") return new DataError(`${problem}, but ${error.message}.`, "Correct the value.", path);
  const wanted = String(type)
    .split(",")
    .map((name) => TYPE_NAMES[name])
    .join(" or ");
  const needsQuotes = wanted.includes("text") && value !== null && !Array.isArray(value);
  const keys = type === "object" && schema.required ? ` with ${asList(schema.required).join(" and ")}` : "";
  return new DataError(
    `${problem}.`,
    `Write ${wanted}${keys}.${needsQuotes ? " Text that holds a colon, or looks like a number, needs quotes." : ""}`,
    path,
  );
}

export function validateSuite(document: Json): void {
  if (validate(document) || validate(withPlainNumbers(document))) return;
  const errors = validate.errors ?? [];
  // A misspelt key also makes the right one missing; the misspelling is the useful half.
  const error = errors.find(({ keyword }) => keyword === "additionalProperties") ?? errors[0];
  if (error) throw explain(error, document);
}

/** Checks a file that holds only cases. `at` is the path of the list in that file. */
export function validateCases(cases: Json[], at: Pointer): void {
  try {
    validateSuite({ cases });
  } catch (error) {
    throw error instanceof DataError
      ? new DataError(error.problem, error.remedy, [...at, ...error.path.slice(1)])
      : error;
  }
}
