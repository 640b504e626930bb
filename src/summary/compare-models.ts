import { wilson, Z } from "../core/interval.js";
import type { CaseResult, Report, Usage } from "../core/report.js";
import { DIMENSIONS, type Dimension } from "../core/trace.js";
import { signTest } from "../verdict/statistics/exact-tests.js";

export type Measure = Dimension | "overall";

export interface ModelRate {
  measure: Measure;
  passed: number;
  cases: number;
  interval: [number, number];
  /** Against the first model, on the cases that both were graded on. */
  difference?: { value: number; interval: [number, number]; withinNoise: boolean };
}

export interface ModelResult {
  model: string;
  rates: ModelRate[];
  ungraded: number;
  medianLatencyMs: number | null;
  usage: Usage;
}

/** Agresti and Min's interval, which is not zero wide when no case differs, and McNemar's exact test. */
function pairedDifference(better: number, worse: number, pairs: number): ModelRate["difference"] {
  const up = better + 0.5;
  const down = worse + 0.5;
  const n = pairs + 2;
  const spread = (Z * Math.sqrt(up + down - (up - down) ** 2 / n)) / n;
  const interval: [number, number] = [Math.max(-1, (up - down) / n - spread), Math.min(1, (up - down) / n + spread)];
  return {
    value: (better - worse) / pairs,
    interval,
    withinNoise: 2 * signTest(Math.max(better, worse), Math.min(better, worse)) > 0.05,
  };
}

/** The case is the unit, because the trials of one case are not independent of each other. */
function passes(result: CaseResult | undefined, measure: Measure): boolean | undefined {
  if (!result || result.status === "error") return undefined;
  if (measure === "overall") return !result.sides.head.failsMost;
  const grade = result.sides.head.mostly[measure];
  return grade === "skip" ? undefined : grade === "pass";
}

export function compareModels(runs: readonly { model: string; report: Report }[]): ModelResult[] {
  const reference = runs[0]?.report.cases ?? [];
  return runs.map(({ model, report: { cases, usage } }, position) => {
    const rates = [...DIMENSIONS, "overall" as const].flatMap((measure): ModelRate[] => {
      const grades = cases
        .map((result, index) => [passes(result, measure), passes(reference[index], measure)])
        .filter(([own]) => own !== undefined);
      const pairs = grades.filter(([, other]) => other !== undefined);
      const passed = grades.filter(([own]) => own).length;
      const better = pairs.filter(([own, other]) => own && !other).length;
      const worse = pairs.filter(([own, other]) => !own && other).length;
      const difference = position > 0 && pairs.length > 0 ? pairedDifference(better, worse, pairs.length) : undefined;
      return grades.length > 0
        ? [{ measure, passed, cases: grades.length, interval: wilson(passed, grades.length), difference }]
        : [];
    });
    const times = cases
      .flatMap(({ samples }) => samples.flatMap(({ traces }) => traces.flatMap((trace) => trace.durationMs ?? [])))
      .sort((a, b) => a - b);
    return {
      model,
      rates,
      ungraded: cases.filter(({ status }) => status === "error").length,
      medianLatencyMs: times[times.length >> 1] ?? null,
      usage,
    };
  });
}
