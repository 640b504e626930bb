import { count } from "../../core/figures.js";
import type { Report, Usage } from "../../core/report.js";

export const dollars = (amount: number | null): string =>
  amount === null ? "cost unknown" : `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;

/** What a run has cost. Tokens stand in for dollars that are not known. */
export function spendingText({ modelCalls, costUsd, inputTokens, outputTokens }: Usage): string {
  const tokens = inputTokens + outputTokens;
  const remedy = `: ${count(tokens, "token")} (for dollars, add the model to the suite's prices)`;
  return `${count(modelCalls, "model call")} · ${dollars(costUsd)}${costUsd === null && tokens > 0 ? remedy : ""}`;
}

function totalText({ total, pull }: Report): string[] {
  const spent = total && (total.costUsd === null ? count(total.modelCalls, "model call") : dollars(total.costUsd));
  return spent ? [`${spent} ${pull ? "for this pull request so far" : "with the earlier runs"}`] : [];
}

export function footerText(report: Report): string {
  const { cases, usage, durationMs, overrides } = report;
  const reused = cases.filter((result) => result.reused).length;
  const seconds = durationMs / 1000;
  const total =
    count(cases.filter((result) => result.change !== "removed").length, "case") +
    (reused > 0 ? ` (${reused} reused)` : "");
  return [
    ...(cases.length > 0 || !report.traffic ? [total] : []),
    ...(overrides?.fresh ? ["fresh trials"] : []),
    spendingText(usage),
    ...totalText(report),
    `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`,
  ].join(" · ");
}
