// Tools that are written out in JSON or YAML. What a change does to those can be read with no program.

import type { Edit, TextEdit } from "../core/edit.js";
import { InputError, ifReadable } from "../core/errors.js";
import type { Json } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { findTool } from "../core/tool.js";
import { toolEditsBetween } from "../edits/between.js";
import { withTexts } from "../edits/placing/requests.js";
import { readData } from "../system/files/data.js";
import { readTool } from "../wire/tools.js";
import type { FileVersions } from "./versions.js";

export interface EditedList {
  file: string;
  /** The names in it before the change. */
  names: string[];
  /** Tools that are added or removed, and schemas that differ in more than their texts. */
  edits: (Edit & { tool: string })[];
}

function asTools(items: Json[]): Tool[] | undefined {
  const tools = ifReadable(() => items.map(readTool));
  return tools?.length && tools.every(({ description, parameters }) => description ?? parameters) ? tools : undefined;
}

function listsIn(value: Json | undefined, path = ""): [path: string, tools: Tool[]][] {
  const tools = Array.isArray(value) ? asTools(value) : undefined;
  if (tools) return [[path, tools]];
  const inner = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return inner.flatMap(([key, item]) => listsIn(item, `${path}/${key}`));
}

function listsOf(file: string, text: string): Map<string, Tool[]> {
  try {
    return new Map(text && /\.(json|ya?ml)$/i.test(file) ? listsIn(readData(file, text)) : []);
  } catch (error) {
    // It is then named as not tested, as code is.
    if (error instanceof InputError) return new Map();
    throw error;
  }
}

/** `texts` are the edits of the same files that are put in as texts. */
export function editedListsIn(files: readonly FileVersions[], texts: readonly TextEdit[]): EditedList[] {
  return files.flatMap(({ file, before, after }) => {
    const earlier = listsOf(file, before);
    const now = listsOf(file, after);
    return [...earlier].flatMap(([path, old]) => {
      const tools = now.get(path);
      const edits = tools ? toolEditsBetween(withTexts(old, texts), tools) : [];
      const ofTools = edits.flatMap((edit) => ("tool" in edit && edit.part !== "description" ? edit : []));
      return ofTools.length > 0 ? { file, names: old.map(({ name }) => name), edits: ofTools } : [];
    });
  });
}

/** Code may pick from a list, so a new tool goes only into a request that offers all the others. */
export const editsOfLists = (lists: readonly EditedList[], offered: readonly Tool[]): Edit[] =>
  lists.flatMap(({ names, edits }) =>
    edits.filter(({ part, tool }) => (part === "added" ? names : [tool]).every((name) => findTool(offered, name))),
  );
