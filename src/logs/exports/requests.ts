// A gateway logs every request, each with the conversation so far. Only a conversation's last one is a run.
import { DataError } from "../../core/errors.js";
import { asList, digest, type JsonObject } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { readLog } from "../messages/read.js";
import type { Exported } from "./export.js";

/** Its messages end with the answer. */
export interface LoggedRequest extends Exported {
  /** The same in two downloads that overlap. */
  id: string;
}

function messagesOf(record: JsonObject): Message[] {
  try {
    return readLog(asList(record.messages));
  } catch (error) {
    // Whoever reads the run reports it.
    if (error instanceof DataError) return [];
    throw error;
  }
}

/** A digest for each of the model's turns, by which a later request that repeats the turn is known. */
function marksOf(record: JsonObject): string[] {
  const marks: string[] = [];
  let [soFar, prompt] = [digest(record.case ?? null), ""];
  // A system prompt may hold the time, and results may be shortened as they age.
  for (const message of messagesOf(record)) {
    if (message.role === "user") prompt = message.text;
    if (message.role !== "assistant") continue;
    const calls = message.calls.map(({ id, tool, args }) => [id, tool, args]);
    soFar = digest([soFar, prompt, calls.length > 0 ? calls : message.text.trim()]);
    // A call with an id is known even after the agent has dropped the start of its history.
    const hasId = message.calls.some(({ id }) => id !== undefined);
    marks.push(hasId ? digest([record.case ?? null, prompt, calls]) : soFar);
  }
  return marks;
}

/** Holds only digests. Requests come in any order, so all are noted before any is taken. */
export class Requests {
  #continued = new Set<string>();
  #taken = new Set<string>();

  note({ record }: LoggedRequest): void {
    const marks = marksOf(record);
    for (const mark of marks.slice(0, -1)) if (mark !== marks.at(-1)) this.#continued.add(mark);
  }

  /** Whether it ends a conversation, and has not been taken before. */
  take({ record, id }: LoggedRequest): boolean {
    const mark = marksOf(record).at(-1) ?? "";
    const key = digest([id, mark]);
    if (this.#continued.has(mark) || this.#taken.has(key)) return false;
    this.#taken.add(key);
    return true;
  }
}
