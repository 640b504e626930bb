import { DataError } from "../core/errors.js";
import type { Report } from "../core/report.js";
import { type Artifact, artifactsNamed, downloadReport } from "./artifacts.js";
import { explain, type GitHub, httpStatusOf } from "./client.js";

const TRUSTED_EVENTS = ["push", "schedule", "workflow_dispatch"];

/** Anyone who can open a pull request can upload an artifact of any name, from a fork's branch called main. */
async function isTrusted(
  { octokit, repo }: GitHub,
  { workflow_run: run }: Artifact,
  commit: string,
  branch: string,
): Promise<boolean> {
  if (!run?.id || run.head_sha !== commit || run.head_branch !== branch) return false;
  if (run.repository_id === undefined || run.head_repository_id !== run.repository_id) return false;
  const { data } = await octokit.rest.actions.getWorkflowRun({ ...repo, run_id: run.id });
  return TRUSTED_EVENTS.includes(data.event);
}

/** The stored baseline of a commit, or why there is none. */
export async function findStoredBaseline(
  github: GitHub,
  name: string,
  commit: string,
  branch: string,
): Promise<Report | string> {
  try {
    let reason = "none is stored";
    for (const artifact of await artifactsNamed(github, name)) {
      if (!(await isTrusted(github, artifact, commit, branch))) continue;
      if (!artifact.expired) return await downloadReport(github, artifact);
      reason = "the stored one has expired";
    }
    return reason;
  } catch (error) {
    if (error instanceof DataError)
      return `the stored one cannot be used: ${`${error.problem} ${error.remedy}`.trim().replace(/\.$/, "")}`;
    if (httpStatusOf(error) === 410) return "the stored one has expired";
    return httpStatusOf(error) === 404
      ? "this server stores no artifacts"
      : `it cannot be fetched: ${explain(error, "actions: read")}`;
  }
}
