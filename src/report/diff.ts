import { type Change, diffArrays, diffWordsWithSpace } from "diff";
import type { CaseResult, EditResult, HunkResult } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { clip, show } from "../core/text.js";
import { type Call, callsOf, type Trace } from "../core/trace.js";
import type { MovedDecision, Outline } from "../core/traffic-report.js";

const MOST_DIFF_LINES = 14;
const WHOLE_LINE = 200;
const LONGEST_LINE = 500;
const AROUND = 40;
// Up to this many calls, the whole trial is shown and needs no numbers.
const SHORT_TRIAL = 3;
const NEIGHBOUR = 90;
const MOST_MISSING = 4;
// Longer than is shown, so that a difference far into the arguments can still be found.
const LONGEST_COMPARED = 20_000;
const NO_CALL = "no tool is called";

export function callText(call: Call, length = 200): string {
  const args =
    call.malformed === undefined ? call.args !== undefined && show(call.args, length) : clip(call.malformed, length);
  const status = call.status === "failed" || call.status === "pending" ? `(${call.status})` : "";
  return [clip(call.tool, 80), args, status].filter(Boolean).join(" ");
}

function traceLines(trace: Trace, withReply = false): string[] {
  const reply = trace.exchanges.at(-1)?.reply;
  const calls = callsOf(trace).map(
    (call, index, all) => `${all[index - 1]?.turn === call.turn ? "& " : ""}${callText(call, LONGEST_COMPARED)}`,
  );
  return [
    ...(calls.length > 0 ? calls : [NO_CALL]),
    ...(reply && (withReply || calls.length === 0) ? [`reply ${show(reply, LONGEST_COMPARED)}`] : []),
  ];
}

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

const endsInCommon = (a: string, b: string): number => {
  const reach = (at: (text: string, step: number) => string | undefined): number => {
    let step = 0;
    while (step < a.length && at(a, step) === at(b, step)) step++;
    return step;
  };
  return reach((text, step) => text[step]) + reach((text, step) => text[text.length - 1 - step]);
};

/** For lines that have too little in common to be compared word by word. */
function fromFirstDifference(text: string, other: string): Pick<Change, "value" | "added" | "removed">[] {
  const shared = Math.max(
    0,
    text.split("").findIndex((character, index) => character !== other[index]),
  );
  return [
    { value: text.slice(0, shared), added: false, removed: false },
    { value: text.slice(shared), added: false, removed: true },
  ];
}

/** A long line as the words in which it differs from the likest of `others`, with a little of what is around them. */
function aroundChanges(text: string, others: readonly string[]): string {
  const [other] = others.toSorted((a, b) => endsInCommon(text, b) - endsInCommon(text, a));
  const spaced = (line: string): string => line.replace(/\s+/g, " ").trim();
  if (other !== undefined && other !== text && spaced(other) === spaced(text) && text.length <= WHOLE_LINE)
    return JSON.stringify(text);
  if (text.length <= WHOLE_LINE || other === undefined || other === text) return clip(text, LONGEST_LINE);
  const byWords = diffWordsWithSpace(text, other, { maxEditLength: 200 });
  const parts = byWords?.every(({ value, removed }) => !removed || value.length <= WHOLE_LINE)
    ? byWords
    : fromFirstDifference(text, other);
  const pieces = parts.map(({ value, added, removed }, index) => {
    if (added) return "";
    if (removed) return clip(value, WHOLE_LINE);
    const [start, end] = [
      index > 0 ? value.slice(0, AROUND) : "",
      index < parts.length - 1 ? value.slice(-AROUND) : "",
    ];
    return value.length > 2 * AROUND + 1 ? `${start}…${end}` : value;
  });
  return clip(pieces.join(""), LONGEST_LINE);
}

/** A call's line, shortened to where its arguments differ from those of other calls of its tool. */
function inArguments(line: string, others: readonly string[]): string {
  const tool = `${line.split(" ")[0]} `;
  const alike = others.filter((other) => other.startsWith(tool)).map((other) => other.slice(tool.length));
  return line.startsWith(tool) ? tool + aroundChanges(line.slice(tool.length), alike) : line;
}

const atMost = (lines: readonly DiffLine[]): DiffLine[] =>
  lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), { sign: " ", text: "…" }] : [...lines];

function shortened(lines: readonly DiffLine[]): DiffLine[] {
  return atMost(lines).map(({ sign, text }) => {
    const others = sign === " " ? [] : lines.filter((line) => line.sign !== " " && line.sign !== sign);
    return {
      sign,
      text: aroundChanges(
        text,
        others.map((line) => line.text),
      ),
    };
  });
}

function lineDiff(before: string[], after: string[], context: number): DiffLine[] {
  const parts = diffArrays(before, after, { maxEditLength: 500 }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  const lines = parts.flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ sign: added ? "+" : removed ? "-" : " ", text })),
  );
  const near = lines.filter((_, index) =>
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== " "),
  );
  return shortened((near.length > 0 ? near : lines).filter(({ sign, text }) => sign !== " " || text.trim() !== ""));
}

/** In a long trial most differences are harmless, so only the steps at fault are shown, with their neighbours. */
function stepDiff(
  before: readonly string[],
  calls: readonly Call[],
  { findings, sides, guards }: CaseResult,
): DiffLine[] {
  const faulted = new Set(sides.head.paths?.[0]?.findings.flatMap(({ steps = [] }) => steps));
  const texts = calls.map((call) => callText(call, LONGEST_COMPARED));
  const neverCalled = guards?.expects.filter((name) => calls.every(({ tool }) => tool !== name)) ?? [];
  const atIssue = new Set([...findings.map(({ tool }) => tool), ...neverCalled]);
  const missing = before.filter((line) => atIssue.has(line.split(" ")[0]) && !texts.includes(line));
  const wrong = texts.filter((_, index) => faulted.has(index + 1));
  const centres = faulted.size > 0 ? [...faulted] : [calls.length];
  const steps = texts.flatMap((text, index): DiffLine[] => {
    const step = index + 1;
    if (faulted.has(step)) return [{ sign: "+", text: `${step}. ${inArguments(text, missing)}` }];
    return centres.some((centre) => Math.abs(centre - step) <= 1)
      ? [{ sign: " ", text: `${step}. ${clip(text, NEIGHBOUR)}` }]
      : [];
  });
  const removed = missing.map((text): DiffLine => ({ sign: "-", text: inArguments(text, wrong) }));
  const firstWrong = steps.findIndex(({ sign }) => sign === "+");
  return atMost(steps.toSpliced(firstWrong < 0 ? steps.length : firstWrong, 0, ...removed.slice(0, MOST_MISSING)));
}

/** What the baseline did, or else what was expected, against what the change did. */
export function caseDiff(result: CaseResult): DiffLine[] {
  const { head, base } = result.sides;
  if (!head.example) return [];
  const withReply = result.dimensions.outcome === "fail";
  const after = traceLines(head.example, withReply);
  const expected = result.expected?.length === 0 ? [NO_CALL] : (result.expected ?? []);
  const before = base?.example && isRegression(result) ? traceLines(base.example, withReply) : expected;
  const calls = callsOf(head.example);
  if (calls.length <= SHORT_TRIAL || !head.paths || withReply) return lineDiff(before, after, 3);
  return stepDiff(
    before.map((line) => line.replace(/^& /, "")),
    calls,
    result,
  );
}

function hunkLines({ before, after, path }: HunkResult): DiffLine[] {
  const line = (sign: DiffLine["sign"], text: string): DiffLine[] =>
    text ? [{ sign, text: (path ? `${path}: ` : "") + text.replace(/\s*\n\s*/g, " ") }] : [];
  return [...line("-", before), ...line("+", after)];
}

/** Of its guilty hunks alone, where those are known. */
export function editDiff({ before, after, hunks }: EditResult): DiffLine[] {
  if (hunks) return shortened(hunks.flatMap(hunkLines));
  return lineDiff(before ? before.split("\n") : [], after ? after.split("\n") : [], 1);
}

const outlineLines = (calls: Outline): string[] =>
  calls.length > 0 ? calls.map((call) => `${call.tool}(${call.arguments.join(", ")})`) : [NO_CALL];

/** The turn of each side, in names alone where its words are not at hand. */
export function turnLines({ words, ...outlines }: MovedDecision, side: "base" | "head"): string[] {
  return words?.[side].exchanges.length ? traceLines(words[side]) : outlineLines(outlines[side]);
}

export const decisionDiff = (decision: MovedDecision): DiffLine[] =>
  lineDiff(turnLines(decision, "base"), turnLines(decision, "head"), 3);
