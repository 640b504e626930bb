import type { Report, SideResult } from "../core/report.js";
import { clip, count } from "../core/text.js";
import { DIMENSIONS, type Dimension } from "../core/trace.js";
import { baseName } from "./view.js";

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
