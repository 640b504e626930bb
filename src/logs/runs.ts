// Recorded runs, as `add` and `traffic` read them.

import { DataError, type InputError } from "../core/errors.js";
import { asList, asObject, asText, type Json, type JsonObject } from "../core/json.js";
import type { TextTest } from "../core/pattern.js";
import type { Exchange, Message } from "../core/trace.js";
import { displayPath } from "../system/files/names.js";
import { ExportReader, type ExportVisitor } from "./exports/reader.js";
import { readLog } from "./messages/read.js";
import { messageIn, threadsOf } from "./messages/threads.js";
import { SpanCollector } from "./spans/collector.js";
import { cutIn } from "./spans/cut.js";
import { traceOfRecord } from "./turns/record.js";

export interface Conversation {
  /** What the user said before each exchange. Empty if that was not recorded. */
  prompts: string[];
  exchanges: Exchange[];
  /** What spans show of the conversation before their prompt. */
  earlier?: Message[];
}

export interface RecordedRun {
  case?: Json;
  file: string;
  /** Absent where the whole file is the run. */
  line?(): number;
  /** With the other fields that its store wrote. For spans it is the store's row of the trace, if there is one. */
  record?: JsonObject;
  /** Throws a DataError for a run that cannot be read. */
  read(): Conversation;
}

export const placeOf = ({ file, line }: Pick<RecordedRun, "file" | "line">): string =>
  displayPath(file) + (line ? `:${line()}` : "");

function promptsOf(record: JsonObject): string[] {
  const prompts: string[] = [];
  let isAnswered = true;
  for (const { role, text } of readLog(asList(record.messages ?? []))) {
    if (role === "user") prompts.push(isAnswered ? text : `${prompts.pop()}\n${text}`);
    if (role === "user" || role === "assistant") isAnswered = role === "assistant";
  }
  // The user may have had the last word.
  return isAnswered || prompts.length === 1 ? prompts : prompts.slice(0, -1);
}

function conversationOf(record: JsonObject, errorPattern: TextTest | undefined): Conversation {
  const { exchanges } = traceOfRecord(record, [], errorPattern);
  if (exchanges.every(({ turns }) => turns === 0))
    throw new DataError("this run holds no turn of the model.", "Record its answer too.");
  const prompts = promptsOf(record);
  // An agent's opening greeting answers no prompt.
  return {
    prompts: prompts.length > 0 ? prompts : asList(asText(record.prompt)),
    exchanges: exchanges.slice(-Math.max(1, prompts.length)),
  };
}

function asRecord(written: Json): JsonObject {
  if (typeof written === "string") return { prompt: written };
  return Array.isArray(written) ? { messages: written } : asObject(written);
}

const STARTS_LATE = "this trace begins with the result of a call whose request is not in the logs.";

function refuse(gap: string): never {
  throw new DataError(gap, "");
}

export const runOfRecord = (
  record: JsonObject,
  place: Pick<RecordedRun, "file" | "line">,
  errorPattern?: TextTest,
): RecordedRun => ({ case: record.case, ...place, record, read: () => conversationOf(record, errorPattern) });

const isRun = (record: JsonObject): boolean =>
  record.messages !== undefined || record.steps !== undefined || (record.prompt !== undefined && !messageIn(record));

/** A file holds records, spans, or messages with one to a line. */
export async function eachRun(
  files: readonly string[],
  errorPattern: TextTest | undefined,
  visit: (run: RecordedRun) => void,
  skip?: (bad: InputError) => void,
): Promise<void> {
  const spans = new SpanCollector<Pick<RecordedRun, "file" | "line">>();
  const reader = new ExportReader();
  for (const file of files) {
    const visitRecord = (record: JsonObject, line?: () => number): void =>
      visit(runOfRecord(record, { file, line }, errorPattern));
    const rows: { row: JsonObject; line(): number }[] = [];
    const take: ExportVisitor = (written, line, gap) => {
      const record = asRecord(written);
      if (gap) return visit({ ...runOfRecord(record, { file, line }), read: () => refuse(gap) });
      if (spans.add(record, file, { file, line })) return;
      if (isRun(record)) visitRecord(record, line);
      else rows.push({ row: record, line });
    };
    await reader.read(file, take, { skip });
    if (!rows.some(({ row }) => messageIn(row))) for (const { row, line } of rows.splice(0)) visitRecord(row, line);
    const threads = threadsOf(rows.splice(0));
    for (const { messages, line } of threads) visitRecord({ messages }, threads.length > 1 ? line : undefined);
  }
  await reader.finish();
  for (const run of spans.runs(errorPattern, { byPrompt: true })) {
    const read = (): Conversation => {
      if ("gap" in run) refuse(run.gap);
      if (run.startsLate) refuse(STARTS_LATE);
      const cut = cutIn(run);
      if (cut) refuse(cut);
      return { prompts: asList(run.prompt), exchanges: run.trace.exchanges, earlier: run.earlier };
    };
    visit({ case: run.case, ...run.place, record: run.record, read });
  }
}
