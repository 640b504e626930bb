// Decisions where no fresh pairs can be had: no baseline, recorded runs, fixed trials, or only stored trials.

import type { Tally } from "../../core/status.js";
import { fisher } from "./exact-tests.js";
import type { Counts } from "./likelihood.js";
import {
  EVENTS,
  type Event,
  isClean,
  type Judgement,
  LEVEL,
  NO_TRIALS,
  type Observation,
  tally,
} from "./observation.js";
import { oddsOfRegression } from "./screen.js";
import type { SamplingPlan } from "./spending.js";

export interface ObservedArm {
  seen: readonly Observation[];
  canGrow: boolean;
  /** A trial had no grade, so no more will come. */
  hasStopped: boolean;
}

/** Not yet decided: the change needs this many trials. */
export interface Open {
  kind: "open";
  trials: number;
}

/** For each event. The first is shared among the critical cases of the whole suite. */
const FALSE_ALARM = { critical: 0.0015, other: 0.005 };
/** Against stored trials the change is looked at after its first round, and then at each of these sizes. */
const LATER_LOOKS = { critical: [10, 20, 40], other: [10] };
const CLEAR_BELOW = 0.5;

const kindOf = ({ critical }: SamplingPlan): "critical" | "other" => (critical ? "critical" : "other");

const levelOf = (plan: SamplingPlan): number =>
  FALSE_ALARM[kindOf(plan)] / (plan.critical ? Math.max(1, plan.criticalTests) : 1);

const more = (head: ObservedArm, trials: number): Judgement | Open =>
  head.hasStopped ? { kind: "cut-short", side: "head" } : { kind: "open", trials };

/** With no baseline the question is whether most trials fail. A case that blocks must show it by a clear lead. */
export function isMajorityClear(head: Tally, critical: boolean): boolean {
  const lead = Math.abs(2 * head.events - head.trials);
  return critical ? lead >= 5 || head.trials >= 25 : lead >= 1;
}

export function settleAlone(head: ObservedArm, plan: SamplingPlan): Judgement | Open {
  const failures = tally(head.seen, "failed");
  const isSettled = plan.fixed || !head.canGrow || failures.events === 0 || isMajorityClear(failures, plan.critical);
  return isSettled ? LEVEL : more(head, failures.trials + 1);
}

function trialsToProve(level: number): number {
  let trials = 1;
  while (fisher({ trials, events: trials }, { trials, events: 0 }) > level) trials++;
  return trials;
}

/** Decides against trials of the baseline to which none will be added. */
export function settleAgainst(head: ObservedArm, base: readonly Observation[], plan: SamplingPlan): Judgement | Open {
  if (isClean(head.seen)) return LEVEL;
  const looks = head.canGrow && !plan.fixed ? LATER_LOOKS[kindOf(plan)] : [];
  const level = levelOf(plan) / (looks.length + 1);
  const countsFor = (event: Event): Counts => ({
    head: tally(head.seen, event),
    base: tally(base, event),
    history: NO_TRIALS,
  });
  const proved = EVENTS.find((event) => fisher(countsFor(event).head, countsFor(event).base) <= level);
  if (proved) return { kind: "worse", event: proved };

  const next = looks.find((trials) => trials > head.seen.length);
  if (next && EVENTS.some((event) => oddsOfRegression(countsFor(event)) >= CLEAR_BELOW)) return more(head, next);
  const hasFlipped = base.length > 0 && head.seen.every(({ failed }) => failed) && !base.some(({ failed }) => failed);
  return hasFlipped ? { kind: "worse", event: "failed", confirmAt: trialsToProve(level) } : LEVEL;
}
