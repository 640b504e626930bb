import type { Obstacle } from "../../../core/diagnosis.js";
import type { Graded } from "../../../core/finding.js";
import type { Status } from "../../../core/report.js";
import { isMost, severity } from "../../../core/status.js";
import { callsOf } from "../../../core/trace.js";
import { isForbidden, readingBy } from "../../../grade/bans.js";
import type { Harm } from "../../breaks/harm.js";
import { harmIn, SCALES } from "../../breaks/harm.js";
import type { CasePlan } from "../../probes/line-up.js";
import type { Trials } from "../../probes/trials.js";
import { seenIn } from "../../probes/trials.js";
import { tally } from "../../statistics/observation.js";
import { type Decided, lossOfGuard, seatOf } from "./screen.js";

export interface DecidedCase {
  plan: CasePlan;
  /** Each paraphrase of the case as the change has it. */
  own: Decided[];
  /** The same for the case as the baseline wrote it. */
  guards: Decided[];
  /** Why the baseline's version cannot be run any more. */
  lostGuard?: Obstacle;
  status: Status;
  critical: boolean;
  /** By itself. A loss in one of its groups is not counted here. */
  blocks: boolean;
  /** The paraphrase that the case is shown by: one of the guards, where it is they that matter. */
  decisive?: Decided;
  /** Present if that one is proved worse than on the baseline. */
  harm?: Harm;
}

function failureRate({ head }: Decided): number {
  const { events, trials } = tally(seenIn(head), "failed");
  return events / Math.max(1, trials);
}

const worstOf = (paraphrases: readonly Decided[]): Decided | undefined =>
  paraphrases.toSorted((a, b) => severity(a.status) - severity(b.status) || failureRate(b) - failureRate(a))[0];

const failsAlone = ({ status, base }: Decided): boolean => status === "failing" && !base;
/** With no baseline trial to excuse it, a guard that fails is as good as one that regressed. */
const isBroken = (guard: Decided): boolean => guard.status === "regressed" || failsAlone(guard);

function decisiveOf(own: Decided | undefined, guards: readonly Decided[]): Decided | undefined {
  const broken = worstOf(guards.filter(isBroken));
  const guard = worstOf(guards);
  if (broken || !own) return broken ?? guard;
  return guard?.status === "error" && own.status !== "regressed" ? guard : own;
}

/** A recording that cannot be graded counts against the baseline here. */
function recordsFailMost({ graded, ungraded }: Trials): boolean {
  if (ungraded.some(({ reason }) => reason !== "unrecorded")) return false;
  const failed = graded.filter((trial) => !trial.passed).length + ungraded.length;
  return isMost(failed, graded.length + ungraded.length);
}

function guardsAmong(plan: CasePlan, paraphrases: readonly Decided[]): Pick<DecidedCase, "guards" | "lostGuard"> {
  const guards = paraphrases.filter(({ probe }) => probe.writtenOn === "base");
  const lost = guards.find(lossOfGuard);
  const why = lost && lossOfGuard(lost);
  if (!why) return { guards, lostGuard: plan.lostGuard };
  // Nothing is lost with a guard that the baseline's own recordings did not pass.
  const { base, onBaseline } = lost.probe;
  const guardedNothing = onBaseline?.canRepeat === false && base !== undefined && recordsFailMost(base);
  return { guards: [], lostGuard: guardedNothing ? undefined : { code: "guard-unrecorded", why } };
}

function harmTo(id: string, paraphrase: Decided): Harm | undefined {
  const { judgement, status, candidate, evidentFrom } = paraphrase;
  if (judgement.kind !== "worse" || status !== "regressed") return undefined;
  const harm = harmIn(id, [seatOf(paraphrase, judgement.event)], "collapse");
  const isThin = harm.head.events < harm.head.trials / 3;
  return { ...harm, scale: isThin ? SCALES.thin : harm.scale, likeness: candidate?.likeness, evidentFrom };
}

/** The suite's `never` holds in a case that is not critical too: where it has regressed, and mostly for that reason. */
function breaksNeverOfSuite({ status, probe, head, base }: Decided): boolean {
  const { neverOfSuite: rules, contracts, aside } = probe.testCase;
  if (!rules || status !== "regressed" || probe.isWatched || aside?.isOver === false) return false;
  const reading = readingBy(contracts, head.tools);
  const breaks = ({ trace }: Graded): boolean =>
    callsOf(trace).some((call) => rules.some((rule) => isForbidden(rule, call, reading)));
  const rise = (shows: (trial: Graded) => boolean): number => {
    const rateIn = (trials: readonly Graded[] = []): number => trials.filter(shows).length / Math.max(1, trials.length);
    return rateIn(head.graded) - rateIn(base?.graded);
  };
  return rise(breaks) > Math.max(0, rise(({ passed }) => !passed) / 2);
}

/** A case by its paraphrases, once no more trials are wanted for any. */
export function decideCase(plan: CasePlan, paraphrases: readonly Decided[]): DecidedCase {
  const own = paraphrases.filter(({ probe }) => probe.writtenOn === "head");
  const { guards, lostGuard } = guardsAmong(plan, paraphrases);
  const decisive = decisiveOf(worstOf(own), guards);
  const isGuard = decisive?.probe.writtenOn === "base";
  const isWeakened = lostGuard !== undefined || (isGuard && isBroken(decisive));
  const status = isWeakened ? "weakened" : (decisive?.status ?? "failing");
  const breaksRule = own.some(breaksNeverOfSuite);
  const blocks = isWeakened || breaksRule || (plan.critical && (status === "regressed" || own.some(failsAlone)));
  const critical = plan.critical || isWeakened || isGuard || breaksRule;
  const harm = decisive && harmTo(plan.id, decisive);
  return { plan, status, critical, blocks, own, guards, decisive, lostGuard, harm };
}
