// Changes values in a suite's files, and takes all of it back if the suite would not load.
import { readFileSync } from "node:fs";
import { groupBy } from "../../core/collections.js";
import { InputError } from "../../core/errors.js";
import { patchOf } from "../../system/files/diff.js";
import { displayPath } from "../../system/files/names.js";
import { rewriteData, type ValueChange } from "../../system/files/rewrite-data.js";
import { readText, writeWhole } from "../../system/files/text.js";
import { asSaved } from "./insert.js";

export type Rewrite = ValueChange & { id: string; file: string };

/** All at once if that can be done, and else each one that can. */
function rewriteFile(file: string, text: string, rewrites: readonly Rewrite[]): { text: string; done: Rewrite[] } {
  const all = rewriteData(file, text, rewrites);
  if (all !== undefined) return { text: all, done: [...rewrites] };
  return rewrites.reduce(
    (sofar, rewrite) => {
      const next = rewriteData(file, sofar.text, [rewrite]);
      return next === undefined ? sofar : { text: next, done: [...sofar.done, rewrite] };
    },
    { text, done: [] as Rewrite[] },
  );
}

export async function rewriteFiles(
  rewrites: readonly Rewrite[],
  load: () => Promise<unknown>,
): Promise<{ done: Rewrite[]; diff: string }> {
  const files = [...groupBy(rewrites, ({ file }) => file)].map(([file, own]) => {
    const before = readText(file);
    return { file, before, original: readFileSync(file), ...rewriteFile(file, before, own) };
  });
  const changed = files.filter(({ done }) => done.length > 0);
  for (const { file, text, original } of changed) await writeWhole(file, asSaved(text, original));
  await load().catch(async (error) => {
    for (const { file, original } of changed) await writeWhole(file, original);
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Nothing was changed, because the suite would not load afterwards:\n${error.message}`);
  });
  return {
    done: changed.flatMap(({ done }) => done),
    diff: changed.map(({ file, before, text }) => patchOf(displayPath(file), before, text)).join(""),
  };
}
