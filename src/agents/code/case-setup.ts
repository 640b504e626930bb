// Runs a case's `setup`, and sees which files it rests on.

import { dirname, join, resolve } from "node:path";
import { toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { expand, isFile, isInside } from "../../system/files/names.js";
import { runProcess } from "../../system/process/process.js";
import { isCode, textIn } from "../../system/watch/code.js";
import { type FilesRead, Watch } from "../../system/watch/watch.js";
import type { Workspace } from "../../workspace/workspace.js";
import { anchored, type Prepare } from "./folder.js";

const READER = "a case's setup";

/** A shell cannot be watched, so every path that a script names from its own folder counts as read. */
function withNamedFiles(files: readonly string[]): string[] {
  const found = new Set(files);
  for (const file of found) {
    const text = isCode(file) ? "" : textIn(file);
    if (!/\.(ba|z)?sh$/.test(file) && !text.startsWith("#!")) continue;
    const paths = (text.match(/\/[\w./*-]*[\w*]/g) ?? []).map((path) => path.slice(1));
    const beside = paths.filter((path) => !isInside(join(dirname(file), path), file));
    for (const named of beside.flatMap((path) => expand(dirname(file), path))) found.add(named);
  }
  return [...found];
}

async function run(setup: string[], home: string, cwd: string, workspace: Workspace): Promise<FilesRead> {
  const { env, timeoutMs, signal } = workspace;
  const argv = anchored(setup, home);
  const watch = new Watch(workspace.watch.machineFiles);
  try {
    await runProcess({
      argv,
      cwd,
      env: watch.environment(env),
      timeoutMs,
      signal,
      input: "",
      title: "The case's setup",
    });
    const given = withNamedFiles(argv.map((word) => resolve(cwd, word)).filter(isFile));
    const isOutside = (path: string): boolean => !isInside(cwd, path);
    const { read, listed } = watch.filesRead;
    return { read: [...given, ...read].filter(isOutside), listed: listed.filter(isOutside) };
  } finally {
    watch.close();
  }
}

/** `home` is the folder that the command was written for. */
export function setupOf(scene: Scene, home: string, workspace: Workspace): Prepare | undefined {
  const { setup } = scene;
  if (!setup) return undefined;
  return async (freshFolder) => {
    const use = await run(setup, home, freshFolder(), workspace);
    const { held, watch } = workspace;
    watch.noteSetup(use);
    const isBaselines = held && toJson(held.caseLike(scene)?.setup) === toJson(setup);
    if (isBaselines && (await held.areEdited(use, READER)))
      await held.refuseEdited(await run(setup, await held.twinOf(home), freshFolder(), workspace), READER);
  };
}
