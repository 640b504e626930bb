// With no agent to start, only a change's texts are tested. This names the rest of it.

import { dirname, parse, relative } from "node:path";
import { once } from "../../core/collections.js";
import type { Lack } from "../../core/lack.js";
import { escapeRegExp } from "../../core/text.js";
import { findTool } from "../../core/tool.js";
import { isSentence } from "../../edits/phrases.js";
import { kindOfFile } from "../../patch/literals/index.js";
import { savedText } from "../../patch/places.js";
import type { EditedList } from "../../patch/tool-lists.js";
import { editedValuesIn } from "../../patch/values.js";
import { isInside, withSlashes } from "../../system/files/names.js";
import { repositoryRoot } from "../../system/git.js";
import { foldersUp, withLocalImports } from "../../system/watch/code.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type ChangedText, filesMatching } from "../changed-texts.js";
import type { OpenTraffic } from "./open.js";

/** The folder that holds all of them. */
const homeOf = ([first = "", ...others]: readonly string[]): string =>
  foldersUp(dirname(first)).find((folder) => others.every((file) => isInside(folder, file))) ?? dirname(first);

const names = (text: string, tool: string): boolean =>
  new RegExp(`(?<![\\w-])${escapeRegExp(tool)}(?![\\w-])`).test(text);

/** A tool that code drops would stay in the logged requests, and one of a list that code picks from would be in none. */
function lacksOfTools(texts: readonly ChangedText[], { tools = [], sources, lists, decisions }: OpenTraffic): Lack[] {
  const now = [...texts.map(({ file }) => file), ...sources].map(savedText);
  const gone = tools.filter(({ name }) => !now.some((text) => names(text, name)));
  const offered = decisions.flatMap(({ head }) => head.request?.tools ?? []);
  const isUnoffered = ({ part, tool }: EditedList["edits"][number]): boolean =>
    part === "added" && !findTool(offered, tool);
  function isLacking({ file, before, use }: ChangedText): boolean {
    const own = lists.filter((list) => list.file === file && list.names.some((name) => findTool(tools, name)));
    if (own.length > 0) return own.some(({ edits }) => edits.some(isUnoffered));
    return use === "read" && gone.some(({ name }) => /[_A-Z-]/.test(name) && names(before, name));
  }
  return texts
    .filter(isLacking)
    .map(({ path, rewordings }) => ({ kind: "edit", name: path, location: rewordings[0]?.location, known: "tool" }));
}

/** With no `home`, the agent's code may be anywhere. */
async function mayBeAgents(text: ChangedText, home: string | undefined, workspace: Workspace): Promise<boolean> {
  const { file, kind } = text;
  const isAtHome = (path: string): boolean => !home || isInside(home, path);
  if (kind !== "unknown" && isAtHome(file)) return true;
  // Settings often lie above the code that loads them, and may have any ending.
  const holdsSettings = kind === "data" || (kind === "unknown" && editedValuesIn([text]).length > 0);
  const naming = holdsSettings ? await filesMatching([parse(file).name], ["-F", "-w"], workspace) : [];
  return naming.some((path) => kindOfFile(path) === "code" && isAtHome(path));
}

export async function unreadCode(
  texts: readonly ChangedText[],
  traffic: OpenTraffic,
  workspace: Workspace,
): Promise<{ lacks: Lack[]; untested: string[] }> {
  const { sources, lists, lockfiles } = traffic;
  const home = sources.some((file) => kindOfFile(file) === "code") ? homeOf(sources) : undefined;
  const imported = once(() => withLocalImports(sources));
  const files: string[] = [];
  for (const text of texts) {
    const { file, changesCode, unsent, use } = text;
    const isUnread = changesCode || unsent.some((one) => use !== "read" || !isSentence(one));
    if (!isUnread || lists.some((list) => list.file === file)) continue;
    if (imported().includes(file) || (await mayBeAgents(text, home, workspace))) files.push(file);
  }
  const locks = lockfiles.filter((file) => !home || isInside(dirname(file), home) || isInside(home, file));
  const root = repositoryRoot(dirname(workspace.suite.file)) ?? workspace.cwd;
  const untested = [...files, ...locks].map((file) => withSlashes(relative(root, file)));
  return { lacks: lacksOfTools(texts, traffic), untested };
}
