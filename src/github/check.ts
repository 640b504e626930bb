import { randomUUID } from "node:crypto";
import { clip } from "../core/text.js";
import { createOnce, explain, type GitHub, httpStatusOf, ONCE } from "./client.js";

export const CHECK_BYTES = 65_535;
// Further annotations would take updates, which append and so cannot be retried safely.
const MOST_ANNOTATIONS = 50;

export interface Annotation {
  path: string;
  line: number;
  level: "failure" | "warning";
  title: string;
  message: string;
}

export interface CheckRun {
  name: string;
  sha: string;
  passed: boolean;
  title: string;
  summary: string;
  annotations: Annotation[];
  url: string;
}

async function createCheckRun(
  { octokit, repo }: GitHub,
  { name, sha, passed, title, summary, annotations, url }: CheckRun,
): Promise<void> {
  const external_id = randomUUID();
  const listed = annotations.slice(0, MOST_ANNOTATIONS).map((annotation) => ({
    path: annotation.path,
    start_line: annotation.line,
    end_line: annotation.line,
    annotation_level: annotation.level,
    title: clip(annotation.title, 200),
    message: clip(annotation.message, 2000),
  }));
  // GitHub lets a neutral check satisfy a required one, so "could not tell" must be a failure.
  const conclusion = passed ? "success" : "failure";
  const output = { title: clip(title, 200), summary, annotations: listed };
  await createOnce(
    () =>
      octokit.rest.checks.create({
        ...repo,
        name,
        head_sha: sha,
        external_id,
        details_url: url,
        status: "completed",
        conclusion,
        output,
        ...ONCE,
      }),
    async () => {
      const listing = await octokit.rest.checks
        .listForRef({ ...repo, ref: sha, check_name: name, filter: "all" })
        .catch(() => undefined);
      return listing?.data.check_runs.some((run) => run.external_id === external_id) ?? false;
    },
  );
}

/** Posts a completed check run, or a commit status where there is no Checks API. Tells whether annotations went with it. */
export async function postCheck(github: GitHub, check: CheckRun): Promise<boolean> {
  try {
    await createCheckRun(github, check);
    return true;
  } catch (error) {
    if (![404, 405, 501].includes(httpStatusOf(error) ?? 0)) throw new Error(explain(error, "checks: write"));
  }
  const { name, sha, passed, title, url } = check;
  const status = {
    sha,
    context: name,
    state: passed ? ("success" as const) : ("failure" as const),
    description: clip(title, 140),
    target_url: url,
  };
  await github.octokit.rest.repos.createCommitStatus({ ...github.repo, ...status }).catch((error) => {
    throw new Error(explain(error, "statuses: write"));
  });
  return false;
}
