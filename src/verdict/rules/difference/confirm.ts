// Which of the suspects among the decisions have moved.

import { commonestFirst, groupBy } from "../../../core/collections.js";
import { asList } from "../../../core/json.js";
import type { Departure } from "../../../core/move.js";
import { departs, originOf } from "../../../core/move.js";
import type { Ungraded } from "../../../core/trace.js";
import type { Harm, Seat } from "../../breaks/harm.js";
import { harmIn } from "../../breaks/harm.js";
import type { DecisionProbe, Evidence } from "../../probes/probe.js";
import { mergeTrials, NOT_BEGUN } from "../../probes/trials.js";
import type { Want } from "../../probes/wants.js";
import { settledOf } from "../../probes/wants.js";
import { ALONE } from "../../statistics/confirm.js";
import type { Suspect } from "../../statistics/moves.js";
import { confirmMoves, moveId } from "../../statistics/moves.js";
import { moveIn, movesOf } from "./compared.js";
import type { Mishaps } from "./mishaps.js";
import { compareMishaps } from "./mishaps.js";
import { wantedForWrites } from "./reach.js";
import type { Fate } from "./screen.js";
import { comparedIn, mayWrite, screenDecision, undecidedBy } from "./screen.js";

/** One way in which one decision may have moved. */
export interface MoveSuspect extends Suspect, Seat {
  probe: DecisionProbe;
}

/** Decisions that are proved to move in one way. */
export interface ProvedMove {
  blocks: boolean;
  members: [MoveSuspect, ...MoveSuspect[]];
  harm: Harm;
}

export interface DecidedTraffic {
  fates: Fate[];
  moves: ProvedMove[];
  /** Present if the change has to be tried again, or is cut short, more often than chance explains. */
  mishaps?: Mishaps;
  /** While any are wanted, the rest is not final. */
  wants: Want[];
}

function suspectOf(probe: DecisionProbe, departure: Departure): MoveSuspect {
  const { head = NOT_BEGUN, base = NOT_BEGUN, scene } = probe;
  const paired = probe.pairs?.[ALONE];
  const theirs = movesOf(paired?.base);
  return {
    probe,
    departure,
    model: scene.model,
    pairs: movesOf(paired?.head).flatMap((ours, index) => (theirs[index] ? { head: ours, base: theirs[index] } : [])),
    hasStopped: [paired?.head, paired?.base].some((trials) => trials?.ungraded.length),
    head: mergeTrials(head, asList(paired?.head)),
    base: mergeTrials(base, asList(paired?.base)),
    shows: (trial) => departs(moveIn(trial), departure),
  };
}

function canBlock({ probe, departure }: MoveSuspect): boolean {
  const { blocksOn } = probe.stakes;
  const isOnlyARead = blocksOn === "writes" || (blocksOn === "unnamed" && departure.writes === false);
  return !probe.isWatched && (!isOnlyARead || mayWrite(probe, departure));
}

/** Into one command and out of another is one move. The screen cannot tell which will be proved, so it keeps both. */
function withoutReverses(proved: readonly MoveSuspect[]): MoveSuspect[] {
  const entering = proved.filter(({ departure }) => departure.kind === "into" && departure.runs && departure.writes);
  const isReverse = ({ departure, probe }: MoveSuspect): boolean =>
    departure.kind === "out-of" && departure.runs !== undefined && entering.some((other) => other.probe === probe);
  return proved.filter((suspect) => !isReverse(suspect));
}

/** The screen saw one trial of the baseline. What a move is from, and so its id, goes by the commonest of them all. */
function withUsualOrigin(suspect: MoveSuspect): MoveSuspect {
  const { departure, probe, pairs } = suspect;
  if (departure.kind !== "into") return suspect;
  const theirs = [...movesOf(probe.base), ...pairs.map(({ base }) => base)];
  const [from = []] = commonestFirst(
    theirs.filter((move) => !departs(move, departure)).map((move) => originOf(move, departure)),
    String,
  );
  return { ...suspect, departure: { ...departure, from } };
}

const breaksRule = ({ members: [first] }: ProvedMove): number => Number(first.departure.breaks !== undefined);

function whyStopped({ probe }: MoveSuspect): Fate {
  const { head, base } = probe.pairs?.[ALONE] ?? {};
  const why = head?.ungraded[0];
  return why ? undecidedBy(probe, "head", why) : undecidedBy(probe, "base", base?.ungraded[0] as Ungraded);
}

/** None of the decisions may still be in its screen. */
export function decideTraffic(probes: readonly DecisionProbe[], { falseBlocks }: Evidence): DecidedTraffic {
  const fates = new Map(probes.map((probe) => [probe, settledOf(screenDecision(probe))]));
  const suspects = [...fates.values()].flatMap((fate) =>
    fate.kind === "suspect" ? fate.departures.map((departure) => suspectOf(fate.probe, departure)) : [],
  );
  const { moved, wanted, stopped } = confirmMoves(suspects, falseBlocks.move);
  for (const suspect of stopped.filter(canBlock)) fates.set(suspect.probe, whyStopped(suspect));
  const moves = [...groupBy(withoutReverses(moved.flat()).map(withUsualOrigin), moveId)]
    .map(([id, members]) => ({ members, blocks: canBlock(members[0]), harm: harmIn(id, members, "collapse") }))
    .sort(
      (a, b) =>
        Number(b.blocks) - Number(a.blocks) || breaksRule(b) - breaksRule(a) || b.members.length - a.members.length,
    );
  const answer = (wants: Want[], mishaps?: Mishaps): DecidedTraffic => ({
    fates: [...fates.values()],
    moves,
    mishaps,
    wants,
  });

  // A decision's departures are all read from the same pairs.
  const pairs = [...groupBy(wanted, ({ suspect }) => suspect.probe)].map(
    ([probe, own]): Want => ({ probe, of: "pairs", test: ALONE, trials: Math.max(...own.map(({ pairs }) => pairs)) }),
  );
  if (pairs.length > 0) return answer(pairs);
  const compared = comparedIn(fates.values()).filter(({ isWatched }) => !isWatched);
  const toReach = wantedForWrites(compared.filter(({ scene }) => !scene.model));
  if (toReach.length > 0) return answer(toReach);
  const trouble = compareMishaps(compared);
  for (const { probe, why } of trouble.stopped) fates.set(probe, undecidedBy(probe, "head", why));
  return answer(trouble.wants, trouble.proved);
}
