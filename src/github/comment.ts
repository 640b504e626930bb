import { createOnce, type GitHub, ONCE } from "./client.js";

export const COMMENT_BYTES = 65_536;

export interface Comment {
  id: number;
  body: string;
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

export async function findComment(github: GitHub, number: number, marker: string): Promise<Comment | undefined> {
  const { octokit, repo } = github;
  const comments = await octokit.paginate(octokit.rest.issues.listComments, {
    ...repo,
    issue_number: number,
    per_page: 100,
  });
  const marked = comments.filter((comment) => comment.body?.startsWith(marker));
  const login = marked.length > 0 ? await ownLogin(github) : undefined;
  const own = marked.find((comment) => comment.user?.login === login);
  return own && { id: own.id, body: own.body ?? "" };
}

export async function saveComment(
  github: GitHub,
  number: number,
  marker: string,
  body: string,
  existing: Comment | undefined,
): Promise<void> {
  const { octokit, repo } = github;
  if (existing) {
    await octokit.rest.issues.updateComment({ ...repo, comment_id: existing.id, body });
    return;
  }
  await createOnce(
    () => octokit.rest.issues.createComment({ ...repo, issue_number: number, body, ...ONCE }),
    async () => (await findComment(github, number, marker)) !== undefined,
  );
}
