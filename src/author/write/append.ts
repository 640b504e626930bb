// Writes new cases into a suite's files.

import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.js";
import { asObject, type JsonObject, omit } from "../../core/json.js";
import type { Suite } from "../../core/suite.js";
import { criticalByDefault } from "../../suite/case.js";
import { isYaml, readData } from "../../system/files/data.js";
import { readAt } from "../../system/files/locate.js";
import { displayPath, isFile } from "../../system/files/names.js";
import { prepareOutput, readText } from "../../system/files/text.js";
import type { Workspace } from "../../workspace/workspace.js";
import { insertCases } from "./insert.js";
import { withResultFiles } from "./result-files.js";
import { saveOrUndo } from "./save.js";

const LONGEST_ID = 40;

export interface Appended {
  file: string;
  ids: string[];
  /** Whether the suite reads that file. */
  isRead: boolean;
}

/** Makes an id of a prompt or a path. */
export function slugOf(text: string): string {
  const slug = (
    text
      .toLowerCase()
      .normalize()
      .match(/[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*/gu) ?? ["case"]
  ).join("-");
  return slug.length > LONGEST_ID ? slug.slice(0, LONGEST_ID + 1).replace(/-[^-]*$/, "") : slug;
}

function withFreeIds(cases: readonly JsonObject[], suite: Suite): JsonObject[] {
  const taken = new Set(suite.cases.map(({ id }) => id));
  return cases.map(({ id: wish, ...rest }) => {
    const stem = String(wish ?? slugOf(String(rest.prompt)));
    let id = stem;
    for (let copy = 2; taken.has(id); copy++) id = `${stem}-${copy}`;
    taken.add(id);
    return { id, ...rest };
  });
}

/**
 * A case is written in order to guard, so it is critical unless it awaits review. It says so only where others do:
 * while none says either way all are critical, and the first that did would end that.
 */
function withStanding(cases: readonly JsonObject[], suite: Suite): readonly JsonObject[] {
  if (criticalByDefault(suite.cases, suite.shared.defaults)) return cases;
  return cases.map(({ id, ...rest }) =>
    rest.review ? { id, ...rest } : { id, critical: true, ...omit(rest, ["critical"]) },
  );
}

function withCases(file: string, cases: readonly JsonObject[]): string {
  const text = isFile(file) ? readText(file) : "";
  const data = readData(file, text);
  // Any other list, such as one of tools or of recorded runs, would be spoilt.
  if (Array.isArray(data) && data.some((item) => asObject(item).expect === undefined))
    throw new InputError(
      "this list holds something other than cases.",
      "Name a file of cases with --to.",
      displayPath(file),
    );
  return readAt({ file, path: [] }, () => insertCases(text, cases, isYaml(file)));
}

/** Fails before anything is spent, for a file that could not take the cases. */
export function prepareAppend(file: string): void {
  prepareOutput(file);
  withCases(file, []);
}

/** The file that holds the suite's last case, or else one that it would read. */
export function usualFile({ file, cases }: Suite, name: string): string {
  const last = cases.at(-1)?.where?.file;
  if (last) return last;
  return /^[^\w#]*cases\W/m.test(readText(file)) ? file : join(dirname(file), name);
}

/** Takes the cases out again if the suite would not load with them. An id that is taken gets a number. */
export async function appendCases(
  wished: readonly JsonObject[],
  file: string,
  workspace: Workspace,
): Promise<Appended> {
  const { suite } = workspace;
  if (wished.length === 0) return { file, ids: [], isRead: true };
  const { cases, files } = withResultFiles(withFreeIds(withStanding(wished, suite), suite));
  const ids = cases.map(({ id }) => String(id));
  const results = [...files]
    .map(([name, text]) => ({ file: join(dirname(file), name), text }))
    .filter((result) => !isFile(result.file));
  const reloaded = await saveOrUndo([...results, { file, text: withCases(file, cases) }], "added", workspace);
  return { file, ids, isRead: reloaded.cases.some(({ id }) => id === ids[0]) };
}
