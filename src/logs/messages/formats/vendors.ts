// Chat Completions, Responses and Anthropic's Messages.

import { DataError } from "../../../core/errors.js";
import { asList, asText, type Json, type JsonObject, objectsIn, valueAt } from "../../../core/json.js";
import { show } from "../../../core/text.js";
import type { Message, ToolMessage } from "../../../core/trace.js";
import { KNOWN_BLOCKS, readAnthropicCalls } from "../../../wire/anthropic/messages.js";
import { textOfContent } from "../../../wire/common.js";
import { readChatCall } from "../../../wire/openai/chat.js";
import { readNativeResult } from "../../../wire/openai/native.js";
import { ASIDES, readResponsesCall } from "../../../wire/openai/responses.js";
import { readResult, wordsIn } from "../../../wire/parts.js";
import { keeping } from "../../../wire/sent-back.js";
import { FORMATS_REMEDY, type LogFormat, type MessageRow, refusePart } from "./format.js";

const isText = (part: JsonObject): boolean =>
  typeof part.text === "string" && !/thinking|reasoning/.test(String(part.type));
const isFlagged = (item: JsonObject): boolean =>
  item.is_error === true || item.isError === true || item.status === "error" || item.status === "failed";

// Parts that can stand for no call and no result.
const HARMLESS =
  /^((input_|output_)?(text|image|audio|file)|image_url|video_url|document|search_result|container_upload|refusal|reasoning)$/;
// The keys under which other formats keep a message's calls.
const CALLS_ELSEWHERE = ["parts", "toolCalls", "toolInvocations", "functionCall"];

function refuseUnknown([part]: readonly JsonObject[]): void {
  if (part) refusePart(String(part.type ?? Object.keys(part)[0]));
}

const resultOf = (id: Json | undefined, content: Json | undefined, item: JsonObject): ToolMessage =>
  readResult(textOfContent(content), { id, content, failed: isFlagged(item) });

function readUser(item: JsonObject): Message[] {
  if (!Array.isArray(item.content)) return [{ role: "user", text: textOfContent(item.content) }];
  const blocks = objectsIn(item.content);
  const results = blocks.filter((block) => block.type === "tool_result");
  const parts = blocks.filter((block) => block.type !== "tool_result");
  refuseUnknown(parts.filter((part) => !isText(part) && !HARMLESS.test(String(part.type))));
  // Text beside results is a framework's note to the model, not a new user turn.
  if (results.length === 0)
    return [{ role: "user", text: textOfContent(parts), parts: parts.every(isText) ? undefined : parts }];
  return results.map((block) => resultOf(block.tool_use_id, block.content, block));
}

/** The calls that Anthropic ran itself, each with its result. It refuses one without the other. */
function hostedIn(blocks: readonly JsonObject[]): JsonObject[] {
  const hasResult = (id: string | undefined): boolean => blocks.some((block) => block.tool_use_id === id);
  const ids = readAnthropicCalls(blocks).flatMap(({ id, hosted }) => (id && hosted && hasResult(id) ? id : []));
  return blocks.filter((block) => ids.includes(String(block.id ?? block.tool_use_id)));
}

function readAssistant(item: JsonObject): MessageRow {
  const blocks = objectsIn(item.content);
  refuseUnknown(
    blocks.filter(
      (block) => !isText(block) && !KNOWN_BLOCKS.test(String(block.type)) && !HARMLESS.test(String(block.type)),
    ),
  );
  const elsewhere = CALLS_ELSEWHERE.find((key) => item[key] !== undefined && objectsIn(asList(item[key])).length > 0);
  if (elsewhere)
    throw new DataError(`a message has "${elsewhere}", which is in no format that routecheck reads.`, FORMATS_REMEDY);
  const calls = [
    ...objectsIn([...asList(item.tool_calls), ...asList(item.function_call)]).map(readChatCall),
    ...readAnthropicCalls(blocks),
  ];
  return {
    role: "assistant",
    text: wordsIn(item.content),
    calls,
    turnId: asText(item.id),
    ...keeping({
      reasoning: item.reasoning_content,
      phase: item.phase,
      signature: valueAt(item, ["tool_calls", 0, "extra_content", "google", "thought_signature"]),
      hosted: hostedIn(blocks),
    }),
  };
}

function readItem(item: JsonObject): MessageRow[] {
  const { role, type } = item;
  const call = readResponsesCall(item);
  // Responses lists the calls of one turn as separate items.
  if (call) return [{ role: "assistant", text: "", calls: [call], continues: true }];
  if (role === "user") return readUser(item);
  if (role === "assistant") return [readAssistant(item)];
  if (role === "system" || role === "developer") return [{ role: "system", text: textOfContent(item.content) }];
  if (role === "tool" || role === "function") return [resultOf(item.tool_call_id, item.content, item)];
  if (type === "function_call_output" || type === "custom_tool_call_output") {
    const custom = type === "custom_tool_call_output" || undefined;
    return [{ ...resultOf(item.call_id, item.output, item), custom }];
  }
  const native = readNativeResult(item);
  if (native) return [native];
  if (role === undefined && (ASIDES.test(String(type)) || String(type).startsWith("mcp_approval_"))) return [];
  throw new DataError(
    `a message has the unknown ${role === undefined ? `type ${show(type)}` : `role ${show(role)}`}.`,
    FORMATS_REMEDY,
  );
}

export const VENDORS_OWN: LogFormat = {
  fits: ({ role, call_id, type }) =>
    role !== undefined ||
    call_id !== undefined ||
    /_call$|^reasoning(_deadline)?$|^(configuration_update|current_time_reminder)$/.test(String(type)),
  read: readItem,
  requestIn: ({ role, model, name }) => (role === "assistant" ? { model, agent: name } : {}),
};
