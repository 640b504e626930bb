// Logs that are no JSON: a table of messages, a table of prompts, or prompts with one to a line.
import { InputError } from "../../core/errors.js";
import { asText, type JsonObject, tryParseJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { displayPath } from "../../system/files/names.js";
import { eachLine, type Skip } from "../files/lines.js";
import { type RecordAt, threadsOf } from "../messages/threads.js";
import { type CsvRow, readCsv } from "./csv.js";
import { isTable, readPrompts } from "./sheet.js";

// Any text could be a prompt, so here alone a name has a say: an error page in traces.json is none, nor is a README.
const NAMES_OTHER_FORMAT = /\.(jsonl?|ndjson|mdx?|rst|ya?ml|toml|html?|xml|[cm]?[jt]s|py|sh|sql)(\.gz)?$/i;
const WRITTEN_BY_A_PROGRAM =
  /^\W?(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\d\d:\d\d:\d\d|(INFO|DEBUG|WARN(ING)?|ERROR)\b)|^<|\{"/;

async function textIn(file: string, skip: Skip): Promise<string> {
  const lines: string[] = [];
  const faults: InputError[] = [];
  let size = 0;
  const keep = ({ text }: { text: string }): boolean => {
    lines.push(text);
    size += text.length;
    return size > LIMITS.fileBytes;
  };
  await eachLine(file, keep, { skip: (bad) => faults.push(bad) });
  if (size > LIMITS.fileBytes)
    throw new InputError(
      `this file is over the limit of ${mebibytes(LIMITS.fileBytes)}.`,
      "Split it into several.",
      displayPath(file),
    );
  // What happens to be text in a picture, or in a file of another encoding, is not to be trusted.
  const [first] = faults;
  if (first && faults.length > 1) throw first;
  if (first) skip(first);
  return lines.join("\n");
}

function recordsOfMessages(titles: readonly string[], rows: readonly CsvRow[]): RecordAt[] {
  const rowOf = ({ cells }: CsvRow): JsonObject => {
    const { message, text, content, role, tool_calls, ...rest } = Object.fromEntries(
      titles.map((title, index) => [title, cells[index] || undefined]),
    );
    const calls = tool_calls && tryParseJson(tool_calls);
    return { ...rest, role: role?.toLowerCase(), content: content ?? message ?? text, tool_calls: calls };
  };
  return threadsOf(rows.map((row) => ({ record: rowOf(row), line: () => row.line })));
}

const titlesIn = ({ cells }: CsvRow): string[] => cells.map((title) => title.toLowerCase());

function titlesMessages(row: CsvRow): boolean {
  const titles = titlesIn(row);
  return titles.includes("role") && ["content", "message", "text"].some((title) => titles.includes(title));
}

function recordsOfTable(file: string, text: string, skip: Skip): RecordAt[] {
  const rows = readCsv(file, text, () => {});
  const head = rows.find(titlesMessages);
  // A sheet of prompts may say in a column what role its user has.
  if (head && rows.some(({ cells }) => /^assistant$/i.test(cells[titlesIn(head).indexOf("role")] ?? ""))) {
    const below = readCsv(file, text, skip).filter((row) => row.line > head.line && !titlesMessages(row));
    return recordsOfMessages(titlesIn(head), below);
  }
  return readPrompts(file, { text, skip }).items.map(({ prompt, line }) => ({ record: { prompt }, line: () => line }));
}

function recordsOfLines(file: string, text: string): RecordAt[] {
  const lines = text.split("\n").flatMap((written, index) => {
    const prompt = written.trim();
    return prompt ? { prompt, quoted: asText(tryParseJson(prompt)), line: index + 1 } : [];
  });
  const areQuoted = lines.every(({ quoted }) => quoted !== undefined);
  const isOutput = 2 * lines.filter(({ prompt }) => WRITTEN_BY_A_PROGRAM.test(prompt)).length >= lines.length;
  if (!areQuoted && (isOutput || NAMES_OTHER_FORMAT.test(file)))
    throw new InputError(
      "this file holds neither JSON records nor prompts.",
      "Keep it out of the paths under traffic.",
      `${displayPath(file)}:${lines[0]?.line}`,
    );
  return lines.map(({ prompt, quoted, line }) => ({ record: { prompt: quoted ?? prompt }, line: () => line }));
}

export async function recordsOfText(file: string, skip: Skip): Promise<RecordAt[]> {
  try {
    const text = await textIn(file, skip);
    return isTable(file, text) ? recordsOfTable(file, text, skip) : recordsOfLines(file, text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    skip(error);
    return [];
  }
}
