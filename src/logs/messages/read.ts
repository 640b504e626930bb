import { DataError } from "../../core/errors.js";
import { asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { readOrFault } from "../log.js";
import { AI_SDK_MODEL } from "./formats/ai-sdk-model.js";
import { AI_SDK_UI } from "./formats/ai-sdk-ui.js";
import { BEDROCK } from "./formats/bedrock.js";
import { CLAUDE_CODE } from "./formats/claude-code.js";
import { CODEX } from "./formats/codex.js";
import { FORMATS_REMEDY, type LogFormat, type MessageRow } from "./formats/format.js";
import { GEMINI } from "./formats/gemini.js";
import { GEMINI_CLI } from "./formats/gemini-cli.js";
import { GEN_AI } from "./formats/gen-ai.js";
import { INSPECT } from "./formats/inspect.js";
import { LANGCHAIN } from "./formats/langchain.js";
import { MASTRA } from "./formats/mastra.js";
import { OPENAI_AGENTS } from "./formats/openai-agents.js";
import { PYDANTIC_AI } from "./formats/pydantic-ai.js";
import { VENDORS_OWN } from "./formats/vendors.js";

type Said = MessageRow & { role: "assistant" };

// The first that fits an item reads it, so the more particular come first.
const FORMATS = [
  CODEX,
  MASTRA,
  INSPECT,
  GEMINI_CLI,
  CLAUDE_CODE,
  LANGCHAIN,
  PYDANTIC_AI,
  OPENAI_AGENTS,
  GEN_AI,
  AI_SDK_UI,
  GEMINI,
  AI_SDK_MODEL,
  BEDROCK,
  VENDORS_OWN,
];

const formatOf = (item: JsonObject): LogFormat | undefined => FORMATS.find((format) => format.fits(item));

export const isMessage = (item: Json | undefined): boolean => isObject(item) && formatOf(item) !== undefined;

/** What these items tell of the request for the turn in the last of them. */
export function requestIn(items: readonly Json[]): JsonObject {
  const told = objectsIn(items).flatMap((item) => Object.entries(formatOf(item)?.requestIn?.(item) ?? {}));
  return Object.fromEntries(told.filter(([, value]) => value != null));
}

/** Whether a vendor's API could take the item as it is, which it could not a framework's. */
export function isVendors(item: Json): boolean {
  const format = formatOf(asObject(item)) ?? VENDORS_OWN;
  return format === GEMINI ? asObject(item).role !== undefined : format === BEDROCK || format === VENDORS_OWN;
}

/** A row that is written again, as after a retry or in a second export, adds nothing. */
function joinInto(earlier: Said, { text, calls }: Said): void {
  if (!earlier.text.endsWith(text)) earlier.text += text;
  earlier.calls.push(...calls.filter(({ id }) => id === undefined || earlier.calls.every((call) => call.id !== id)));
}

const hasParts = (value: Json | undefined): boolean => typeof value === "object" && value !== null;

const OF_A_CALL = /call|tool|function|^action|^arg|^parts$/i;
const OF_WORDS = /content|text|input|output|result|response|reply|answer|^role$/i;

/**
 * Whether a row in no known format can be done without. One that may be a call never can. Words are a turn that the
 * later ones rest on, so only a row that comes after the answer to a prompt may hold any.
 */
function isAside(item: JsonObject, isClosing: () => boolean): boolean {
  const keys = Object.keys(item).filter((key) => item[key] != null && typeof item[key] !== "number");
  const names = [...keys, ...[item.type, item.role, item.event].flatMap((name) => asText(name) ?? [])];
  const mayBeCall =
    names.some((name) => OF_A_CALL.test(name)) || [item.content, item.message, item.payload].some(hasParts);
  return !mayBeCall && (!names.some((name) => OF_WORDS.test(name)) || isClosing());
}

function rowsIn(item: Json): MessageRow[] | DataError {
  if (!isObject(item)) return new DataError("a message must be a mapping.", FORMATS_REMEDY);
  return readOrFault(() => (formatOf(item) ?? VENDORS_OWN).read(item));
}

function rowsOf(items: readonly Json[]): MessageRow[] {
  const seen = new Set<Json | undefined>();
  const read = items.map((item) => {
    const { uuid } = asObject(item);
    const isRepeat = uuid !== undefined && seen.has(uuid);
    seen.add(uuid);
    return isRepeat ? [] : rowsIn(item);
  });
  const rolesIn = (part: typeof read): string[] =>
    part.flatMap((rows) => (Array.isArray(rows) ? rows.map(({ role }) => role) : []));
  const closesAt = (index: number): boolean => {
    const before = rolesIn(read.slice(0, index));
    const [next] = rolesIn(read.slice(index));
    return next ? next === "user" && before.at(-1) === "assistant" : before.includes("assistant");
  };
  const hasMessages = read.some((rows) => Array.isArray(rows) && rows.length > 0);
  const all: MessageRow[] = [];
  for (const [index, rows] of read.entries()) {
    const item = items[index];
    if (Array.isArray(rows)) {
      for (const row of rows) if (row.role === "assistant") row.item = index;
      all.push(...rows);
    } else if (!hasMessages || !isObject(item) || !isAside(item, () => closesAt(index)))
      throw new DataError(rows.problem, rows.remedy, [index, ...rows.path]);
  }
  return all;
}

/** Whether the result of one of a message's calls comes only after the row `from`, in the same user turn. */
function isAnsweredLater({ calls }: Said, rows: readonly MessageRow[], from: number): boolean {
  const end = rows.findIndex((row, index) => index >= from && row.role === "user");
  const rest = rows.slice(from, end < 0 ? undefined : end);
  const isRepeated = (id: string): boolean =>
    rest.some((row) => row.role === "assistant" && row.calls.some((call) => call.id === id));
  return calls.some(
    ({ id }) => id !== undefined && !isRepeated(id) && rest.some((row) => row.role === "tool" && row.id === id),
  );
}

/** One row for each message. One model turn may be saved as several. */
export function readRows(items: readonly Json[]): MessageRow[] {
  const rows = rowsOf(items);
  // A log that gives all its messages one id does not tell their turns by it.
  const idsTell = new Set(rows.filter(({ turnId }) => turnId).map(({ turnId }) => turnId)).size > 1;
  const joined: MessageRow[] = [];
  const turns = new Map<string | undefined, Said>();
  for (const [index, row] of rows.entries()) {
    const last = joined.at(-1);
    if (row.role === "assistant") {
      const before = last?.role === "assistant" && last.isSubAgents === row.isSubAgents ? last : undefined;
      if (before && row.continues) {
        before.calls.push(...row.calls);
        continue;
      }
      const named = turns.get(row.turnId);
      // What the model said before it had a call's result belongs to that call's turn.
      const earlier =
        named && (idsTell || named === before) ? named : before && isAnsweredLater(before, rows, index) && before;
      if (earlier) {
        joinInto(earlier, row);
        continue;
      }
      if (row.turnId !== undefined) turns.set(row.turnId, row);
    }
    joined.push(row);
    if (row.role === "user") turns.clear();
  }
  return joined;
}

export const messageOfRow = ({ item, turnId, continues, isSubAgents, ...message }: MessageRow): Message => message;

/** Reads a conversation as a vendor or a framework writes it. */
export const readMessages = (items: readonly Json[]): Message[] => readRows(items).map(messageOfRow);
