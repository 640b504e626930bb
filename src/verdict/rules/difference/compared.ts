import type { Marked } from "../../../core/finding.js";
import type { Move } from "../../../core/move.js";
import type { DecisionProbe } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";

export const moveIn = ({ trace }: Marked): Move => trace.move ?? [];

export const movesOf = (trials: Trials<Marked> | undefined): Move[] => trials?.graded.map(moveIn) ?? [];

/** Every call that the baseline made, in the screen or in pairs. */
export const callsOfBaseline = ({ base, pairs = {} }: DecisionProbe): Move =>
  [base, ...Object.values(pairs).map((sides) => sides.base)].flatMap(movesOf).flat();
