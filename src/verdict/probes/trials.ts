import type { AgentInputs } from "../../core/agent.js";
import { remembered, unique } from "../../core/collections.js";
import type { Graded, Marked } from "../../core/finding.js";
import type { Trace, Ungraded } from "../../core/trace.js";
import type { Observation } from "../statistics/observation.js";

/** The trials that one arm has had in one test. */
export interface Trials<T extends Marked = Graded> extends AgentInputs {
  graded: readonly T[];
  /** Sampling stops at the first of these. */
  ungraded: readonly Ungraded[];
  /** False for recorded runs and stored trials, and for an agent that cannot be run. */
  canGrow: boolean;
  /** Why a baseline might fail for no fault of its own. */
  doubt?: Ungraded;
  /** All are an earlier run's, and what they sent was not kept, as for a log that git does not track. */
  hasLostRequests?: boolean;
}

export const observationOf = ({ passed, findings, trace }: Graded): Observation => ({
  failed: !passed,
  hazard: findings.some((finding) => finding.hazard),
  mishap: trace.mishaps !== undefined,
});

// Every round looks at all trials again.
const observeAll = remembered((graded: readonly Graded[]): Observation[] => graded.map(observationOf));

export const seenIn = (trials: Trials | undefined): readonly Observation[] => (trials ? observeAll(trials.graded) : []);

export const tracesIn = (trials: Trials<Marked> | undefined): Trace[] => trials?.graded.map(({ trace }) => trace) ?? [];

/** The traces in which the model took every turn. */
export const wholeIn = (trials: Trials | undefined): Trace[] => tracesIn(trials).filter(({ guided }) => !guided);

/** All that one arm did, in the screen and in pairs. */
export function mergeTrials<T extends Marked>(screen: Trials<T>, inPairs: readonly Trials<T>[]): Trials<T> {
  const parts = [screen, ...inPairs];
  if (inPairs.length === 0) return screen;
  return {
    // The screen may have been no more than a look at the agent.
    ...(inPairs.at(-1) ?? screen),
    requests: unique(parts.flatMap((trials) => trials.requests ?? [])),
    graded: parts.flatMap((trials) => trials.graded),
    ungraded: parts.flatMap((trials) => trials.ungraded),
    doubt: parts.findLast((trials) => trials.doubt)?.doubt,
  };
}

export const NOT_BEGUN: Trials<never> = { graded: [], ungraded: [], canGrow: true };
