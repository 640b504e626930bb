import { groupsOf, WHOLE_SUITE } from "../core/group.js";
import type { CaseResult, Report } from "../core/report.js";
import { isPartOfLoss } from "../core/status.js";
import { verdictOf } from "./status.js";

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

/** For `--accept`. A name that is no case's id stands for the cases with that tag, and for the loss over them. */
export function acceptNamed(report: Report, names: readonly string[]): Report {
  const ids = new Set(report.cases.map(({ id }) => id));
  const tags = names.filter((name) => !ids.has(name));
  const tagged = report.cases.filter((result) => result.tags.some((tag) => tags.includes(tag)));
  return accept(report, [...names, ...tagged.map(({ id }) => id)], {});
}
