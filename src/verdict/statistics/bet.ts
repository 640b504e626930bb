import { type Counts, MOST_STAKE, prospectOf, withPair } from "./likelihood.js";
import type { Event, Pair } from "./observation.js";

/** A bet on fresh pairs, as it stands. */
export interface Bet {
  /** The logarithm of what a purse of 1 has become. */
  logPurse: number;
  /** What was known before, with the pairs added. */
  counts: Counts;
  /** What a further pair would add to `logPurse`, if there is a loss. */
  growth: number;
}

/**
 * The only thing that can convict. Before each pair, part of a purse is staked on the change doing worse: that part is
 * doubled if it does, lost if it does better, and kept if they are level. Unless the change is worse the bet is at
 * best fair, so the purse grows to 1/α with a chance of at most α, however the stakes were chosen and however often
 * it is looked at (Ville's inequality). The purses of several cases multiply into one such bet.
 */
export function betOn(pairs: readonly Pair[], event: Event, before: Counts, kept: readonly number[]): Bet {
  let logPurse = 0;
  let counts = before;
  for (const pair of pairs.filter(({ isVoid }) => !isVoid)) {
    const won = Number(pair.head[event]) - Number(pair.base[event]);
    if (won !== 0) logPurse += Math.log(1 + won * prospectOf(counts, kept).stake);
    counts = withPair(counts, pair, event);
  }
  return { logPurse, counts, growth: prospectOf(counts, kept).growth };
}

// A bet is kept up while it would take no more than this many times the usual luck to win it.
const LUCK = 1.5;

/** Whether the pairs that are left could prove a loss of the size that is suspected. */
export const isWithinReach = ({ logPurse, growth }: Omit<Bet, "counts">, goal: number, pairsLeft: number): boolean =>
  pairsLeft > 0 && logPurse + LUCK * growth * pairsLeft >= goal;

/** Fewer pairs than this cannot win the bet, so they can all be run at once. */
export const fewestPairs = (logPurse: number, goal: number): number =>
  Math.ceil((goal - logPurse) / Math.log(1 + MOST_STAKE));
