import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { groupBy } from "../core/collections.js";
import { digest } from "../core/json.js";
import { displayPath, logsMatching, withSlashes } from "../system/files/names.js";
import { git, gitList, repositoryRoot } from "../system/git.js";

export interface LogFile {
  file: string;
  /** As it is shown, which for the baseline's copy is the path in the change. */
  name: string;
  /** By the suite's own repository, so whoever sees a comment can read it anyway. */
  isTracked: boolean;
  /** The paths under `traffic` that match it. */
  patterns: string[];
}

export async function logFilesIn(dir: string, patterns: readonly string[]): Promise<LogFile[]> {
  const root = repositoryRoot(dir);
  const tracked = new Set(root ? await gitList(root, ["ls-files", "-z"]).catch(() => []) : []);
  const realRoot = root && realpathSync.native(root);
  // A link that git tracks may lead to a file that it does not.
  const isTracked = (file: string): boolean =>
    realRoot !== undefined && tracked.has(withSlashes(relative(realRoot, realpathSync.native(file))));
  const matches = patterns.flatMap((pattern) => logsMatching(dir, [pattern]).map((file) => ({ file, pattern })));
  return [...groupBy(matches, ({ file }) => file)].map(([file, own]) => ({
    file,
    name: displayPath(file),
    isTracked: isTracked(file),
    patterns: own.map(({ pattern }) => pattern),
  }));
}

/** Equal for as long as the logs that git tracks are. */
export async function digestOfTracked(dir: string, logs: readonly LogFile[]): Promise<string> {
  const files = logs.flatMap(({ file, isTracked }) => (isTracked ? file : []));
  const input = files.map((file) => `${file}\n`).join("");
  return digest(files.length > 0 ? await git(dir, ["hash-object", "--stdin-paths"], { input }) : "");
}
