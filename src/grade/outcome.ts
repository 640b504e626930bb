import type { Expectation } from "../core/case.js";
import type { Finding, Output } from "../core/finding.js";
import { asList, type Json, tryParseJson } from "../core/json.js";
import type { Call, Exchange } from "../core/trace.js";
import type { GradeContext } from "./context.js";
import { isMatcher, type MatchOptions, mismatches, negates } from "./match.js";

const compare = (output: Output, expected: Json, actual: Json | undefined, options: MatchOptions): Finding[] =>
  mismatches(expected, actual, options).map((mismatch) => ({
    dimension: "outcome",
    code: "wrong-output",
    output,
    mismatch,
  }));

/** Results and typed replies travel as text, so they match either as that text or as the JSON that it holds. */
export function compareOutput(
  output: Output,
  expected: Json,
  actual: Json | undefined,
  options: MatchOptions,
): Finding[] {
  const ofText = compare(output, expected, actual, options);
  const parsed = typeof actual === "string" ? tryParseJson(actual) : undefined;
  if (parsed === undefined) return ofText;
  // A negation holds for whichever form it was not meant for, so it has to hold for both.
  const mustHoldForBoth = isMatcher(expected) && negates(expected);
  const textDecides = mustHoldForBoth ? ofText.length > 0 : ofText.length === 0;
  return textDecides ? ofText : compare(output, expected, parsed, options);
}

export const resultFindings = (expected: Json, call: Call, { judge }: GradeContext): Finding[] =>
  compareOutput({ part: "result", tool: call.tool }, expected, call.result ?? call.error, { judge });

export const asksOutcome = (expect: Expectation): boolean =>
  expect.reply !== undefined || expect.state !== undefined || expect.judge !== undefined || expect.checks !== undefined;

export function outcomeFindings(exchange: Exchange, expect: Expectation, context: GradeContext): Finding[] {
  const { judge, judgeTurn, check } = context;
  const { reply, state = {} } = exchange;
  const findings: Finding[] = [];
  if (expect.reply !== undefined) {
    if (reply === undefined) findings.push({ dimension: "outcome", code: "no-reply", expected: expect.reply });
    else findings.push(...compareOutput({ part: "reply" }, expect.reply, reply, { judge }));
  }
  if (expect.state !== undefined) findings.push(...compare({ part: "state" }, expect.state, state, { judge }));
  for (const rubric of asList(expect.judge))
    if (judgeTurn(rubric) === false) findings.push({ dimension: "outcome", code: "rubric-failed", rubric });
  for (const asked of expect.checks ?? []) {
    const answer = check(asked) ?? true;
    if (answer !== true)
      findings.push({ dimension: "outcome", code: "check-failed", check: asked.name, said: answer || undefined });
  }
  return findings;
}
