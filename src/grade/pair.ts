import type { Slot } from "../core/case.js";
import { groupBy, sum, unique } from "../core/collections.js";
import type { Call } from "../core/trace.js";
import { bestAssignment } from "./assign.js";

export type Pairs = Map<Slot, Call>;
/** What pairing the two is worth; 0 if they cannot be paired. */
export type PairWorth = (slot: Slot, call: Call) => number;

// Fitting several `together` groups into turns is hard in general, so the search is bounded.
const MOST_PLACEMENTS = 5000;

const totalOf = (pairs: Pairs, gain: PairWorth): number => sum([...pairs].map(([slot, call]) => gain(slot, call)));

function pairFreely(slots: readonly Slot[], calls: readonly Call[], gain: PairWorth): Pairs {
  const columns = bestAssignment(slots.map((slot) => calls.map((call) => gain(slot, call))));
  const pairs: Pairs = new Map();
  slots.forEach((slot, row) => {
    const call = calls[columns[row] ?? -1];
    if (call) pairs.set(slot, call);
  });
  return pairs;
}

/** The calls of a `together` group that were issued in different turns. */
export function splitGroup(pairs: Pairs): [Slot, Call][] | undefined {
  const grouped = [...pairs].filter(([slot]) => slot.together !== undefined);
  const groups = groupBy(grouped, ([slot]) => slot.together);
  return [...groups.values()].find((group) => unique(group.map(([, call]) => call.turn)).length > 1);
}

/** Two calls of which the first had to come before the second, and did not. */
export function misordered(pairs: Pairs): [Call, Call] | undefined {
  for (const [slot, call] of pairs) {
    for (const [laterSlot, later] of pairs)
      if (slot.stage < laterSlot.stage && call.turn >= later.turn) return [call, later];
  }
  return undefined;
}

/** The best pairing that keeps each `together` group in one turn, by branch and bound. */
function pairTogether(slots: readonly Slot[], calls: readonly Call[], gain: PairWorth): Pairs {
  let best: Pairs = new Map();
  let placements = 0;
  const search = (allowed: PairWorth): void => {
    const pairs = pairFreely(slots, calls, allowed);
    if (totalOf(pairs, gain) <= totalOf(best, gain) || placements++ > MOST_PLACEMENTS) return;
    const group = splitGroup(pairs)?.[0]?.[0].together;
    if (group === undefined) best = pairs;
    else {
      for (const turn of unique(calls.map((call) => call.turn)))
        search((slot, call) => (slot.together === group && call.turn !== turn ? 0 : allowed(slot, call)));
    }
  };
  search(gain);
  return best;
}

/** The best pairing in which each stage takes later turns than the one before, by dynamic programming. */
function pairInOrder(slots: readonly Slot[], calls: readonly Call[], gain: PairWorth): Pairs {
  const turns = [...groupBy(calls, (call) => call.turn)].sort(([a], [b]) => a - b).map(([, group]) => group);
  const nothing = { total: 0, pairs: [] as [Slot, Call][] };
  // best[n] uses the stages so far and the first n turns.
  let best = Array.from({ length: turns.length + 1 }, () => nothing);
  for (const stage of groupBy(slots, (slot) => slot.stage).values()) {
    const next = [nothing];
    for (let end = 1; end <= turns.length; end++) {
      let winner = next[end - 1] ?? nothing;
      // A lone slot takes one call, so only the last turn can add anything.
      for (let start = stage.length === 1 ? end - 1 : 0; start <= end; start++) {
        const before = best[start] ?? nothing;
        const pairs = pairTogether(stage, turns.slice(start, end).flat(), gain);
        const total = before.total + totalOf(pairs, gain);
        if (total > winner.total) winner = { total, pairs: [...before.pairs, ...pairs] };
      }
      next.push(winner);
    }
    best = next;
  }
  return new Map(best.at(-1)?.pairs);
}

/** The best pairing. Among equally good ones it is one that keeps order and groups, if any does. */
export function pairCalls(slots: readonly Slot[], calls: readonly Call[], gain: PairWorth, ordered: boolean): Pairs {
  const free = pairFreely(slots, calls, gain);
  if (!splitGroup(free) && !(ordered && misordered(free))) return free;
  const kept = ordered ? pairInOrder(slots, calls, gain) : pairTogether(slots, calls, gain);
  return totalOf(kept, gain) === totalOf(free, gain) ? kept : free;
}
