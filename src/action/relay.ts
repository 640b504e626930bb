import { info } from "@actions/core";
import type { context } from "@actions/github";
import { DataError } from "../core/errors.js";
import { artifactsOfRun, downloadReport } from "../github/artifacts.js";
import { openPullAt } from "../github/pulls.js";
import { toMarkdown } from "../report/markdown.js";
import { withoutAcceptance } from "../summary/accept.js";
import { adviceIfInconclusive, isWorthAComment, meansFor } from "./advice.js";
import { reportArtifact } from "./inputs.js";
import { type Job, warn } from "./job.js";
import { applyLabel } from "./label.js";
import { readMemory } from "./memory.js";
import { ownComment, postComment } from "./publish.js";

const ORIGIN = "This result comes from a run of the fork's own code. It informs; the job's result decides.";

/**
 * Posts the comment for a fork's run, from a workflow_run event. The fork wrote the report, so it is only data:
 * nothing in it chooses the pull request, sets a check, becomes a baseline or says who accepted what.
 */
export async function relay(job: Job, run: (typeof context.payload)["workflow_run"]): Promise<void> {
  const { github, identity } = job;
  if (run.event !== "pull_request") return info("The run was not for a pull request, so there is no comment to post.");
  const head = {
    owner: run.head_repository.owner.login,
    branch: run.head_branch,
    sha: run.head_sha,
    repositoryId: run.head_repository.id,
  };
  const number = await openPullAt(github, head);
  const artifact = (await artifactsOfRun(github, run.id)).find(({ name }) => name === reportArtifact(identity));
  if (!number || !artifact)
    return info(number ? "The run left no report." : "No open pull request is at the run's commit.");

  const claimed = await downloadReport(github, artifact).catch((error) => {
    if (!(error instanceof DataError)) throw error;
    return warn(job, `The fork's report was not posted: ${error.problem}`);
  });
  if (!claimed) return;
  const unaccepted = withoutAcceptance({ ...claimed, shard: undefined, fix: undefined });
  const forFork: Job = { ...job, situation: { ...job.situation, pull: { number, restricted: "fork" } } };
  const earlier = readMemory((await ownComment(job, number))?.body);
  const { report, memory } = await applyLabel(forFork, number, unaccepted, head.sha, earlier);
  const isLabelled = memory.label !== undefined;
  const means = meansFor(job, { storedIn: run.id, isLabelled });
  const advice = [ORIGIN, ...adviceIfInconclusive(forFork, report, isLabelled)];
  const markdown = (limit: number): string =>
    toMarkdown(report, { ...means, title: identity.checkName, limit, advice, fullReportUrl: run.html_url });
  await postComment(job, number, { markdown, isNews: isWorthAComment(report), memory });
}
