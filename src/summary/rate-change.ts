// Whether a case's pass rate fell in the course of its runs, and where.
import { sum } from "../core/collections.js";
import type { Score } from "../core/report.js";
import { failuresIn, scoreOfRuns } from "../core/runs.js";
import { fisher } from "../verdict/statistics/exact-tests.js";

// A drop and a slope are tested apart, and share a 1% chance of a false alarm. A slope is in standard errors.
const PROOF = { drop: 0.005, slope: 2.58 };
const HINT = { drop: 0.2, slope: 1.64 };
const LEAST_FALL = 0.1;

export interface RateChange {
  /** The position of the first run after it. */
  at: number;
  from: number;
  to: number;
  /** If not, there is only enough of it to doubt that the rate is steady. */
  isProved: boolean;
}

export const rateOf = ({ trials, passed }: Score): number => passed / trials;

/** Each run counts once, since one that fails is given more trials. */
const meanRate = (runs: readonly Score[]): number => sum(runs.map(rateOf)) / runs.length;

const logLikelihood = ({ trials, passed }: Score): number =>
  sum([passed, trials - passed].map((some) => (some === 0 ? 0 : some * Math.log(some / trials))));

/** The cut into a better and a worse stretch that fits the runs best. */
function likeliestDrop(runs: readonly Score[]): { at: number; chance: number } | undefined {
  const [best] = runs
    .map((_, at) => ({ at, before: scoreOfRuns(runs.slice(0, at)), after: scoreOfRuns(runs.slice(at)) }))
    .filter(({ at, before, after }) => at > 0 && rateOf(after) < rateOf(before))
    .map((cut) => ({ ...cut, fit: logLikelihood(cut.before) + logLikelihood(cut.after) }))
    .sort((a, b) => b.fit - a.fit);
  // Every cut had its chance to look good by luck.
  return best && { at: best.at, chance: (runs.length - 1) * fisher(failuresIn(best.after), failuresIn(best.before)) };
}

/** The Cochran-Armitage test for trend, which sees a slow fall that no single cut shows. */
function downwardSlope(runs: readonly Score[]): number {
  const all = scoreOfRuns(runs);
  const middle = sum(runs.map(({ trials }, at) => trials * at)) / all.trials;
  const spread = sum(runs.map(({ trials }, at) => trials * (at - middle) ** 2));
  return (
    sum(runs.map(({ passed }, at) => passed * (middle - at))) / Math.sqrt(rateOf(all) * (1 - rateOf(all)) * spread)
  );
}

export function fallIn(runs: readonly Score[]): RateChange | undefined {
  const drop = runs.some(({ trials, passed }) => passed < trials) ? likeliestDrop(runs) : undefined;
  if (!drop) return undefined;
  const slope = downwardSlope(runs);
  const reaches = (level: typeof PROOF): boolean => drop.chance <= level.drop || slope >= level.slope;
  const after = runs.slice(drop.at);
  const from = meanRate(runs.slice(0, drop.at));
  const to = meanRate(after);
  if (from - to < LEAST_FALL || !reaches(HINT)) return undefined;
  // One bad run is for the verdict to judge, and a fall that was repaired is over.
  const lasts = after.length > 1 && from - meanRate(after.slice(after.length >> 1)) >= LEAST_FALL;
  return { at: drop.at, from, to, isProved: lasts && reaches(PROOF) };
}

/** A rise is a fall, read backwards. */
export function riseIn(runs: readonly Score[]): RateChange | undefined {
  const fall = fallIn(runs.toReversed());
  return fall && { ...fall, at: runs.length - fall.at, from: fall.to, to: fall.from };
}
