import { isAllAgainstNone, isMajorityClear, look, type Rule, type RuleSet } from "./rule.js";
import { fisher, type Tally } from "./statistics.js";

/** What the sampler needs to know of a graded trial. */
export interface Observation {
  failed: boolean;
  hazard: boolean;
  /** An attempt crashed or overran before this one got through. */
  mishap: boolean;
}
export type Event = keyof Observation;

/** The trials of one side. */
export interface Side {
  seen: readonly Observation[];
  /** Samples until there are this many. False if that cannot be done. Absent if no more can be had. */
  fill?(trials: number): Promise<boolean>;
}

export type Decision =
  | { kind: "worse"; event: Event; unconfirmed: boolean }
  | { kind: "level" }
  | { kind: "cut-short"; side: "head" | "base" };

export interface Plan {
  firstRound: number;
  /** No sampling beyond the first round. */
  fixed: boolean;
  critical: boolean;
  rules: RuleSet;
}

export function tally(seen: readonly Observation[], event: Event): Tally {
  let events = 0;
  for (const observation of seen) if (observation[event]) events++;
  return { trials: seen.length, events };
}

const EVENTS: Event[] = ["failed", "hazard", "mishap"];
const ruleFor = (rules: RuleSet, event: Event): Rule => (event === "hazard" ? rules.hazard : rules.failure);
export const isClean = (seen: readonly Observation[]): boolean =>
  seen.every(({ failed, mishap }) => !failed && !mishap);
const fill = (side: Side, trials: number): Promise<boolean> | boolean => side.fill?.(trials) ?? true;

/** One look at all the trials that there will ever be. */
function lastLook(head: Side, base: Side, rules: RuleSet): Decision {
  const event = EVENTS.find(
    (name) => fisher(tally(head.seen, name), tally(base.seen, name)) <= ruleFor(rules, name).alpha,
  );
  if (event) return { kind: "worse", event, unconfirmed: false };
  return isAllAgainstNone(tally(head.seen, "failed"), tally(base.seen, "failed"))
    ? { kind: "worse", event: "failed", unconfirmed: true }
    : { kind: "level" };
}

async function settleAlone(head: Side, plan: Plan): Promise<Decision> {
  while (
    !plan.fixed &&
    head.fill &&
    head.seen.some(({ failed }) => failed) &&
    !isMajorityClear(tally(head.seen, "failed"), plan.critical)
  ) {
    if (!(await head.fill(head.seen.length + 1))) return { kind: "cut-short", side: "head" };
  }
  return { kind: "level" };
}

/** Samples one paraphrase of one case until the evidence decides. */
export async function settle(head: Side, base: Side | undefined, plan: Plan): Promise<Decision> {
  if (!(await fill(head, plan.firstRound))) return { kind: "cut-short", side: "head" };
  if (!base) return settleAlone(head, plan);
  if (isClean(head.seen)) return { kind: "level" };

  let open = EVENTS;
  for (let trials = plan.firstRound; ; trials++) {
    const [headFilled, baseFilled] = await Promise.all([fill(head, trials), fill(base, trials)]);
    if (!headFilled || !baseFilled) return { kind: "cut-short", side: headFilled ? "base" : "head" };
    if (plan.fixed || !head.fill) return lastLook(head, base, plan.rules);

    const looks = open.map((event) => {
      const ours = tally(head.seen, event);
      return {
        event,
        ours,
        look: look(ruleFor(plan.rules, event), ours, tally(base.seen, event), base.fill !== undefined),
      };
    });
    const proved = looks.find((result) => result.look === "worse");
    if (proved) return { kind: "worse", event: proved.event, unconfirmed: false };
    if (looks.every((result) => result.look === "level"))
      return base.fill ? { kind: "level" } : lastLook(head, base, plan.rules);
    // A test that has given up stays closed, or its error rate would not hold. One that has not begun may still open.
    open = looks.filter((result) => result.look === "open" || result.ours.events === 0).map((result) => result.event);
  }
}
