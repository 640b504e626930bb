import { groupsOf, WHOLE_SUITE } from "../core/group.js";
import type { CaseResult, Report } from "../core/report.js";
import { verdictOf } from "./status.js";

/** The ids that would have to be accepted for a report to pass: cases that block by themselves, and losses. */
export const blockingIds = ({ cases, losses = [] }: Report): string[] => [
  ...losses.map(({ id }) => id),
  ...cases.filter((result) => result.blocks && !result.loss).map(({ id }) => id),
];

/** Whether a run happens to prove a thin loss in one case too is chance. A collapse or an unwanted write is another matter. */
const isPartOfLoss = ({ status, sides, findings }: CaseResult): boolean =>
  status === "regressed" && !sides.head.failsMost && !findings.some((finding) => finding.hazard);

/** Lets blocked cases and losses through as an intended change. The suite's loss covers that of any group. */
export function accept(report: Report, ids: readonly string[], acceptance: NonNullable<Report["acceptance"]>): Report {
  const named = new Set(ids);
  const losses = report.losses?.map((loss) => {
    const isNamed = named.has(loss.id) || named.has(WHOLE_SUITE) || loss.failing.every((id) => named.has(id));
    return isNamed ? { ...loss, accepted: true } : loss;
  });
  const isAccepted = (result: CaseResult): boolean => {
    if (result.loss) return losses?.some((loss) => loss.id === result.loss && loss.accepted) === true;
    return (
      named.has(result.id) ||
      (isPartOfLoss(result) && groupsOf(result.tags, result.near ?? []).some((id) => named.has(id)))
    );
  };
  const cases = report.cases.map((result) =>
    result.blocks && isAccepted(result) ? { ...result, accepted: true } : result,
  );
  const changed = { ...report, cases, losses, acceptance };
  return { ...changed, verdict: verdictOf(changed) };
}

export function withoutAcceptance(report: Report): Report {
  const cases = report.cases.map((result) => ({ ...result, accepted: undefined }));
  const losses = report.losses?.map((loss) => ({ ...loss, accepted: undefined }));
  const changed = { ...report, cases, losses, acceptance: undefined };
  return { ...changed, verdict: verdictOf(changed) };
}
