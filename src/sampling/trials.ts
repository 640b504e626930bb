import type { Prepared } from "../agents/types.js";
import type { AgentInputs } from "../core/agent.js";
import { once } from "../core/collections.js";
import type { Trial } from "../core/finding.js";
import type { Attempt, Trace } from "../core/trace.js";
import type { Trials } from "../verdict/evidence.js";
import type { Attempts } from "./attempts.js";

export type GradeTrace = (trace: Trace) => Promise<Trial>;

/** Gives an agent's trials once there are this many, or once no more can be had. */
export type Supply = (wanted: number) => Promise<Trials>;

async function extended(
  trials: Trials,
  attempts: readonly (Attempt | Promise<Attempt>)[],
  grade: GradeTrace,
): Promise<Trials> {
  const added = await Promise.all(
    attempts.map(async (pending) => {
      const attempt = await pending;
      return attempt.kind === "traced" ? grade(attempt.trace) : attempt;
    }),
  );
  return {
    ...trials,
    graded: [...trials.graded, ...added.filter((trial) => trial.kind === "graded")],
    ungraded: [...trials.ungraded, ...added.filter((trial) => trial.kind === "ungraded")],
  };
}

/** Trials to which no more can be added. */
export const closedTrials = (inputs: AgentInputs, attempts: readonly Attempt[], grade: GradeTrace): Promise<Trials> =>
  extended({ ...inputs, graded: [], ungraded: [], canGrow: false }, attempts, grade);

export function supplyOf(
  { source, doubt, inputsWith: _, ...inputs }: Prepared,
  attemptsOf: (play: () => Promise<Trace>) => Attempts,
  grade: GradeTrace,
): Supply {
  if (source.kind !== "live")
    return once(() => closedTrials(inputs, source.kind === "recorded" ? source.attempts : [source.why], grade));
  const attempts = attemptsOf(source.play);
  let trials: Trials = { ...inputs, graded: [], ungraded: [], canGrow: true };
  return async (wanted) => {
    const have = trials.graded.length;
    if (have >= wanted || trials.ungraded.length > 0) return trials;
    const more = Array.from({ length: wanted - have }, (_, index) => attempts(have + index));
    trials = { ...(await extended(trials, more, grade)), doubt: doubt?.() };
    return trials;
  };
}
