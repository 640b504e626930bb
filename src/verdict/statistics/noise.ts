// Recorded runs cannot be sampled again, so the baseline's own recordings have to say how often a case flips by chance.
// A case is taken to be steady, or else noisy with any pass rate as likely as another.

import { sum } from "../../core/collections.js";
import type { Run } from "../../core/report.js";
import { failuresIn, scoreOfRuns, sinceChange } from "../../core/runs.js";
import type { Tally } from "../../core/status.js";
import { poissonTail } from "./exact-tests.js";

/** A recorded case that flips is put down to noise only if it had this chance of doing so, and so had all such flips together. */
const LEAST_CHANCE = 0.01;
// So many failing runs in a row were a break that has been mended, not noise.
const BREAK = 3;
const ROUNDS = 50;

/** One recorded case. */
export interface RecordedCase {
  /** Failures on the baseline, in its recordings and its history. */
  base: Tally;
  /** The baseline passes all its recordings of today, and the change has this many. Otherwise 0. */
  atRisk: number;
  hasFlipped: boolean;
}

/** The failures in a history that may be noise. It ends with the baseline's recordings of today. */
export function noiseIn(history: readonly Run[]): Tally {
  const runs = sinceChange(history);
  const isBreak = (end: number): boolean =>
    runs.slice(Math.max(0, end + 1 - BREAK), end + 1).every(({ passed }) => passed === 0);
  return failuresIn(scoreOfRuns(runs.slice(runs.findLastIndex((_, index) => isBreak(index)) + 1)));
}

const isMixed = ({ trials, events }: Tally): boolean => events > 0 && events < trials;

/** Gives the chance that a case with a given tally is noisy, with the shares fitted to all the cases (by EM). */
function noisinessAmong(tallies: readonly Tally[]): (tally: Tally) => number {
  let shares = { noisy: 1, passing: 1, failing: 1 };
  const chanceOfNoisy = (tally: Tally): number => {
    if (isMixed(tally)) return 1;
    const noisy = shares.noisy / (tally.trials + 1);
    return noisy / (noisy + (tally.events === 0 ? shares.passing : shares.failing));
  };
  for (let round = 0; round < ROUNDS; round++) {
    // One steady case of each kind is added, so that a single noisy case does not make all the others so.
    const next = { noisy: 0, passing: 1, failing: 1 };
    for (const tally of tallies) {
      const noisy = chanceOfNoisy(tally);
      next.noisy += noisy;
      next[tally.events === 0 ? "passing" : "failing"] += 1 - noisy;
    }
    shares = next;
  }
  return chanceOfNoisy;
}

/** The chance that a noisy case with this tally fails all of its next trials (Laplace's rule). */
function chanceOfFailing(next: number, { trials, events }: Tally): number {
  let chance = 1;
  for (let index = 0; index < next; index++) chance *= (events + 1 + index) / (trials + 2 + index);
  return chance;
}

/** The flips that the baseline's noise explains. If there are more than it could, it explains none. */
export function flipsOfNoise<R extends RecordedCase>(cases: readonly R[]): R[] {
  if (!cases.some(({ hasFlipped }) => hasFlipped) || !cases.some(({ base }) => isMixed(base))) return [];
  const chanceOfNoisy = noisinessAmong(cases.map(({ base }) => base));
  const chanceOfFlip = ({ base, atRisk }: RecordedCase): number =>
    atRisk > 0 ? chanceOfNoisy(base) * chanceOfFailing(atRisk, base) : 0;
  const flips = cases.filter((item) => item.hasFlipped && chanceOfFlip(item) >= LEAST_CHANCE);
  return poissonTail(flips.length, sum(cases.map(chanceOfFlip))) >= LEAST_CHANCE ? flips : [];
}
