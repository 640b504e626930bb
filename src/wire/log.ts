import { atPath, DataError } from "../core/errors.js";
import { isObject, type Json, type JsonObject } from "../core/json.js";
import type { Message } from "../core/trace.js";
import { AI_SDK_MODEL } from "./logs/ai-sdk-model.js";
import { AI_SDK_UI } from "./logs/ai-sdk-ui.js";
import { BEDROCK } from "./logs/bedrock.js";
import { CLAUDE_CODE } from "./logs/claude-code.js";
import { CODEX } from "./logs/codex.js";
import { FORMATS_REMEDY, type LogFormat, type Row } from "./logs/format.js";
import { GEMINI } from "./logs/gemini.js";
import { GEN_AI } from "./logs/gen-ai.js";
import { INSPECT } from "./logs/inspect.js";
import { LANGCHAIN } from "./logs/langchain.js";
import { MASTRA } from "./logs/mastra.js";
import { OPENAI_AGENTS } from "./logs/openai-agents.js";
import { PYDANTIC_AI } from "./logs/pydantic-ai.js";
import { VENDORS_OWN } from "./logs/vendors.js";

type Said = Message & { role: "assistant" };

// The first that fits an item reads it, so the more particular come first.
const FORMATS = [
  CODEX,
  MASTRA,
  INSPECT,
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

/** A row that is written again, as after a retry or in a second export, adds nothing. */
function joinInto(earlier: Said, { text, calls }: Said): void {
  if (!earlier.text.endsWith(text)) earlier.text += text;
  earlier.calls.push(...calls.filter(({ id }) => id === undefined || earlier.calls.every((call) => call.id !== id)));
}

function rowsOf(items: readonly Json[]): Row[] {
  const seen = new Set<Json | undefined>();
  return items.flatMap((item, index) =>
    atPath([index], () => {
      if (!isObject(item)) throw new DataError("a message must be a mapping.", FORMATS_REMEDY);
      const isRepeat = item.uuid !== undefined && seen.has(item.uuid);
      seen.add(item.uuid);
      return isRepeat ? [] : (formatOf(item) ?? VENDORS_OWN).read(item);
    }),
  );
}

/** Whether the result of one of a message's calls comes only after the row `from`, in the same user turn. */
function isAnsweredLater({ calls }: Said, rows: readonly Row[], from: number): boolean {
  const end = rows.findIndex((row, index) => index >= from && row.role === "user");
  const rest = rows.slice(from, end < 0 ? undefined : end);
  const isRepeated = (id: string): boolean =>
    rest.some((row) => row.role === "assistant" && row.calls.some((call) => call.id === id));
  return calls.some(
    ({ id }) => id !== undefined && !isRepeated(id) && rest.some((row) => row.role === "tool" && row.id === id),
  );
}

/** Reads a conversation as a vendor or a framework writes it. One model turn may be saved as several messages. */
export function readLog(items: readonly Json[]): Message[] {
  const rows = rowsOf(items);
  // A log that gives all its messages one id does not tell their turns by it.
  const idsTell = new Set(rows.filter((row) => row.role === "assistant" && row.turn).map(({ turn }) => turn)).size > 1;
  const messages: Message[] = [];
  const turns = new Map<string | undefined, Said>();
  for (const [index, { turn, continues, ...message }] of rows.entries()) {
    const last = messages.at(-1);
    if (message.role === "assistant") {
      const before = last?.role === "assistant" ? last : undefined;
      if (before && continues) {
        before.calls.push(...message.calls);
        continue;
      }
      const named = turns.get(turn);
      // What the model said before it had a call's result belongs to that call's turn.
      const earlier =
        named && (idsTell || named === before) ? named : before && isAnsweredLater(before, rows, index) && before;
      if (earlier) {
        joinInto(earlier, message);
        continue;
      }
      if (turn !== undefined) turns.set(turn, message);
    }
    messages.push(message);
    if (message.role === "user") turns.clear();
  }
  return messages;
}
