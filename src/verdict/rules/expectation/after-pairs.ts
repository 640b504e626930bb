import { mergeTrials, NOT_BEGUN } from "../../probes/trials.js";
import { pairsAsWritten } from "../../probes/varied.js";
import { type Event, type Judgement, LEVEL } from "../../statistics/observation.js";
import { unmisled } from "./focus.js";
import { BASE_CUT_SHORT, type Decided, decidedAs, doesWithoutBase, HEAD_CUT_SHORT, unlessInDoubt } from "./screen.js";

/** A candidate's final judgement. `proved` is the event of which its own pairs have convicted it. */
export function afterPairs(paraphrase: Decided, proved: Event | undefined): Decided {
  const { probe, near, candidate } = paraphrase;
  const tests = Object.values(pairsAsWritten(probe));
  if (tests.length === 0) return unlessInDoubt(paraphrase);
  const head = mergeTrials(
    probe.head,
    tests.map((test) => test.head),
  );
  const fresh = mergeTrials(
    unmisled(probe) ?? NOT_BEGUN,
    tests.map((test) => test.base),
  );
  const base = fresh.graded.length ? fresh : paraphrase.base;
  const finish = (judgement: Judgement, shown = base): Decided => ({
    ...decidedAs(probe, judgement, shown, head),
    near,
    candidate,
  });
  if (proved) return finish({ kind: "worse", event: proved });
  if (head.ungraded.length) return finish(HEAD_CUT_SHORT);

  const why = fresh.ungraded[0];
  if (!why) return unlessInDoubt(finish(LEVEL));
  // A baseline that has never run today cannot be tested as a group either. One that stops midway leaves a doubt open.
  const hasNeverRun = fresh.graded.length === 0 && doesWithoutBase(probe, why);
  if (!hasNeverRun) return finish(BASE_CUT_SHORT, fresh);
  return { ...finish(LEVEL), withoutBaseline: { why, storedTrialsStand: base !== undefined } };
}
