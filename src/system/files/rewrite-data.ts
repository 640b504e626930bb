// Changes a value in a YAML or JSON file by splicing text, so that comments and layout stay as they are.

import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import { Document, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type YAMLMap, type YAMLSeq } from "yaml";
import { InputError, type Pointer } from "../../core/errors.js";
import { isObject, type Json, type JsonObject, own, toJson, withValueAt } from "../../core/json.js";
import { type Splice, spliced } from "../../core/splice.js";
import { isYaml, readData } from "./data.js";
import { originsOf } from "./origins.js";
import { lineEnd, lineStart, splicedKeepingComments } from "./splice.js";

interface Writer {
  source: string;
  /** A value on one line. */
  inline(value: Json): string;
}

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** An entry of a mapping or a list: where it stands if it is there already, and its text if it is new. */
type Entry = { old: number; edits: Splice[]; isDropped?: boolean } | { text: string };

function yamlLine(value: Json): string {
  const options = { collectionStyle: "flow", lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;
  // Inside a list, so that a text is quoted wherever a comma or a bracket could end it.
  const text = new Document([value], { aliasDuplicateObjects: false }).toString({
    ...options,
    flowCollectionPadding: false,
  });
  return text.trim().includes("\n") ? jsonLine(value) : text.trim().slice(1, -1);
}

const jsonLine = (value: Json): string =>
  toJson(value, 1)
    .replace(/([[{])\n */g, "$1")
    .replace(/\n *(?=[\]}])/g, "")
    .replace(/\n */g, " ");

const endOf = (source: string, { range }: ParsedNode): number =>
  range[0] + source.slice(range[0], range[1]).trimEnd().length;

/** The end of a node's last value, before any comment. */
function lastIn(source: string, node: ParsedNode): number {
  const last = (isMap(node) || isSeq(node)) && !node.flow ? spansIn(source, node).at(-1) : undefined;
  return last?.[1] ?? endOf(source, node);
}

function spansIn(source: string, node: Collection): [number, number][] {
  if (isMap(node)) return node.items.map(({ key, value }) => [key.range[0], lastIn(source, value ?? key)]);
  return node.items.map((item) => [
    node.flow ? item.range[0] : source.lastIndexOf("-", item.range[0] - 1),
    lastIn(source, item),
  ]);
}

/** Brings a collection's entries about. At least one of the old ones stays. */
function spliceEntries({ source }: Writer, node: Collection, entries: readonly Entry[]): Splice[] {
  const spans = spansIn(source, node);
  const spanOf = (index: number): [number, number] => spans[index] ?? [0, 0];
  const [first] = spanOf(0);
  const indent = " ".repeat(first - lineStart(source, first));
  const isSpread = source.slice(node.range[0], first).includes("\n");
  const comma = isSpread ? `,\n${indent}` : ", ";
  const [lead, glue] = node.flow ? ["", comma] : [isSeq(node) ? "- " : "", `\n${indent}`];
  const firstKept = entries.find((entry) => "old" in entry && !entry.isDropped) as { old: number };
  let kept: number | undefined;
  return entries.flatMap((entry): Splice[] => {
    if ("text" in entry) {
      const [start, end] = spanOf(kept ?? firstKept.old);
      if (kept === undefined) return [{ start, end: start, text: lead + entry.text + glue }];
      const at = node.flow ? end : lineEnd(source, end);
      return [{ start: at, end: at, text: glue + lead + entry.text }];
    }
    const [start, end] = spanOf(entry.old);
    if (!entry.isDropped) {
      kept = entry.old;
      return entry.edits;
    }
    const ownsLines = !node.flow && source.slice(lineStart(source, start), start).trim() === "";
    if (ownsLines && kept !== undefined)
      return [{ start: lineStart(source, start) - 1, end: lineEnd(source, end), text: "" }];
    return [
      kept === undefined
        ? { start, end: spanOf(entry.old + 1)[0], text: "" }
        : { start: spanOf(entry.old - 1)[1], end, text: "" },
    ];
  });
}

function entriesOfMap(writer: Writer, node: YAMLMap.Parsed, old: JsonObject, now: JsonObject): Entry[] {
  const keys = node.items.map(({ key }) => String(isScalar(key) ? key.value : key));
  const newKeys = Object.keys(now).filter((key) => !Object.hasOwn(old, key));
  const written = node.items.map(({ key: { range }, value }, index): Entry => {
    const key = keys[index] ?? "";
    const was = own(old, key);
    const is = own(now, key);
    const name =
      is === undefined &&
      newKeys.find((other) => !keys.includes(other) && was !== undefined && isDeepStrictEqual(now[other], was));
    if (name) {
      keys.push(name);
      return { old: index, edits: [{ start: range[0], end: range[1], text: writer.inline(name) }] };
    }
    const edits = value && is !== undefined ? changes(writer, value, was, is) : [];
    return { old: index, edits, isDropped: was !== undefined && is === undefined };
  });
  const added = Object.entries(now).flatMap(([key, value]) =>
    value === undefined || keys.includes(key) || isDeepStrictEqual(own(old, key), value)
      ? []
      : { text: `${writer.inline(key)}: ${writer.inline(value)}` },
  );
  return [...written, ...added];
}

function entriesOfSeq(writer: Writer, node: YAMLSeq.Parsed, old: Json[], now: Json[]): Entry[] {
  const entries: Entry[] = [];
  let index = 0;
  let replaced = [] as number[];
  for (const { added, removed, value } of diffArrays(old, now, { comparator: isDeepStrictEqual })) {
    if (!added) replaced = [];
    for (const item of value) {
      // An item that takes another's place is changed in place, which keeps the comments in it.
      const place = added ? replaced.shift() : undefined;
      const earlier = entries[place ?? -1];
      if (place !== undefined && earlier && "old" in earlier)
        entries[place] = {
          old: earlier.old,
          edits: changes(writer, node.items[earlier.old] as ParsedNode, old[earlier.old], item),
        };
      else if (added) entries.push({ text: writer.inline(item) });
      else entries.push({ old: index++, edits: [], isDropped: removed });
      if (removed) replaced.push(entries.length - 1);
    }
  }
  return entries;
}

/** The start of the comment lines that stand right above a line. */
function topOfComments(source: string, start: number): number {
  const above = lineStart(source, start - 1);
  return start > 0 && /^\s*#/.test(source.slice(above, start)) ? topOfComments(source, above) : start;
}

/** A list with an item to a line. Each item that stays takes along the comments above it and beside it. */
function rebuiltList(writer: Writer, node: YAMLSeq.Parsed, old: Json[], now: Json[]): Splice[] | undefined {
  const { source, inline } = writer;
  const spans = spansIn(source, node);
  const [first = 0] = spans[0] ?? [];
  const indent = source.slice(lineStart(source, first), first);
  if (node.flow || now.length === 0 || indent.trim() !== "") return undefined;
  const origins = originsOf(old, now);
  const editsOf = (origin: number, item: Json): Splice[] =>
    changes(writer, node.items[origin] as ParsedNode, old[origin], item);
  if (old.length === now.length && origins.every((origin, index) => origin === index))
    return now.flatMap((item, index) => editsOf(index, item));

  const ends = spans.map(([, end]) => lineEnd(source, end));
  const top = topOfComments(source, lineStart(source, first));
  const blocks = now.map((item, index) => {
    const origin = origins[index];
    if (origin === undefined) return `${indent}- ${inline(item)}`;
    const start = origin === 0 ? top : (ends[origin - 1] ?? 0) + 1;
    const edits = editsOf(origin, item).map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    return spliced(source.slice(start, ends[origin]), edits);
  });
  return [{ start: top, end: ends.at(-1) ?? top, text: blocks.join("\n") }];
}

function changes(writer: Writer, node: ParsedNode, old: Json | undefined, now: Json): Splice[] {
  if (isDeepStrictEqual(old, now)) return [];
  let entries: Entry[] = [];
  if (isMap(node) && isObject(old) && isObject(now)) entries = entriesOfMap(writer, node, old, now);
  if (isSeq(node) && Array.isArray(old) && Array.isArray(now)) {
    const rebuilt = rebuiltList(writer, node, old, now);
    if (rebuilt) return rebuilt;
    entries = entriesOfSeq(writer, node, old, now);
  }
  if (entries.some((entry) => "old" in entry && !entry.isDropped))
    return spliceEntries(writer, node as Collection, entries);
  const { source, inline } = writer;
  // A list may stand as far left as its key, and a value on one line may not.
  const lead = source.slice(0, node.range[0]).match(/(?<=:)\s*\n\s*$/)?.[0];
  return [
    { start: node.range[0] - (lead?.length ?? 0), end: lastIn(source, node), text: (lead ? " " : "") + inline(now) },
  ];
}

export interface ValueChange {
  path: Pointer;
  /** Undefined takes the key away. */
  value: Json | undefined;
}

/** Undefined if the file cannot be changed so that just these values differ, as where an alias shares one of them. */
export function rewriteData(file: string, source: string, wanted: readonly ValueChange[]): string | undefined {
  const old = readData(file, source);
  const now = wanted.reduce((data, { path, value }) => withValueAt(data, path, value), old) ?? null;
  const root = parseDocument(source, { merge: true, logLevel: "silent" }).contents;
  if (!root) return undefined;
  const rewritten = splicedKeepingComments(
    source,
    changes({ source, inline: isYaml(file) ? yamlLine : jsonLine }, root, old, now),
  );
  try {
    return isDeepStrictEqual(readData(file, rewritten), now) ? rewritten : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
