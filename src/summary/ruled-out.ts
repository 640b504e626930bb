import { groupBy, sum } from "../core/collections.js";
import { toJson } from "../core/json.js";
import type { Report, RuledOut } from "../core/report.js";
import { failuresIn } from "../core/runs.js";
import { logOddsOfLoss } from "../verdict/statistics/likelihood.js";
import { NO_TRIALS } from "../verdict/statistics/observation.js";

const LOSSES = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5];
/** A loss is ruled out if the trials are this many times likelier without it. */
const ODDS = 20;

/** What the trials of a comparison speak against. Undefined if no critical case was sampled and compared. */
export function ruledOutBy({ cases, baseline }: Pick<Report, "cases" | "baseline">): RuledOut | undefined {
  const sampled = cases.filter(
    ({ critical, reused, change, head }) => critical && !reused && change !== "new" && head.trials > 0,
  );
  if (!baseline || sampled.length === 0) return undefined;
  // Most cases have the same few scores.
  const alike = [...groupBy(sampled, ({ head, base }) => toJson([head, base])).values()].map((same) => {
    const [{ head, base }] = same;
    const counts = { head: failuresIn(head), base: base ? failuresIn(base) : NO_TRIALS, history: NO_TRIALS };
    return {
      times: same.length,
      logOdds: logOddsOfLoss(
        counts,
        LOSSES.map((loss) => 1 - loss),
      ),
    };
  });
  const isRuledOut = (index: number): boolean =>
    sum(alike.map(({ times, logOdds }) => times * (logOdds[index] ?? 0))) <= -Math.log(ODDS);
  return {
    collapse: sampled.every(({ head, base }) => head.passed > 0 || base?.passed === 0),
    loss: LOSSES.find((_, index) => isRuledOut(index)) ?? null,
    cases: sampled.length,
  };
}
