// LangChain's messages, from messages_to_dict, dumpd, model_dump or toJSON.

import { DataError } from "../../../core/errors.js";
import { asList, asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../../core/json.js";
import type { ModelCall } from "../../../core/trace.js";
import { readAnthropicCall } from "../../../wire/anthropic/messages.js";
import { asWritten } from "../../../wire/common.js";
import { readChatCall } from "../../../wire/openai/chat.js";
import { readResponsesCall } from "../../../wire/openai/responses.js";
import { partsIn, readResult } from "../../../wire/parts.js";
import { keeping } from "../../../wire/sent-back.js";
import { FORMATS_REMEDY, type LogFormat, type MessageRow } from "./format.js";

const KINDS = /^(human|ai|system|tool|function|chat|generic|remove)(message(chunk)?)?$/i;
const ROLES: Record<string, string> = { user: "human", assistant: "ai", developer: "system" };

const nameOf = ({ lc, id, type }: JsonObject): string => String(lc === undefined ? type : asList(id).at(-1));

function textIn(content: Json | undefined): string {
  if (!Array.isArray(content)) return asWritten(content);
  const isText = (block: JsonObject): boolean => block.type === undefined || /text$/.test(String(block.type));
  return content
    .map((block) => (isObject(block) ? (isText(block) && asText(block.text)) || "" : asWritten(block)))
    .join("");
}

function callIn(block: JsonObject): ModelCall | undefined {
  if (block.type === "server_tool_call") return { ...readChatCall(block), hosted: true };
  if (block.type === "tool_call" || block.type === "invalid_tool_call") return readChatCall(block);
  return readAnthropicCall(block) ?? readResponsesCall(block);
}

/** The provider's own form of a call may stand beside LangChain's, and then is the same call. */
function callsIn({ tool_calls, invalid_tool_calls, additional_kwargs, content }: JsonObject): ModelCall[] {
  const parsed = objectsIn([tool_calls, invalid_tool_calls].flat()).map(readChatCall);
  const raw = asObject(additional_kwargs);
  const inContent = objectsIn(content).flatMap((block) => callIn(block) ?? []);
  const own = [
    parsed,
    objectsIn([raw.tool_calls, raw.function_call].flat()).map(readChatCall),
    inContent.filter(({ hosted }) => !hosted),
  ];
  return [...inContent.filter(({ hosted }) => hosted), ...(own.find((calls) => calls.length > 0) ?? [])];
}

const bodyOf = (item: JsonObject): JsonObject => objectsIn([item.kwargs, item.data])[0] ?? item;

function read(item: JsonObject): MessageRow[] {
  const body = bodyOf(item);
  const named = KINDS.exec(nameOf(item))?.[1]?.toLowerCase() ?? "chat";
  const kind = named === "chat" || named === "generic" ? (ROLES[String(body.role)] ?? String(body.role)) : named;
  const text = textIn(body.content);
  if (kind === "human") return [{ role: "user", text, parts: partsIn(body.content) }];
  if (kind === "system") return [{ role: "system", text }];
  if (kind === "ai") {
    const reasoning = asObject(body.additional_kwargs).reasoning_content;
    return [{ role: "assistant", text, calls: callsIn(body), turnId: asText(body.id), ...keeping({ reasoning }) }];
  }
  if (kind === "remove") return [];
  if (kind !== "tool" && kind !== "function")
    throw new DataError(`a message has the unknown role "${kind}".`, FORMATS_REMEDY);
  const { tool_call_id: id, name: tool, content, status } = body;
  return [readResult(text, { id, tool, content, failed: status === "error" })];
}

export const LANGCHAIN: LogFormat = {
  fits: (item) =>
    "invalid_tool_calls" in item ||
    // Langfuse gives a message a role, and may leave its calls here.
    (item.role === "assistant" && item.additional_kwargs !== undefined) ||
    (KINDS.test(nameOf(item)) && (isObject(item.kwargs) || isObject(item.data) || "content" in item)),
  read,
  requestIn(item) {
    const { name, response_metadata } = bodyOf(item);
    const { model_name, model } = asObject(response_metadata);
    return /^ai/i.test(nameOf(item)) ? { agent: name, model: model_name ?? model } : {};
  },
};
