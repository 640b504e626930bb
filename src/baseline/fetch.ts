import { resolve } from "node:path";
import { git, tryGit } from "../system/git.js";
import type { Workspace } from "../workspace/workspace.js";
import type { GitAccess } from "./types.js";

/** The run that commits are fetched for. */
export interface Fetching {
  workspace: Workspace;
  access?: GitAccess;
}

/** Credentials go in the environment, where no process list or error message shows them. */
async function credentials(
  repository: string,
  url: string,
  { workspace, access }: Fetching,
): Promise<Record<string, string>> {
  let settings: string[][];
  if (access && url.startsWith(`${access.server}/`)) {
    const basic = Buffer.from(`x-access-token:${access.token}`).toString("base64");
    workspace.secrets.add("git-credentials", basic);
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

export async function fetchInto(
  root: string,
  repository: string,
  ref: string,
  fetching: Fetching,
  depth = 1,
): Promise<string> {
  const { workspace } = fetching;
  const remotes = (await git(repository, ["remote"])).split("\n").filter(Boolean);
  const named = remotes.find((remote) => ref.startsWith(`${remote}/`));
  const remote = named ?? remotes.find((name) => name === "origin") ?? remotes[0];
  if (!remote) throw new Error("it is not in this repository, which has no remote to fetch it from");
  const written = await git(repository, ["remote", "get-url", remote]);
  if (URL.canParse(written)) workspace.secrets.add("git-password", new URL(written).password);
  const url = written.includes(":") ? written : resolve(repository, written);
  const env = await credentials(repository, url, fetching);
  const wanted = named ? ref.slice(named.length + 1) : ref;
  await git(root, ["fetch", "--quiet", "--no-tags", `--depth=${depth}`, "--", url, wanted], {
    env,
    signal: workspace.providers.options.signal,
  });
  return git(root, ["rev-parse", "FETCH_HEAD^{commit}"]);
}
