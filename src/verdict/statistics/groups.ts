import { cached, groupBy, remembered, sum, uniqueBy } from "../../core/collections.js";
import type { Effort } from "../../core/effort.js";
import { kindOfGroup, WHOLE_SUITE } from "../../core/group.js";
import { type Bet, betOn, isWithinReach } from "./bet.js";
import { ALONE, type Candidate, type PairsWanted } from "./confirm.js";
import { type Counts, logMean, logOddsOfLoss, withPair } from "./likelihood.js";
import { countsOf } from "./screen.js";
import { SPENDING } from "./spending.js";

/** The shares of their pass rates that a group's cases may keep after a loss. */
const GROUP_KEEPS = [0.95, 0.9, 0.82, 0.7];
// A loss may spare some cases, so no one case speaks strongly against it.
const SPARED = 0.1;
// In a large suite that is noisier than usual the screen is far too sure, and pairs would take long to outweigh it.
const MOST_ODDS = 200;
const PAIRS_AT_ONCE = 10;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export interface Group<C> {
  id: string;
  members: C[];
}

const logOddsIn = (counts: Counts): number[] =>
  logOddsOfLoss(counts, GROUP_KEEPS).map((log) => logMean([log + Math.log(2 - 2 * SPARED), Math.log(2 * SPARED)]));

/** What is known of a member before any group is tested. */
const screened = remembered((member: Candidate): { counts: Counts; logOdds: number[] } => {
  const pairs = member.paired[ALONE]?.pairs ?? [];
  const counts = pairs.reduce((known, pair) => withPair(known, pair, "failed"), countsOf(member, "failed"));
  return { counts, logOdds: logOddsIn(counts) };
});

type MemberBet = Bet & { logOdds: number[] };

const betsOf = remembered((_: Candidate) => new Map<string, MemberBet>());

const betOf = (member: Candidate, id: string, kept: number): MemberBet =>
  cached(betsOf(member), `${kept} ${id}`, () => {
    const bet = betOn(member.paired[id]?.pairs ?? [], "failed", screened(member).counts, [kept]);
    return { ...bet, logOdds: logOddsIn(bet.counts) };
  });

const summed = (members: readonly { logOdds: number[] }[]): number[] =>
  GROUP_KEEPS.map((_, index) => members.reduce((total, { logOdds }) => total + (logOdds[index] ?? 0), 0));

const oddsOf = (members: readonly Candidate[]): number => Math.exp(logMean(summed(members.map(screened))));

function hasPassed(member: Candidate): boolean {
  const { head, base } = screened(member).counts;
  return head.events + base.events < head.trials + base.trials;
}

/** The groups that are worth fresh pairs, the likeliest first. */
function suspectGroups<C extends Candidate>(candidates: readonly C[], effort: Effort): Group<C>[] {
  const memberships = candidates.flatMap((member, place) => member.groups.map((id) => ({ id, member, place })));
  const wholeFirst = [...groupBy(memberships, ({ id }) => id)]
    .filter(([, members]) => members.length > 1)
    .sort(([a], [b]) => Number(b === WHOLE_SUITE) - Number(a === WHOLE_SUITE));
  const groups = uniqueBy(wholeFirst, ([, members]) => members.map(({ place }) => place).join()).map(
    ([id, members]) => ({ id, members: members.map(({ member }) => member) }),
  );
  // Among many tags, some look bad by chance.
  const rivals = groupBy(groups, ({ id }) => kindOfGroup(id));
  return groups
    .map((group) => ({ ...group, odds: oddsOf(group.members) / (rivals.get(kindOfGroup(group.id))?.length ?? 1) }))
    .filter(({ odds }) => odds >= SPENDING[effort].group.suspectFrom)
    .sort((a, b) => b.odds - a.odds);
}

/** Members take turns, in an order that spreads the first pairs over the whole suite. */
function nextPairs<C extends Candidate>({ id, members }: Group<C>, total: number): PairsWanted<C>[] {
  return members
    .map((candidate, place) => ({ candidate, key: (place * GOLDEN) % 1 }))
    .sort((a, b) => a.key - b.key)
    .map(({ candidate }, turn) => ({ candidate, test: id, pairs: Math.ceil((total - turn) / members.length) }))
    .filter(({ candidate, pairs }) => pairs > (candidate.paired[id]?.pairs.length ?? 0));
}

function confirmGroup<C extends Candidate>(
  group: Group<C>,
  falseBlock: number,
  effort: Effort,
): { kind: "proved" } | { kind: "open"; wanted: PairsWanted<C>[] } | { kind: "let-go"; pairsToGo: number } {
  const { id, members } = group;
  const before = summed(members.map(screened));
  const likeliest = GROUP_KEEPS[before.indexOf(Math.max(...before))] ?? 1;
  const bets = members.map((member) => betOf(member, id, likeliest));
  const logPurse = sum(bets.map((bet) => bet.logPurse));
  const goal = -Math.log(falseBlock);
  if (logPurse >= goal) return { kind: "proved" };

  const { group: odds, mostPairs } = SPENDING[effort];
  const overstated = Math.max(0, logMean(before) - Math.log(MOST_ODDS));
  const isCleared = logMean(summed(bets)) - overstated < Math.log(odds.clearBelow);
  const pairs = sum(members.map(({ paired }) => paired[id]?.pairs.length ?? 0));
  const hasStopped = members.some(({ paired }) => paired[id]?.hasStopped);
  const growth = sum(bets.map((bet) => bet.growth)) / bets.length;
  const isOpen = !isCleared && isWithinReach({ logPurse, growth }, goal, mostPairs.group - pairs);
  if (isOpen && !hasStopped)
    return { kind: "open", wanted: nextPairs(group, pairs + Math.max(PAIRS_AT_ONCE, Math.ceil(pairs / 4))) };
  return { kind: "let-go", pairsToGo: isOpen ? Math.min(mostPairs.group - pairs, (goal - logPurse) / growth) : 0 };
}

/**
 * The groups with a proven loss so far, and the pairs that are wanted next. A case counts in one loss only.
 * A bet that was stopped adds to `pairsToGo`.
 */
export function confirmGroups<C extends Candidate>(
  candidates: readonly C[],
  falseBlocks: number,
  effort: Effort,
  pairsToGo: Map<C, number>,
): { losses: Group<C>[]; wanted: PairsWanted<C>[] } {
  const suspects = suspectGroups(candidates.filter(hasPassed), effort);
  const losses: Group<C>[] = [];
  for (const { id, members: all } of suspects) {
    const taken = new Set(losses.flatMap((loss) => loss.members));
    const members = all.filter((member) => !taken.has(member));
    if (members.length < 2 || oddsOf(members) < SPENDING[effort].group.suspectFrom) continue;
    const next = confirmGroup({ id, members }, falseBlocks / suspects.length, effort);
    if (next.kind === "open") return { losses, wanted: next.wanted };
    if (next.kind === "proved") losses.push({ id, members });
    else
      for (const member of members)
        pairsToGo.set(member, (pairsToGo.get(member) ?? 0) + next.pairsToGo / members.length);
  }
  return { losses, wanted: [] };
}
