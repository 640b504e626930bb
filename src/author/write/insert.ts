import { isMap, isSeq, parseDocument } from "yaml";
import { DataError } from "../../core/errors.js";
import { type JsonObject, toJson } from "../../core/json.js";
import { toYaml } from "./yaml.js";

const indentOf = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** Adds cases to the end of a file's list by splicing text, so that every other character stays as it was. */
export function insertCases(text: string, cases: readonly JsonObject[], isYaml: boolean): string {
  const root = parseDocument(text, { merge: true }).contents;
  const list = isMap(root) ? root.get("cases", true) : root;
  if (root === null)
    return `${text}${text && !text.endsWith("\n") ? "\n" : ""}${isYaml ? toYaml(cases) : `${toJson(cases, 2)}\n`}`;
  if (!isSeq(list) || !list.range)
    throw new DataError("there is no list of cases here to add to.", "Name a file of cases with --to.");
  const [start, end] = list.range;
  const last = (list.items.at(-1) as { range?: [number, number, number] } | undefined)?.range;

  const [rest = ""] = text.slice(end).match(/^.*\n?/) ?? [];
  if (isYaml && !last && (root === list || !(isMap(root) && root.flow))) {
    const lead = (text.slice(0, start).trimEnd() + rest).replace(/(?<=[^\n])$/, "\n");
    return lead + toYaml(cases).replace(/^(?=.)/gm, root === list ? "" : "  ") + text.slice(end + rest.length);
  }
  if (list.flow) {
    const at = last?.[1] ?? start + 1;
    const indent =
      last && text.slice(start, last[0]).includes("\n") ? indentOf(text, last[0]) : `${indentOf(text, start)}  `;
    return `${text.slice(0, at)}${last ? "," : ""}\n${cases
      .map((item) => toJson(item, 2))
      .join(",\n")
      .replace(/^/gm, indent)}${text.slice(at)}`;
  }
  const lineEnd = text.indexOf("\n", (last?.[1] ?? end) - 1);
  const before = lineEnd < 0 ? `${text}\n` : text.slice(0, lineEnd + 1);
  return before + toYaml(cases).replace(/^(?=.)/gm, indentOf(text, start)) + text.slice(before.length);
}
