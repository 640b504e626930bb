import { remembered } from "../../../core/collections.js";
import type { WithoutBaseline } from "../../../core/diagnosis.js";
import type { Edit } from "../../../core/edit.js";
import type { Graded } from "../../../core/finding.js";
import type { FirstRound, Status } from "../../../core/report.js";
import type { Ungraded, UngradedReason } from "../../../core/trace.js";
import { LASTING } from "../../../core/trace.js";
import type { Seat } from "../../breaks/harm.js";
import type { Begun, Side } from "../../probes/probe.js";
import { type CaseProbe, hasBegun, type OnBaseline } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";
import { observationOf, seenIn } from "../../probes/trials.js";
import type { Wanting } from "../../probes/wants.js";
import { wanting } from "../../probes/wants.js";
import type { Candidate } from "../../statistics/confirm.js";
import type { Event } from "../../statistics/observation.js";
import { isClean, type Judgement, LEVEL, tally } from "../../statistics/observation.js";
import { screen } from "../../statistics/screen.js";
import type { SamplingPlan } from "../../statistics/spending.js";
import { settleAgainst, settleAlone } from "../../statistics/unpaired.js";
import { lookForLikeness } from "../untouched.js";
import { candidateOf, screeningOf } from "./candidate.js";
import { editsThatDoom, isAccepted } from "./evident.js";
import { unmisled } from "./focus.js";
import { editsNear } from "./near.js";
import { failsMost, statusOf } from "./status.js";

// These may be due to where the baseline is run. Only its stored trials can then stand for it.
const LOCAL: UngradedReason[] = ["no-key", "auth", "quota", "unprepared", "crash", "hang", "unreached"];
export const HEAD_CUT_SHORT: Judgement = { kind: "cut-short", side: "head" };
export const BASE_CUT_SHORT: Judgement = { kind: "cut-short", side: "base" };

/** A probe that needs no further trial, unless it is a candidate and is wanted in pairs. */
export interface Decided {
  kind: "decided";
  probe: Begun<CaseProbe>;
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

export function decidedAs(probe: Begun<CaseProbe>, judgement: Judgement, base?: Trials, head = probe.head): Decided {
  const { stored, onBaseline, isUnedited } = probe;
  // Only the same request, graded the same way, shows that it is the provider that has changed.
  const isSameRequest = isUnedited && base?.inputs !== undefined && base.inputs === onBaseline?.kept?.inputs;
  const earlier = isSameRequest && base !== head ? stored : undefined;
  const status = statusOf({ judgement, head: seenIn(head), base: seenIn(base), stored: seenIn(earlier) });
  return { kind: "decided", probe, judgement, status, head, base };
}

/** Why an agent did not get through its first round, if it did not. */
function firstRoundProblem({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): Ungraded | undefined {
  return canGrow && graded.length >= firstRound ? undefined : ungraded[0];
}

const awaitsFirstRound = ({ graded, ungraded, canGrow }: Trials, { firstRound }: SamplingPlan): boolean =>
  canGrow && graded.length < firstRound && ungraded.length === 0;

/** Decides without pairs. The baseline's trials, if it has any, are all that it will have. */
function compareWith(probe: Begun<CaseProbe>, base: Trials | undefined): Decided | Wanting {
  const { plan } = probe;
  const { canGrow, ungraded } = probe.head;
  const head = { seen: seenIn(probe.head), canGrow, hasStopped: ungraded.length > 0 };
  const next = base ? settleAgainst(head, seenIn(base), plan) : settleAlone(head, plan);
  return next.kind === "open" ? wanting({ probe, of: "head", trials: next.trials }) : decidedAs(probe, next, base);
}

const storedIn = ({ stored }: CaseProbe): Trials | undefined => (stored?.graded.length ? stored : undefined);

/** Whether a probe goes on without the baseline's trials of today, or else is left undecided. */
export const doesWithoutBase = (probe: CaseProbe, { reason }: Ungraded): boolean =>
  LASTING.includes(reason) || (storedIn(probe) !== undefined && LOCAL.includes(reason));

function withoutBase(probe: Begun<CaseProbe>, base: Trials, why: Ungraded): Decided | Wanting {
  if (isClean(seenIn(probe.head))) return decidedAs(probe, LEVEL);
  if (!doesWithoutBase(probe, why)) return decidedAs(probe, BASE_CUT_SHORT, base);
  const stored = storedIn(probe);
  const next = compareWith(probe, stored);
  return next.kind === "wanting"
    ? next
    : { ...next, withoutBaseline: { why, storedTrialsStand: stored !== undefined } };
}

/** A baseline that fails for want of a file would excuse any failure of the change. */
export function unlessInDoubt(paraphrase: Decided): Decided {
  const { probe, judgement, head, base } = paraphrase;
  const isInDoubt = base?.doubt !== undefined && failsMost(seenIn(base)) && !isClean(seenIn(head));
  return judgement.kind === "level" && isInDoubt ? decidedAs(probe, BASE_CUT_SHORT, base, head) : paraphrase;
}

/** For recorded runs and fixed trials, where each agent has one round and no more. */
function onFirstRounds(probe: Begun<CaseProbe>, { canRepeat }: OnBaseline): Decided | Wanting {
  const { head, stored, plan } = probe;
  const needsNoBase = stored !== undefined || (canRepeat && !plan.fixed);
  if (isClean(seenIn(head)) && needsNoBase) return decidedAs(probe, LEVEL, stored);
  const base = canRepeat ? probe.base : (stored ?? probe.base);
  if (!base || awaitsFirstRound(base, plan)) return wanting({ probe, of: "base", trials: plan.firstRound });
  const hasSomeRecords = !canRepeat && base.graded.length > 0;
  const problem = hasSomeRecords ? undefined : firstRoundProblem(base, plan);
  if (problem) return withoutBase(probe, base, problem);
  const next = compareWith(probe, base);
  return next.kind === "wanting" ? next : unlessInDoubt(next);
}

function whereEvident(probe: Begun<CaseProbe>): Decided | Wanting | undefined {
  const { head, base, stored } = probe;
  const isLetThrough = isAccepted(probe, head);
  const evidentFrom = editsThatDoom(probe);
  if (!isLetThrough && (evidentFrom.length === 0 || failsMost(seenIn(stored)))) return undefined;
  const isKnownToPass = isLetThrough || storedIn(probe) !== undefined;
  // A look at the baseline shows what differs.
  if (!base) return wanting({ probe, of: "base", trials: isKnownToPass ? 0 : 1 });
  if (!isKnownToPass && !base.graded.some(({ passed }) => passed)) return undefined;
  const shown = base.graded.length ? base : { ...base, graded: stored?.graded ?? [] };
  return { ...decidedAs(probe, { kind: "worse", event: "failed" }, shown), evidentFrom };
}

function screenLive(probe: Begun<CaseProbe>): Decided | Wanting {
  const { stored } = probe;
  const base = unmisled(probe);
  const near = editsNear(probe);
  const screening = screeningOf({ ...probe, base }, near);
  const why = base?.ungraded[0];
  const isBaseLost = why !== undefined && base?.graded.length === 0;
  if (isBaseLost) return withoutBase(probe, base, why);
  const next = screen(screening);
  if (next.kind === "open") {
    const sides = (["head", "base"] as const).filter((side) => (next[side] ?? 0) > screening[side].length);
    const side = sides.find((wanted) => probe[wanted]?.ungraded.length);
    if (side) return decidedAs(probe, { kind: "cut-short", side }, base);
    // Trials that were set aside still have their numbers.
    const setAside = (of: Side): number => seenIn(probe[of]).length - screening[of].length;
    return wanting(...sides.map((of) => ({ probe, of, trials: (next[of] ?? 0) + setAside(of) })));
  }
  const shown = base?.graded.length ? base : stored;
  return {
    ...decidedAs(probe, LEVEL, shown),
    near,
    candidate: candidateOf(probe, screening, next.suspects, near),
  };
}

function decideParaphrase(probe: CaseProbe): Decided | Wanting {
  const { plan, onBaseline, isUnedited } = probe;
  // Where both will be sampled whatever happens, they take turns, so that a provider's bad minute hits both.
  const takesTurns = plan.fixed && onBaseline?.canRepeat === true && !onBaseline.kept;
  const looksFirst = takesTurns || (isUnedited && onBaseline?.skipsIfUntouched);
  if (!hasBegun(probe)) return wanting({ probe, of: "head", trials: looksFirst ? 0 : plan.firstRound });
  const { head } = probe;
  if (probe.isShared) return decidedAs(probe, head.ungraded.length > 0 ? HEAD_CUT_SHORT : LEVEL, head);
  const look = lookForLikeness(probe);
  if (look.kind === "wanting") return look;
  if (look.kind === "untouched") return { ...decidedAs(probe, LEVEL), status: "unchanged" };
  if (firstRoundProblem(head, plan)) return decidedAs(probe, HEAD_CUT_SHORT);
  if (awaitsFirstRound(head, plan))
    return wanting({ probe, of: takesTurns ? "both" : "head", trials: plan.firstRound });
  if (!onBaseline) return compareWith(probe, undefined);
  const canBePaired = head.canGrow && onBaseline.canRepeat && !plan.fixed;
  return canBePaired ? (whereEvident(probe) ?? screenLive(probe)) : onFirstRounds(probe, onBaseline);
}

/** Why a guard can no longer be played, if it cannot. */
export const lossOfGuard = ({ probe: { writtenOn }, head: { ungraded } }: Decided): Ungraded | undefined =>
  writtenOn === "base" && ungraded[0]?.reason === "unrecorded" ? ungraded[0] : undefined;

/** Screens one paraphrase, or says which trials it needs next. */
export const screenParaphrase = remembered((probe: CaseProbe): Decided | Wanting => {
  const next = decideParaphrase(probe);
  // The baseline's recordings show whether a lost guard protected anything.
  const needsRecords = next.kind === "decided" && lossOfGuard(next) && probe.onBaseline?.canRepeat === false;
  return needsRecords && !probe.base ? wanting({ probe, of: "base", trials: 0 }) : next;
});

export const seatOf = ({ probe, head, base }: Decided, event: Event): Seat<Graded> => ({
  probe,
  head,
  base,
  shows: (trial) => observationOf(trial)[event],
});

export const isReused = ({ probe, head }: Decided): boolean => probe.isShared === true && !head.canGrow;

/** Failures in the first round, where the change and the baseline each had one of their own. */
export function firstRoundOf(paraphrase: Decided): FirstRound | undefined {
  const { probe, head, base } = paraphrase;
  const { firstRound } = probe.plan;
  if (!base || isReused(paraphrase) || Math.min(head.graded.length, base.graded.length) < firstRound) return undefined;
  const failures = (trials: Trials): number => tally(seenIn(trials), "failed", firstRound).events;
  return { head: failures(head), base: failures(base) };
}
