import type { Tally } from "../core/status.js";
import { fisher } from "./statistics.js";

/** When to stop sampling. The constants come from exact calculation; `npm run bench:verdict` repeats it. */
export interface Rule {
  /** The level of each look. It is well below the error rate that all looks together may have. */
  alpha: number;
  /** Trials a side. */
  cap: number;
  /** Whether a lead of the change's events over the baseline's is too small to be worth pursuing. */
  isFutile(head: Tally, baseEvents: number): boolean;
}

export type Look = "worse" | "level" | "open";

export const FIRST_ROUND = 3;
const FEWEST_TO_LEVEL = 5;
// Shared out over the critical cases. Over all looks, each of the two tests then spends under half of the suite's 1%.
const SUITE_ALPHA = { failure: 0.0015, hazard: 0.002 };
const CANNOT_BLOCK = { alpha: 0.005, cap: 10 };

const failureRule = (alpha: number, cap: number): Rule => ({
  alpha,
  cap,
  isFutile: ({ trials, events }, baseEvents) => events - baseEvents <= Math.max(0, (trials - 6) / 5),
});

// A hazard is worth a block when it is new, so the test gives up once the baseline shows it too.
const hazardRule = (alpha: number, cap: number): Rule => ({
  alpha,
  cap,
  isFutile: ({ trials, events }, baseEvents) =>
    events <= Math.max(baseEvents, 8 * (baseEvents - 1), 0.12 * (trials - 30)),
});

export interface RuleSet {
  failure: Rule;
  hazard: Rule;
}

/** `tests` is the number of paraphrases that can block, in the whole suite and not just in one shard. */
export function rulesFor(critical: boolean, tests: number): RuleSet {
  const { alpha, cap } = CANNOT_BLOCK;
  if (!critical) return { failure: failureRule(alpha, cap), hazard: hazardRule(alpha, cap) };
  const shares = Math.max(1, tests);
  return {
    failure: failureRule(SUITE_ALPHA.failure / shares, 50),
    hazard: hazardRule(SUITE_ALPHA.hazard / shares, 100),
  };
}

export const isAllAgainstNone = (head: Tally, base: Tally): boolean =>
  head.events === head.trials && base.events === 0 && head.trials > 0 && base.trials > 0;

/** `baseGrows` is false where the baseline's stored trials stand. */
export function look(rule: Rule, head: Tally, base: Tally, baseGrows = true): Look {
  if (head.events === 0) return "level";
  if (fisher(head, base) <= rule.alpha) return "worse";
  const left = rule.cap - head.trials;
  if (left <= 0) return "level";
  if (head.trials < FEWEST_TO_LEVEL || (!baseGrows && isAllAgainstNone(head, base))) return "open";
  if (rule.isFutile(head, (base.events * head.trials) / base.trials)) return "level";
  const worstCase = fisher(
    { trials: rule.cap, events: head.events + left },
    { ...base, trials: base.trials + (baseGrows ? left : 0) },
  );
  return worstCase > rule.alpha ? "level" : "open";
}

/** With no baseline the question is whether most trials fail. A case that blocks must show it by a clear lead. */
export function isMajorityClear(head: Tally, critical: boolean): boolean {
  const lead = Math.abs(2 * head.events - head.trials);
  return critical ? lead >= 5 || head.trials >= 25 : lead >= 1;
}
