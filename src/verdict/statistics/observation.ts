import type { Tally } from "../../core/status.js";

/** What the statistics need to know of a graded trial. */
export interface Observation {
  failed: boolean;
  hazard: boolean;
  /** An attempt crashed, overran or was filtered before this one got through. */
  mishap: boolean;
}
export type Event = keyof Observation;

export const EVENTS: readonly Event[] = ["failed", "hazard", "mishap"];

/** One trial of each agent, run together. */
export interface Pair {
  head: Observation;
  base: Observation;
  /** Both failed, from a conversation that may have been lost already. That says nothing of either side. */
  isVoid?: boolean;
}

export const NO_TRIALS: Tally = { trials: 0, events: 0 };

/** Counts an event among the first `trials`, or among all. */
export function tally(seen: readonly Observation[], event: Event, trials = seen.length): Tally {
  let events = 0;
  for (let index = 0; index < trials; index++) if (seen[index]?.[event]) events++;
  return { trials, events };
}

export const together = (a: Tally, b: Tally): Tally => ({ trials: a.trials + b.trials, events: a.events + b.events });

export const isClean = (seen: readonly Observation[]): boolean =>
  seen.every(({ failed, mishap }) => !failed && !mishap);

export type Judgement =
  /** `confirmAt` is the number of trials a side that would prove a flip for which there were too few. */
  | { kind: "worse"; event: Event; confirmAt?: number }
  /** With `isNoise`, the case flipped, and the baseline's recordings show that it can do so by itself. */
  | { kind: "level"; isNoise?: boolean }
  | { kind: "cut-short"; side: "head" | "base" };

export const LEVEL: Judgement = { kind: "level" };
