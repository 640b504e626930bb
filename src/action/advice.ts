import type { Report } from "../core/report.js";
import { isRegression, movesIn } from "../core/status.js";
import { REPORT_FILE } from "../github/artifacts.js";
import { code } from "../report/escape.js";
import { minorCases, unguarded } from "../report/view.js";
import type { Means } from "../report/words/advice.js";
import { PATCH_FILE } from "./files.js";
import { artifactNames } from "./inputs.js";
import type { Job } from "./job.js";

function labelling({ identity }: Job, isLabelled: boolean): string {
  const label = code(identity.acceptLabel);
  return isLabelled
    ? `remove the label ${label} and add it again: it covers only the breaks that were there when it was given`
    : `add the label ${label}`;
}

/** How the fix is applied and a change accepted on GitHub. `runId` is the run that holds the report. */
export function meansFor(
  job: Job,
  { runId, isLabelled, isSuggested }: { runId: number; isLabelled: boolean; isSuggested?: boolean },
): Omit<Means, "code"> {
  const download = `gh run download ${runId} -n ${artifactNames(job.identity).report}`;
  return {
    reportFile: REPORT_FILE,
    download,
    apply: isSuggested
      ? "commit the suggestion that stands on the guilty line"
      : `apply the patch with ${code(`${download} && git apply ${PATCH_FILE}`)}`,
    accept: labelling(job, isLabelled),
  };
}

/** What a maintainer can do about a run that could not tell. */
export function adviceFor(job: Job, report: Report, isLabelled: boolean): string[] {
  const { pull } = job.situation;
  if (!pull || report.verdict !== "inconclusive") return [];
  const advice = {
    fork: "A pull request from a fork gets no secrets. A maintainer can review it and push its commits to a branch of this repository, where the suite can run.",
    dependabot:
      "Dependabot has secrets of its own. A maintainer can add the model's key under Settings → Secrets and variables → Dependabot; until then a re-run does not help.",
    none: "Run the job again once the cause is gone.",
  }[pull.restricted ?? "none"];
  return [`${advice} To merge this commit unchecked, ${labelling(job, isLabelled)}.`];
}

export function isWorthAComment(report: Report): boolean {
  const { verdict, baseline, acceptance, warnings, cases } = report;
  const hasNews =
    movesIn(report).length > 0 ||
    cases.some((result) => isRegression(result) || result.withinNoise || result.status === "error") ||
    minorCases(report).cases.some(
      (result) => result.status === "fixed" || result.status === "drifted" || result.status === "passed",
    );
  return (
    verdict !== "pass" ||
    !baseline ||
    acceptance !== undefined ||
    warnings.length > 0 ||
    report.summary?.useChange !== undefined ||
    unguarded(report).length > 0 ||
    hasNews
  );
}
