// With no agent to start, only a change's texts are tested. This names the rest of it.

import { dirname } from "node:path";
import type { Lack } from "../../core/lack.js";
import { escapeRegExp } from "../../core/text.js";
import { isSentence } from "../../edits/phrases.js";
import { kindOfFile } from "../../patch/literals/index.js";
import { savedText } from "../../patch/places.js";
import { isInside } from "../../system/files/names.js";
import { foldersUp } from "../../system/watch/code.js";
import type { ChangedText } from "../changed-texts.js";
import type { OpenTraffic } from "./open.js";

/** The folder that holds all of them. */
const homeOf = ([first = "", ...others]: readonly string[]): string =>
  foldersUp(dirname(first)).find((folder) => others.every((file) => isInside(folder, file))) ?? dirname(first);

const names = (text: string, tool: string): boolean =>
  new RegExp(`(?<![\\w-])${escapeRegExp(tool)}(?![\\w-])`).test(text);

/** The tool would stay in the logged requests, so their passing would say nothing. */
function lacksOfTools(texts: readonly ChangedText[], { tools = [], sources }: OpenTraffic): Lack[] {
  const now = [...texts.map(({ file }) => file), ...sources].map(savedText);
  const gone = tools.filter(({ name }) => !now.some((text) => names(text, name)));
  return texts.flatMap(({ path, before, use, rewordings }): Lack[] =>
    use === "read" && gone.some(({ name }) => /[_A-Z-]/.test(name) && names(before, name))
      ? [{ kind: "edit", name: path, location: rewordings[0]?.location, known: "tool" }]
      : [],
  );
}

export function unreadCode(texts: readonly ChangedText[], traffic: OpenTraffic): { lacks: Lack[]; untested: string[] } {
  const code = traffic.sources.filter((file) => kindOfFile(file) === "code");
  const isNear = ({ file }: ChangedText): boolean => code.length === 0 || isInside(homeOf(traffic.sources), file);
  const untested = texts.filter(
    (text) => text.changesCode || text.unsent.some((one) => text.use !== "read" || !isSentence(one)),
  );
  const paths = untested.filter((text) => text.kind !== "unknown" && isNear(text));
  return { lacks: lacksOfTools(texts, traffic), untested: paths.map(({ path }) => path) };
}
