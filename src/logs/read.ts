// The door to the logs: files in any format that is read, as conversations.
import type { Hash } from "node:crypto";
import { InputError } from "../core/errors.js";
import { asObject, isObject, type Json, type JsonObject } from "../core/json.js";
import type { TextTest } from "../core/pattern.js";
import type { Exported } from "./exports/export.js";
import { requestsExportedIn, runsExportedIn } from "./exports/reader.js";
import { ExportedRequests } from "./exports/requests.js";
import type { Skip } from "./files/lines.js";
import { eachRecord, firstRecord, holdsRecords } from "./files/records.js";
import { type Conversation, type Log, type Place, placeOf, Unrecorded } from "./log.js";
import { sessionsAsSent } from "./messages/sessions.js";
import { messageIn, type RecordAt, threadsOf } from "./messages/threads.js";
import { isEvalSet, recordsOfEvalSet } from "./sheets/eval-set.js";
import { recordsOfText } from "./sheets/plain-text.js";
import { SpanCollector } from "./spans/collector.js";
import type { SpanReading } from "./spans/run.js";
import { SpanStream } from "./spans/stream.js";
import { conversationOf } from "./turns/conversation.js";

interface LogReading extends SpanReading {
  /** With this, it goes on after a line or a file that cannot be read. */
  skip?: Skip;
  /** By file. Each is given its file's bytes. */
  hashes?: ReadonlyMap<string, Hash>;
}

function logOf(
  { record, gap, requests, subAgentTurns }: Exported,
  { file, line }: Place,
  errorPattern?: TextTest,
): Log {
  function read(): Conversation {
    if (gap) throw new Unrecorded(gap);
    const conversation = conversationOf(record, errorPattern, requests);
    return subAgentTurns ? { ...conversation, subAgentTurns } : conversation;
  }
  return { file, line, case: record.case, record, read };
}

function asRecord(written: Json): JsonObject {
  if (typeof written === "string") return { prompt: written };
  return Array.isArray(written) ? { messages: written } : asObject(written);
}

const isRun = (record: JsonObject): boolean =>
  record.messages !== undefined || record.steps !== undefined || (record.prompt !== undefined && !messageIn(record));

/** For files of JSON, which hold records, spans, or messages with one to a line. */
export async function eachRun(files: readonly string[], visit: (log: Log) => void, reading: LogReading): Promise<void> {
  const { errorPattern, skip, asTrials, asTraffic, hashes } = reading;
  function take(run: Exported, place: Place): void {
    const { messages } = run.record;
    const sessions = asTraffic && Array.isArray(messages) ? sessionsAsSent(messages) : [messages];
    for (const own of sessions)
      visit(logOf(own ? { ...run, record: { ...run.record, messages: own } } : run, place, errorPattern));
  }
  const requests = new ExportedRequests();
  const spans = asTraffic ? new SpanStream() : new SpanCollector();
  for (const file of files) {
    const rows: RecordAt[] = [];
    const sort = (written: Json, line: () => number): void => {
      const place = { file, line };
      if (asTrials && !isObject(written))
        throw new InputError("a record must be a JSON object.", 'Write {"case": ID, "steps": […]}.', placeOf(place));
      const record = asRecord(written);
      const asked = requestsExportedIn(record);
      const runs = asked ? [] : runsExportedIn(record);
      for (const request of asked ?? []) requests.add(request, place);
      for (const run of runs ?? []) take(run, place);
      if (runs || spans.add(record, place)) return;
      if (asTrials || isRun(record)) take({ record }, place);
      else rows.push({ record, line });
    };
    await eachRecord(file, sort, { skip, hash: hashes?.get(file) });
    if (!rows.some(({ record }) => messageIn(record)))
      for (const { record, line } of rows.splice(0)) take({ record }, { file, line });
    const threads = threadsOf(rows.splice(0));
    for (const { record, line } of threads) take({ record }, { file, line: threads.length > 1 ? line : undefined });
  }
  for (const found of asTraffic ? requests.conversations() : requests.runs())
    visit("read" in found ? found : logOf(found, found.place, errorPattern));
  if (spans instanceof SpanStream) await spans.eachLog(visit, reading);
  else for (const log of spans.logs(reading)) visit(log);
}

/** For files of any kind, which may also be tables, plain text or eval sets. */
export async function eachLog(files: readonly string[], visit: (log: Log) => void, skip: Skip): Promise<void> {
  const ofRuns: string[] = [];
  for (const file of files) {
    if (!(await holdsRecords(file)))
      for (const { record, line } of await recordsOfText(file, skip)) visit(logOf({ record }, { file, line }));
    else if (isEvalSet(asObject(await firstRecord(file, { skip: () => {} }))))
      for (const record of await recordsOfEvalSet(file, skip)) visit(logOf({ record }, { file }));
    else ofRuns.push(file);
  }
  await eachRun(ofRuns, visit, { skip, asTraffic: true });
}
