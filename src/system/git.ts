import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUp } from "./code.js";

export interface GitOptions {
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

// A git hook sets these, and they would turn our commands on the user's index.
const LOCAL = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export function git(cwd: string, args: readonly string[], { env, signal }: GitOptions = {}): Promise<string> {
  const fullEnv = {
    ...process.env,
    ...LOCAL,
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    ...env,
  };
  return new Promise((resolve, reject) => {
    execFile(
      "git",
      args,
      { cwd, env: fullEnv, signal, maxBuffer: 1 << 28, timeout: 600_000 },
      (error, stdout, stderr) => {
        if (error) reject(new Error(stderr.trim().split("\n")[0] || error.message));
        else resolve(stdout.replace(/\n$/, ""));
      },
    );
  });
}

export const tryGit = (cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> =>
  git(cwd, args, options).catch(() => undefined);

export function repositoryRoot(dir: string): string | undefined {
  const top = foldersUp(dir).at(-1);
  return top && existsSync(join(top, ".git")) ? top : undefined;
}

/** A commit and its parents, read from the object itself: in a shallow clone `HEAD^` does not resolve. */
export async function readCommit(dir: string, ref: string): Promise<{ commit: string; parents: string[] } | undefined> {
  const commit = await tryGit(dir, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (!commit) return undefined;
  const header = (await git(dir, ["cat-file", "-p", commit])).split("\n\n")[0] ?? "";
  return { commit, parents: [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent = ""]) => parent) };
}

/** The commit that is checked out, unless tracked files differ from it. */
export async function cleanCommit(dir: string): Promise<string | undefined> {
  const status =
    repositoryRoot(dir) && (await tryGit(dir, ["status", "--porcelain=v2", "--branch", "--untracked-files=no"]));
  return status && !/^[^#]/m.test(status) ? /^# branch\.oid ([0-9a-f]+)$/m.exec(status)?.[1] : undefined;
}
