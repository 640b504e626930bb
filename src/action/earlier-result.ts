import { dirname, resolve } from "node:path";
import { info } from "@actions/core";
import { DataError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import { artifactsNamed, artifactsOfPull, downloadReport } from "../github/artifacts.js";
import { livePull } from "../github/pulls.js";
import { withoutAcceptance } from "../summary/accept.js";
import { baseCommit } from "./base.js";
import { reportArtifact } from "./inputs.js";
import type { Job } from "./job.js";
import type { Memory } from "./memory.js";

const MOST_OPENED = 3;
const ATTEMPT_IS_GONE =
  'The report of the earlier attempt is gone, so its trials could not be taken up. "Re-run all jobs" removes it, and "Re-run failed jobs" keeps it.';

const BLOCKED_BEFORE =
  "An earlier attempt at this commit was blocked, and this one, on other trials, missed what that one proved. Push a change, or accept the commit.";

const isRerun = ({ env }: Job): boolean => Number(env.GITHUB_RUN_ATTEMPT ?? 1) > 1;

async function earlierReport(job: Job, number: number, name: string): Promise<Report | undefined> {
  const { github, situation, runId } = job;
  const artifacts = await artifactsOfPull(github, await livePull(github, number), name);
  const artifact = artifacts.find(({ workflow_run: run }) => run?.head_sha === situation.sha && run.id !== runId);
  return artifact && downloadReport(github, artifact);
}

/**
 * The report of an earlier run on this very commit and base, where only a label or a title has changed since. Sampling
 * again would cost the same once more, and would let a label that means nothing be given until the noise passes.
 */
export async function decidedBefore(
  job: Job,
  { shard, baseline, fresh, effort, failOn = "critical" }: RunOptions,
): Promise<Report | undefined> {
  const { pull } = job.situation;
  if (!pull?.isSameCommit || isRerun(job) || baseline || fresh) return undefined;
  try {
    const earlier = await earlierReport(job, pull.number, reportArtifact(job.identity, shard));
    if (!earlier || earlier.failOn !== failOn || (effort && effort !== earlier.effort)) return undefined;
    const base = await baseCommit(job, dirname(resolve(job.workspace, earlier.suite.path)));
    const report = withoutAcceptance(earlier);
    if (earlier.baseline?.commit !== base || report.verdict === "inconclusive") return undefined;
    info("Neither the commit nor its base has changed, so the earlier result is used again.");
    return report;
  } catch {
    // The earlier result only saves money, so without it the suite simply runs.
    return undefined;
  }
}

/**
 * The latest report whose trials this run may take up: of an earlier attempt at this run, or of this very pull request.
 * Anyone can upload an artifact of any name from a fork, and one branch can serve several pull requests.
 */
export async function earlierTrials(
  job: Job,
  shard: RunOptions["shard"],
  notes: string[],
): Promise<Report | undefined> {
  const { github, situation, runId, identity } = job;
  const number = situation.pull?.number ?? situation.queued?.number;
  if (situation.pull?.restricted === "fork" || !job.env.ACTIONS_RESULTS_URL) return undefined;
  if (number === undefined && !isRerun(job)) return undefined;
  try {
    const branch = number === undefined ? undefined : (await livePull(github, number)).branch;
    const own = (await artifactsNamed(github, reportArtifact(identity, shard))).filter(
      ({ workflow_run: run, expired }) =>
        !expired &&
        run?.repository_id !== undefined &&
        run.head_repository_id === run.repository_id &&
        (run.id === runId || (branch && run.head_branch === branch)),
    );
    if (isRerun(job) && own.every(({ workflow_run: run }) => run?.id !== runId)) notes.push(ATTEMPT_IS_GONE);
    for (const artifact of own.slice(0, MOST_OPENED)) {
      const report = await downloadReport(github, artifact);
      if (report.pull === number) return report;
    }
  } catch (error) {
    // Without `actions: read` the baseline's own note says so.
    if (error instanceof DataError) notes.push(`Nothing was resumed from the earlier run's report: ${error.problem}`);
  }
  return undefined;
}

/** New trials can miss a break that was proved, so a re-run which lost its trials must not be a way to green. */
export function unlessBlockedBefore(job: Job, report: Report, earlier: Memory | undefined): Report | undefined {
  const wasBlocked = earlier?.sha === job.situation.sha && earlier.blocked.length > 0 && !earlier.label;
  const isChance = wasBlocked && isRerun(job) && report.verdict === "pass" && !report.overrides?.fresh;
  return isChance ? { ...report, verdict: "inconclusive", incomplete: BLOCKED_BEFORE } : undefined;
}
