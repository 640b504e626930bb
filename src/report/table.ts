import type { CaseResult, Report } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { DIMENSIONS, type Dimension } from "../core/trace.js";
import { capitalised } from "./view.js";

/** The dimensions that most trials now fail and did not before. A thinner fall counts under its commonest fault. */
function brokenIn({ sides: { head, base }, findings }: CaseResult): Dimension[] {
  const broken = DIMENSIONS.filter((key) => head.mostly[key] === "fail" && base?.mostly[key] !== "fail");
  return broken.length > 0 ? broken : findings.slice(0, 1).map(({ dimension }) => dimension);
}

const repairedIn = ({ sides: { head, base } }: CaseResult): Dimension[] =>
  DIMENSIONS.filter((key) => base?.mostly[key] === "fail" && head.mostly[key] !== "fail");

/** Cases by dimension, as rows of cells under a row of titles. It is empty if nothing was graded. */
export function dimensionTable({ cases: all, baseline }: Report): string[][] {
  const graded = all.filter((result) => result.head.trials > 0);
  const present = graded.filter((result) => result.change !== "removed");
  if (graded.length === 0) return [];
  const having = (dimension: Dimension, grade: string): number =>
    present.filter(({ sides }) => sides.head.mostly[dimension] === grade).length;
  const isUsed = (dimension: Dimension): boolean => graded.some(({ dimensions }) => dimensions[dimension] !== "skip");
  const dimensions = DIMENSIONS.filter((dimension) => dimension !== "outcome" || isUsed(dimension));

  const row = (title: string, cases: readonly CaseResult[], dimensionsOf: typeof brokenIn): string[] => {
    const hits = cases.flatMap(dimensionsOf);
    return [title, ...dimensions.map((dimension) => String(hits.filter((hit) => hit === dimension).length))];
  };
  const passing = dimensions.map((dimension) => {
    const [passed, failed] = [having(dimension, "pass"), having(dimension, "fail")];
    return passed + failed === 0 ? "–" : `${passed}/${passed + failed}`;
  });
  const inLosses = graded.filter((result) => result.loss && !isRegression(result));
  const compared = [
    row("Regressed", graded.filter(isRegression), brokenIn),
    ...(inLosses.length > 0 ? [row("Failing more often", inLosses, brokenIn)] : []),
    row(
      "Fixed",
      graded.filter(({ status }) => status === "fixed"),
      repairedIn,
    ),
  ];
  return [["Cases", ...dimensions.map(capitalised)], ...(baseline ? compared : []), ["Passing now", ...passing]];
}
