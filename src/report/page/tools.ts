// The page's two views by tool: which was taken for which, and which cases guard each.
import { cached, groupBy, sum, unique } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { CaseResult, Report } from "../../core/report.js";
import { NO_CALL } from "../../core/trace.js";
import type { MixUp, MixUps, PageData, ToolData } from "./data.js";

// A grid shows a pattern among a few tools. With more it is mostly empty, and with few mix-ups there is no pattern.
const GRID = { mostTools: 12, fewestMixUps: 3 };

export function firstCalls(cases: readonly CaseResult[]): MixUp[] {
  const shares = cases.flatMap(({ choices = [], head }) =>
    choices.map(({ expected, called, trials }) => ({ expected, called, share: trials / head.trials })),
  );
  return [...groupBy(shares, ({ expected, called }) => toJson([expected, called])).values()].map((same) => {
    const [{ expected, called }] = same;
    return { expected, called, cases: same.length, weight: sum(same.map(({ share }) => share)) };
  });
}

function gridOf(all: readonly MixUp[], wrong: readonly MixUp[]): MixUps["grid"] {
  const names = unique(wrong.flatMap(({ expected, called }) => [expected, called])).sort();
  if (wrong.length < GRID.fewestMixUps || names.length > GRID.mostTools) return undefined;
  const expected = names.filter((name) => all.some((cell) => cell.expected === name));
  const weightOf = (row: string, column: string): number =>
    all.find((cell) => cell.expected === row && cell.called === column)?.weight ?? 0;
  return { expected, called: names, weights: expected.map((row) => names.map((column) => weightOf(row, column))) };
}

export function mixUpsOf(cases: readonly CaseResult[]): MixUps {
  const all = firstCalls(cases);
  const wrong = all.filter(({ expected, called }) => expected !== called).sort((a, b) => b.weight - a.weight);
  const kinds: MixUps["lists"] = [
    { title: "One tool for another", rows: wrong.filter((row) => row.expected !== NO_CALL && row.called !== NO_CALL) },
    { title: "A call where none was wanted", only: "called", rows: wrong.filter((row) => row.expected === NO_CALL) },
    { title: "No call where one was wanted", only: "expected", rows: wrong.filter((row) => row.called === NO_CALL) },
  ];
  const lists = kinds.filter(({ rows }) => rows.length > 0);
  if (wrong.length > 0) return { lists, grid: gridOf(all, wrong) };
  if (all.length > 0) return { lists, gap: "In the cases on this page, every first call was right." };
  const isGraded = cases.some(({ head }) => head.trials > 0);
  return { lists, gap: isGraded ? "No case says which tool comes first." : "No trial was graded in this run." };
}

function offeredIn({ suite, steps = [], cases }: Report): string[] {
  // A holdout case may have tools of its own.
  const open = suite.cases.filter(({ source }) => !source.holdout);
  const captured = cases.flatMap(({ holdout, samples }) => (holdout ? [] : samples.map((sample) => sample.captured)));
  const lists = unique([suite.agent, ...open, ...steps, ...captured].map((holder) => holder?.tools));
  return lists.flatMap((tools) => tools?.map(({ name }) => name) ?? []);
}

/** `cases` come worst first, and so do their tools. Those that no case guards come last. */
export function toolsOf(report: Report, cases: readonly CaseResult[]): PageData["tools"] {
  if (cases.some(({ guards }) => !guards))
    return {
      rows: [],
      gap: "This report is from an older release, which did not keep the tools that each case guards.",
    };
  const rows = new Map<string, ToolData>();
  const rowOf = (name: string): ToolData => cached(rows, name, () => ({ name, expecting: [], forbidding: [] }));
  for (const { id, guards } of cases) {
    for (const name of guards?.expects ?? []) rowOf(name).expecting.push(id);
    for (const name of guards?.forbids ?? []) if (!guards?.expects.includes(name)) rowOf(name).forbidding.push(id);
  }
  for (const name of offeredIn(report)) rowOf(name);
  const gap = "No case names a tool, and the agent's tools were not seen.";
  return { rows: [...rows.values()], gap: rows.size === 0 ? gap : undefined };
}
