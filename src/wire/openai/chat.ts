import { asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import type { Message, ModelCall } from "../../core/trace.js";
import {
  argumentsText,
  customInput,
  extraFor,
  FURTHER_CHOICE,
  readCall,
  toolsField,
  unknownIn,
  unknownTypeIn,
  withResultsTogether,
  withUniqueIds,
  writeTools,
} from "../common.js";
import { attachmentsIn, contentOf, wordsIn } from "../parts.js";
import { sentBackIn } from "../sent-back.js";
import type { Turn, Wire } from "../types.js";
import { chatAmendments, withThoughtSignature } from "./amendments.js";
import { ofBothApis, tokensOf } from "./common.js";
import { chatParts } from "./parts.js";

export function readChatCall(raw: JsonObject): ModelCall {
  const id = asText(raw.id);
  if (isObject(raw.custom))
    return { id, tool: String(raw.custom.name), args: { input: raw.custom.input }, custom: true };
  const body = isObject(raw.function) ? raw.function : raw;
  return readCall(id, body.name, body.arguments ?? body.args);
}

const writeChatCall = (call: ModelCall): JsonObject =>
  call.custom
    ? { id: call.id, type: "custom", custom: { name: call.tool, input: customInput(call) } }
    : { id: call.id, type: "function", function: { name: call.tool, arguments: argumentsText(call) } };

export function writeChatMessage(message: Message): JsonObject {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.id, content: message.text };
  if (message.role === "user") return { role: "user", content: contentOf(message, chatParts) };
  if (message.role === "system") return { role: "system", content: message.text };
  const { reasoning, signature } = sentBackIn(message);
  const said = { role: "assistant", content: message.text, ...(reasoning ? { reasoning_content: reasoning } : {}) };
  const [first, ...others] = message.calls.map(writeChatCall);
  if (!first) return said;
  return {
    ...said,
    content: message.text || null,
    tool_calls: [signature ? withThoughtSignature(first, signature) : first, ...others],
  };
}

/** A result takes only text here, so its pictures follow the turn's last result in the user's role. */
const writeMessages = (messages: readonly Message[]): JsonObject[] =>
  withResultsTogether(messages).flatMap((message): JsonObject[] => {
    if (!Array.isArray(message)) return [writeChatMessage(message)];
    const parts = message.flatMap((result) => attachmentsIn(result.parts));
    const shown: Message[] = parts.length > 0 ? [{ role: "user", text: "", parts }] : [];
    return [...message, ...shown].map(writeChatMessage);
  });

function writeTool(tool: Tool): Json {
  if (tool.kind === "builtin") return tool.extra ?? null;
  const { name, description, parameters, strict, kind } = tool;
  return { type: kind, [kind]: { name, description, parameters, strict, ...extraFor(tool, "chat") }, ...tool.outer };
}

const KNOWN_PARTS = /^(text|thinking|reasoning|refusal|reference)$/;
const STOPS: Record<string, Turn["stop"]> = {
  stop: "done",
  tool_calls: "done",
  // What compatible servers say for those two.
  eos: "done",
  eos_token: "done",
  end_turn: "done",
  stop_sequence: "done",
  tool_call: "done",
  tool_use: "done",
  length: "truncated",
  model_length: "truncated",
  content_filter: "filtered",
};

export const chatWire: Wire = {
  ...ofBothApis,
  history: "messages",
  textType: "text",
  writeTool,
  writeMessages,
  amendments: chatAmendments,

  request: ({ model, system, tools, params }, messages) => ({
    model,
    messages: [...(system ? [{ role: "system", content: system }] : []), ...writeMessages(messages)],
    ...toolsField(writeTools(tools, writeTool)),
    ...params,
  }),

  readTurn(response) {
    const [choice, ...others] = objectsIn(response.choices);
    if (!choice || !isObject(choice.message) || choice.error || choice.finish_reason === "error") return undefined;
    const { message } = choice;
    // Some servers end a turn that holds calls with "stop", so calls are read whatever the reason.
    const calls = withUniqueIds(objectsIn(message.tool_calls), "id");
    const parts = [...objectsIn(message.content), ...(message.function_call ? [{ type: "function_call" }] : [])];
    const callsElsewhere = others.some((other) => objectsIn(asObject(other.message).tool_calls).length > 0);
    return {
      text: wordsIn(message.content),
      calls: calls.map(readChatCall),
      stop: message.refusal ? "filtered" : (STOPS[String(choice.finish_reason).toLowerCase()] ?? "done"),
      unknown: callsElsewhere
        ? FURTHER_CHOICE
        : unknownIn(choice.finish_reason, STOPS, unknownTypeIn(parts, KNOWN_PARTS)),
      items: [{ role: "assistant", ...message, tool_calls: calls.length > 0 ? calls : undefined }],
    };
  },

  readTokens(response) {
    const usage = asObject(response.usage);
    return tokensOf(usage.prompt_tokens, usage.completion_tokens, usage.total_tokens, usage.prompt_tokens_details);
  },
};
