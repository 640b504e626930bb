import { type Change, diffArrays, diffWordsWithSpace } from "diff";
import { actName } from "../core/act.js";
import { type Ignored, isIgnored } from "../core/case.js";
import { sum } from "../core/collections.js";
import { asList, asObject } from "../core/json.js";
import type { CaseResult, EditResult, HunkResult, Report, SideResult } from "../core/report.js";
import { isRegression, wordsShown } from "../core/status.js";
import { clip, show } from "../core/text.js";
import { type Call, callsOf, type Trace } from "../core/trace.js";
import type { MovedDecision, Outline } from "../core/traffic-report.js";

const MOST_DIFF_LINES = 14;
const WHOLE_LINE = 200;
const LONGEST_LINE = 500;
const AROUND = 40;
// In a shorter line the eye finds the change by itself.
const LEAST_SHARED = 45;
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
  const answers = trace.exchanges.flatMap(({ answered = [] }) => answered);
  return [
    ...answers.map(({ args = null }) => `answer ${show(args, LONGEST_COMPARED)}`),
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

/** Joins changed words that only a space parts. */
const marked = (text: string): string =>
  text
    .replace(/«(\s*)/g, "$1«")
    .replace(/(\s*)»/g, "»$1")
    .replace(/»(\s*)«/g, "$1")
    .replaceAll("«»", "");

/**
 * A long line as the words in which it differs from the likest of `others`, with a little of what is around them.
 * With `marks` those words stand in guillemets, where the two lines are mostly the same.
 */
function aroundChanges(text: string, others: readonly string[], marks = false): string {
  const [other] = others.toSorted((a, b) => endsInCommon(text, b) - endsInCommon(text, a));
  const spaced = (line: string): string => line.replace(/\s+/g, " ").trim();
  if (other === undefined || other === text) return clip(text, LONGEST_LINE);
  const isShort = Math.max(text.length, other.length) <= WHOLE_LINE;
  if (spaced(other) === spaced(text) && isShort) return JSON.stringify(text);
  const byWords = diffWordsWithSpace(text, other, { maxEditLength: 200 });
  const isByWords = byWords?.every(({ value, removed, added }) => !(removed || added) || value.length <= WHOLE_LINE);
  const parts = byWords && isByWords ? byWords : fromFirstDifference(text, other);
  const shared = sum(parts.map(({ value, added, removed }) => (added || removed ? 0 : value.length)));
  const isMarked =
    marks && isByWords && shared >= Math.max(LEAST_SHARED, text.length / 2) && !/[«»]/.test(text + other);
  const pieces = parts.map(({ value, added, removed }, index) => {
    if (added) return "";
    if (removed) return isMarked ? `«${value}»` : clip(value, WHOLE_LINE);
    const start = index > 0 ? value.slice(0, AROUND) : "";
    const end = index < parts.length - 1 ? value.slice(-AROUND) : "";
    return !isShort && value.length > 2 * AROUND + 1 ? `${start}…${end}` : value;
  });
  return clip(isMarked ? marked(pieces.join("")) : pieces.join(""), LONGEST_LINE);
}

/** A call's line, shortened to where its arguments differ from those of other calls of its tool. */
function inArguments(line: string, others: readonly string[]): string {
  const tool = `${line.split(" ")[0]} `;
  const alike = others.filter((other) => other.startsWith(tool)).map((other) => other.slice(tool.length));
  return line.startsWith(tool) ? tool + aroundChanges(line.slice(tool.length), alike) : line;
}

const atMost = (lines: readonly DiffLine[]): DiffLine[] =>
  lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), { sign: " ", text: "…" }] : [...lines];

function shortened(lines: readonly DiffLine[], marks = false): DiffLine[] {
  return atMost(lines).map(({ sign, text }) => {
    const others = sign === " " ? [] : lines.filter((line) => line.sign !== " " && line.sign !== sign);
    return {
      sign,
      text: aroundChanges(
        text,
        others.map((line) => line.text),
        marks,
      ),
    };
  });
}

function lineDiff(before: string[], after: string[], context: number, marks = false): DiffLine[] {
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
  return shortened(
    (near.length > 0 ? near : lines).filter(({ sign, text }) => sign !== " " || text.trim() !== ""),
    marks,
  );
}

/** In a long trial most differences are harmless, so only the steps at fault are shown, with their neighbours. */
function stepDiff(
  before: readonly string[],
  calls: readonly Call[],
  faulted: ReadonlySet<number>,
  { findings, guards }: CaseResult,
): DiffLine[] {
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

/** A side's example from the user turn at fault to the end of that turn, and the number of calls before it. */
function inUserTurn(
  { example, paths }: SideResult,
  userTurn: number | undefined,
): { trace: Trace; before: number } | undefined {
  if (!example || userTurn === undefined) return example && { trace: example, before: 0 };
  const { exchanges } = example;
  // A log may have more user turns than its case, and then the first takes in all the earlier ones.
  const end = exchanges.length - (paths?.[0]?.userTurns ?? exchanges.length) + userTurn;
  const start = userTurn === 1 ? 0 : end - 1;
  if (end > exchanges.length) return undefined;
  return {
    trace: { exchanges: exchanges.slice(start, end) },
    before: callsOf({ exchanges: exchanges.slice(0, start) }).length,
  };
}

/** The report holds the suite's keys as they were written. */
function ignoredOn({ shared }: Report["suite"], { guards }: CaseResult): Ignored {
  const bound = Object.entries(asObject(shared.contracts)).flatMap(([tool, contract]) => {
    const { writes, requires = [] } = asObject(contract);
    return writes || asList(requires).length > 0 ? [tool, ...asList(requires)] : [];
  });
  return { tools: asList(shared.ignore).map(String), except: [...bound, ...(guards?.expects ?? [])].map(String) };
}

/** What the baseline did, or else what was expected, against what the change did. */
export function caseDiff(result: CaseResult, { suite }: Pick<Report, "suite">): DiffLine[] {
  const { head, base } = result.sides;
  const userTurn = result.lead?.userTurn;
  const ours = inUserTurn(head, userTurn);
  if (!ours) return [];
  const theirs = base && isRegression(result) ? inUserTurn(base, userTurn) : undefined;
  const withReply = result.dimensions.outcome === "fail";
  const expected = result.expected?.length === 0 ? [NO_CALL] : (result.expected ?? []);
  const all = callsOf(ours.trace);
  const steps = head.paths?.[0]?.findings.flatMap(({ steps = [] }) => steps) ?? [];
  const wrong = steps.flatMap((step) => all[step - ours.before - 1] ?? []);
  const ignored = ignoredOn(suite, result);
  const counts = (call: Call): boolean => !isIgnored({ ignored }, call) || wrong.includes(call);
  const linesOf = ({ exchanges }: Trace): string[] =>
    traceLines(
      { exchanges: exchanges.map((exchange) => ({ ...exchange, calls: exchange.calls.filter(counts) })) },
      withReply,
    );
  const before = theirs ? linesOf(theirs.trace) : expected;
  const calls = all.filter(counts);
  if (calls.length <= SHORT_TRIAL || !head.paths || withReply) return lineDiff(before, linesOf(ours.trace), 3, true);
  const faulted = new Set(wrong.map((call) => calls.indexOf(call) + 1));
  return stepDiff(
    before.map((line) => line.replace(/^& /, "")),
    calls,
    faulted,
    result,
  );
}

function hunkLines({ before, after, path }: HunkResult): DiffLine[] {
  const line = (sign: DiffLine["sign"], text: string): DiffLine[] =>
    text ? [{ sign, text: (path ? `${path}: ` : "") + text.replace(/\s*\n\s*/g, " ") }] : [];
  return [...line("-", before), ...line("+", after)];
}

/** Of its guilty hunks alone, where those are known. */
export function editDiff({ before, after, hunks }: EditResult, marks = false): DiffLine[] {
  if (hunks) return shortened(hunks.flatMap(hunkLines), marks);
  return lineDiff(before ? before.split("\n") : [], after ? after.split("\n") : [], 1, marks);
}

export function outlineLines(outline: Outline): string[] {
  const lines = outline
    .filter(({ breaks }) => !breaks)
    .map((act) => (act.runs ? `${act.tool}: ${act.runs.words}` : `${actName(act)}(${act.arguments.join(", ")})`));
  return lines.length > 0 ? lines : [NO_CALL];
}

/** The turn of each side, in names alone where its words are not at hand. */
export function turnLines(decision: MovedDecision, side: "base" | "head"): string[] {
  const words = wordsShown(decision);
  return words?.[side].exchanges.length ? traceLines(words[side]) : outlineLines(decision[side]);
}

export const decisionDiff = (decision: MovedDecision): DiffLine[] =>
  lineDiff(turnLines(decision, "base"), turnLines(decision, "head"), 3);
