import type { GitHub } from "./client.js";

// GitHub builds no more than this at once.
const MOST_ENTRIES = 100;

/** A pull request in a merge queue, and the commit that it is put on: the branch's, or that of the entry before it. */
export interface QueueEntry {
  number: number;
  base: string;
}

export function entryNamed(ref: string | null | undefined): QueueEntry | undefined {
  const [, number, base = ""] = /\/pr-(\d+)-([^/]*)$/.exec(ref ?? "") ?? [];
  return number ? { number: Number(number), base } : undefined;
}

/** The entries whose work is in `from`, the nearest first, as far back as it takes to reach all of `commits`. */
export async function entriesAhead(
  { octokit, repo }: GitHub,
  branch: string,
  from: string,
  commits: readonly string[],
): Promise<QueueEntry[]> {
  const left = new Set(commits.filter((commit) => commit !== from));
  if (left.size === 0) return [];
  const refs = await octokit.rest.git
    .listMatchingRefs({ ...repo, ref: `heads/gh-readonly-queue/${branch}/` })
    .catch(() => undefined);
  const entryAt = async (sha: string): Promise<QueueEntry | undefined> => {
    const ref = refs?.data.find(({ object }) => object.sha === sha)?.ref;
    if (ref) return entryNamed(ref);
    // An entry that has merged meanwhile has lost its branch, and its run still has the name.
    const runs = await octokit.rest.actions
      .listWorkflowRunsForRepo({ ...repo, event: "merge_group", head_sha: sha, per_page: 1 })
      .catch(() => undefined);
    return entryNamed(runs?.data.workflow_runs[0]?.head_branch);
  };
  const entries: QueueEntry[] = [];
  while (left.size > 0 && entries.length < MOST_ENTRIES) {
    const entry = await entryAt(entries.at(-1)?.base ?? from);
    if (!entry) break;
    entries.push(entry);
    left.delete(entry.base);
  }
  return entries;
}
