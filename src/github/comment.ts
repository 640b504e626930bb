import { createOnce, type GitHub, ONCE, statusOf } from "./client.js";

export const COMMENT_BYTES = 65_536;

export interface Comment {
  id: number;
  body: string;
}

/** `GET /user` fails for the workflow's token and for an App's; GraphQL knows those. */
export async function ownLogin({ octokit }: GitHub): Promise<string> {
  const person = await octokit.rest.users.getAuthenticated().catch(() => undefined);
  if (person?.data.login) return person.data.login;
  const app = await octokit
    .graphql<{ viewer?: { login?: string } }>("query { viewer { login } }", ONCE)
    .catch(() => undefined);
  return `${(app?.viewer?.login ?? "github-actions").replace(/\[bot\]$/, "")}[bot]`;
}

/** Our comments with this marker, the oldest first. There are several only where two runs raced. */
async function ownComments(github: GitHub, number: number, marker: string): Promise<Comment[]> {
  const { octokit, repo } = github;
  const comments = await octokit.paginate(octokit.rest.issues.listComments, {
    ...repo,
    issue_number: number,
    per_page: 100,
  });
  const marked = comments.filter((comment) => comment.body?.startsWith(marker));
  const login = marked.length > 0 ? await ownLogin(github) : undefined;
  return marked.filter((comment) => comment.user?.login === login).map(({ id, body = "" }) => ({ id, body }));
}

export const findComment = async (github: GitHub, number: number, marker: string): Promise<Comment | undefined> =>
  (await ownComments(github, number, marker))[0];

/** Leaves one comment with this body. A second one would never be updated, and could stay red for good. */
export async function saveComment(
  github: GitHub,
  number: number,
  marker: string,
  body: string,
  existing: Comment | undefined,
): Promise<void> {
  const { octokit, repo } = github;
  if (!existing)
    await createOnce(
      () => octokit.rest.issues.createComment({ ...repo, issue_number: number, body, ...ONCE }),
      async () => (await findComment(github, number, marker)) !== undefined,
    );
  const [kept, ...extras] = await ownComments(github, number, marker);
  if (kept && (existing || kept.body !== body))
    await octokit.rest.issues.updateComment({ ...repo, comment_id: kept.id, body });
  for (const { id } of extras)
    await octokit.rest.issues.deleteComment({ ...repo, comment_id: id }).catch((error) => {
      // The other run has removed it already.
      if (statusOf(error) !== 404) throw error;
    });
}
