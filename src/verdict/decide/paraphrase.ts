import { remembered } from "../../core/collections.js";
import type { WithoutBaseline } from "../../core/diagnosis.js";
import type { Edit } from "../../core/edit.js";
import type { FirstRound, Status } from "../../core/report.js";
import type { Ungraded, UngradedReason } from "../../core/trace.js";
import {
  type Comparison,
  inputsSuffice,
  type OnBaseline,
  observed,
  seenIn,
  type Trials,
  type Want,
} from "../evidence/evidence.js";
import type { Candidate } from "../statistics/confirm.js";
import { isClean, type Judgement, LEVEL, tally } from "../statistics/observation.js";
import { screen } from "../statistics/screen.js";
import type { SamplingPlan } from "../statistics/spending.js";
import { settleAgainst, settleAlone } from "../statistics/unpaired.js";
import { candidateOf, screeningOf } from "./candidate.js";
import { editsThatDoom, isAccepted } from "./evident.js";
import { unmisled } from "./focus.js";
import { editsNear } from "./near.js";
import { failsMost, statusOf } from "./status.js";

// After these the baseline will not run however it is prepared, so it counts as none.
export const LASTING: UngradedReason[] = ["rejected", "truncated", "filtered", "unrecorded", "unknown"];
// These may be due to where it is run. Only its stored trials can then stand for it.
const LOCAL: UngradedReason[] = ["no-key", "auth", "quota", "unprepared", "crash", "hang", "unreached"];
export const HEAD_CUT_SHORT: Judgement = { kind: "cut-short", side: "head" };
export const BASE_CUT_SHORT: Judgement = { kind: "cut-short", side: "base" };

/** A comparison that needs no further trial, unless it is a candidate and is wanted in pairs. */
export interface Decided {
  comparison: Begun;
  judgement: Judgement;
  status: Status;
  head: Trials;
  /** The baseline's trials that the change is shown against. */
  base?: Trials;
  withoutBaseline?: WithoutBaseline;
  /** The edits that it is near, by name. */
  near?: string[];
  /** Present if both agents can be sampled again. Its judgement then waits for the whole suite's suspects. */
  candidate?: Candidate;
  /** Present if its regression is evident, with the edits that are known to cause it. */
  evidentFrom?: Edit[];
}

export type Begun = Comparison & { head: Trials };

export function decided(comparison: Begun, judgement: Judgement, base?: Trials, head = comparison.head): Decided {
  const { stored, onBaseline, isUnedited } = comparison;
  // Only the same request, graded the same way, shows that it is the provider that has changed.
  const isSameRequest = isUnedited && base?.inputs !== undefined && base.inputs === onBaseline?.kept?.inputs;
  const earlier = isSameRequest && base !== head ? stored : undefined;
  const status = statusOf({ judgement, head: seenIn(head), base: seenIn(base), stored: seenIn(earlier) });
  return { comparison, judgement, status, head, base };
}

/** Why an agent did not get through its first round, if it did not. */
function firstRoundProblem({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): Ungraded | undefined {
  return canGrow && graded.length >= firstRound ? undefined : ungraded[0];
}

const awaitsFirstRound = ({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): boolean =>
  canGrow && graded.length < firstRound && ungraded.length === 0;

/** Decides without pairs. The baseline's trials, if it has any, are all that it will have. */
function compareWith(comparison: Begun, base: Trials | undefined): Decided | Want[] {
  const { plan } = comparison;
  const head = observed(comparison.head);
  const next = base ? settleAgainst(head, seenIn(base), plan) : settleAlone(head, plan);
  return next.kind === "open" ? [{ of: "head", trials: next.trials }] : decided(comparison, next, base);
}

/** With no key nothing can be sampled, but it may still be shown that the change cannot matter. */
function mayBeUntouchedWithoutKey(head: Trials, { kept, hasSameCode }: OnBaseline): boolean {
  if (!kept || head.canReplay) return true;
  // Stored trials of an agent's code that have no inputs mean that it does more than its first request.
  if (!kept.inputs) return !kept.traces[0]?.requests;
  // The same code may send another request today, with another date in it.
  return hasSameCode && head.offered !== undefined && kept.inputs !== head.inputs;
}

/** The case is `unchanged` if the change is seen to send what the baseline sends, and nothing calls for trials. */
export function untouched(comparison: Begun): Decided | Want[] | undefined {
  const { head, base, onBaseline, isUnedited } = comparison;
  if (!onBaseline || !isUnedited || head.graded.length > 0) return undefined;
  const problem = head.ungraded[0]?.reason;
  const isWorthALook =
    problem === "no-key" ? mayBeUntouchedWithoutKey(head, onBaseline) : !problem && onBaseline.skipsIfUntouched;
  if (!isWorthALook) return undefined;
  const unchanged = (): Decided => ({ ...decided(comparison, LEVEL), status: "unchanged" });
  if (inputsSuffice(head, onBaseline)) {
    if (!base) return [{ of: "base", trials: 0 }];
    return base.inputs === head.inputs ? unchanged() : undefined;
  }
  if (head.canReplay && comparison.isAlike === undefined) return [{ of: "rehearsal", trials: 0 }];
  return comparison.isAlike ? unchanged() : undefined;
}

const storedIn = ({ stored }: Comparison): Trials | undefined => (stored?.graded.length ? stored : undefined);

/** Whether a comparison goes on without the baseline's trials of today, or else is left undecided. */
export const doesWithoutBase = (comparison: Comparison, { reason }: Ungraded): boolean =>
  LASTING.includes(reason) || (storedIn(comparison) !== undefined && LOCAL.includes(reason));

function withoutBase(comparison: Begun, base: Trials, why: Ungraded): Decided | Want[] {
  if (isClean(seenIn(comparison.head))) return decided(comparison, LEVEL);
  if (!doesWithoutBase(comparison, why)) return decided(comparison, BASE_CUT_SHORT, base);
  const stored = storedIn(comparison);
  const next = compareWith(comparison, stored);
  return Array.isArray(next) ? next : { ...next, withoutBaseline: { why, storedTrialsStand: stored !== undefined } };
}

/** A baseline that fails for want of a file would excuse any failure of the change. */
export function unlessInDoubt(paraphrase: Decided): Decided {
  const { comparison, judgement, head, base } = paraphrase;
  const isInDoubt = base?.doubt !== undefined && failsMost(seenIn(base)) && !isClean(seenIn(head));
  return judgement.kind === "level" && isInDoubt ? decided(comparison, BASE_CUT_SHORT, base, head) : paraphrase;
}

/** For recorded runs and fixed trials, where each agent has one round and no more. */
function onFirstRounds(comparison: Begun, { canRepeat }: OnBaseline): Decided | Want[] {
  const { head, stored, plan } = comparison;
  const needsNoBase = stored !== undefined || (canRepeat && !plan.fixed);
  if (isClean(seenIn(head)) && needsNoBase) return decided(comparison, LEVEL, stored);
  const base = canRepeat ? comparison.base : (stored ?? comparison.base);
  if (!base || awaitsFirstRound(base, plan)) return [{ of: "base", trials: plan.firstRound }];
  const hasSomeRecords = !canRepeat && base.graded.length > 0;
  const problem = hasSomeRecords ? undefined : firstRoundProblem(base, plan);
  if (problem) return withoutBase(comparison, base, problem);
  const next = compareWith(comparison, base);
  return Array.isArray(next) ? next : unlessInDoubt(next);
}

function whereEvident(comparison: Begun): Decided | Want[] | undefined {
  const { head, base, stored } = comparison;
  const [isLetThrough, evidentFrom] = [isAccepted(comparison, head), editsThatDoom(comparison)];
  if (!isLetThrough && (evidentFrom.length === 0 || failsMost(seenIn(stored)))) return undefined;
  const isKnownToPass = isLetThrough || storedIn(comparison) !== undefined;
  // A look at the baseline shows what differs.
  if (!base) return [{ of: "base", trials: isKnownToPass ? 0 : 1 }];
  if (!isKnownToPass && !base.graded.some(({ passed }) => passed)) return undefined;
  const shown = base.graded.length ? base : { ...base, graded: stored?.graded ?? [] };
  return { ...decided(comparison, { kind: "worse", event: "failed" }, shown), evidentFrom };
}

function screenLive(comparison: Begun): Decided | Want[] {
  const { stored } = comparison;
  const base = unmisled(comparison);
  const near = editsNear(comparison);
  const screening = screeningOf({ ...comparison, base }, near);
  const why = base?.ungraded[0];
  const isBaseLost = why !== undefined && base?.graded.length === 0;
  if (isBaseLost) return withoutBase(comparison, base, why);
  const next = screen(screening);
  if (next.kind === "open") {
    const sides = (["head", "base"] as const).filter((side) => (next[side] ?? 0) > screening[side].length);
    const side = sides.find((wanted) => comparison[wanted]?.ungraded.length);
    if (side) return decided(comparison, { kind: "cut-short", side }, base);
    // Trials that were set aside still have their numbers.
    return sides.map((of) => ({ of, trials: (next[of] ?? 0) + seenIn(comparison[of]).length - screening[of].length }));
  }
  const shown = base?.graded.length ? base : stored;
  return {
    ...decided(comparison, LEVEL, shown),
    near,
    candidate: candidateOf(comparison, screening, next.suspects, near),
  };
}

export const hasBegun = (comparison: Comparison): comparison is Begun => comparison.head !== undefined;

/** Decides one paraphrase, or says which trials it needs next. */
export const decideParaphrase = remembered((comparison: Comparison): Decided | Want[] => {
  const { plan, onBaseline, isUnedited } = comparison;
  // Where both will be sampled whatever happens, they take turns, so that a provider's bad minute hits both.
  const takesTurns = plan.fixed && onBaseline?.canRepeat === true && !onBaseline.kept;
  const looksFirst = takesTurns || (isUnedited && onBaseline?.skipsIfUntouched);
  if (!hasBegun(comparison)) return [{ of: "head", trials: looksFirst ? 0 : plan.firstRound }];
  const { head } = comparison;
  if (comparison.isShared) return decided(comparison, head.ungraded.length > 0 ? HEAD_CUT_SHORT : LEVEL, head);
  const next = untouched(comparison);
  if (next) return next;
  if (firstRoundProblem(head, plan)) return decided(comparison, HEAD_CUT_SHORT);
  if (awaitsFirstRound(head, plan)) return [{ of: takesTurns ? "both" : "head", trials: plan.firstRound }];
  if (!onBaseline) return compareWith(comparison, undefined);
  const canBePaired = head.canGrow && onBaseline.canRepeat && !plan.fixed;
  return canBePaired ? (whereEvident(comparison) ?? screenLive(comparison)) : onFirstRounds(comparison, onBaseline);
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
