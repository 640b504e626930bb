import type { Report, Summary } from "../core/report.js";
import { count, percent } from "../core/text.js";
import { NO_CALL } from "../core/trace.js";
import { dollars } from "./words/footer.js";

const exactDollars = (amount: number): string => `$${Number(amount.toFixed(4))}`;

const toolText = (name: string): string => (name === NO_CALL ? "no tool" : name);

export function costLine({ cost }: Summary): string {
  const { totalUsd, acceptedRuns, perAcceptedRunUsd, savedUsd } = cost;
  if (totalUsd === null && acceptedRuns > 0) return "Cost per accepted run: unknown.";
  const each = perAcceptedRunUsd === null ? "undefined, with none accepted" : exactDollars(perAcceptedRunUsd);
  const saved =
    savedUsd === null
      ? ""
      : `; ${exactDollars(Math.abs(savedUsd))} ${savedUsd < 0 ? "more than" : "saved against"} the baseline`;
  return `Cost per accepted run: ${each} (${dollars(totalUsd)} in all, ${count(acceptedRuns, "accepted run")})${saved}.`;
}

export function summaryLines({ summary, suite }: Report): string[] {
  if (!summary) return [];
  const { firstChoiceAccuracy, confusion, tags, holdout } = summary;
  const mixUps = confusion
    .filter(({ expected, called }) => expected !== called)
    .sort((a, b) => b.cases - a.cases)
    .slice(0, 3)
    .map(({ expected, called }) => `${toolText(called)} was called where ${toolText(expected)} was expected`);
  const gap =
    holdout?.gap == null
      ? ""
      : `, ${Math.abs(Math.round(100 * holdout.gap))} points ${holdout.gap < 0 ? "above" : "below"} the rest`;
  return [
    firstChoiceAccuracy !== null &&
      `The very first call is right ${percent(firstChoiceAccuracy)} of the time.${mixUps.length > 0 ? ` Most often, ${mixUps.join("; ")}.` : ""}`,
    tags.length > 0 &&
      `By tag: ${tags
        .slice(0, 12)
        .map(({ tag, passed, cases }) => `${tag} ${passed}/${cases}`)
        .join(" · ")}`,
    holdout && `Holdout: ${holdout.passed}/${holdout.cases}${gap}`,
    suite.shared.costs !== undefined && costLine(summary),
  ].filter((line) => typeof line === "string");
}
