import { diffArrays } from "diff";
import type { Location } from "../core/errors.js";
import { clip, count, groupBy, show, unique } from "../core/text.js";
import { type Call, callsOf, DIMENSIONS, type Dimension, type Trace } from "../core/trace.js";
import { isRegression, isUndecided, severity } from "../verdict/status.js";
import type { CaseResult, EditResult, Report, Score, SideResult } from "./types.js";

/** What the terminal, the comment and the page all say, before any of them formats it. */

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const scoreText = ({ passed, trials }: Score): string => `${passed}/${trials}`;
export const locationText = ({ file, line }: Location): string => `${file}:${line}`;
export const baseName = (report: Report): string => report.baseline?.label ?? "the baseline";

export function headline(report: Report): string {
  const { cases, verdict, incomplete, acceptance } = report;
  const blocking = cases.filter((result) => result.blocks && !result.accepted);
  if (verdict === "blocked") {
    const kinds = groupBy(blocking, (result) => (isRegression(result) ? result.status : "failing"));
    return [...kinds]
      .map(([status, group], index) => `${index === 0 ? count(group.length, "critical path") : group.length} ${status}`)
      .join(", ");
  }
  const undecided = cases.filter(isUndecided).length;
  if (verdict === "inconclusive")
    return `inconclusive, ${undecided > 0 ? `${count(undecided, "critical path")} could not be graded` : incomplete ? "the run is incomplete" : "nothing was graded"}`;
  const accepted = cases.filter((result) => result.accepted).length;
  if (accepted > 0) return `${count(accepted, "intended change")} accepted`;
  if (acceptance?.inconclusive) return "an inconclusive run was accepted";
  if (cases.length > 0 && cases.every((result) => result.reused || result.status === "unchanged"))
    return "the agent is untouched";
  const minor = cases.filter(isRegression).length;
  if (minor > 0) return `no critical path regressed, ${count(minor, "other case")} did`;
  return report.baseline ? "no regressions" : "no critical path fails";
}

export interface Table {
  dimensions: Dimension[];
  base?: string[];
  head: string[];
  /** How many cases the baseline has trials of, if that is not all. */
  baseCases?: number;
}

export function dimensionTable({ cases: all }: Report): Table | undefined {
  const cases = all.filter((result) => result.head.trials > 0 && result.change !== "removed");
  if (cases.length === 0) return undefined;
  const paired = cases.filter((result) => result.sides.base);
  const having = (sides: (SideResult | undefined)[], dimension: Dimension, grade: string): number =>
    sides.filter((side) => side?.mostly[dimension] === grade).length;
  const cell = (sides: (SideResult | undefined)[], dimension: Dimension): string => {
    const [passed, failed] = [having(sides, dimension, "pass"), having(sides, dimension, "fail")];
    return passed + failed === 0 ? "–" : `${passed}/${passed + failed}`;
  };
  const [heads, bases] = [cases.map(({ sides }) => sides.head), paired.map(({ sides }) => sides.base)];
  const dimensions = DIMENSIONS.filter(
    (dimension) => dimension !== "outcome" || cell([...heads, ...bases], dimension) !== "–",
  );
  const change = (dimension: Dimension): string => {
    const gained =
      having(bases, dimension, "fail") -
      having(
        paired.map(({ sides }) => sides.head),
        dimension,
        "fail",
      );
    return gained === 0 ? "" : ` (${gained > 0 ? "+" : "−"}${Math.abs(gained)})`;
  };
  return {
    dimensions,
    base: paired.length > 0 ? dimensions.map((dimension) => cell(bases, dimension)) : undefined,
    head: dimensions.map((dimension) => cell(heads, dimension) + change(dimension)),
    baseCases:
      paired.length > 0 && cases.some((result) => !result.sides.base && result.change !== "new")
        ? paired.length
        : undefined,
  };
}

export function baseRowTitle(
  report: Report,
  { baseCases }: Table,
  text: (name: string) => string,
  code: (commit: string) => string,
): string {
  const commit = report.baseline?.commit?.slice(0, 7);
  return [
    text(clip(baseName(report), 80)),
    commit && code(commit),
    baseCases && `(${count(baseCases, "case")} sampled)`,
  ]
    .filter(Boolean)
    .join(" ");
}

const weight = (result: CaseResult): number => (result.blocks && !result.accepted ? 0 : 2) + (result.critical ? 0 : 1);

/** Holdout cases are left out: they are reported as a total only. */
export const worstFirst = (cases: readonly CaseResult[]): CaseResult[] =>
  cases
    .filter((result) => !result.holdout)
    .sort(
      (a, b) =>
        weight(a) - weight(b) ||
        severity(a.status) - severity(b.status) ||
        a.head.passed / (a.head.trials || 1) - b.head.passed / (b.head.trials || 1),
    );

export const isProminent = (result: CaseResult): boolean => result.blocks || isRegression(result);
export const failedDimensions = (result: CaseResult): Dimension[] =>
  DIMENSIONS.filter((dimension) => result.dimensions[dimension] === "fail");

export function labelsOf(result: CaseResult): string[] {
  const { status, change, critical, accepted, unconfirmed } = result;
  const kind =
    status === "regressed" ? [] : [status === "weakened" || change === "new" ? `${status} (${change})` : status];
  return [
    ...kind,
    ...failedDimensions(result),
    ...(critical ? ["critical"] : []),
    ...(unconfirmed ? ["unconfirmed"] : []),
    ...(accepted ? ["accepted"] : []),
  ];
}

export function callText(call: Call): string {
  const args =
    call.malformed === undefined ? (call.args === undefined ? "" : show(call.args, 200)) : clip(call.malformed, 200);
  const status = call.status === "failed" || call.status === "pending" ? `(${call.status})` : "";
  return [clip(call.tool, 80), args, status].filter(Boolean).join(" ");
}

export function traceLines(trace: Trace, withReply = false): string[] {
  const reply = trace.exchanges.at(-1)?.reply;
  const calls = callsOf(trace).map(
    (call, index, all) => `${all[index - 1]?.turn === call.turn ? "& " : ""}${callText(call)}`,
  );
  return [
    ...(calls.length > 0 ? calls : ["(no call)"]),
    ...(reply && (withReply || calls.length === 0) ? [`reply ${show(reply, 200)}`] : []),
  ];
}

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

const MOST_DIFF_LINES = 14;

function lineDiff(before: string[], after: string[], context: number): DiffLine[] {
  const parts = diffArrays(before, after, { maxEditLength: 500 }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  const lines = parts.flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ sign: added ? "+" : removed ? "-" : " ", text: clip(text, 400) })),
  );
  const near = lines.filter((_, index) =>
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== " "),
  );
  const shown = near.length > 0 ? near : lines;
  return shown.length > MOST_DIFF_LINES ? [...shown.slice(0, MOST_DIFF_LINES), { sign: " ", text: "…" }] : shown;
}

/** What the baseline did, or else what was expected, against what the change did. */
export function caseDiff(result: CaseResult): DiffLine[] {
  const { head, base } = result.sides;
  if (!head.example) return [];
  const withReply = result.dimensions.outcome === "fail";
  const after = traceLines(head.example, withReply);
  if (base?.example && isRegression(result)) return lineDiff(traceLines(base.example, withReply), after, 3);
  return lineDiff(result.expected?.length === 0 ? ["(no call)"] : (result.expected ?? []), after, 3);
}

export const editDiff = ({ before, after }: EditResult): DiffLine[] =>
  lineDiff(before ? before.split("\n") : [], after ? after.split("\n") : [], 1);

/** An edit in words. `name` formats a tool's name. */
export function editText(edit: Pick<EditResult, "name" | "after">, name: (tool: string) => string): string {
  const [, tool, part] = /^tools\.(.+?)(?:\.(description|schema))?$/s.exec(edit.name) ?? [];
  if (tool)
    return part ? `the new ${part} of ${name(tool)}` : `the ${edit.after ? "added" : "removed"} tool ${name(tool)}`;
  const words = new Map([
    ["model", "the new model"],
    ["params", "the new parameters"],
    ["system", "the new system prompt"],
    ["toolOrder", "the new order of the tools"],
  ]);
  return words.get(edit.name) ?? name(edit.name);
}

export const editsOf = (report: Report, result: CaseResult): EditResult[] =>
  report.edits.filter((edit) => result.causes.includes(edit.name));

/** Cases with the same causes, so that a cause is shown once. Those with none stand alone. */
export const byCause = (cases: readonly CaseResult[]): CaseResult[][] => [
  ...groupBy(cases, (result): unknown => result.causes.join() || result).values(),
];

export function evidenceText(report: Report, result: CaseResult, name = baseName(report)): string {
  if (result.head.trials === 0) return "";
  const scores = result.base
    ? `Passed ${scoreText(result.base)} on ${name}, ${scoreText(result.head)} here.`
    : `Passed ${scoreText(result.head)}.`;
  return [
    result.status === "weakened" && `This is the case as ${name} wrote it.`,
    scores,
    result.unconfirmed && "No more trials could be had to confirm it.",
    result.experiment === "unsettled" && "Putting edits back did not settle the cause.",
    typeof result.experiment === "object" && `With the cause put back it passes ${scoreText(result.experiment)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export function reproduction({ suite, baseline }: Report, result: CaseResult): string {
  const path = suite.path === "cases/suite.yaml" ? [] : [suite.path];
  return ["routecheck", "run", ...path, "--only", result.id, ...(baseline?.ref ? ["--baseline", baseline.ref] : [])]
    .map(quoted)
    .join(" ");
}

/** Critical cases that protect nothing, each with why. */
export function unguarded(report: Report): { id: string; why: string }[] {
  return worstFirst(report.cases).flatMap((result) => {
    const { id, change, status, critical } = result;
    if (isProminent(result)) return [];
    if (change === "removed" || change === "demoted") return { id, why: change };
    return critical && (status === "failing" || status === "drifted")
      ? { id, why: status === "failing" ? "already failing" : "drifted" }
      : [];
  });
}

export const ungradedByReason = (report: Report): [string, CaseResult[]][] => [
  ...groupBy(
    worstFirst(report.cases).filter((result) => result.status === "error"),
    (result) => result.reason ?? "No trial was graded.",
  ),
];

/** Cases worth a line, but not a section. */
export function minorCases(report: Report): { summary: string; cases: CaseResult[] } {
  const cases = worstFirst(report.cases).filter(
    (result) =>
      !isProminent(result) &&
      result.change !== "removed" &&
      (["flaky", "fixed", "failing", "drifted"].includes(result.status) || result.findings.length > 0),
  );
  const label = ({ status, base }: CaseResult): string =>
    status === "failing" && base ? "already failing" : status === "passed" ? "doubted by the judge" : status;
  return { summary: [...groupBy(cases, label)].map(([name, group]) => `${group.length} ${name}`).join(" · "), cases };
}

export function remarks(report: Report): string[] {
  const holdout = report.cases.filter((result) => result.holdout);
  const statuses = [...groupBy(holdout, (result) => result.status)].map(
    ([status, group]) => `${group.length} ${status}`,
  );
  const unknown = report.unknownRecords ?? [];
  return unique([
    ...report.notes,
    ...report.cases.flatMap((result) => result.notes.filter((note) => note.startsWith("The baseline"))).slice(0, 1),
    ...(holdout.length > 0 ? [`${count(holdout.length, "holdout case")}: ${statuses.join(", ")}.`] : []),
    ...(unknown.length > 0
      ? [`Records for unknown cases were not scored: ${clip(unknown.map((item) => item.case).join(", "), 300)}.`]
      : []),
  ]);
}

export const dollars = (amount: number | null): string =>
  amount === null ? "cost unknown" : `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;

export function footer({ cases, usage, durationMs }: Report): string {
  const reused = cases.filter((result) => result.reused).length;
  const seconds = durationMs / 1000;
  const total =
    count(cases.filter((result) => result.change !== "removed").length, "case") +
    (reused > 0 ? ` (${reused} reused)` : "");
  return [
    total,
    count(usage.modelCalls, "model call"),
    dollars(usage.costUsd),
    `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`,
  ].join(" · ");
}
