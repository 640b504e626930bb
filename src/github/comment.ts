import { createOnce, type GitHub, ONCE, unlessGone } from "./client.js";

export const COMMENT_BYTES = 65_536;

export interface Comment {
  id: number;
  body?: string;
  user: { login: string } | null;
}

/** `GET /user` fails for the workflow's token and for an App's; GraphQL knows those. */
async function ownLogin({ octokit }: GitHub): Promise<string> {
  const person = await octokit.rest.users.getAuthenticated().catch(() => undefined);
  if (person?.data.login) return person.data.login;
  const app = await octokit
    .graphql<{ viewer?: { login?: string } }>("query { viewer { login } }", ONCE)
    .catch(() => undefined);
  return `${(app?.viewer?.login ?? "github-actions").replace(/\[bot\]$/, "")}[bot]`;
}

/** Anyone can write our marker, so the author counts too. */
export async function ownAmong<T extends Comment>(github: GitHub, comments: T[], marker: string): Promise<T[]> {
  const marked = comments.filter(({ body }) => body?.startsWith(marker));
  const login = marked.length > 0 ? await ownLogin(github) : undefined;
  return marked.filter(({ user }) => user?.login === login);
}

/** Our comments with this marker, the oldest first. There are several only where two runs raced. */
async function ownComments(github: GitHub, number: number, marker: string): Promise<Comment[]> {
  const { octokit, repo } = github;
  const comments = await octokit.paginate(octokit.rest.issues.listComments, {
    ...repo,
    issue_number: number,
    per_page: 100,
  });
  return ownAmong(github, comments, marker);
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
  for (const { id } of extras) await octokit.rest.issues.deleteComment({ ...repo, comment_id: id }).catch(unlessGone);
}
