import { groupBy } from "../../../core/collections.js";
import { asList } from "../../../core/json.js";
import type { Departure } from "../../../core/move.js";
import { departs } from "../../../core/move.js";
import type { Ungraded } from "../../../core/trace.js";
import type { Harm, Seat } from "../../breaks/harm.js";
import type { DecisionProbe } from "../../probes/probe.js";
import { mergeTrials, NOT_BEGUN } from "../../probes/trials.js";
import type { Want } from "../../probes/wants.js";
import type { Suspect } from "../../statistics/moves.js";
import { moveIn, movesOf } from "./compared.js";
import type { Fate } from "./screen.js";
import { undecidedBy } from "./screen.js";

/** One way in which one decision may have moved. */
export interface MoveSuspect extends Suspect, Seat {
  probe: DecisionProbe;
  /** The test that its pairs are of. */
  test: string;
}

/** Decisions that are proved to move in one way. */
export interface ProvedMove {
  blocks: boolean;
  members: [MoveSuspect, ...MoveSuspect[]];
  harm: Harm;
}

export function suspectOf(probe: DecisionProbe, departure: Departure, test: string): MoveSuspect {
  const { head = NOT_BEGUN, base = NOT_BEGUN, scene } = probe;
  const paired = probe.pairs?.[test];
  const theirs = movesOf(paired?.base);
  return {
    probe,
    test,
    departure,
    model: scene.model,
    pairs: movesOf(paired?.head).flatMap((ours, index) => (theirs[index] ? { head: ours, base: theirs[index] } : [])),
    hasStopped: [paired?.head, paired?.base].some((trials) => trials?.ungraded.length),
    head: mergeTrials(head, asList(paired?.head)),
    base: mergeTrials(base, asList(paired?.base)),
    shows: (trial) => departs(moveIn(trial), departure),
  };
}

export function whyStopped({ probe, test }: MoveSuspect): Fate {
  const { head, base } = probe.pairs?.[test] ?? {};
  const why = head?.ungraded[0];
  return why ? undecidedBy(probe, "head", why) : undecidedBy(probe, "base", base?.ungraded[0] as Ungraded);
}

/** A decision's departures are all read from the same pairs. */
export const wantsFor = (wanted: readonly { suspect: MoveSuspect; pairs: number }[]): Want[] =>
  [...groupBy(wanted, ({ suspect }) => suspect.probe)].map(([probe, own]) => ({
    probe,
    of: "pairs",
    test: own[0].suspect.test,
    trials: Math.max(...own.map(({ pairs }) => pairs)),
  }));
