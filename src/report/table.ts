import { groupBy } from "../core/collections.js";
import type { CaseResult, Report } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { DIMENSIONS, type Dimension } from "../core/trace.js";
import { capitalised } from "./view.js";

const ROWS = [
  "Regressed",
  "Weakened",
  "Failing",
  "Failing more often",
  "Regressed, not critical",
  "Accepted",
  "Fixed",
] as const;

/** The first three are the headline's counts. */
function rowOf(result: CaseResult): (typeof ROWS)[number] | undefined {
  const { status, blocks, accepted, loss } = result;
  if (accepted) return "Accepted";
  if (loss) return "Failing more often";
  if (blocks) return status === "weakened" ? "Weakened" : isRegression(result) ? "Regressed" : "Failing";
  if (isRegression(result)) return "Regressed, not critical";
  return status === "fixed" ? "Fixed" : undefined;
}

/** A case counts once, under its first mistake, so that a row adds up. */
const dimensionOf = ({ status, findings, sides }: CaseResult): Dimension | undefined =>
  status === "fixed" ? DIMENSIONS.find((key) => sides.base?.mostly[key] === "fail") : findings[0]?.dimension;

function passing(cases: readonly CaseResult[]): string[][] {
  const graded = cases.filter(({ head, change }) => head.trials > 0 && change !== "removed");
  const columns = DIMENSIONS.flatMap((dimension) => {
    const grades = graded.map(({ sides }) => sides.head.mostly[dimension]).filter((grade) => grade !== "skip");
    const passed = grades.filter((grade) => grade === "pass").length;
    return grades.length > 0 ? { title: capitalised(dimension), cell: `${passed}/${grades.length}` } : [];
  });
  if (columns.length === 0) return [];
  return [
    ["Cases", ...columns.map(({ title }) => title)],
    ["Passing now", ...columns.map(({ cell }) => cell)],
  ];
}

/** The cases that changed by dimension, or else those that pass, as rows of cells under a row of titles. It may be empty. */
export function dimensionTable({ cases }: Report): string[][] {
  const byRow = groupBy(cases, rowOf);
  const rows = ROWS.flatMap((title) =>
    byRow.has(title) ? { title, hits: byRow.get(title)?.map(dimensionOf) ?? [] } : [],
  );
  if (rows.length === 0) return passing(cases);
  const columns = [...DIMENSIONS, undefined].filter((dimension) => rows.some(({ hits }) => hits.includes(dimension)));
  const hasSum = columns.length > 1;
  return [
    ["Cases", ...columns.map((dimension) => capitalised(dimension ?? "not run")), ...(hasSum ? ["All"] : [])],
    ...rows.map(({ title, hits }) => [
      title,
      ...columns.map((dimension) => String(hits.filter((hit) => hit === dimension).length)),
      ...(hasSum ? [String(hits.length)] : []),
    ]),
  ];
}
