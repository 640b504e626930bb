import { remembered } from "../core/collections.js";
import type { WithoutBaseline } from "../core/diagnosis.js";
import type { Status } from "../core/report.js";
import type { Ungraded, UngradedReason } from "../core/trace.js";
import {
  type Comparison,
  inputsSuffice,
  type OnBaseline,
  observed,
  seenIn,
  type Trials,
  type Want,
} from "./evidence.js";
import { type Decision, isClean, lacks, type SamplingPlan, settle, tally } from "./sampler.js";
import type { FirstRound } from "./spread.js";
import { failsMost, statusOf } from "./status.js";

// After these the baseline will not run however it is prepared, so it counts as none.
const LASTING: UngradedReason[] = ["rejected", "truncated", "filtered", "unrecorded", "unknown"];
// These may be due to where it is run. Only its stored trials can then stand for it.
const LOCAL: UngradedReason[] = ["no-key", "auth", "quota", "unprepared", "crash", "hang", "unreached"];
const LEVEL: Decision = { kind: "level" };
const HEAD_CUT_SHORT: Decision = { kind: "cut-short", side: "head" };

const BASE_CUT_SHORT: Decision = { kind: "cut-short", side: "base" };

/** A comparison that needs no further trial. */
export interface Decided {
  comparison: Comparison;
  decision: Decision;
  status: Status;
  head: Trials;
  /** The baseline's trials that the change is shown against. */
  base?: Trials;
  withoutBaseline?: WithoutBaseline;
  /** The decision did not need the baseline's first round, and it has not been sampled. */
  canSampleBase?: boolean;
}

type Begun = Comparison & { head: Trials };

function decided(comparison: Begun, decision: Decision, base?: Trials): Decided {
  const { head, stored, onBaseline, isUnedited } = comparison;
  // Only the same request, graded the same way, shows that it is the provider that has changed.
  const isSameRequest = isUnedited && base?.inputs !== undefined && base.inputs === onBaseline?.kept?.inputs;
  const earlier = isSameRequest && base !== head ? stored : undefined;
  const status = statusOf({ decision, head: seenIn(head), base: seenIn(base), stored: seenIn(earlier) });
  return { comparison, decision, status, head, base };
}

/** Why an agent did not get through its first round, if it did not. */
function firstRoundProblem({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): Ungraded | undefined {
  return canGrow && graded.length >= firstRound ? undefined : ungraded[0];
}

const awaitsFirstRound = ({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): boolean =>
  canGrow && graded.length < firstRound && ungraded.length === 0;

function compareWith(comparison: Begun, base: Trials | undefined): Decided | Want[] {
  const agents = { head: observed(comparison.head), base: base && observed(base) };
  const step = settle(agents.head, agents.base, comparison.plan);
  if (step.kind !== "open") return decided(comparison, step, base);
  const { trials } = step;
  return (["head", "base"] as const).flatMap((of) => (agents[of] && lacks(agents[of], trials) ? { of, trials } : []));
}

/** With no key nothing can be sampled, but it may still be shown that the change cannot matter. */
function mayBeUntouchedWithoutKey(head: Trials, { kept, hasSameCode }: OnBaseline): boolean {
  if (!kept) return true;
  // Stored trials of an agent's code that have no inputs mean that it does more than its first request.
  if (!kept.inputs) return !kept.traces[0]?.requests;
  // The same code may send another request today, with another date in it.
  return hasSameCode && head.offered !== undefined && kept.inputs !== head.inputs;
}

/** The case is `unchanged` if the change and the baseline have the same inputs, and nothing calls for trials. */
function untouched(comparison: Begun): Decided | Want[] | undefined {
  const { head, base, onBaseline, isUnedited } = comparison;
  if (!onBaseline || !isUnedited || !inputsSuffice(head, onBaseline) || head.graded.length > 0) return undefined;
  const problem = head.ungraded[0]?.reason;
  const isWorthALook =
    problem === "no-key" ? mayBeUntouchedWithoutKey(head, onBaseline) : !problem && onBaseline.skipsIfUntouched;
  if (!isWorthALook) return undefined;
  if (!base) return [{ of: "base", trials: 0 }];
  return base.inputs === head.inputs ? { ...decided(comparison, LEVEL), status: "unchanged" } : undefined;
}

function withoutBase(comparison: Begun, base: Trials, why: Ungraded): Decided | Want[] {
  if (isClean(seenIn(comparison.head))) return decided(comparison, LEVEL);
  const stored = comparison.stored?.graded.length ? comparison.stored : undefined;
  const isFinal = LASTING.includes(why.reason) || (stored !== undefined && LOCAL.includes(why.reason));
  if (!isFinal) return decided(comparison, BASE_CUT_SHORT, base);
  const step = compareWith(comparison, stored);
  return Array.isArray(step) ? step : { ...step, withoutBaseline: { why, storedTrialsStand: stored !== undefined } };
}

function againstBaseline(comparison: Begun, { canRepeat }: OnBaseline): Decided | Want[] {
  const { head, stored, plan } = comparison;
  const samplesOnlySuspects = canRepeat && !plan.fixed;
  if (isClean(seenIn(head)) && (stored || samplesOnlySuspects)) {
    // A first round that was sampled later, for the whole suite's sake, is shown and decides nothing here.
    const isSampled = comparison.base !== undefined && !awaitsFirstRound(comparison.base, plan);
    const base = stored ?? (isSampled ? comparison.base : undefined);
    return { ...decided(comparison, LEVEL, stored), base, canSampleBase: !base };
  }
  const base = canRepeat ? comparison.base : (stored ?? comparison.base);
  if (!base || awaitsFirstRound(base, plan)) return [{ of: "base", trials: plan.firstRound }];
  const hasSomeRecords = !canRepeat && base.graded.length > 0;
  const problem = hasSomeRecords ? undefined : firstRoundProblem(base, plan);
  if (problem) return withoutBase(comparison, base, problem);
  const step = compareWith(comparison, base);
  // A baseline that fails for want of a file would excuse any failure of the change.
  const isExcused = !Array.isArray(step) && step.decision.kind === "level";
  const isInDoubt = base.doubt !== undefined && failsMost(seenIn(base)) && !isClean(seenIn(head));
  return isExcused && isInDoubt ? decided(comparison, BASE_CUT_SHORT, base) : step;
}

const hasBegun = (comparison: Comparison): comparison is Begun => comparison.head !== undefined;

/** Decides one paraphrase, or says which trials it needs next. */
export const decideParaphrase = remembered((comparison: Comparison): Decided | Want[] => {
  const { plan, onBaseline, isUnedited } = comparison;
  if (!hasBegun(comparison))
    return [{ of: "head", trials: isUnedited && onBaseline?.skipsIfUntouched ? 0 : plan.firstRound }];
  const { head } = comparison;
  if (comparison.isShared) return decided(comparison, head.ungraded.length > 0 ? HEAD_CUT_SHORT : LEVEL, head);
  const step = untouched(comparison);
  if (step) return step;
  if (firstRoundProblem(head, plan)) return decided(comparison, HEAD_CUT_SHORT);
  if (awaitsFirstRound(head, plan)) return [{ of: "head", trials: plan.firstRound }];
  return onBaseline ? againstBaseline(comparison, onBaseline) : compareWith(comparison, undefined);
});

export const isReused = ({ comparison, head }: Decided): boolean => comparison.isShared === true && !head.canGrow;

/** Failures in the first round, where the change and the baseline each had one of their own. */
export function firstRoundOf(paraphrase: Decided): FirstRound | undefined {
  const { comparison, head, base } = paraphrase;
  const { firstRound } = comparison.plan;
  if (!base || isReused(paraphrase) || Math.min(head.graded.length, base.graded.length) < firstRound) return undefined;
  const failures = (trials: Trials): number => tally(seenIn(trials), "failed", firstRound).events;
  return { head: failures(head), base: failures(base) };
}
