import { isOtlp, SpanCollector } from "../agents/recorded/otlp.js";
import { InputError } from "../core/errors.js";
import { asList, asObject, type JsonObject } from "../core/json.js";
import { displayPath, isFile } from "../system/paths.js";
import { eachRecord } from "../system/records.js";
import { readLog } from "../wire/log.js";

export async function readRuns(file: string): Promise<JsonObject[]> {
  if (!isFile(file))
    throw new InputError("there is no such file.", "Give a recorded run, as JSON or JSON Lines.", displayPath(file));
  const records: JsonObject[] = [];
  const spans = new SpanCollector();
  await eachRecord(file, (record, line) =>
    isOtlp(asObject(record)) ? spans.add(asObject(record), line) : records.push(asObject(record)),
  );
  // A file may also be the log of one run and nothing more.
  if (records.some((record) => record.role !== undefined)) return [{ messages: records }];
  return [...records, ...[...spans.records()].map(({ record }) => record)];
}

/** What the user said before each exchange. */
export function promptsOf(record: JsonObject): string[] {
  const prompts: string[] = [];
  let isAnswered = true;
  for (const { role, text } of readLog(asList(record.messages))) {
    if (role === "user") prompts.push(isAnswered ? text : `${prompts.pop()}\n${text}`);
    if (role === "user" || role === "assistant") isAnswered = role === "assistant";
  }
  return prompts;
}
