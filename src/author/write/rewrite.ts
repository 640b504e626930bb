// Changes values in a suite's files.

import { groupBy } from "../../core/collections.js";
import { patchOf } from "../../system/files/diff.js";
import { displayPath } from "../../system/files/names.js";
import { rewriteData, type ValueChange } from "../../system/files/rewrite-data.js";
import { readText } from "../../system/files/text.js";
import type { Workspace } from "../../workspace/workspace.js";
import { saveOrUndo } from "./save.js";

export type CaseRewrite = ValueChange & { id: string; file: string };

/** All at once if that can be done, and else each one that can. */
function rewriteFile(
  file: string,
  text: string,
  rewrites: readonly CaseRewrite[],
): { text: string; done: CaseRewrite[] } {
  const all = rewriteData(file, text, rewrites);
  if (all !== undefined) return { text: all, done: [...rewrites] };
  return rewrites.reduce(
    (sofar, rewrite) => {
      const next = rewriteData(file, sofar.text, [rewrite]);
      return next === undefined ? sofar : { text: next, done: [...sofar.done, rewrite] };
    },
    { text, done: [] as CaseRewrite[] },
  );
}

export async function rewriteFiles(
  rewrites: readonly CaseRewrite[],
  workspace: Workspace,
): Promise<{ done: CaseRewrite[]; diff: string }> {
  const files = [...groupBy(rewrites, ({ file }) => file)].map(([file, own]) => {
    const before = readText(file);
    return { file, before, ...rewriteFile(file, before, own) };
  });
  const changed = files.filter(({ done }) => done.length > 0);
  await saveOrUndo(changed, "changed", workspace);
  return {
    done: changed.flatMap(({ done }) => done),
    diff: changed.map(({ file, before, text }) => patchOf(displayPath(file), before, text)).join(""),
  };
}
