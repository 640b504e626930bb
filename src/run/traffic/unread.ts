// With no agent to start, only a change's texts are tested. This names the rest of it.

import { dirname } from "node:path";
import type { Lack } from "../../core/lack.js";
import { escapeRegExp } from "../../core/text.js";
import { findTool } from "../../core/tool.js";
import { isSentence } from "../../edits/phrases.js";
import { kindOfFile } from "../../patch/literals/index.js";
import { savedText } from "../../patch/places.js";
import type { EditedList } from "../../patch/tool-lists.js";
import { isInside } from "../../system/files/names.js";
import { foldersUp } from "../../system/watch/code.js";
import type { ChangedText } from "../changed-texts.js";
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

export function unreadCode(texts: readonly ChangedText[], traffic: OpenTraffic): { lacks: Lack[]; untested: string[] } {
  const code = traffic.sources.filter((file) => kindOfFile(file) === "code");
  const isNear = ({ file }: ChangedText): boolean => code.length === 0 || isInside(homeOf(traffic.sources), file);
  const untested = texts.filter(
    (text) => text.changesCode || text.unsent.some((one) => text.use !== "read" || !isSentence(one)),
  );
  const paths = untested.filter(
    (text) => text.kind !== "unknown" && isNear(text) && !traffic.lists.some(({ file }) => file === text.file),
  );
  return { lacks: lacksOfTools(texts, traffic), untested: paths.map(({ path }) => path) };
}
