// The records of a file. Its content tells its format, whatever its name.
import { type JSONPath, visit as visitJson } from "jsonc-parser";
import { once } from "../../core/collections.js";
import type { Json } from "../../core/json.js";
import { isInspectLog, samplesIn } from "./inspect-log.js";
import { isWholeRecord, JsonValues, type Value } from "./json-values.js";
import { eachLine, type Line, type LineOptions, refuse } from "./lines.js";

/** `line` is a function because a list has to be parsed again to tell it. */
export type RecordVisitor = (record: Json, line: () => number) => void;

const constant = (line: number) => (): number => line;

/** How many lines below a list's first each of its items starts. */
function linesOfItems(text: string): number[] {
  const lines: number[] = [];
  const note = (_offset: number, _length: number, line: number, _column: number, path: () => JSONPath): void => {
    if (path().length === 1) lines.push(line);
  };
  visitJson(text, { onObjectBegin: note, onArrayBegin: note, onLiteralValue: (_value, ...at) => note(...at) });
  return lines;
}

/** A sample's number stands for its line. */
async function eachSample(file: string, visit: RecordVisitor, reading: LineOptions): Promise<void> {
  let count = 0;
  for await (const sample of samplesIn(file, reading)) visit(sample, constant(++count));
}

/** Each JSON value is a record. Where a file holds one list and nothing more, each of its items is. */
export async function eachRecord(file: string, visit: RecordVisitor, reading: LineOptions = {}): Promise<void> {
  if (isInspectLog(file)) return eachSample(file, visit, reading);
  let count = 0;
  let onlyList: Value | undefined;
  const take = (next: Value): void => {
    const earlier = onlyList;
    onlyList = ++count === 1 && Array.isArray(next.value) ? next : undefined;
    if (earlier) visit(earlier.value, () => earlier.line);
    // Whoever keeps the function must not keep the text with it.
    if (!onlyList) visit(next.value, constant(next.line));
  };
  const values = new JsonValues(file, take, reading.skip ?? refuse);
  await eachLine(file, (line) => values.add(line), reading);
  values.end();
  if (!onlyList) return;
  const { value, text, line } = onlyList;
  const below = once(() => linesOfItems(text));
  for (const [index, item] of (value as Json[]).entries()) visit(item, () => line + (below()[index] ?? 0));
}

export async function firstRecord(file: string, reading?: LineOptions): Promise<Json | undefined> {
  const enough = new Error("The first record has been read.");
  let first: Json | undefined;
  const take = (record: Json): never => {
    first = record;
    throw enough;
  };
  await eachRecord(file, take, reading).catch((error) => {
    if (error !== enough) throw error;
  });
  return first;
}

const OPENS_JSON = /^(\{\s*("|$)|\[[\s[]*(["{\]]|$))/;

/** Whether a file is JSON, perhaps cut or among other lines, and not a table or plain text. */
export async function holdsRecords(file: string): Promise<boolean> {
  let isFirst = true;
  let mayBeInCell = false;
  let isFound = isInspectLog(file);
  const look = ({ text: written }: Line): boolean => {
    const text = written.trim();
    const opens = isFirst ? OPENS_JSON.test(text) : /^[[{]$/.test(text) && !mayBeInCell;
    isFound = opens || isWholeRecord(text);
    isFirst &&= text === "";
    mayBeInCell ||= text.includes('"');
    return isFound;
  };
  if (!isFound) await eachLine(file, look, { skip: () => {} });
  return isFound;
}
