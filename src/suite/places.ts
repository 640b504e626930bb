import { dirname, join } from "node:path";
import { once, unique } from "../core/collections.js";
import { type Edit, editName } from "../core/edit.js";
import type { Location } from "../core/errors.js";
import type { LoadedSuite } from "../core/suite.js";
import { withLocalImports } from "../system/code.js";
import { findEditedText } from "../system/find-text.js";
import { gitList, repositoryRoot } from "../system/git.js";
import { locate } from "../system/locate.js";
import { isModulePath } from "../system/modules.js";
import { editTexts } from "../verdict/edit-texts.js";

const MOST_FILES = 20_000;
const NO_SOURCE = /(^|[\\/])(README|CHANGELOG)[^\\/]*$|[\\/](tests?|docs?)[\\/]|[._](test|spec)\.\w+$/i;

/** The line of a whole file at which its old and new text first differ. */
function firstChangedLine(before: string, after: string): number {
  const oldLines = before.split("\n");
  const index = after.split("\n").findIndex((line, position) => line !== oldLines[position]);
  return Math.max(0, index) + 1;
}

/** The files in which the agent's texts may be written. A source that the change touches ranks above its built copy. */
async function sourcesOf(
  suite: LoadedSuite,
  read: readonly string[],
  since?: string,
): Promise<{ file: string; rank: number }[]> {
  const root = repositoryRoot(dirname(suite.file));
  const listed = async (...args: string[]): Promise<Set<string>> =>
    new Set(root ? (await gitList(root, args).catch(() => [])).map((path) => join(root, path)) : []);
  const [tracked, changed] = await Promise.all([
    listed("ls-files", "-z"),
    listed("diff", "--name-only", "-z", since ?? "HEAD", "--"),
  ]);
  const used = new Set([...withLocalImports(suite.files.code), ...read]);
  const rankOf = (file: string): number => {
    if (!used.has(file) && NO_SOURCE.test(file.slice(root?.length))) return 0;
    return 1 + Number(used.has(file)) + 2 * Number(tracked.has(file)) + 4 * Number(changed.has(file));
  };
  return unique([...used, ...changed, ...tracked])
    .slice(0, MOST_FILES)
    .map((file) => ({ file, rank: rankOf(file) }));
}

function soughtFor(edit: Edit): { before: string; after: string } | undefined {
  if (edit.part === "model") return { before: edit.before.model, after: edit.after.model };
  if (edit.part === "added") return { before: "", after: edit.definition.description ?? edit.tool };
  // An emptied description leaves only its tool's name.
  if (edit.part === "description" && !edit.after) return { before: "", after: edit.tool };
  return edit.part === "removed" || edit.part === "toolOrder" ? undefined : editTexts(edit);
}

/** Tells where in the change's files an edit is written, if that can be told. `since` is the baseline's commit. */
export function editLocator(
  suite: LoadedSuite,
  read: () => readonly string[],
  since: string | undefined,
): (edit: Edit) => Promise<Location | undefined> {
  const { places, program, realTools } = suite.files;
  const sources = once(() => sourcesOf(suite, read(), since));
  return async (edit) => {
    const where = places.get(editName(edit));
    const isServed = "tool" in edit && realTools !== undefined;
    if (!where || program || isServed || isModulePath(where.file)) {
      const sought = soughtFor(edit);
      const found = sought && findEditedText(await sources(), sought.before, sought.after);
      return found ?? (where && isServed && "mcp" in realTools ? locate(where) : undefined);
    }
    const { before, after } = editTexts(edit);
    const location = locate(where);
    return where.path.length > 0 ? location : { ...location, line: firstChangedLine(before, after), column: 1 };
  };
}
