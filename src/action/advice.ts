import type { Report } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { code } from "../report/escape.js";
import { minorCases, unguarded } from "../report/view.js";
import type { Job } from "./job.js";

/** What a maintainer can do about a result that is not a pass. */
export function adviceFor({ situation, identity }: Job, report: Report, isLabelled: boolean): string[] {
  const { pull } = situation;
  if (!pull || report.verdict === "pass") return [];
  const label = code(identity.acceptLabel);
  const give = isLabelled
    ? `remove the label ${label} and add it again: it covers only what was blocked when it was given`
    : `add the label ${label}`;
  if (report.verdict === "blocked") return [`If this change is intended, ${give}.`];
  const advice = {
    fork: "A pull request from a fork gets no secrets. A maintainer can review it and push its commits to a branch of this repository, where the suite can run.",
    dependabot:
      "Dependabot has secrets of its own. A maintainer can add the model's key under Settings → Secrets and variables → Dependabot; until then a re-run does not help.",
    none: "Run the job again once the cause is gone.",
  }[pull.restricted ?? "none"];
  return [`${advice} To merge this commit unchecked, ${give}.`];
}

export function isWorthAComment(report: Report): boolean {
  const { verdict, baseline, acceptance, warnings, cases } = report;
  const hasNews =
    cases.some((result) => isRegression(result) || result.withinNoise || result.status === "error") ||
    minorCases(report).cases.some(
      (result) => result.status === "fixed" || result.status === "drifted" || result.status === "passed",
    );
  return (
    verdict !== "pass" ||
    !baseline ||
    acceptance !== undefined ||
    warnings.length > 0 ||
    unguarded(report).length > 0 ||
    hasNews
  );
}
