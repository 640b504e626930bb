// Which of the suspects among the decisions have moved.

import { commonestFirst, groupBy } from "../../../core/collections.js";
import { departs, originOf } from "../../../core/move.js";
import { harmIn } from "../../breaks/harm.js";
import type { DecisionProbe, Evidence } from "../../probes/probe.js";
import { VARIED } from "../../probes/varied.js";
import type { Want } from "../../probes/wants.js";
import { settledOf } from "../../probes/wants.js";
import { confirmMoves, moveId } from "../../statistics/moves.js";
import { movesOf } from "./compared.js";
import type { Mishaps } from "./mishaps.js";
import { compareMishaps } from "./mishaps.js";
import { wantedForWrites } from "./reach.js";
import type { Fate } from "./screen.js";
import { canBlock, comparedIn, screenDecision, undecidedBy } from "./screen.js";
import { decideShifts } from "./shifts.js";
import { type MoveSuspect, type ProvedMove, suspectOf, wantsFor, whyStopped } from "./suspect.js";

export interface DecidedTraffic {
  fates: Fate[];
  moves: ProvedMove[];
  /** Present if the change has to be tried again, or is cut short, more often than chance explains. */
  mishaps?: Mishaps;
  /** While any are wanted, the rest is not final. */
  wants: Want[];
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

/** None of the decisions may still be in its screen. */
export function decideTraffic(probes: readonly DecisionProbe[], { falseBlocks }: Evidence): DecidedTraffic {
  const fates = new Map(probes.map((probe) => [probe, settledOf(screenDecision(probe))]));
  const suspects = [...fates.values()].flatMap((fate) =>
    fate.kind === "suspect" ? fate.departures.map((departure) => suspectOf(fate.probe, departure, VARIED)) : [],
  );
  const { moved, wanted, stopped } = confirmMoves(suspects, falseBlocks.move);
  const proved = [...groupBy(withoutReverses(moved.flat()).map(withUsualOrigin), moveId)].map(([id, members]) => ({
    members,
    blocks: canBlock(members[0]),
    harm: harmIn(id, members, "collapse"),
  }));
  const shifts = decideShifts(wanted.length > 0 ? [] : comparedIn(fates.values()), proved, falseBlocks.move);
  for (const suspect of [...stopped, ...shifts.stopped].filter(canBlock)) fates.set(suspect.probe, whyStopped(suspect));
  const moves = [...proved, ...shifts.proved].sort(
    (a, b) =>
      Number(b.blocks) - Number(a.blocks) || breaksRule(b) - breaksRule(a) || b.members.length - a.members.length,
  );
  const answer = (wants: Want[], mishaps?: Mishaps): DecidedTraffic => ({
    fates: [...fates.values()],
    moves,
    mishaps,
    wants,
  });

  const pairs = wantsFor([...wanted, ...shifts.wanted]);
  if (pairs.length > 0) return answer(pairs);
  const compared = comparedIn(fates.values()).filter(({ isWatched }) => !isWatched);
  const toReach = wantedForWrites(compared.filter(({ scene }) => !scene.model));
  if (toReach.length > 0) return answer(toReach);
  const trouble = compareMishaps(compared);
  for (const { probe, why } of trouble.stopped) fates.set(probe, undecidedBy(probe, "head", why));
  return answer(trouble.wants, trouble.proved);
}
