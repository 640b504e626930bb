// A shift that is too small to prove in any one decision, and that many decisions share. The first pairs say where to
// look. Fresh pairs are then spread over all decisions that could show it, so a few near ties weigh as little as they are.

import { groupBy, sum } from "../../core/collections.js";
import type { Departure, Move } from "../../core/move.js";
import { departs, departureFor, departureId, departuresFrom } from "../../core/move.js";
import { signTest } from "./exact-tests.js";
import type { Suspect } from "./moves.js";
import { winsOf } from "./moves.js";

/** By how much more often the change must make the move, on average. */
const MARGIN = 0.1;
const STAKE = 0.6;
/** A move is broad if the first pairs show it in this many decisions, and in this share of those that could make it. */
const FEWEST = 5;
const LEAST_SHARE = 1 / 8;
const SWEEP = { fewest: 10, leastShare: 3 / 4 };
const BY_CHANCE = 0.05;
const PAIRS = { atOnce: 20, most: 300 };
const LET_GO_BELOW = 0.15;

/** A decision's first pair, and its log. */
export interface FirstPair {
  head: Move;
  base: Move;
  logged?: Move;
}

export interface SuspectedShift<P> {
  /** The decisions that could make the move, and what that would be in each. */
  exposed: { pair: P; departure: Departure }[];
  /** A tie tips a few decisions, and not most of many. Such a move counts even if variation would hide it. */
  isSweeping: boolean;
}

/** The moves that the first pairs show more often than the log, as a second trial of the baseline, does. */
export function suspectedShifts<P extends FirstPair>(
  pairs: readonly P[],
  counts: (pair: P, departure: Departure) => boolean,
): SuspectedShift<P>[] {
  const seen = pairs.flatMap((pair) =>
    departuresFrom(pair.base, pair.head).filter((departure) => !departure.breaks && counts(pair, departure)),
  );
  return [...groupBy(seen, departureId).values()]
    .filter(({ length }) => length >= FEWEST)
    .sort((a, b) => b.length - a.length)
    .flatMap(([example]) => {
      const exposed = pairs.flatMap((pair) => {
        const departure = departureFor(pair.base, example);
        return departure ? { pair, departure } : [];
      });
      const showing = (side: "head" | "logged"): number =>
        exposed.filter(({ pair, departure }) => departs(pair[side] ?? pair.base, departure)).length;
      const ours = showing("head");
      const theirs = showing("logged");
      const isBroad = ours - theirs >= Math.max(FEWEST, LEAST_SHARE * exposed.length);
      const isSweeping = ours >= Math.max(SWEEP.fewest, SWEEP.leastShare * exposed.length);
      return isBroad && signTest(ours, theirs) <= BY_CHANCE ? { exposed, isSweeping } : [];
    });
}

export type ConfirmedShift<S> =
  | { kind: "moved" | "let-go" }
  | { kind: "stopped"; suspects: S[] }
  | { kind: "open"; wanted: { suspect: S; pairs: number }[] };

/** One bet on all their pairs. The suspects take turns. */
export function confirmShift<S extends Suspect>(suspects: readonly S[], falseBlocks: number): ConfirmedShift<S> {
  const wins = suspects.flatMap(winsOf);
  const logPurse = sum(wins.map((won) => Math.log(1 + STAKE * (won - MARGIN))));
  if (logPurse >= -Math.log(falseBlocks)) return { kind: "moved" };
  if (logPurse < Math.log(LET_GO_BELOW) || wins.length >= PAIRS.most) return { kind: "let-go" };
  const live = suspects.filter(({ hasStopped }) => !hasStopped).sort((a, b) => a.pairs.length - b.pairs.length);
  if (live.length === 0) return { kind: "stopped", suspects: [...suspects] };
  const more = Math.ceil(PAIRS.atOnce / live.length);
  const wanted = live.slice(0, PAIRS.atOnce).map((suspect) => ({ suspect, pairs: suspect.pairs.length + more }));
  return { kind: "open", wanted };
}
