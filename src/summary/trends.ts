import { sum } from "../core/collections.js";
import type { CaseResult, CaseShift, Run, Score, Trends } from "../core/report.js";
import { scoreOfRuns } from "../core/runs.js";
import { signTest } from "../verdict/statistics/exact-tests.js";
import { fallIn, type RateChange, rateOf, riseIn } from "./rate-change.js";

const FEWEST_RUNS = 4;
const CHANCE = 0.01;
const FEWEST_FLAKY_RUNS = 3;

interface History {
  id: string;
  runs: Run[];
  older: Score;
  newer: Score;
  fall?: RateChange;
  rise?: RateChange;
}

function historyOf(id: string, runs: Run[]): History {
  const middle = runs.length >> 1;
  const older = scoreOfRuns(runs.slice(0, middle));
  const newer = scoreOfRuns(runs.slice(middle));
  return { id, runs, older, newer, fall: fallIn(runs), rise: riseIn(runs) };
}

/** One rate over all runs describes only a case that shows no sign of having moved. */
const isLongFlaky = ({ runs, older, newer, fall, rise }: History): boolean =>
  !fall &&
  !rise &&
  [older, newer].every(({ trials, passed }) => passed > 0 && passed < trials) &&
  runs.filter(({ trials, passed }) => passed < trials).length >= Math.max(FEWEST_FLAKY_RUNS, runs.length / 3);

function proved({ id, runs, fall, rise }: History, way: "fall" | "rise"): CaseShift[] {
  const [change, other] = way === "fall" ? [fall, rise] : [rise, fall];
  // Of a case that did both, the later change says where it stands.
  if (!change?.isProved || (other?.isProved && other.at > change.at)) return [];
  const { from, to, at } = change;
  return [{ id, from, to, run: at, commit: runs[at]?.commit }];
}

/** Losses too small to show in any one case still tilt the count of cases that did worse against those that did better. */
function slideOfSuite(cases: readonly History[]): Trends["suite"] {
  const worse = cases.filter(({ older, newer }) => rateOf(newer) < rateOf(older)).length;
  const better = cases.filter(({ older, newer }) => rateOf(newer) > rateOf(older)).length;
  if (signTest(worse, better) > CHANCE) return undefined;
  const mean = (half: "older" | "newer"): number => sum(cases.map((item) => rateOf(item[half]))) / cases.length;
  return { from: mean("older"), to: mean("newer") };
}

/** Where each case's history is heading, across changes to its inputs. None of it blocks. */
export function trendsOf(cases: readonly CaseResult[]): Trends | undefined {
  const known = cases.flatMap(({ id, holdout, change, history: runs }) =>
    holdout || change === "removed" || runs.length < FEWEST_RUNS ? [] : historyOf(id, runs),
  );
  if (known.length === 0) return undefined;
  const largestFirst = (way: "fall" | "rise"): CaseShift[] =>
    known.flatMap((item) => proved(item, way)).sort((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from));
  return {
    sliding: largestFirst("fall"),
    risen: largestFirst("rise"),
    flaky: known.filter(isLongFlaky).map(({ id, runs }) => ({ id, rate: rateOf(scoreOfRuns(runs)) })),
    suite: slideOfSuite(known),
  };
}
