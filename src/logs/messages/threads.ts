// A file with one message to a line may hold many conversations, even in turns.
import { cached } from "../../core/collections.js";
import { asObject, type Json, type JsonObject } from "../../core/json.js";
import { isMessage } from "./read.js";
import { withRewinds } from "./sessions.js";

export interface RecordAt<T = JsonObject> {
  record: T;
  line(): number;
}

// One session may hold several conversations, so the narrowest comes first.
const ID_KEYS = ["conversation", "thread", "chat", "session"].map(
  (name) => new RegExp(`^${name}([_. -]?(uu)?id)?$`, "i"),
);

function idIn(row: JsonObject): string | undefined {
  const fields = [row, asObject(row.metadata)]
    .flatMap((part) => Object.entries(part))
    .filter(([, value]) => value !== "" && ["string", "number", "bigint"].includes(typeof value));
  return ID_KEYS.map((pattern) => fields.find(([key]) => pattern.test(key)))
    .find(Boolean)?.[1]
    ?.toString();
}

/** A table of messages may keep each in a column, beside its conversation's id. */
export function messageIn(row: JsonObject): JsonObject | undefined {
  if (isMessage(row)) return row;
  return isMessage(row.message) ? asObject(row.message) : undefined;
}

/** A row that names no conversation goes with the one before it. */
export function threadsOf(rows: readonly RecordAt[]): RecordAt[] {
  const threads = new Map<string | undefined, RecordAt<{ messages: Json[] }>>();
  // A session of Claude Code that is resumed gets a new id, and its rows name their parents.
  const byUuid = new Map<Json | undefined, string | undefined>();
  let id = rows.map(({ record }) => idIn(record)).find(Boolean);
  for (const { record: row, line } of rows) {
    id = (row.parentUuid ? byUuid.get(row.parentUuid) : undefined) ?? idIn(row) ?? id;
    byUuid.set(row.uuid, id);
    cached(threads, id, () => ({ record: { messages: [] }, line })).record.messages.push(messageIn(row) ?? row);
  }
  return [...threads.values()].map(({ record, line }) => ({
    record: { messages: withRewinds(record.messages) },
    line,
  }));
}
