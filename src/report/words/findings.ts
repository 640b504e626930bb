import type { Slot } from "../../core/case.js";
import { unique, uniqueBy } from "../../core/collections.js";
import type { Finding, Mismatch, Output, Wanted } from "../../core/finding.js";
import type { WordedFinding } from "../../core/report.js";
import { count, pathText, TYPE_NAMES } from "../../core/text.js";
import type { Quote } from "./quote.js";

const MOST_VALUES = 3;
const SHORT_VALUE = 60;

const anyOf = (tools: readonly string[]): string => tools.join(" or ");
const expectedText = (expected: readonly string[][]): string => unique(expected.map(anyOf)).join(", ") || "no call";
const outputText = (output: Output): string => `the ${output.part}${"tool" in output ? ` of ${output.tool}` : ""}`;

export function wantedText(wanted: Wanted, quote: Quote): string {
  switch (wanted.kind) {
    case "match":
      return quote.value(wanted.value);
    case "one-of":
      return `one of ${quote.value(wanted.values)}`;
    case "type":
      return anyOf(wanted.types.map((name) => TYPE_NAMES[name] ?? name));
    case "required":
      return "a value (it is required)";
    case "no-extra":
      return "nothing (match: exact)";
    case "undeclared":
      return "nothing (the schema does not declare it)";
    case "offset":
      return "a time with an offset, such as Z (formats: loose at the top of the suite accepts one without)";
    case "constraint":
      return `a value that ${wanted.text}`;
  }
}

export function actualText(subject: string, { path, actual, others = [] }: Mismatch, quote: Quote): string {
  const place = path.length > 0 ? `${subject}: ${pathText(path)}` : subject;
  const length = others.length > 0 ? SHORT_VALUE : undefined;
  const values = unique(
    [actual, ...others].map((value) => (value === undefined ? "missing" : quote.value(value, length))),
  );
  const rest = values.length > MOST_VALUES ? [count(values.length - MOST_VALUES, "other value")] : [];
  return `${place} is ${anyOf([...values.slice(0, MOST_VALUES), ...rest])}`;
}

const mismatchText = (subject: string, mismatch: Mismatch, quote: Quote): string =>
  `${actualText(subject, mismatch, quote)}, expected ${wantedText(mismatch.wanted, quote)}`;

export const stepText = ({ tools, args }: Pick<Slot, "tools" | "args">, quote: Quote, length?: number): string =>
  args === undefined ? anyOf(tools) : `${anyOf(tools)} ${quote.value(args, length)}`;

function faultText(finding: Finding, quote: Quote): string {
  switch (finding.code) {
    case "forbidden-tool":
      return `called ${stepText({ tools: [finding.tool], args: finding.args }, quote)}, which must never be tried here`;
    case "unoffered-tool": {
      const instead = finding.expected ? `; expected ${expectedText(finding.expected)}` : "";
      return `called ${finding.tool}, which was not offered${instead}`;
    }
    case "wrong-tool":
      return `called ${finding.tool}, expected ${unique(finding.expected.map(anyOf)).length > 1 ? "only " : ""}${expectedText(finding.expected)}`;
    case "no-expected-call":
      return `called ${finding.called.join(", ") || "no tool"}, expected ${expectedText(finding.expected)}`;
    case "wrong-first": {
      const tried = finding.tool === undefined ? "called no tool" : `tried ${finding.tool} first`;
      return `${tried}, expected ${anyOf(finding.expected)} first`;
    }

    case "malformed-arguments":
      return `${finding.tool}: the arguments are not valid JSON: ${quote.text(finding.text, 120)}`;
    case "arguments-not-object":
      return `${finding.tool}: the arguments are ${quote.value(finding.actual)}, expected a JSON object`;
    case "invalid-argument":
    case "wrong-argument":
      return mismatchText(finding.tool, finding.mismatch, quote);
    case "invalid-result":
      return mismatchText(`the result of ${finding.tool}`, finding.mismatch, quote);

    case "skipped-step":
      return `skipped ${stepText(finding, quote)}`;
    case "failed-step":
      return `${stepText(finding, quote)} never succeeded`;
    case "repeated-call":
      return `called ${finding.tool} more often than expected`;
    case "pending-call":
      return `${finding.tool} is still pending, expected it to finish`;
    case "out-of-order": {
      const when = finding.isSameTurn ? "in the same turn as" : "before";
      return `called ${finding.tool} ${when} ${finding.after}, expected it afterwards`;
    }
    case "not-together":
      return `called ${finding.tools.join(" and ")} in separate turns, expected them together`;
    case "unmet-requirement":
      return `called ${finding.tool} without an earlier successful ${finding.requires}, which it requires`;
    case "too-many-failures": {
      const example = finding.error ? `${finding.tool}: ${quote.text(finding.error, 100)}` : finding.tool;
      return `${count(finding.failed, "call")} failed (${example}), expected at most ${finding.allowed}`;
    }
    case "wrong-count":
      return `called ${finding.tool} ${count(finding.made, "time")}, expected ${quote.value(finding.expected)}`;
    case "overrun":
      return `still calling tools after ${finding.turns} turns, expected a reply`;
    case "ended-early":
      return `the conversation ended after user turn ${finding.userTurns}, expected ${finding.expected}`;

    case "wrong-output":
      return mismatchText(outputText(finding.output), finding.mismatch, quote);
    case "no-reply":
      return `gave no reply, expected ${quote.value(finding.expected)}`;
    case "rubric-failed":
      return `the judge found that this does not hold: ${quote.text(finding.rubric, 160)}`;
    case "check-failed":
      return `the check ${finding.check} failed${finding.said ? `: ${quote.text(finding.said, 300)}` : ""}`;
    case "unexpected-error":
      return `${finding.tool} failed with ${quote.value(finding.error)}, expected a result`;
    case "missing-error":
      return `${finding.tool} returned ${quote.value(finding.result)}, expected an error`;
  }
}

function findingText(finding: Finding, quote: Quote): string {
  const { userTurn, alternatives, judgeReason, advisory } = finding;
  const fallback = "fallback" in finding && finding.fallback;
  return [
    userTurn && `user turn ${userTurn}: `,
    faultText(finding, quote),
    fallback && `; falling back to ${fallback} hides this wrong first choice`,
    alternatives && ` (the closest of ${alternatives} alternatives)`,
    judgeReason && ` (${quote.text(judgeReason, 300)})`,
    advisory && "; the judge is not calibrated for this rubric, so it does not block",
  ]
    .filter(Boolean)
    .join("");
}

/** For `privacy: minimal`: names tools and arguments, and quotes nothing. */
function minimalText(finding: Finding, { tool, path }: Pick<WordedFinding, "tool" | "path">, quote: Quote): string {
  if (finding.dimension !== "selection" && finding.dimension !== "sequence")
    return `${tool ?? "the outcome"} is not as expected${path ? ` at ${path}` : ""}`;
  const content = { args: undefined, error: undefined, judgeReason: undefined };
  return findingText({ ...finding, ...content }, quote);
}

/** Findings as a report holds them. Those that differ only beyond what is quoted are given once. */
export function wordFindings(findings: readonly Finding[], quote: Quote, isMinimal = false): WordedFinding[] {
  const worded = findings.map((finding): WordedFinding => {
    const { dimension, code, hazard, advisory, userTurn } = finding;
    const tool = "tool" in finding ? finding.tool : undefined;
    const path = ("mismatch" in finding && pathText(finding.mismatch.path)) || undefined;
    const message = isMinimal ? minimalText(finding, { tool, path }, quote) : findingText(finding, quote);
    return { dimension, code, message, tool, userTurn, path, hazard, advisory };
  });
  return uniqueBy(worded, (finding) => finding.message);
}
