import { relative } from "node:path";
import { breaksOfTraffic } from "../core/break.js";
import type { Report } from "../core/report.js";
import { isRegression, openGaps } from "../core/status.js";
import { REPORT_FILE } from "../github/artifacts.js";
import { npxFromGit, quoted } from "../report/commands.js";
import { code } from "../report/escape.js";
import { minorCases, unguarded } from "../report/view.js";
import type { Means } from "../report/words/advice.js";
import { isInside, withSlashes } from "../system/files/names.js";
import { bundledFile } from "../system/process/bundle.js";
import { PATCH_FILE } from "./files.js";
import { reportArtifact } from "./inputs.js";
import type { Job } from "./job.js";

/** The words that start this very version of routecheck, for someone who has only the workflow. */
function programOf({ env, serverUrl, workspace }: Job): string[] | undefined {
  const { GITHUB_ACTION_REPOSITORY: repository, GITHUB_ACTION_REF: ref } = env;
  if (repository && ref) {
    const source = serverUrl === "https://github.com" ? `github:${repository}` : `git+${serverUrl}/${repository}.git`;
    return npxFromGit(`${source}#${ref}`);
  }
  // As with `uses: ./path`.
  const cli = bundledFile("cli.js");
  return isInside(workspace, cli) ? ["node", withSlashes(relative(workspace, cli))] : undefined;
}

function labelling({ identity }: Job, isLabelled: boolean): string {
  const label = code(identity.acceptLabel);
  return isLabelled
    ? `remove the label ${label} and add it again: it covers only the breaks that were there when it was given`
    : `add the label ${label}`;
}

interface Known {
  /** The run that holds the report's artifact, if it was stored. */
  storedIn?: number;
  isLabelled: boolean;
  isSuggested?: boolean;
}

/** How the fix is applied and a change accepted on GitHub. */
export function meansFor(job: Job, { storedIn, isLabelled, isSuggested }: Known): Omit<Means, "code"> {
  const download = `gh run download ${storedIn} -n ${quoted(reportArtifact(job.identity))} -D`;
  return {
    program: programOf(job),
    ...(storedIn !== undefined && { download, reportFile: REPORT_FILE, patchFile: PATCH_FILE }),
    apply: isSuggested ? "press Commit suggestion in the review comment on that line" : undefined,
    accept: labelling(job, isLabelled),
    isMerged: !job.situation.gates && !job.situation.pull,
  };
}

/** What a maintainer can do about a run that could not tell. */
export function adviceIfInconclusive(job: Job, report: Report, isLabelled: boolean): string[] {
  const { pull } = job.situation;
  if (!pull || report.verdict !== "inconclusive") return [];
  const advice = {
    fork: "A pull request from a fork gets no secrets. A maintainer can review it and push its commits to a branch of this repository, where the suite can run.",
    dependabot:
      "Dependabot has secrets of its own. A maintainer can add the model's key under Settings → Secrets and variables → Dependabot; until then a re-run does not help.",
    // Running it again closes no gap.
    none: openGaps(report).length > 0 ? "" : "Run the job again once the cause is gone.",
  }[pull.restricted ?? "none"];
  return [`${advice} To merge this commit unchecked, ${labelling(job, isLabelled)}.`.trim()];
}

export function isWorthAComment(report: Report): boolean {
  const { verdict, baseline, acceptance, warnings, cases, usage } = report;
  const hasNews =
    breaksOfTraffic(report).length > 0 ||
    Boolean(report.traffic?.gaps.length) ||
    cases.some((result) => isRegression(result) || result.withinNoise || result.status === "error") ||
    minorCases(report).cases.some(
      (result) => result.status === "fixed" || result.status === "drifted" || result.status === "passed",
    );
  return (
    verdict !== "pass" ||
    !baseline ||
    acceptance !== undefined ||
    warnings.length > 0 ||
    // Whoever spends money should see how much.
    usage.modelCalls > 0 ||
    report.summary?.useChange !== undefined ||
    unguarded(report).length > 0 ||
    hasNews
  );
}
