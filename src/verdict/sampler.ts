import type { Tally } from "../core/status.js";
import { isAllAgainstNone, isMajorityClear, look, type Rule, rulesFor } from "./rule.js";
import { fisher } from "./statistics.js";

/** What the sampler needs to know of a graded trial. */
export interface Observation {
  failed: boolean;
  hazard: boolean;
  /** An attempt crashed or overran before this one got through. */
  mishap: boolean;
}
export type Event = keyof Observation;

export interface Observed {
  seen: readonly Observation[];
  canGrow: boolean;
  /** A trial had no grade, so no more will come. */
  hasStopped: boolean;
}

export type Decision =
  | { kind: "worse"; event: Event; unconfirmed: boolean }
  | { kind: "level" }
  | { kind: "cut-short"; side: "head" | "base" };

/** Not yet decided: each agent that can be sampled needs this many trials. */
export interface Open {
  kind: "open";
  trials: number;
}

export interface SamplingPlan {
  firstRound: number;
  /** No sampling beyond the first round. */
  fixed: boolean;
  critical: boolean;
  /** The paraphrases that can block, in the whole suite and not just in one shard. */
  criticalTests: number;
}

const EVENTS: Event[] = ["failed", "hazard", "mishap"];
const LEVEL: Decision = { kind: "level" };

/** Counts an event among the first `trials`, or among all. */
export function tally(seen: readonly Observation[], event: Event, trials = seen.length): Tally {
  let events = 0;
  for (let index = 0; index < trials; index++) if (seen[index]?.[event]) events++;
  return { trials, events };
}

export const isClean = (seen: readonly Observation[]): boolean =>
  seen.every(({ failed, mishap }) => !failed && !mishap);

export const lacks = (agent: Observed, trials: number): boolean => agent.canGrow && agent.seen.length < trials;

function ruleFor(event: Event, { critical, criticalTests }: SamplingPlan): Rule {
  const rules = rulesFor(critical, criticalTests);
  return event === "hazard" ? rules.hazard : rules.failure;
}

/** What stands in the way of a look at this many trials, if anything does. */
function shortfall(head: Observed, base: Observed | undefined, trials: number): Decision | Open | undefined {
  const [headLacks, baseLacks] = [lacks(head, trials), base !== undefined && lacks(base, trials)];
  if (headLacks && head.hasStopped) return { kind: "cut-short", side: "head" };
  if (baseLacks && base?.hasStopped) return { kind: "cut-short", side: "base" };
  return headLacks || baseLacks ? { kind: "open", trials } : undefined;
}

/** One look at all the trials that there will ever be. */
function lastLook(head: Observed, base: Observed, plan: SamplingPlan): Decision {
  const isProved = (event: Event): boolean =>
    fisher(tally(head.seen, event), tally(base.seen, event)) <= ruleFor(event, plan).alpha;
  const event = EVENTS.find(isProved);
  if (event) return { kind: "worse", event, unconfirmed: false };
  const hasFlipped = isAllAgainstNone(tally(head.seen, "failed"), tally(base.seen, "failed"));
  return hasFlipped ? { kind: "worse", event: "failed", unconfirmed: true } : LEVEL;
}

function settleAlone(head: Observed, plan: SamplingPlan): Decision | Open {
  const failures = tally(head.seen, "failed");
  if (plan.fixed || failures.events === 0 || isMajorityClear(failures, plan.critical)) return LEVEL;
  return shortfall(head, undefined, failures.trials + 1) ?? LEVEL;
}

/** Goes through the looks from the first, since a test that gave up at one of them must stay closed. */
function settleInPairs(head: Observed, base: Observed, plan: SamplingPlan): Decision | Open {
  let tests = EVENTS.map((event) => ({ event, rule: ruleFor(event, plan) }));
  for (let trials = plan.firstRound; ; trials++) {
    const missing = shortfall(head, base, trials);
    if (missing) return missing;
    const looks = tests.map((test) => {
      const ours = tally(head.seen, test.event, trials);
      const theirs = tally(base.seen, test.event, base.canGrow ? trials : undefined);
      return { test, hasBegun: ours.events > 0, result: look(test.rule, ours, theirs, base.canGrow) };
    });
    const proved = looks.find(({ result }) => result === "worse");
    if (proved) return { kind: "worse", event: proved.test.event, unconfirmed: false };
    if (looks.every(({ result }) => result === "level")) return base.canGrow ? LEVEL : lastLook(head, base, plan);
    // If a test could reopen, its error rate would not hold. One that has not begun may still open.
    tests = looks.filter(({ result, hasBegun }) => result === "open" || !hasBegun).map(({ test }) => test);
  }
}

/** Decides one paraphrase on the trials so far, or says how many it needs next. */
export function settle(head: Observed, base: Observed | undefined, plan: SamplingPlan): Decision | Open {
  const headFirst = shortfall(head, undefined, plan.firstRound);
  if (headFirst) return headFirst;
  if (!base) return settleAlone(head, plan);
  if (isClean(head.seen)) return LEVEL;
  if (head.canGrow && !plan.fixed) return settleInPairs(head, base, plan);
  return shortfall(head, base, plan.firstRound) ?? lastLook(head, base, plan);
}
