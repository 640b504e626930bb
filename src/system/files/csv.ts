import Papa from "papaparse";
import { InputError } from "../../core/errors.js";
import { displayPath } from "./names.js";
import { readText } from "./text.js";

export interface CsvRow {
  cells: string[];
  /** Its file and line. */
  place: string;
  line: number;
}

export const isCsv = (file: string): boolean => /\.[ct]sv$/i.test(file);

/** The rows that are not empty. The first tells the delimiter, since a prompt may hold any of them. */
export function readCsv(file: string): CsvRow[] {
  const text = readText(file);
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
  const [error] = errors;
  if (error)
    throw new InputError(
      `this is not valid CSV: ${error.message}.`,
      'Inside quotes, write " as "".',
      rows[error.row ?? 0]?.place,
    );
  return rows.filter(({ cells }) => cells.some(Boolean));
}
