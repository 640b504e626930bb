import { cached, remembered, unique } from "../../core/collections.js";
import { asList } from "../../core/json.js";
import type { Trials } from "../evidence/evidence.js";
import { type Event, type Judgement, LEVEL } from "../statistics/observation.js";
import { unmisled } from "./focus.js";
import { BASE_CUT_SHORT, type Decided, decided, doesWithoutBase, HEAD_CUT_SHORT, unlessInDoubt } from "./paraphrase.js";

/** All that one agent did, in the screen and in pairs. */
export function joined(parts: readonly Trials[]): Trials | undefined {
  const [first] = parts;
  if (!first || parts.length === 1) return first;
  return {
    // The first part may be no more than a look at the agent.
    ...(parts.at(-1) ?? first),
    requests: unique(parts.flatMap((trials) => trials.requests ?? [])),
    graded: parts.flatMap((trials) => trials.graded),
    ungraded: parts.flatMap((trials) => trials.ungraded),
    doubt: parts.findLast((trials) => trials.doubt)?.doubt,
  };
}

function decide(paraphrase: Decided, proved: Event | undefined): Decided {
  const { comparison, near, candidate } = paraphrase;
  const tests = Object.values(comparison.pairs ?? {});
  if (tests.length === 0) return unlessInDoubt(paraphrase);
  const head = joined([comparison.head, ...tests.map((test) => test.head)]);
  const fresh = joined([...asList(unmisled(comparison)), ...tests.map((test) => test.base)]);
  const base = fresh?.graded.length ? fresh : paraphrase.base;
  const finish = (judgement: Judgement, shown = base): Decided => ({
    ...decided(comparison, judgement, shown, head),
    near,
    candidate,
  });
  if (proved) return finish({ kind: "worse", event: proved });
  if (head?.ungraded.length) return finish(HEAD_CUT_SHORT);

  const why = fresh?.ungraded[0];
  if (!why) return unlessInDoubt(finish(LEVEL));
  // A baseline that has never run today cannot be tested as a group either. One that stops midway leaves a doubt open.
  const hasNeverRun = fresh.graded.length === 0 && doesWithoutBase(comparison, why);
  if (!hasNeverRun) return finish(BASE_CUT_SHORT, fresh);
  return { ...finish(LEVEL), withoutBaseline: { why, storedTrialsStand: base !== undefined } };
}

const judgementsOf = remembered((_: Decided) => new Map<Event | undefined, Decided>());

/** A candidate's final judgement. `proved` is the event of which its own pairs have convicted it. */
export const afterPairs = (paraphrase: Decided, proved: Event | undefined): Decided =>
  cached(judgementsOf(paraphrase), proved, () => decide(paraphrase, proved));
