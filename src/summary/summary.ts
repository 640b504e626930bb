import { groupBy, sum, sumKnown } from "../core/collections.js";
import { asNumber, asObject } from "../core/json.js";
import type { CaseResult, Cohort, Report, Summary } from "../core/report.js";
import { firstCalls } from "../report/page/tools.js";
import { consumptionChangeOf } from "../verdict/results/consumption.js";
import { ruledOutBy } from "./ruled-out.js";
import { trendsOf } from "./trends.js";

const cohortOf = (cases: readonly CaseResult[]): Cohort => ({
  cases: cases.length,
  passed: cases.filter(({ sides }) => !sides.head.failsMost).length,
});

const rateOf = ({ cases, passed }: Cohort): number => passed / cases;

function costOf({ usage, cases, suite }: Omit<Report, "summary">): Summary["cost"] {
  const { reviewUsd, otherUsd, baselineUsd } = asObject(suite.shared.costs);
  const totalUsd = sumKnown([usage.costUsd, asNumber(reviewUsd) ?? 0, asNumber(otherUsd) ?? 0]);
  const acceptedRuns = sum(cases.filter((result) => !result.reused).map(({ head }) => head.passed));
  return {
    totalUsd,
    acceptedRuns,
    perAcceptedRunUsd: totalUsd === null || acceptedRuns === 0 ? null : totalUsd / acceptedRuns,
    savedUsd: totalUsd === null || typeof baselineUsd !== "number" ? null : baselineUsd - totalUsd,
  };
}

/** Figures across cases. Each case counts once, however many trials it took, since failing ones are sampled more. */
export function withSummary(report: Omit<Report, "summary">): Report {
  const graded = report.cases.filter((result) => result.head.trials > 0 && result.change !== "removed");
  const open = graded.filter((result) => !result.holdout);
  const holdout = graded.filter((result) => result.holdout);
  const confusion = firstCalls(open).map(({ expected, called, weight }) => ({ expected, called, cases: weight }));
  const judged = sum(confusion.map(({ cases }) => cases));
  const tagged = groupBy(
    open.flatMap((result) => result.tags.map((tag) => ({ tag, result }))),
    ({ tag }) => tag,
  );
  const summary: Summary = {
    firstChoiceAccuracy:
      judged === 0
        ? null
        : sum(confusion.map(({ expected, called, cases }) => (expected === called ? cases : 0))) / judged,
    confusion,
    tags: [...tagged].map(([tag, members]) => ({ tag, ...cohortOf(members.map(({ result }) => result)) })),
    holdout:
      holdout.length > 0
        ? { ...cohortOf(holdout), gap: open.length > 0 ? rateOf(cohortOf(open)) - rateOf(cohortOf(holdout)) : null }
        : undefined,
    cost: costOf(report),
    useChange: consumptionChangeOf(report.cases),
    ruledOut: ruledOutBy(report),
    trends: trendsOf(report.cases),
  };
  return { ...report, summary };
}
