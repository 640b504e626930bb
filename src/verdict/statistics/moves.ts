// Whether a decision has moved. There is no expectation: the log says where to look, and only fresh pairs convict.
import type { Act } from "../../core/act.js";
import { groupBy, sum, uniqueBy } from "../../core/collections.js";
import { type Departure, departs, departureId, departuresFrom, isSameMove, type Move } from "../../core/move.js";
import { logMean } from "./likelihood.js";

/** By how much more often the change must make a move. From 50% to 60% is no news. */
const MARGIN = 0.25;
const STAKE = 0.75;
const MOST_PAIRS = 40;
const PAIRS_AT_ONCE = 2;
/** With no margin a level pair costs nothing. So a broken rule is let go by their number, and its suspects share the rest. */
const PAIRS_FOR_A_RULE = { withNoGain: 12, inAll: 120 };
/** The purse below which a suspect is let go: after four level pairs, or one that goes the other way. */
const LET_GO_BELOW = 0.45;
/** The change's trials in which a new move has to show again, and the baseline's in which it must not. */
export const SCREEN_TRIALS = { head: 3, base: 3 };

export interface Moves {
  logged?: Move;
  head: readonly Move[];
  base: readonly Move[];
}

/** While it is open, it says how many trials a side should have in all. */
export type MoveScreen =
  { kind: "open"; side: "head" | "base" | "both"; trials: number } | { kind: "screened"; suspects: Departure[] };

const CLEARED: MoveScreen = { kind: "screened", suspects: [] };

export interface Weighing {
  isWrite(act: Act): boolean;
  canBlock(departure: Departure): boolean;
}

/**
 * The log clears nothing that can block, since the baseline may have moved on from it. It only tells which side to ask
 * again first. A move that cannot block is worth fewer calls: it must be new to the log, and show every time.
 */
function screenForRepeats({ logged, head, base }: Moves, { isWrite, canBlock }: Weighing): MoveScreen {
  const [first, ...again] = head;
  const [usual, ...theirs] = base;
  if (!first || !usual) return { kind: "open", side: "both", trials: 1 };

  const isSteady = (departure: Departure): boolean =>
    !(logged && departs(logged, departure)) && again.every((move) => departs(move, departure));
  const possible = departuresFrom(usual, first)
    .filter((departure) => !departure.breaks && !theirs.some((move) => departs(move, departure)))
    .filter((departure) => canBlock(departure) || isSteady(departure));
  if (possible.length === 0) return CLEARED;
  const askBaseAgain = { kind: "open", side: "base", trials: base.length + 1 } as const;
  const isBaseAstray = logged !== undefined && isSameMove(logged, first);
  if (theirs.length === 0 && isBaseAstray) return askBaseAgain;
  const left = possible.filter((departure) => again.some((move) => departs(move, departure)));
  if (left.length === 0)
    return head.length < SCREEN_TRIALS.head ? { kind: "open", side: "head", trials: head.length + 1 } : CLEARED;
  if (base.length < SCREEN_TRIALS.base) return askBaseAgain;
  const ofWrites = left.filter(isWrite);
  const weighty = ofWrites.length > 0 ? ofWrites : left;
  // Into one tool and out of another is one move. Each argument is its own, and so is each command that writes.
  const isItsOwn = (departure: Departure): boolean =>
    departure.kind === "args" || (departure.runs !== undefined && isWrite(departure));
  return { kind: "screened", suspects: uniqueBy(weighty, (departure) => isItsOwn(departure) && departure) };
}

/** A move has to show again to be a suspect. A broken rule is one at once. */
export function screenMoves(moves: Moves, weighing: Weighing): MoveScreen {
  const screen = screenForRepeats(moves, weighing);
  if (screen.kind === "open") return screen;
  const [usual = []] = moves.base;
  const breaking = moves.head.filter((move) => move.some(({ breaks }) => breaks));
  const broken = breaking.flatMap((move) => departuresFrom(usual, move)).filter(({ breaks }) => breaks);
  return { kind: "screened", suspects: [...uniqueBy(broken, departureId), ...screen.suspects] };
}

export interface Suspect {
  departure: Departure;
  /** A further model's moves are its own. */
  model?: string;
  pairs: readonly { head: Move; base: Move }[];
  /** No more pairs can be had. */
  hasStopped: boolean;
}

export const moveId = ({ departure, model }: Suspect): string => departureId(departure) + (model ? `@${model}` : "");

/** Any rise counts where a rule is broken. */
const gainAt = (won: number, { breaks }: Departure): number => Math.log(1 + STAKE * (won - (breaks ? 0 : MARGIN)));

/** For each pair: 1 if only the change made the move, -1 if only the baseline did, and else 0. */
export const winsOf = ({ departure, pairs }: Suspect): number[] =>
  pairs.map(({ head, base }) => Number(departs(head, departure)) - Number(departs(base, departure)));

/** As in `betOn`, but the margin is charged on every pair, so the bet is at best fair for any smaller shift. */
const logPurseOf = (suspect: Suspect): number => sum(winsOf(suspect).map((won) => gainAt(won, suspect.departure)));

const pairsForRule = (purses: readonly number[]): number =>
  sum(purses) > 0
    ? Math.max(MOST_PAIRS, Math.floor(PAIRS_FOR_A_RULE.inAll / purses.length))
    : PAIRS_FOR_A_RULE.withNoGain;

export interface ConfirmedMoves<S> {
  /** One list for each way of moving: the decisions whose own pairs went that way. */
  moved: S[][];
  wanted: { suspect: S; pairs: number }[];
  /** Those that might yet have been convicted. */
  stopped: S[];
}

/** Suspects that move the same way share one bet. Half of it is on all together, and half on any one alone. */
export function confirmMoves<S extends Suspect>(suspects: readonly S[], falseBlocks: number): ConfirmedMoves<S> {
  const groups = [...groupBy(suspects, moveId).values()];
  const goal = -Math.log(falseBlocks / groups.length);
  const result: ConfirmedMoves<S> = { moved: [], wanted: [], stopped: [] };
  for (const group of groups) {
    const bets = group.map((suspect) => ({ suspect, logPurse: logPurseOf(suspect) }));
    const purses = bets.map(({ logPurse }) => logPurse);
    const lacking = goal - logMean([sum(purses), logMean(purses)]);
    if (lacking <= 0) {
      result.moved.push(bets.flatMap(({ suspect, logPurse }) => (logPurse > 0 ? suspect : [])));
      continue;
    }
    const [{ departure }] = group;
    const mostPairs = departure.breaks ? pairsForRule(purses) : MOST_PAIRS;
    const open = bets.filter(
      ({ suspect, logPurse }) => logPurse > Math.log(LET_GO_BELOW) && suspect.pairs.length < mostPairs,
    );
    const live = open.filter(({ suspect }) => !suspect.hasStopped);
    if (live.length === 0) result.stopped.push(...open.map(({ suspect }) => suspect));
    const each = Math.ceil(lacking / gainAt(1, departure) / live.length);
    for (const { suspect, logPurse } of live) {
      // Most suspects are noise, which soon loses a pair. So a lucky start buys only as many pairs again.
      const more = Math.min(each, logPurse > 0 ? Math.max(PAIRS_AT_ONCE, suspect.pairs.length) : PAIRS_AT_ONCE);
      result.wanted.push({ suspect, pairs: Math.min(mostPairs, suspect.pairs.length + more) });
    }
  }
  return result;
}

/** The most trials that one suspect's pairs can take. */
export const MOST_PAIRED_TRIALS = 2 * MOST_PAIRS;
