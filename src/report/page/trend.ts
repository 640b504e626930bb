// The suite's pass rate over time, put together from the histories of its cases.
import { cached } from "../../core/collections.js";
import type { CaseResult, Run } from "../../core/report.js";
import { DIMENSIONS, type Dimension } from "../../core/trace.js";
import { capitalised } from "../view.js";
import type { Trend } from "./data.js";

const MOST_RUNS = 30;

const labelOf = ({ date, commit }: Run): string => (commit ? `${date} ${commit}` : date);

/** The names of runs, each held once. */
export class RunLabels {
  readonly labels: string[] = [];
  #places = new Map<string, number>();

  place(run: Run): number {
    const label = labelOf(run);
    return cached(this.#places, label, () => this.labels.push(label) - 1);
  }
}

/** Runs with the same date and commit are told apart by counting back from the latest. */
function keyed(history: readonly Run[]): Map<string, Run> {
  const later = new Map<string, number>();
  const entries = history.toReversed().map((run): [string, Run] => {
    const label = labelOf(run);
    later.set(label, (later.get(label) ?? 0) + 1);
    return [`${label}/${later.get(label)}`, run];
  });
  return new Map(entries.reverse());
}

/** A history has only the runs in which its case was sampled, so the order of all runs is pieced together. */
function inOrder(histories: readonly Map<string, Run>[]): [string, Run][] {
  const order: [string, Run][] = [];
  const known = new Set<string>();
  for (const history of histories.toSorted((a, b) => b.size - a.size)) {
    let previous: string | undefined;
    for (const [key, run] of history) {
      if (!known.has(key)) order.splice(order.findIndex(([other]) => other === previous) + 1, 0, [key, run]);
      known.add(key);
      previous = key;
    }
  }
  return order.sort(([, a], [, b]) => a.date.localeCompare(b.date));
}

function rateOf({ trials, passed, failed }: Run, dimension: Dimension | undefined): number | null {
  if (!dimension || passed === trials) return passed / trials;
  return failed ? 1 - (failed.find((item) => item.dimension === dimension)?.trials ?? 0) / trials : null;
}

function meanRate(runs: Iterable<Run>, dimension: Dimension | undefined): number | null {
  let total = 0;
  let cases = 0;
  for (const run of runs) {
    const rate = rateOf(run, dimension);
    if (rate === null) return null;
    total += rate;
    cases++;
  }
  return Math.round((1000 * total) / cases) / 1000;
}

export function trendOf(cases: readonly CaseResult[], runs: RunLabels): Trend {
  const histories = cases.map(({ history }) => keyed(history));
  const order = inOrder(histories);
  if (order.length < 2) {
    const gap = "A trend needs two runs. A run hands its history on when its report is the next one's baseline.";
    return { runs: [], lines: [], gap };
  }
  const used = DIMENSIONS.filter((key) => cases.some(({ dimensions }) => dimensions[key] !== "skip"));
  const lines = [undefined, ...used].map((dimension) => ({ dimension, rates: [] as (number | null)[] }));
  // A case that a run did not sample counts as it last did.
  const latest = new Map<unknown, Run>();
  for (const [index, [key]] of order.entries()) {
    for (const history of histories) {
      const run = history.get(key);
      if (run) latest.set(history, run);
    }
    if (index < order.length - MOST_RUNS) continue;
    for (const { dimension, rates } of lines) rates.push(meanRate(latest.values(), dimension));
  }
  return {
    runs: order.slice(-MOST_RUNS).map(([, run]) => runs.place(run)),
    lines: lines.map(({ dimension, rates }) => ({ title: dimension ? capitalised(dimension) : "Whole trials", rates })),
  };
}
