import { Ajv2020, type ErrorObject, type Options, type ValidateFunction } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Formats } from "../core/case.js";
import { cached, once, remembered } from "../core/collections.js";
import { DataError, InputError, messageOf, type Pointer } from "../core/errors.js";
import type { Mismatch } from "../core/finding.js";
import { isObject, type Json, type JsonObject, own, toJson, valueAt, withPlainNumbers } from "../core/json.js";
import { compileSchemaPattern } from "../core/pattern.js";
import { show } from "../core/text.js";
import { toDraft2020 } from "./dialects.js";
import { EXACT_KEYWORD, holdsExactly } from "./exact.js";

/** `this` holds the value under validation as it was before its integers were rounded. */
function validateExactly(
  this: { root: Json },
  keywords: string,
  _rounded: unknown,
  _schema: unknown,
  at?: { instancePath: string },
): boolean {
  return holdsExactly(keywords, followPointer(this.root, at?.instancePath ?? "").value);
}

const inFull = (format: "iso-date-time" | "iso-time"): ((text: string) => boolean) => {
  const { validate } = fullFormats[format] as { validate(text: string): boolean };
  return (text) => validate(text.replace(/^((?:.*[T ])?\d\d:\d\d)(?=$|[Z+-])/i, "$1:00"));
};

/** Pydantic gives a local time the same format as any other, and takes it with no offset and no seconds. */
const LOOSE_FORMATS = { "date-time": inFull("iso-date-time"), time: inFull("iso-time") };

function compilerFor(formats: Options["formats"]): (schema: JsonObject) => ValidateFunction {
  const ajv = once(
    () =>
      new Ajv2020({
        strict: false,
        allErrors: true,
        ownProperties: true,
        validateSchema: false,
        meta: false,
        addUsedSchema: false,
        logger: false,
        multipleOfPrecision: 9,
        formats,
        passContext: true,
        keywords: [
          {
            keyword: EXACT_KEYWORD,
            errors: false,
            validate: validateExactly,
            error: { message: ({ schema }) => `satisfies ${schema}` },
          },
        ],
        code: {
          optimize: false,
          regExp: Object.assign((source: string) => compileSchemaPattern(source), { code: "pattern" }),
        },
      }),
  );
  const byText = new Map<string, ValidateFunction>();
  return remembered((schema: JsonObject) =>
    cached(byText, toJson(schema), () => {
      try {
        // Without an id of its own, a schema could not refer to itself as "#".
        return ajv().compile(withPlainNumbers({ $id: "urn:routecheck:schema", ...toDraft2020(schema) }));
      } catch (error) {
        const problem = error instanceof DataError ? error.problem : messageOf(error);
        throw new DataError(`this is not a valid JSON Schema: ${problem}`, "Correct the schema.");
      }
    }),
  );
}

export const compileSchema = compilerFor(fullFormats);
const compileLoosely = compilerFor({ ...fullFormats, ...LOOSE_FORMATS });

export function followPointer(root: Json, pointer: string): { path: Pointer; value: Json | undefined } {
  const path: (string | number)[] = [];
  let value: Json | undefined = root;
  for (const part of pointer.split("/").slice(1)) {
    const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(Array.isArray(value) ? Number(key) : key);
    value = valueAt(value, [key]);
  }
  return { path, value };
}

function toMismatch(error: ErrorObject, root: Json): Mismatch {
  const { path, value } = followPointer(root, error.instancePath);
  const { missingProperty, additionalProperty, unevaluatedProperty, allowedValues, type } = error.params;
  const extra: string | undefined = additionalProperty ?? unevaluatedProperty;
  if (missingProperty) return { path: [...path, missingProperty], wanted: { kind: "required" }, actual: undefined };
  if (extra !== undefined && isObject(value)) return undeclared([...path, extra], own(value, extra));
  if (allowedValues) return { path, wanted: { kind: "one-of", values: allowedValues }, actual: value };
  if (error.keyword === "type")
    return { path, wanted: { kind: "type", types: String(type).split(",") }, actual: value };
  return { path, wanted: { kind: "constraint", text: String(error.message) }, actual: value };
}

export const undeclared = (path: Pointer, actual: Json | undefined): Mismatch => ({
  path,
  wanted: { kind: "undeclared" },
  actual,
});

function mismatchesBy(validate: ValidateFunction, schema: JsonObject, value: Json): Mismatch[] {
  try {
    if (validate.call({ root: value }, withPlainNumbers(value))) return [];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError(`The schema ${show(schema)} refers to itself without end.`, "Correct its $ref.");
  }
  // Each branch of an anyOf complains; the anyOf's own error says it once.
  const errors = (validate.errors ?? []).filter((error) => !/\/(anyOf|oneOf)\/\d+\//.test(error.schemaPath));
  return (errors.length > 0 ? errors : (validate.errors ?? [])).map((error) => toMismatch(error, value));
}

export function schemaMismatches(schema: JsonObject, value: Json, formats?: Formats): Mismatch[] {
  const found = mismatchesBy((formats ? compileLoosely : compileSchema)(schema), schema, value);
  if (formats || found.length === 0 || !/"format":"(date-)?time"/.test(toJson(schema))) return found;
  const loosely = new Set(schemaMismatches(schema, value, "loose").map(({ path }) => toJson(path)));
  return found.map((mismatch) =>
    loosely.has(toJson(mismatch.path)) ? mismatch : { ...mismatch, wanted: { kind: "offset" } },
  );
}
