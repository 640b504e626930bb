import { remembered } from "../core/collections.js";
import type { WithoutBaseline } from "../core/diagnosis.js";
import type { Status } from "../core/report.js";
import type { Ungraded, UngradedReason } from "../core/trace.js";
import { type Comparison, type OnBaseline, observed, seenIn, type Trials, type Want } from "./evidence.js";
import { type Decision, isClean, lacks, type SamplingPlan, settle, tally } from "./sampler.js";
import type { FirstRound } from "./spread.js";
import { statusOf } from "./status.js";

// After these the baseline will not run however long we wait.
const LASTING: UngradedReason[] = ["rejected", "crash", "hang", "unreached", "truncated", "filtered", "unrecorded"];
const KEYLESS: UngradedReason[] = ["no-key", "auth", "quota"];
const LEVEL: Decision = { kind: "level" };
const HEAD_CUT_SHORT: Decision = { kind: "cut-short", side: "head" };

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
  const { head, stored } = comparison;
  const earlier = base === stored ? undefined : stored;
  const status = statusOf({ decision, head: seenIn(head), base: seenIn(base), stored: seenIn(earlier) });
  return { comparison, decision, status, head, base };
}

/** Why an agent did not get through its first round, if it did not. */
function firstRoundProblem({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): Ungraded | undefined {
  return canGrow && graded.length >= firstRound ? undefined : ungraded[0];
}

function compareWith(comparison: Begun, base: Trials | undefined): Decided | Want[] {
  const agents = { head: observed(comparison.head), base: base && observed(base) };
  const step = settle(agents.head, agents.base, comparison.plan);
  if (step.kind !== "open") return decided(comparison, step, base);
  const { trials } = step;
  return (["head", "base"] as const).flatMap((of) => (agents[of] && lacks(agents[of], trials) ? { of, trials } : []));
}

/** With no key nothing can be sampled, but equal inputs still show that the change cannot matter. */
function withoutHead(comparison: Begun, why: Ungraded): Decided | Want[] {
  const { head, base, onBaseline, isUnedited } = comparison;
  const error = decided(comparison, HEAD_CUT_SHORT);
  if (why.reason !== "no-key" || !isUnedited || !head.inputs || !onBaseline) return error;
  // Stored inputs have been compared already. Stored trials of an agent's code without them mean that it does more.
  const { kept } = onBaseline;
  if (kept?.inputs || kept?.traces[0]?.requests) return error;
  if (!base) return [{ of: "base", trials: 0 }];
  return base.inputs === head.inputs ? { ...error, status: "unchanged" } : error;
}

function withoutBase(comparison: Begun, base: Trials, why: Ungraded): Decided | Want[] {
  if (isClean(seenIn(comparison.head))) return decided(comparison, LEVEL);
  const stored = comparison.stored?.graded.length ? comparison.stored : undefined;
  const isFinal = LASTING.includes(why.reason) || (stored !== undefined && KEYLESS.includes(why.reason));
  if (!isFinal) return decided(comparison, { kind: "cut-short", side: "base" }, base);
  const step = compareWith(comparison, stored);
  return Array.isArray(step) ? step : { ...step, withoutBaseline: { why, storedTrialsStand: stored !== undefined } };
}

function againstBaseline(comparison: Begun, { canRepeat }: OnBaseline): Decided | Want[] {
  const { head, stored, plan } = comparison;
  const samplesOnlySuspects = canRepeat && !plan.fixed;
  if (isClean(seenIn(head)) && (stored || samplesOnlySuspects)) {
    // A first round that was sampled later, for the whole suite's sake, is shown and decides nothing here.
    const base = stored ?? comparison.base;
    return { ...decided(comparison, LEVEL, stored), base, canSampleBase: !base };
  }
  const base = canRepeat ? comparison.base : (stored ?? comparison.base);
  if (!base) return [{ of: "base", trials: plan.firstRound }];
  const hasSomeRecords = !canRepeat && base.graded.length > 0;
  const problem = hasSomeRecords ? undefined : firstRoundProblem(base, plan);
  return problem ? withoutBase(comparison, base, problem) : compareWith(comparison, base);
}

const hasBegun = (comparison: Comparison): comparison is Begun => comparison.head !== undefined;

/** Decides one paraphrase, or says which trials it needs next. */
export const decideParaphrase = remembered((comparison: Comparison): Decided | Want[] => {
  if (!hasBegun(comparison)) return [{ of: "head", trials: comparison.plan.firstRound }];
  const { head, plan, onBaseline } = comparison;
  if (comparison.isShared) return decided(comparison, head.ungraded.length > 0 ? HEAD_CUT_SHORT : LEVEL, head);
  const problem = firstRoundProblem(head, plan);
  if (problem) return withoutHead(comparison, problem);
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
