import type { MatchMode } from "../core/case.js";
import { withFields } from "../core/collections.js";
import type { Pointer } from "../core/errors.js";
import type { Mismatch } from "../core/finding.js";
import { asList, asObject, isObject, type Json, type JsonObject, own, toJson } from "../core/json.js";
import { compilePattern } from "../core/pattern.js";
import { runs } from "./acts/runs.js";
import { bestAssignment } from "./assign.js";
import { instantOf, isNear, isNumeric, loosen, type Numeric, sameNumber } from "./comparisons.js";
import { schemaMismatches } from "./schema.js";

export interface MatchOptions {
  exact?: boolean;
  /** A `strict: true` tool has no other way to leave an argument out. */
  nullIsAbsent?: boolean;
  /** The judge's ruling, or undefined if there is none to go by. */
  judge?: (rubric: string, value: Json) => boolean | undefined;
  negated?: boolean;
  literal?: boolean;
}

type Actual = Json | undefined;
type Test = (operand: Json, actual: Actual, options: MatchOptions) => boolean;

const nfc = (text: string): string => text.normalize("NFC");
const isAbsent = (actual: Actual, options: MatchOptions): boolean =>
  actual === undefined || (actual === null && options.nullIsAbsent === true);
const onText =
  (test: (operand: string, actual: string) => boolean): Test =>
  (operand, actual) =>
    typeof actual === "string" && test(nfc(String(operand)), nfc(actual));
const onNumber =
  (test: (operand: Numeric, actual: Numeric) => boolean): Test =>
  (operand, actual) =>
    isNumeric(actual) && test(operand as Numeric, actual);

const MATCHERS: Record<string, Test> = {
  $oneOf: (operand, actual, options) => asList(operand).some((item) => matches(item, actual, options)),
  $not: (operand, actual, options) => !matches(operand, actual, { ...options, negated: !options.negated }),
  $regex: onText((pattern, actual) => compilePattern(pattern).test(actual)),
  $contains: (operand, actual, options) =>
    Array.isArray(actual)
      ? actual.some((item) => matches(operand, item, options))
      : typeof actual === "string" && typeof operand !== "object" && nfc(actual).includes(nfc(String(operand))),
  $loose: onText((text, actual) => loosen(text) === loosen(actual)),
  $runs: (written, actual) => runs(String(written), actual),
  $gt: onNumber((bound, actual) => actual > bound),
  $gte: onNumber((bound, actual) => actual >= bound),
  $lt: onNumber((bound, actual) => actual < bound),
  $lte: onNumber((bound, actual) => actual <= bound),
  $approx: (operand, actual) => isNumeric(actual) && isNear(actual, ...(operand as [Numeric, Numeric])),
  $instant: onText((time, actual) => instantOf(actual) === instantOf(time)),
  $unordered: (operand, actual, options) => {
    const wanted = asList(operand);
    if (!Array.isArray(actual) || actual.length !== wanted.length) return false;
    const gains = wanted.map((item) => actual.map((candidate) => Number(matches(item, candidate, options))));
    return !bestAssignment(gains).includes(-1);
  },
  $absent: (operand, actual, options) => isAbsent(actual, options) === operand,
  $optional: (operand, actual, options) => isAbsent(actual, options) || matches(operand, actual, options),
  $literal: (operand, actual, options) => matches(operand, actual, { ...options, literal: true }),
  // With no ruling the doubt goes to the agent, so that what fails then has failed on rules alone.
  $judge: (rubric, actual, options) =>
    actual !== undefined && (options.judge?.(String(rubric), actual) ?? !options.negated),
};

export const MATCHER_NAMES = Object.keys(MATCHERS);

/** Other keys that start with a dollar sign, such as `$ref` or `$filter`, are ordinary arguments. */
export function isMatcher(value: Json | undefined): boolean {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length > 0 && keys.every((key) => Object.hasOwn(MATCHERS, key));
}

export const negates = (matcher: Json | undefined): boolean => toJson(matcher ?? null).includes('"$not"');

function objectMismatches(expected: JsonObject, actual: JsonObject, options: MatchOptions, path: Pointer): Mismatch[] {
  const named = Object.entries(expected).flatMap(([key, item]) =>
    mismatches(item as Json, own(actual, key), options, [...path, key]),
  );
  if (!options.exact) return named;
  const extras = Object.entries(actual).filter(
    ([key, item]) => !Object.hasOwn(expected, key) && !isAbsent(item, options),
  );
  return [
    ...named,
    ...extras.map(([key, item]): Mismatch => ({ path: [...path, key], wanted: { kind: "no-extra" }, actual: item })),
  ];
}

function isSameLeaf(expected: Json, actual: Actual, options: MatchOptions): boolean {
  if (expected === null) return actual === null || (actual === undefined && options.nullIsAbsent === true);
  if (typeof expected === "string") return typeof actual === "string" && nfc(expected) === nfc(actual);
  return isNumeric(expected) && isNumeric(actual) ? sameNumber(expected, actual) : expected === actual;
}

const fitsLength = (expected: readonly Json[], { length }: readonly Json[], { literal }: MatchOptions): boolean =>
  length <= expected.length &&
  expected.slice(length).every((item) => !literal && isMatcher(item) && "$optional" in asObject(item));

export function mismatches(expected: Json, actual: Actual, options: MatchOptions = {}, path: Pointer = []): Mismatch[] {
  let holds: boolean;
  if (!options.literal && isMatcher(expected)) {
    holds = Object.entries(asObject(expected)).every(([name, operand]) =>
      MATCHERS[name]?.(operand as Json, actual, options),
    );
  } else if (isObject(expected) && isObject(actual)) {
    return objectMismatches(expected, actual, options, path);
  } else if (Array.isArray(expected) && Array.isArray(actual) && fitsLength(expected, actual, options)) {
    return expected.flatMap((item, index) => mismatches(item, actual[index], options, [...path, index]));
  } else {
    holds = isSameLeaf(expected, actual, options);
  }
  return holds ? [] : [{ path, wanted: { kind: "match", value: expected }, actual }];
}

export const matches = (expected: Json, actual: Actual, options: MatchOptions = {}): boolean =>
  mismatches(expected, actual, options).length === 0;

export function mismatchesInMode(expected: Json, args: Json, mode: MatchMode, options: MatchOptions): Mismatch[] {
  if (mode === "schema") return schemaMismatches(asObject(expected), args);
  return mismatches(expected, args, withFields(options, { exact: mode === "exact" }));
}
