import type { Expectation } from "../core/case.js";
import { type Json, toJson, tryParseJson } from "../core/json.js";
import { clip, show } from "../core/text.js";
import type { Call, Exchange, Finding } from "../core/trace.js";
import type { GradeContext } from "./context.js";
import { isMatcher, type MatchOptions, mismatches } from "./match.js";
import { mismatchText, pathText } from "./schema.js";

const finding = (message: string): Finding => ({ dimension: "outcome", message });

function compare(subject: string, expected: Json, actual: Json | undefined, options: MatchOptions): Finding[] {
  return mismatches(expected, actual, options).map((mismatch) => ({
    ...finding(mismatchText(mismatch, subject)),
    path: pathText(mismatch.path) || undefined,
  }));
}

/** Results and typed replies travel as text, so they match either as that text or as the JSON that it holds. */
export function compareOutput(
  subject: string,
  expected: Json,
  actual: Json | undefined,
  options: MatchOptions,
): Finding[] {
  const parsed = typeof actual === "string" ? tryParseJson(actual) : undefined;
  const asGiven = compare(subject, expected, actual, options);
  if (parsed === undefined) return asGiven;
  // A negation holds for whichever form it was not meant for, so it has to hold for both.
  const isNegated = isMatcher(expected) && toJson(expected).includes('"$not"');
  return asGiven.length > 0 === isNegated ? asGiven : compare(subject, expected, parsed, options);
}

export const resultFindings = (expected: Json, call: Call, context: GradeContext): Finding[] =>
  compareOutput(`the result of ${call.tool}`, expected, call.result ?? call.error, { judge: context.judge });

export const asksOutcome = (expect: Expectation): boolean =>
  expect.reply !== undefined || expect.state !== undefined || expect.judge !== undefined;

export function outcomeFindings(exchange: Exchange, expect: Expectation, context: GradeContext): Finding[] {
  const { judge } = context;
  const { reply } = exchange;
  const findings: Finding[] = [];
  if (expect.reply !== undefined) {
    if (reply === undefined) findings.push(finding(`gave no reply, expected ${show(expect.reply)}`));
    else findings.push(...compareOutput("the reply", expect.reply, reply, { judge }));
  }
  if (expect.state !== undefined) findings.push(...compare("the state", expect.state, exchange.state ?? {}, { judge }));
  if (expect.judge !== undefined) {
    const calls = exchange.calls.map(({ tool, args, result, error }) => ({ tool, args, result, error }));
    if (judge?.(expect.judge, { calls, reply }) === false)
      findings.push(finding(`the judge found that this does not hold: ${clip(expect.judge, 160)}`));
  }
  return findings;
}
