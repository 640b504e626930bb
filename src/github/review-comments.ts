import type { RestEndpointMethodTypes } from "@octokit/rest";
import { createOnce, type GitHub, ONCE, unlessGone } from "./client.js";
import { ownAmong } from "./comment.js";
import type { Suggestion } from "./suggestions.js";

type Posted = RestEndpointMethodTypes["pulls"]["listReviewComments"]["response"]["data"];

const postedOn = ({ octokit, repo }: GitHub, number: number): Promise<Posted> =>
  octokit.paginate(octokit.rest.pulls.listReviewComments, { ...repo, pull_number: number, per_page: 100 });

/** Posts a review comment that starts with `marker`, unless we have posted one before. */
export async function suggestOnce(
  github: GitHub,
  { number, sha }: { number: number; sha: string },
  { path, first, last }: Suggestion,
  marker: string,
  text: string,
): Promise<void> {
  const { octokit, repo } = github;
  const pull = { ...repo, pull_number: number };
  const exists = async (): Promise<boolean> =>
    (await ownAmong(github, await postedOn(github, number), marker)).length > 0;
  // GitHub refuses a range that starts where it ends.
  const range = first < last ? { start_line: first, start_side: "RIGHT" as const } : {};
  const comment = {
    ...pull,
    ...range,
    commit_id: sha,
    path,
    line: last,
    side: "RIGHT" as const,
    body: `${marker}\n${text}`,
  };
  if (!(await exists()))
    await createOnce(() => octokit.rest.pulls.createReviewComment({ ...comment, ...ONCE }), exists);
}

/**
 * Takes back our suggestions that start with `prefix` and with none of `current`, since a branch may require that every
 * conversation is resolved. One that people have answered is theirs to resolve, and only gets the text `withdrawn`.
 */
export async function withdrawOthers(
  github: GitHub,
  number: number,
  { prefix, current, withdrawn }: { prefix: string; current: readonly string[]; withdrawn: string },
): Promise<void> {
  const { octokit, repo } = github;
  const posted = await postedOn(github, number);
  for (const { id, body, line } of await ownAmong(github, posted, prefix)) {
    // Its lines have changed since, so it cannot be committed.
    const isOutdated = line === null;
    if (!isOutdated && current.some((marker) => body.startsWith(marker))) continue;
    const comment = { ...repo, comment_id: id };
    const request = posted.some((reply) => reply.in_reply_to_id === id)
      ? octokit.rest.pulls.updateReviewComment({ ...comment, body: withdrawn })
      : octokit.rest.pulls.deleteReviewComment(comment);
    await request.catch(unlessGone);
  }
}
