import { dirname } from "node:path";
import type { BaselineRequest } from "../baseline/types.js";
import { InputError } from "../core/errors.js";
import type { Suite } from "../core/suite.js";
import { findStoredBaseline } from "../github/baseline.js";
import { livePull, mergeBase } from "../github/pulls.js";
import { readCommit, tryGit } from "../system/git.js";
import { baselineArtifact } from "./inputs.js";
import type { Job } from "./job.js";

async function commonAncestor({ github, situation }: Job, dir: string, head: string): Promise<string> {
  const { branch, pull, base } = situation;
  const hint = base.from === "merge" ? base.hint : undefined;
  const found =
    (await mergeBase(github, branch, head).catch(() => undefined)) ??
    (pull && (await livePull(github, pull.number).catch(() => undefined))?.mergeBase) ??
    (await tryGit(dir, ["merge-base", `origin/${branch}`, head])) ??
    hint;
  if (!found)
    throw new InputError(
      `The merge base with ${branch} cannot be found.`,
      "Check out with fetch-depth: 0, or set the baseline input.",
    );
  return found;
}

/** After a pull request's base is changed, the merge that is checked out may still be the one with the old branch. */
async function isOffBranch({ github, situation }: Job, commit: string): Promise<boolean> {
  const shared = await mergeBase(github, situation.branch, commit).catch(() => undefined);
  return shared !== undefined && shared !== commit;
}

/** The event's own base commit can be older than the merge under test, so the commit that is checked out decides. */
export async function baseCommit(job: Job, dir: string): Promise<string> {
  const { sha, base } = job.situation;
  const checkedOut = await readCommit(dir, "HEAD");
  if (!checkedOut)
    throw new InputError(
      "The workspace holds no git checkout, so there is nothing to compare with.",
      "Add actions/checkout before this step.",
    );
  const [first, second] = checkedOut.parents;
  const isMerge = base.from === "merge" && first && second && checkedOut.commit !== sha;
  const isWithBranch = isMerge && (first === base.hint || !(await isOffBranch(job, first)));
  return isWithBranch ? first : commonAncestor(job, dir, sha);
}

export async function findBaseline(job: Job, suite: Suite, notes: string[]): Promise<BaselineRequest | undefined> {
  const { github, identity, situation } = job;
  const { base, branch } = situation;
  const dir = dirname(suite.file);
  const access = { server: job.serverUrl, token: identity.token };
  const stored = (commit: string): ReturnType<typeof findStoredBaseline> =>
    findStoredBaseline(github, baselineArtifact(identity, commit), commit, branch);

  if (base.from === "stored") {
    const parent = (await readCommit(dir, "HEAD"))?.parents.slice(0, 1) ?? [];
    for (const commit of new Set([...base.commits, ...parent])) {
      const found = await stored(commit);
      if (typeof found !== "string") return { kind: "commit", commit, branch, stored: found, access };
    }
    return undefined;
  }
  const commit = await baseCommit(job, dir);
  const found = await stored(commit);
  if (typeof found !== "string") return { kind: "commit", commit, branch, stored: found, access };
  notes.push(`The baseline ${commit.slice(0, 7)} was read from git, because ${found}.`);
  return { kind: "commit", commit, branch, access };
}
