// A gateway logs every request, each with the conversation so far. Only a conversation's last one is a run.
import { ifReadable } from "../../core/errors.js";
import { asList, digest, type JsonObject } from "../../core/json.js";
import { readMessages } from "../messages/read.js";
import { sharedWith } from "../requests/shared.js";
import { promptsIn, type TurnsOwn } from "../turns/messages.js";
import type { Exported } from "./export.js";

/** Its messages end with the answer. */
export interface GatewayRequest extends Exported {
  fields: JsonObject;
  /** The same in two downloads that overlap. */
  id: string;
}

/** A digest for each of the model's turns, by which a later request that repeats the turn is known. */
function marksOf(record: JsonObject): string[] {
  const marks: string[] = [];
  let soFar = digest(record.case ?? null);
  let prompt = "";
  // Whoever reads the run reports what cannot be read.
  const messages = ifReadable(() => readMessages(asList(record.messages))) ?? [];
  // A system prompt may hold the time, and results may be shortened as they age.
  for (const message of messages) {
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

/** Holds no conversation. Requests come in any order, so all are noted before any is taken. */
export class Requests {
  #continued = new Set<string>();
  #taken = new Set<string>();
  #byMark = new Map<string | undefined, TurnsOwn>();
  #latest?: TurnsOwn;

  note({ record, fields }: GatewayRequest): void {
    const marks = marksOf(record);
    for (const mark of marks.slice(0, -1)) if (mark !== marks.at(-1)) this.#continued.add(mark);
    this.#latest = sharedWith({ fields, prompts: promptsIn(asList(record.messages)) }, this.#latest);
    this.#byMark.set(marks.at(-1), this.#latest);
  }

  /** The run that it ends, unless that has been taken before. */
  take({ record, gap, fields, id }: GatewayRequest): Exported | undefined {
    const marks = marksOf(record);
    const mark = marks.pop() ?? "";
    const key = digest([id, mark]);
    if (this.#continued.has(mark) || this.#taken.has(key)) return undefined;
    this.#taken.add(key);
    return { record, gap, requests: [...marks.map((earlier) => this.#byMark.get(earlier)), { fields }] };
  }
}
