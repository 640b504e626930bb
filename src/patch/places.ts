import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { structuredPatch } from "diff";
import type { Baseline } from "../baseline/types.js";
import { once, unique } from "../core/collections.js";
import { type Edit, editName } from "../core/edit.js";
import type { Location, Where } from "../core/errors.js";
import type { LoadedSuite } from "../core/suite.js";
import { editTexts } from "../edits/texts.js";
import { locate } from "../system/files/locate.js";
import { displayPath, isFile } from "../system/files/names.js";
import { gitList, repositoryRoot } from "../system/git.js";
import { isModulePath } from "../system/process/modules.js";
import { withLocalImports } from "../system/watch/code.js";
import { findEdit } from "./find-edit.js";
import type { Source } from "./find-literal.js";

const LARGEST_FILE = 2 << 20;
const MOST_FILES = 20_000;
const MOST_LINES_OF_PLACE = 50;
const NO_SOURCE = /(^|[\\/])(README|CHANGELOG)[^\\/]*$|[\\/](tests?|docs?)[\\/]|[._](test|spec)\.\w+$/i;

/** The line of a whole file at which its old and new text first differ. */
export function firstChangedLine(before: string, after: string): number {
  const oldLines = before.split("\n");
  const index = after.split("\n").findIndex((line, position) => line !== oldLines[position]);
  return Math.max(0, index) + 1;
}

/** With its line ends as they are. Empty unless it is UTF-8. */
export function savedText(file: string): string {
  const text = isFile(file) && statSync(file).size <= LARGEST_FILE ? readFileSync(file, "utf8") : "";
  return /[\0\ufffd]/.test(text) ? "" : text;
}

/** Its text is read when it is first searched. */
export function sourceAt<T extends { rank: number }>(file: string, known: T): Source & T {
  const read = once(() => savedText(file).replaceAll("\r\n", "\n"));
  return {
    ...known,
    file,
    get text(): string {
      return read();
    },
  };
}

export interface SourceFile extends Source {
  /** It is in a repository that does not hold it, as a built file is. */
  isUntracked: boolean;
  isChanged: boolean;
  /** As the baseline has it, if the change edits it and it is no file of the suite's. */
  before?: string;
}

/**
 * The files in which the agent's texts may be written. A source that the change touches ranks above its built copy. A
 * tracked file that the change is known to leave alone is none, since no line of it is to blame.
 */
export async function sourcesOf(
  suite: LoadedSuite,
  read: readonly string[],
  baseline?: Baseline,
): Promise<SourceFile[]> {
  const root = repositoryRoot(dirname(suite.file));
  const listed = async (...args: string[]): Promise<Set<string>> =>
    new Set(root ? (await gitList(root, args).catch(() => [])).map((path) => join(root, path)) : []);
  const used = new Set([...withLocalImports(suite.files.code), ...read]);
  const maySend = (file: string): boolean => used.has(file) || !NO_SOURCE.test(file.slice(root?.length));
  const [tracked, inTree, edited] = await Promise.all([
    listed("ls-files", "-z"),
    listed("diff", "--name-only", "-z", baseline?.commit ?? "HEAD", "--"),
    baseline?.editedFiles?.(maySend),
  ]);
  const befores = new Map(edited?.wanted.map(({ file, text }) => [file, text]));
  const changed = new Set([...inTree, ...befores.keys()]);
  const rankOf = (file: string): number =>
    maySend(file) ? 1 + Number(used.has(file)) + 2 * Number(tracked.has(file)) + 4 * Number(changed.has(file)) : 0;
  return unique([...used, ...changed, ...tracked])
    .filter((file) => !edited || changed.has(file) || !tracked.has(file))
    .slice(0, MOST_FILES)
    .map((file) => {
      const isUntracked = tracked.size > 0 && !tracked.has(file);
      return sourceAt(file, {
        rank: rankOf(file),
        isUntracked,
        isChanged: changed.has(file),
        before: befores.get(file),
      });
    });
}

/** A change that edits its agent in just one place has made all its differences there. */
function onlyEditedPlace(sources: readonly SourceFile[]): Location | undefined {
  const [only, ...others] = sources.filter(({ isChanged, rank }) => isChanged && rank > 0);
  if (!only?.before || !only.text || others.length > 0) return undefined;
  const options = { context: 0, maxEditLength: MOST_LINES_OF_PLACE };
  const [hunk, ...further] = structuredPatch("", "", only.before, only.text, "", "", options)?.hunks ?? [];
  return hunk && further.length === 0 ? { file: displayPath(only.file), line: hunk.newStart, column: 1 } : undefined;
}

/** The file that an edit was read from, if it was. */
export const sourcesOfText = (edit: Edit): Source[] =>
  edit.part === "text" && edit.location
    ? [sourceAt(resolve(edit.location.file), { rank: 0, line: edit.location.line })]
    : [];

function soughtFor(edit: Edit): { before: string; after: string } | undefined {
  if (edit.part === "model") return { before: edit.before.model, after: edit.after.model };
  if (edit.part === "added") return { before: "", after: edit.definition.description ?? edit.tool };
  // An emptied description leaves only its tool's name.
  if (edit.part === "description" && !edit.after) return { before: "", after: edit.tool };
  return edit.part === "removed" || edit.part === "toolOrder" ? undefined : editTexts(edit);
}

/** Where the suite's own data holds what an edit changes. Undefined if code or a server gives it. */
export function placeInData({ files }: LoadedSuite, edit: Edit): Where | undefined {
  const where = files.places.get(editName(edit));
  const isServed = "tool" in edit && files.realTools !== undefined;
  return where && !files.program && !isServed && !isModulePath(where.file) ? where : undefined;
}

/** Tells where in the change's files an edit is written, if that can be told. */
export function editLocator(
  suite: LoadedSuite,
  sources: () => Promise<SourceFile[]>,
): (edit: Edit) => Promise<Location | undefined> {
  const { places, realTools } = suite.files;
  return async (edit) => {
    if (edit.part === "text" && edit.location)
      return findEdit(sourcesOfText(edit), edit.before, edit.after) ?? edit.location;
    const where = placeInData(suite, edit);
    if (!where) {
      const sought = soughtFor(edit);
      const found = sought && findEdit(await sources(), sought.before, sought.after);
      const server = "tool" in edit && realTools && "mcp" in realTools ? places.get(editName(edit)) : undefined;
      const isOfFiles = edit.part !== "model" && edit.part !== "result";
      return found ?? (server && locate(server)) ?? (isOfFiles ? onlyEditedPlace(await sources()) : undefined);
    }
    const { before, after } = editTexts(edit);
    const location = locate(where);
    return where.path.length > 0 ? location : { ...location, line: firstChangedLine(before, after), column: 1 };
  };
}
