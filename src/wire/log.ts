import { atPath, DataError } from "../core/errors.js";
import { isObject, type Json, type JsonObject } from "../core/json.js";
import type { Message } from "../core/trace.js";
import { AI_SDK_MODEL } from "./logs/ai-sdk-model.js";
import { AI_SDK_UI } from "./logs/ai-sdk-ui.js";
import { BEDROCK } from "./logs/bedrock.js";
import { CLAUDE_CODE } from "./logs/claude-code.js";
import { FORMATS_REMEDY, type LogFormat } from "./logs/format.js";
import { GEMINI } from "./logs/gemini.js";
import { GEN_AI } from "./logs/gen-ai.js";
import { LANGCHAIN } from "./logs/langchain.js";
import { OPENAI_AGENTS } from "./logs/openai-agents.js";
import { PYDANTIC_AI } from "./logs/pydantic-ai.js";
import { VENDORS_OWN } from "./logs/vendors.js";

type Said = Message & { role: "assistant" };

// The first that fits an item reads it, so the more particular come first.
const FORMATS = [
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

/** Reads a conversation as a vendor or a framework writes it. */
export function readLog(items: readonly Json[]): Message[] {
  const messages: Message[] = [];
  const turns = new Map<string | undefined, Said>();
  const seen = new Set<Json | undefined>();
  for (const [index, item] of items.entries()) {
    const rows = atPath([index], () => {
      if (!isObject(item)) throw new DataError("a message must be a mapping.", FORMATS_REMEDY);
      const isRepeat = item.uuid !== undefined && seen.has(item.uuid);
      seen.add(item.uuid);
      return isRepeat ? [] : (formatOf(item) ?? VENDORS_OWN).read(item);
    });
    for (const { turn, continues, ...message } of rows) {
      const last = messages.at(-1);
      const earlier = continues && last?.role === "assistant" ? last : turns.get(turn);
      if (earlier && message.role === "assistant") {
        if (continues) earlier.calls.push(...message.calls);
        else joinInto(earlier, message);
        continue;
      }
      messages.push(message);
      if (turn !== undefined && message.role === "assistant") turns.set(turn, message);
      if (message.role === "user") turns.clear();
    }
  }
  return messages;
}
