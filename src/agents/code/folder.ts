// The working folder of one start, for a case that has `files` or a `setup`.

import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import type { JsonObject } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import type { Scene } from "../../core/scene.js";
import { NoGrade } from "../../core/trace.js";
import { TRIAL_ID } from "../../core/volatile.js";
import { isFile } from "../../system/files/names.js";

export interface Folder {
  path: string;
  /** Its texts, by path. */
  read(): JsonObject;
}

function textsIn(cwd: string): JsonObject {
  const ignore = ["**/.git", "**/node_modules", "**/__pycache__"];
  const paths = globSync("**", { cwd, dot: true, followSymbolicLinks: false, ignore }).sort();
  if (paths.length > LIMITS.folderFiles)
    throw new NoGrade("unrecorded", `The working folder has over ${LIMITS.folderFiles} files, too many to be graded.`);
  const textOf = (file: string): string | null =>
    statSync(file).size > LIMITS.folderFileBytes ? null : readFileSync(file, "utf8");
  return Object.fromEntries(paths.map((path) => [path, textOf(join(cwd, path))]));
}

/** A command that was written for `home`, for use in another folder. */
export const anchored = (argv: readonly string[], home: string): string[] =>
  argv.map((word, index) =>
    (index > 0 || /[\\/]/.test(word)) && isFile(resolve(home, word)) ? resolve(home, word) : word,
  );

/** Sets the folder up. Each call of `freshFolder` leaves only the case's `files` in it, and gives its path. */
export type Prepare = (freshFolder: () => string) => Promise<void>;

export async function inFolder<T>(
  { files }: Scene,
  prepare: Prepare | undefined,
  work: (folder?: Folder) => Promise<T>,
): Promise<T> {
  if (!files && !prepare) return work();
  // With this name, a prompt that tells of the folder is the same in each trial.
  const path = join(realpathSync(tmpdir()), `routecheck-${randomUUID().slice(0, -TRIAL_ID.length)}${TRIAL_ID}`);
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  const freshFolder = (): string => {
    remove();
    mkdirSync(path, { mode: 0o700 });
    for (const [name, text] of Object.entries(files ?? {})) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text);
    }
    return path;
  };
  try {
    await (prepare ? prepare(freshFolder) : freshFolder());
    return await work({ path, read: () => textsIn(path) });
  } finally {
    remove();
  }
}
