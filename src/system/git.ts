import { execFile, spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Env } from "../core/secrets.js";
import { withSlashes } from "./files/names.js";
import { foldersUp } from "./watch/code.js";

export interface GitOptions {
  env?: Env;
  signal?: AbortSignal;
  input?: string;
}

// A git hook sets these, and they would turn our commands on the user's index.
const LOCAL = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const QUIET = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };

// In a container job the workspace has another owner. Its code is about to be run, so its settings are no new risk.
const trusting = (cwd: string): string[] => [
  "-c",
  `safe.directory=${withSlashes(realpathSync(repositoryRoot(cwd) ?? cwd))}`,
];

const optionsIn = (cwd: string, env?: Env): { cwd: string; env: Env; maxBuffer: number; timeout: number } => ({
  cwd,
  env: { ...process.env, ...LOCAL, ...QUIET, ...env },
  maxBuffer: 1 << 30,
  timeout: 600_000,
});

/** For a question that comes up in the middle of a sentence. Undefined if git fails. */
export function gitSync(cwd: string, args: readonly string[], input?: string): string | undefined {
  const { status, stdout } = spawnSync("git", [...trusting(cwd), ...args], { ...optionsIn(cwd), input });
  return status === 0 ? String(stdout) : undefined;
}

export async function gitBytes(
  cwd: string,
  args: readonly string[],
  { env, signal, input }: GitOptions = {},
): Promise<Buffer> {
  const options = { ...optionsIn(cwd, env), signal, encoding: "buffer" } as const;
  const running = promisify(execFile)("git", [...trusting(cwd), ...args], options);
  running.child.stdin?.on("error", () => {}).end(input);
  const { stdout } = await running.catch(({ stderr, message }) => {
    throw new Error(String(stderr).trim().split("\n")[0] || message);
  });
  return stdout;
}

export const git = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<string> =>
  String(await gitBytes(cwd, args, options)).replace(/\n$/, "");

/** For a command that was given -z. */
export const gitList = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> =>
  (await git(cwd, args, options)).split("\0").filter(Boolean);

export const tryGit = (cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> =>
  git(cwd, args, options).catch(() => undefined);

export function repositoryRoot(dir: string): string | undefined {
  const top = foldersUp(dir).at(-1);
  return top && existsSync(join(top, ".git")) ? top : undefined;
}

/** A commit and its parents, read from the object itself: in a shallow clone `HEAD^` does not resolve. */
export async function readCommit(dir: string, ref: string): Promise<{ commit: string; parents: string[] } | undefined> {
  const object = await tryGit(dir, ["cat-file", "--batch"], { input: `${ref}^{commit}\n` });
  const [, commit, header = ""] = /^([0-9a-f]+) commit \d+\n(.*?)(?:\n\n|$)/s.exec(object ?? "") ?? [];
  if (!commit) return undefined;
  return { commit, parents: [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent = ""]) => parent) };
}

/** The commit that is checked out, unless tracked files differ from it. */
export async function cleanCommit(dir: string): Promise<string | undefined> {
  const status =
    repositoryRoot(dir) && (await tryGit(dir, ["status", "--porcelain=v2", "--branch", "--untracked-files=no"]));
  return status && !/^[^#]/m.test(status) ? /^# branch\.oid ([0-9a-f]+)$/m.exec(status)?.[1] : undefined;
}

/** The default branch: the one that the remote names, or else a usual one that exists, or else the one checked out. */
export async function trunkOf(dir: string): Promise<string> {
  const remote = await tryGit(dir, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
  if (remote) return remote.replace(/^origin\//, "");
  const branches = (await tryGit(dir, ["branch", "--format=%(refname:short)"]))?.split("\n") ?? [];
  const usual = ["main", "master", "trunk"].find((name) => branches.includes(name));
  return usual ?? (await tryGit(dir, ["symbolic-ref", "--short", "HEAD"])) ?? "main";
}

/** The texts of objects such as `COMMIT:PATH`, with one start of git. One that is missing is empty. */
export async function readBlobs(dir: string, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const output = await gitBytes(dir, ["cat-file", "--batch"], { input: names.map((name) => `${name}\n`).join("") });
  let at = 0;
  return names.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const size = /^\w+ \w+ (\d+)\n$/.exec(output.toString("utf8", at, start))?.[1];
    at = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? "" : output.toString("utf8", start, at - 1).replaceAll("\r\n", "\n");
  });
}
