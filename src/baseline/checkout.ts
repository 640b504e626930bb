import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { Workspace } from "../agents/workspace.js";
import { InputError, messageOf } from "../core/errors.js";
import { git, readCommit, tryGit } from "../system/git.js";
import { isFile, withSlashes } from "../system/paths.js";
import { readText } from "../system/text.js";
import type { GitAccess } from "./types.js";

/** A commit's files in a temporary folder, with a repository of its own. The user's is only read. */
export interface Checkout {
  root: string;
  commit: string;
}

/** Credentials go in the environment, where no process list or error message shows them. */
async function credentials(
  repository: string,
  url: string,
  access: GitAccess | undefined,
  { secrets }: Workspace,
): Promise<Record<string, string>> {
  let settings: string[][];
  if (access && url.startsWith(`${access.server}/`)) {
    const basic = Buffer.from(`x-access-token:${access.token}`).toString("base64");
    secrets.add("git-credentials", basic);
    settings = [[`http.${access.server}/.extraheader`, `AUTHORIZATION: basic ${basic}`]];
  } else {
    const listed = await tryGit(repository, [
      "config",
      "--local",
      "--includes",
      "-z",
      "--get-regexp",
      "^(http\\.|url\\.|credential\\.|core\\.sshcommand)",
    ]);
    settings = (listed ?? "")
      .split("\0")
      .filter(Boolean)
      .map((entry) => entry.split("\n"));
  }
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const entries = settings.flatMap(([key = "", value = ""], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + settings.length) };
}

async function fetchInto(
  root: string,
  repository: string,
  ref: string,
  access: GitAccess | undefined,
  workspace: Workspace,
): Promise<string> {
  const remotes = (await git(repository, ["remote"])).split("\n").filter(Boolean);
  const named = remotes.find((remote) => ref.startsWith(`${remote}/`));
  const remote = named ?? remotes.find((name) => name === "origin") ?? remotes[0];
  if (!remote) throw new Error("it is not in this repository, which has no remote to fetch it from");
  const written = await git(repository, ["remote", "get-url", remote]);
  if (URL.canParse(written)) workspace.secrets.add("git-password", new URL(written).password);
  const url = written.includes(":") ? written : resolve(repository, written);
  const env = await credentials(repository, url, access, workspace);
  const wanted = named ? ref.slice(named.length + 1) : ref;
  await git(root, ["fetch", "--quiet", "--no-tags", "--depth=1", "--", url, wanted], {
    env,
    signal: workspace.providers.options.signal,
  });
  return git(root, ["rev-parse", "FETCH_HEAD^{commit}"]);
}

async function newRepository(workspace: Workspace): Promise<string> {
  const root = await realpath(await mkdtemp(join(workspace.env.RUNNER_TEMP ?? tmpdir(), "routecheck-")));
  workspace.onClose(() => rm(root, { recursive: true, force: true, maxRetries: 3 }));
  await git(root, ["init", "--quiet", "--template="]);
  return root;
}

async function unpack(root: string, commit: string): Promise<Checkout> {
  await git(root, ["read-tree", commit]);
  await git(root, ["checkout-index", "--all", "--force"]);
  return { root, commit };
}

export async function checkOut(
  repository: string,
  ref: string,
  access: GitAccess | undefined,
  workspace: Workspace,
): Promise<Checkout> {
  const child = /^(.+)(?:\^1?|~1?)$/.exec(ref)?.[1];
  const wanted = (child && (await readCommit(repository, child))?.parents[0]) || ref;
  const local = await readCommit(repository, wanted);
  if (local) {
    const root = await newRepository(workspace);
    const objects = resolve(repository, await git(repository, ["rev-parse", "--git-path", "objects"]));
    await mkdir(join(root, ".git/objects/info"), { recursive: true });
    await writeFile(join(root, ".git/objects/info/alternates"), `${objects}\n`);
    // A partial clone has the commit without its files; those are then fetched.
    const checkout = await unpack(root, local.commit).catch(() => undefined);
    if (checkout) return checkout;
  }
  try {
    const root = await newRepository(workspace);
    return await unpack(root, await fetchInto(root, repository, local?.commit ?? wanted, access, workspace));
  } catch (error) {
    throw new InputError(
      `The baseline ${ref} is not a file, and git cannot get it: ${messageOf(error)}.`,
      "Give a report, a suite file, or a branch, tag or commit that exists.",
    );
  }
}

/** The suite's file in the checkout. Moving a suite must not turn a change into a first adoption. */
export async function suiteIn(
  { root, commit }: Checkout,
  repository: string,
  file: string,
): Promise<string | undefined> {
  const path = withSlashes(relative(repository, file));
  if (isFile(join(root, path))) return join(root, path);
  const env = {
    GIT_DIR: join(root, ".git"),
    GIT_WORK_TREE: repository,
    GIT_INDEX_FILE: join(root, ".git/moved-index"),
    GIT_LITERAL_PATHSPECS: "1",
  };
  await git(repository, ["read-tree", commit], { env });
  await git(repository, ["add", "--force", "--", path], { env });
  const listed = (await git(repository, ["ls-files", "-z", "--deleted"], { env })).split("\0");
  const gone = listed.filter(
    (name) =>
      /\.(ya?ml|json)$/i.test(name) &&
      isFile(join(root, name)) &&
      /(^|[{,]\s*|^\s+)"?(agent|extends)"?\s*:/m.test(readText(join(root, name))),
  );
  // Git sees no rename in a file that was also rewritten, but one suite gone and one come is a move all the same.
  if (gone.length <= 1) return gone[0] && join(root, gone[0]);
  await git(repository, ["update-index", "--force-remove", "--", ...gone], { env });
  const [, from] = (
    await git(repository, ["diff", "--cached", "-z", "-M10%", "--name-status", "--diff-filter=R", commit], { env })
  ).split("\0");
  return from && join(root, from);
}
