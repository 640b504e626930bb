// Prompts and cases in a spreadsheet's CSV, and prompts in a text file.
import { InputError } from "../../core/errors.js";
import { asList, isObject, type Json, type JsonObject, tryParseJson } from "../../core/json.js";
import { count, show } from "../../core/text.js";
import { displayPath } from "../../system/files/names.js";
import { readText } from "../../system/files/text.js";
import { refuse, type Skip } from "../files/lines.js";
import { type CsvRow, isCsv, readCsv } from "./csv.js";

// Of two columns that fit, the one whose pattern comes first is taken.
const COLUMNS = {
  id: [/^((test)?case|test)?id$/],
  prompt: [/^(user)?(prompt|query|question|utterance)s?$/, /^(user)?(input|message|request|text)s?$/],
  tools: [/^(expected|correct|target)?(tool|function)(s|names?|calls?)?$/, /^expected(calls?|action)?$/],
  args: [/^(expected)?(tool|function)?(args|arguments|params|parameters)$/, /^(expected)?toolinputs?$/],
  tags: [/^(tags?|category)$/],
};
const MOST_ABOVE = 10;
const SAMPLE = 1 << 16;
const NO_TOOL = /^(none|no ?(tool|call)s?( calls?)?|n\/a|null|-+|–|—|\[\])?$/i;

type Column = keyof typeof COLUMNS;
type Row = Partial<Record<Column, string>> & Pick<CsvRow, "place" | "line">;

export interface Sheet<T> {
  items: T[];
  /** What was passed over, in sentences. */
  notes: string[];
}

export interface SheetPrompt {
  prompt: string;
  id?: string;
  tags: string[];
  line: number;
}

export interface WantedCall {
  tool: string;
  args?: Json;
}

function columnsIn({ cells }: Pick<CsvRow, "cells">): Map<Column, number> {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[^a-z\d]/g, ""));
  const found = Object.entries(COLUMNS).map(([column, patterns]): [Column, number] => [
    column as Column,
    patterns.map((pattern) => names.findIndex((name) => pattern.test(name))).find((index) => index >= 0) ?? -1,
  ]);
  return new Map(found.filter(([, index]) => index >= 0));
}

/** A file that is a log. Its words are not quoted, and a bad row is only left out. */
interface AsLog {
  text: string;
  skip: Skip;
}

function readRows(file: string, needed: Column[], used: Column[], log?: AsLog): Sheet<Row> {
  const all = readCsv(file, log?.text, log?.skip);
  // People put a heading or a date above their table.
  const above = Math.max(
    0,
    all.slice(0, MOST_ABOVE).findIndex((row) => needed.every((column) => columnsIn(row).has(column))),
  );
  const [titles, ...rows] = all.slice(above);
  if (!titles) return { items: [], notes: [] };
  const columns = new Map([...columnsIn(titles)].filter(([column]) => used.includes(column)));
  const missing = needed.find((column) => !columns.has(column));
  if (missing)
    throw new InputError(
      `no column holds the ${missing === "tools" ? "expected tools" : "prompts"}${log ? "" : `; the first row has ${show(titles.cells, 300)}`}.`,
      `Give that column the title ${missing === "tools" ? "tool" : "prompt"}.`,
      titles.place,
    );
  const items = rows.flatMap(({ cells, place, line }): Row | [] => {
    if (cells.slice(titles.cells.length).some(Boolean)) {
      const problem = `this row has ${count(cells.length, "cell")}, and the titles have ${titles.cells.length}.`;
      (log?.skip ?? refuse)(new InputError(problem, "Put text that holds a comma in quotes.", place));
      return [];
    }
    return {
      place,
      line,
      ...Object.fromEntries([...columns].map(([column, index]) => [column, cells[index] || undefined])),
    };
  });
  const unplaced = titles.cells.flatMap((title, index) => {
    const isLeft = ![...columns.values()].includes(index) && rows.some(({ cells }) => cells[index]);
    return isLeft ? show(title || `number ${index + 1}`) : [];
  });
  const blank = items.filter(({ prompt }) => !prompt);
  const notes = [
    ...(above > 0 ? [`Left out ${count(above, "row")} above the titles at ${titles.place}.`] : []),
    ...(unplaced.length > 0 ? [`These columns were not used: ${unplaced.join(", ")}.`] : []),
    ...(blank[0] ? [`Left out ${count(blank.length, "row")} with no prompt, the first at ${blank[0].place}.`] : []),
  ];
  return { items: items.filter(({ prompt }) => prompt), notes };
}

const listIn = (cell: string): string[] =>
  cell
    .split(/->|[,;|>→\n]/)
    .map((part) => part.trim())
    .filter(Boolean);

const promptIn = ({ prompt = "", id, tags = "", line }: Row): SheetPrompt => ({ prompt, id, tags: listIn(tags), line });

/** Sentences have commas too, but with a space after them, and not the same number in each. */
export function isTable(file: string, text: string): boolean {
  const rows = readCsv(file, text.slice(0, SAMPLE), () => {}).slice(0, MOST_ABOVE);
  const hasTitles = rows.some(
    (row, index) =>
      columnsIn(row).has("prompt") &&
      (index === 0 || (row.cells.length > 1 && row.cells.length === rows[index + 1]?.cells.length)),
  );
  const width = rows[0]?.cells.length ?? 0;
  const isEven = width > 1 && rows.length > 1 && rows.every(({ cells }) => cells.length === width);
  return isCsv(file) || hasTitles || (isEven && !/[,;] /.test(text.trimStart().split("\n", 1).join()));
}

/** From a CSV, or from a text file with one to a line. */
export function readPrompts(file: string, log?: AsLog): Sheet<SheetPrompt> {
  if (!log && /\.(jsonl?|ya?ml|xlsx?)$/i.test(file))
    throw new InputError(
      "this is no list of prompts.",
      "Give a text file with one to a line, or a CSV. For runs, use routecheck add.",
      displayPath(file),
    );
  const text = log?.text ?? readText(file);
  const inCells = isTable(file, text);
  const rows = inCells
    ? readCsv(file, text, log && (() => {}))
    : text.split("\n").map((line, index) => ({ cells: [line.trim()], line: index + 1 }));
  const hasTitles =
    inCells && (rows.some(({ cells }) => cells.length > 1) || columnsIn(rows[0] ?? { cells: [] }).has("prompt"));
  if (!hasTitles)
    return {
      items: rows.flatMap(({ cells: [prompt], line }) => (prompt ? { prompt, tags: [], line } : [])),
      notes: [],
    };
  const { items, notes } = readRows(file, ["prompt"], ["id", "prompt", "tags"], log);
  return { items: items.map(promptIn), notes };
}

function callsIn({ tools = "", args = "", place }: Row): WantedCall[] {
  const written = tryParseJson(tools);
  const names = Array.isArray(written) ? written : NO_TOOL.test(tools) ? [] : listIn(tools);
  const unnamed = names.find((name) => typeof name !== "string" || !/^[\w.:/-]+$/.test(name));
  if (unnamed !== undefined)
    throw new InputError(
      `${show(unnamed)} is no tool's name.`,
      "Write names with commas between them, or none.",
      place,
    );
  const values = NO_TOOL.test(args) || args === "{}" ? [] : asList(tryParseJson(args) ?? null);
  if (!values.every(isObject))
    throw new InputError(
      `the arguments ${show(args)} are not a JSON object.`,
      'Write them as {"name": "value"}, with straight double quotes.',
      place,
    );
  if (values.length > 0 && values.length !== names.length)
    throw new InputError(
      `this row has ${count(names.length, "tool")}, and arguments for ${values.length}.`,
      "Give a JSON list with one object for each tool.",
      place,
    );
  return names.map((tool, index) => ({ tool: String(tool), args: values[index] as JsonObject | undefined }));
}

export function readSheetCases(file: string): Sheet<SheetPrompt & { calls: WantedCall[]; place: string }> {
  const { items, notes } = readRows(file, ["prompt", "tools"], ["id", "prompt", "tools", "args", "tags"]);
  return { items: items.map((row) => ({ ...promptIn(row), calls: callsIn(row), place: row.place })), notes };
}
