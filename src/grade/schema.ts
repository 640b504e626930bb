import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { cached, once } from "../core/collections.js";
import { DataError, type DataPath, InputError, messageOf } from "../core/errors.js";
import type { Mismatch } from "../core/finding.js";
import { isObject, type Json, type JsonObject, own, toJson, withPlainNumbers } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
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
      formats: fullFormats,
      passContext: true,
      keywords: [
        {
          keyword: EXACT_KEYWORD,
          errors: false,
          validate: validateExactly,
          error: { message: ({ schema }) => `satisfies ${schema}` },
        },
      ],
      code: { optimize: false, regExp: Object.assign((source: string) => compilePattern(source), { code: "pattern" }) },
    }),
);
const bySchema = new WeakMap<JsonObject, ValidateFunction>();
const byText = new Map<string, ValidateFunction>();

export function compileSchema(schema: JsonObject): ValidateFunction {
  return cached(bySchema, schema, () =>
    cached(byText, toJson(schema), () => {
      try {
        return ajv().compile(withPlainNumbers(toDraft2020(schema)));
      } catch (error) {
        const problem = error instanceof DataError ? error.problem : messageOf(error);
        throw new DataError(`this is not a valid JSON Schema: ${problem}`, "Correct the schema.");
      }
    }),
  );
}

export function followPointer(root: Json, pointer: string): { path: DataPath; value: Json | undefined } {
  const path: (string | number)[] = [];
  let value: Json | undefined = root;
  for (const part of pointer.split("/").slice(1)) {
    const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(Array.isArray(value) ? Number(key) : key);
    if (Array.isArray(value)) value = value[Number(key)];
    else value = isObject(value) ? own(value, key) : undefined;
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

export const undeclared = (path: DataPath, actual: Json | undefined): Mismatch => ({
  path,
  wanted: { kind: "undeclared" },
  actual,
});

export function schemaMismatches(schema: JsonObject, value: Json): Mismatch[] {
  const validate = compileSchema(schema);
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
