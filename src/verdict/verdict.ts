import { blockersIn, isOpen } from "../core/break.js";
import type { Report, Verdict } from "../core/report.js";
import { isUndecided, openGaps } from "../core/status.js";

/** It takes the whole report, so that no caller can leave out a kind of break. */
export function verdictOf(report: Omit<Report, "format" | "version" | "verdict">): Verdict {
  const { cases, traffic, incomplete, acceptance, shard } = report;
  // After a cancellation, or with a shard missing, not even a block speaks for the whole suite.
  if (incomplete !== undefined && !acceptance?.inconclusive) return "inconclusive";
  if (blockersIn(report).some(isOpen)) return "blocked";
  const restsOnTraffic = traffic !== undefined && (cases.length === 0 || traffic.compared + traffic.untouched > 0);
  const nothingGraded =
    !shard &&
    !restsOnTraffic &&
    cases.every((result) => result.head.trials === 0 && result.status !== "unchanged" && !result.accepted);
  const lacksEvidence = traffic?.problem !== undefined || openGaps(report).length > 0;
  const couldNotTell = nothingGraded || cases.some(isUndecided) || lacksEvidence;
  return couldNotTell && !acceptance?.inconclusive ? "inconclusive" : "pass";
}

export const exitStatusOf = ({ verdict, failOn }: Report): number =>
  failOn === "never" ? 0 : { pass: 0, blocked: 1, inconclusive: 3 }[verdict];
