import Papa from "papaparse";
import { InputError } from "../../core/errors.js";
import { displayPath } from "../../system/files/names.js";
import { readText } from "../../system/files/text.js";
import { refuse, type Skip } from "../files/lines.js";

export interface CsvRow {
  cells: string[];
  /** Its file and line. */
  place: string;
  line: number;
}

export const isCsv = (file: string): boolean => /\.[ct]sv$/i.test(file);

/** The rows that are not empty. The first tells the delimiter, since a prompt may hold any of them. */
export function readCsv(file: string, text = readText(file), skip: Skip = refuse): CsvRow[] {
  const { delimiter } = Papa.parse(text.trimStart().split("\n", 1).join(""), {
    delimitersToGuess: [",", ";", "\t"],
  }).meta;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  let next = 1;
  const rows = data.map((cells) => {
    const line = next;
    next += cells.join("").split("\n").length;
    return { cells: cells.map((cell) => cell.trim()), place: `${displayPath(file)}:${line}`, line };
  });
  const broken = new Map(errors.map(({ row = 0, message }) => [rows[row], message]));
  for (const [row, message] of broken)
    skip(new InputError(`this is not valid CSV: ${message}.`, 'Inside quotes, write " as "".', row?.place));
  return rows.filter((row) => !broken.has(row) && row.cells.some(Boolean));
}
