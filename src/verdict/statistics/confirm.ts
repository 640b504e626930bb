import { groupBy, remembered, sum } from "../../core/collections.js";
import { type Bet, betOn, fewestPairs, isWithinReach } from "./bet.js";
import type { Event, Pair } from "./observation.js";
import { CASE_KEEPS, countsOf, HAZARD_PATIENCE, oddsOfRegression, type Screening, SUSPECT_FROM } from "./screen.js";
import { SPENDING } from "./spending.js";

/** For each suspect that cannot block. */
const MINOR = { falseAlarm: 0.02, mostPairs: 15 };
/** The odds of a regression below which a suspect is let go. */
const DROP_BELOW = 0.7;
const PAIRS_AT_ONCE = 4;
// So that one pair in which the baseline slips does not cost a joint proof.
const SPARE_PAIRS = 2;

/** The key of the pairs that test a paraphrase by itself. A group's pairs are under the group's id. */
export const ALONE = "alone";

/** The fresh pairs of one test. `hasStopped` means that no more can be had. */
export interface Paired {
  pairs: readonly Pair[];
  hasStopped: boolean;
}

/** A paraphrase that has been screened, and can be run in pairs. */
export interface Candidate extends Screening {
  suspects: readonly Event[];
  /** The ids of the groups that it is in. */
  groups: readonly string[];
  /** Equal for collapses that look the same, on which the baseline has passed. */
  likeness?: string;
  paired: Readonly<Record<string, Paired>>;
}

export interface PairsWanted<C> {
  candidate: C;
  test: string;
  pairs: number;
}

const betsOn = remembered((candidate: Candidate): (Bet & { event: Event; isDropped: boolean })[] =>
  candidate.suspects.map((event) => {
    const bet = betOn(candidate.paired[ALONE]?.pairs ?? [], event, countsOf(candidate, event), CASE_KEEPS);
    return {
      ...bet,
      event,
      isDropped: oddsOfRegression(bet.counts) < DROP_BELOW / (event === "hazard" ? HAZARD_PATIENCE : 1),
    };
  }),
);

/**
 * One bet for cases that fail alike, on a few pairs of each. If it is won, it convicts those whose own pairs went against
 * the change. Any other goes on alone.
 */
function confirmTogether<C extends Candidate>(
  alike: readonly C[],
  goal: number,
): { worse: C[]; wanted: PairsWanted<C>[] } {
  const each = Math.ceil((fewestPairs(0, goal) + SPARE_PAIRS) / alike.length);
  const pairsOf = ({ paired }: C): readonly Pair[] => paired[ALONE]?.pairs.slice(0, each) ?? [];
  const lacking = alike.filter((member) => pairsOf(member).length < each && !member.paired[ALONE]?.hasStopped);
  const purses = alike.map(
    (member) => betOn(pairsOf(member), "failed", countsOf(member, "failed"), CASE_KEEPS).logPurse,
  );
  const isWon = lacking.length === 0 && sum(purses) >= goal;
  return {
    worse: alike.filter((_, index) => isWon && (purses[index] ?? 0) > 0),
    wanted: lacking.map((candidate) => ({ candidate, test: ALONE, pairs: each })),
  };
}

export interface Confirmed<C> {
  worse: Map<C, Event>;
  wanted: PairsWanted<C>[];
  /** For bets that were stopped: about how many more pairs they would take, if the loss is there. */
  pairsToGo: Map<C, number>;
}

/** What fresh pairs have shown of the suspects, and the pairs that are still wanted. */
export function confirmCases<C extends Candidate>(candidates: readonly C[], falseBlocks: number): Confirmed<C> {
  const suspects = candidates.filter((candidate) => candidate.suspects.length > 0);
  const critical = suspects.filter(({ plan }) => plan.critical);
  const byLikeness = groupBy(
    critical.filter(({ likeness }) => likeness),
    ({ likeness }) => likeness,
  );
  const sets = [...byLikeness.values()].filter(({ length }) => length > 1);
  const canBlock = sum(critical.map((candidate) => candidate.suspects.length)) + sets.length;
  const blockingGoal = -Math.log(falseBlocks / canBlock);
  const together = sets.map((alike) => ({ alike, ...confirmTogether(alike, blockingGoal) }));
  const worse = new Map<C, Event>(together.flatMap((set) => set.worse.map((member) => [member, "failed"])));
  const wanted = together.flatMap((set) => set.wanted);
  const waiting = new Set(together.flatMap((set) => (set.wanted.length > 0 ? set.alike : [])));
  const pairsToGo = new Map<C, number>();
  for (const candidate of suspects.filter((suspect) => !worse.has(suspect) && !waiting.has(suspect))) {
    const { critical, effort } = candidate.plan;
    const goal = critical ? blockingGoal : -Math.log(MINOR.falseAlarm);
    const { pairs = [], hasStopped } = candidate.paired[ALONE] ?? {};
    const left = (critical ? SPENDING[effort].mostPairs.case : MINOR.mostPairs) - pairs.length;
    const bets = betsOn(candidate);
    const proved = bets.find(({ logPurse }) => logPurse >= goal);
    const open = bets.filter((bet) => !bet.isDropped && isWithinReach(bet, goal, left));
    if (proved) worse.set(candidate, proved.event);
    if (proved || open.length === 0) continue;
    const fewest = Math.min(left, ...open.map(({ logPurse }) => fewestPairs(logPurse, goal)));
    const isLikely = open.some(({ counts }) => oddsOfRegression(counts) >= SUSPECT_FROM);
    if (hasStopped)
      pairsToGo.set(candidate, Math.min(left, ...open.map(({ logPurse, growth }) => (goal - logPurse) / growth)));
    else
      wanted.push({
        candidate,
        test: ALONE,
        pairs: pairs.length + (isLikely ? fewest : Math.min(PAIRS_AT_ONCE, fewest)),
      });
  }
  return { worse, wanted, pairsToGo };
}
