import { DataError } from "../../core/errors.js";
import { asList, asObject, isObject, type Json, type JsonObject, parsed } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { readMessages } from "../messages/read.js";
import type { RequestFields } from "../requests/read.js";

/** A span, from whichever envelope it came in. Times are in nanoseconds, and 0 where they are not known. */
export interface Span {
  traceId?: string;
  id?: string;
  parent?: string;
  name: string;
  start: bigint;
  end: bigint;
  attributes: JsonObject;
  events: { name: string; attributes: JsonObject }[];
  /** Present if it failed. */
  error?: string;
  /** What a store that has no attributes says of it. */
  stored?: SpanFacts;
  /** A store's own row for the trace, on the span that has it. */
  record?: JsonObject;
}

/** What a convention knows of a span. Several may each know a part. */
export interface SpanFacts {
  /** A `request` is one to a model. A `frame` stands around others and is known to be no call. */
  kind?: "request" | "tool" | "agent" | "frame";
  /** The agent that it is, or is part of. */
  agent?: Json;
  /** The requests inside it check a conversation, and are no turns of it. */
  isGuardrail?: boolean;
  /** Of a request or an agent. They throw a DataError for what cannot be read. */
  input?(): Message[] | undefined;
  output?(): Message[] | undefined;
  /** The rest of a request, with its messages as they were written where the span has it whole. */
  request?(): RequestFields;
  /** The model stopped in order to call a tool. */
  wantsTool?: boolean;
  /** Of a tool. */
  tool?: Json;
  callId?: Json;
  args?: Json;
  result?: Json;
  error?: string;
  /** Its result or error is a program's own value, so the text that the model was sent is better. */
  prefersSent?: boolean;
  /** The agent answers by calling it, and its result is the reply. */
  isReply?: boolean;
}

export type Convention = (span: Span) => SpanFacts | undefined;

/** Some conventions write a tool's only argument bare, which says nothing of its name. */
export const ifMapping = (value: Json | undefined): JsonObject | undefined => {
  const read = parsed(value);
  return isObject(read) ? read : undefined;
};

export function messagesIn(value: Json | undefined): Message[] | undefined {
  const read = parsed(value);
  if (typeof read === "string" && read !== "") throw new DataError("its messages are cut off, or are not JSON.", "");
  return read ? readMessages(asList(read)) : undefined;
}

export const said = (text: Json | undefined): Message[] | undefined =>
  typeof text === "string" ? [{ role: "assistant", text, calls: [] }] : undefined;

/** The attributes whose keys start with the prefix, without it. */
export const under = (attributes: JsonObject, prefix: string): JsonObject =>
  Object.fromEntries(
    Object.keys(attributes)
      .filter((key) => key.startsWith(prefix))
      .map((key) => [key.slice(prefix.length), attributes[key]]),
  );

/** The items of a list that is written as `PREFIX.0.key`, `PREFIX.1.key` and so on. Lists inside come out as mappings. */
export function flattenedUnder(attributes: JsonObject, prefix: string): JsonObject[] | undefined {
  const leaves = Object.entries(under(attributes, `${prefix}.`)).filter(([key]) => /^\d/.test(key));
  // With no prototype, no key of a log can lead to one.
  const tree: JsonObject = Object.create(null);
  for (const [key, leaf] of leaves) {
    const path = key.split(".");
    let node = tree;
    for (const step of path.slice(0, -1)) {
      if (!isObject(node[step]) || Object.getPrototypeOf(node[step])) node[step] = Object.create(null);
      node = asObject(node[step]);
    }
    node[path.at(-1) ?? key] = leaf;
  }
  return leaves.length > 0 ? itemsOf(tree) : undefined;
}

export const itemsOf = (value: Json | undefined): JsonObject[] => Object.values(asObject(value)).map(asObject);
