// What a run says beyond its verdict: how much a pass is worth, and where the cases' histories are heading.

import type { CaseResult, Report, Trends } from "../../core/report.js";
import { scoreOfRuns, sinceChange } from "../../core/runs.js";
import { clip, count, firstFew, percent } from "../../core/text.js";

const MOST_NAMED = 8;

const listed = (items: readonly string[]): string => firstFew(items, MOST_NAMED);

/** For a pass that rests on trials of its own. */
export function ruledOutText({ verdict, summary, cases, losses }: Report): string | undefined {
  const isPlainPass = verdict === "pass" && losses.length === 0 && !cases.some((result) => result.blocks);
  if (!isPlainPass || !summary?.ruledOut) return undefined;
  const { collapse, loss, cases: sampled } = summary.ruledOut;
  const hasBound = loss !== null && sampled > 1;
  const known = [
    collapse && "No critical case has stopped passing altogether.",
    hasBound && `Over the ${sampled} that were run, a loss of ${percent(loss)} or more is ruled out.`,
  ];
  const open = collapse ? "If one failed only at times" : "If a single case always failed";
  return [...known, `${open}, that could go unseen.`].filter(Boolean).join(" ");
}

export function trendLines(trends: Trends | undefined): string[] {
  if (!trends) return [];
  const { suite, sliding, risen, flaky } = trends;
  const fall = ({ from, to }: { from: number; to: number }): string => `${percent(from)} to ${percent(to)}`;
  const changes = (items: Trends["sliding"]): string =>
    listed(items.map((item) => `${clip(item.id, 60)} (${fall(item)}${item.commit ? ` around ${item.commit}` : ""})`));
  return [
    suite &&
      `The suite is sliding: from the older half of its runs to the newer, its pass rate fell from ${fall(suite)}.`,
    sliding.length > 0 && `Sliding: ${changes(sliding)}.`,
    risen.length > 0 && `Risen: ${changes(risen)}.`,
    flaky.length > 0 &&
      `Long flaky: ${listed(flaky.map(({ id, rate }) => `${clip(id, 60)} (passes ${percent(rate)})`))}.`,
  ].filter((line) => typeof line === "string");
}

export function noiseText({ cases }: Report, baseName: string): string | undefined {
  const flipped = cases.filter((result) => result.withinNoise && !result.holdout).map(({ id }) => clip(id, 60));
  if (flipped.length === 0) return undefined;
  return `Flipped from passing to failing, no more often than the recordings of ${baseName} vary by themselves: ${listed(flipped)}. More recordings would tell.`;
}

/** `shift` is the run at which it rose or fell. Those before that say nothing of today. */
export function passRateText({ history, passRate }: CaseResult, shift?: number): string | undefined {
  if (shift !== undefined && history.length - shift < sinceChange(history).length) {
    const { passed, trials } = scoreOfRuns(history.slice(shift));
    return `Pass rate since it last rose or fell: ${percent(passed / trials)}, in ${count(trials, "trial")}.`;
  }
  if (!passRate) return undefined;
  const { rate, interval, trials } = passRate;
  return `Pass rate since its inputs last changed: ${percent(rate)} (${interval.map(percent).join(" to ")}), in ${count(trials, "trial")}.`;
}
