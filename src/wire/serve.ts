import { randomUUID } from "node:crypto";
import { asObject, type JsonObject, objectsIn, toJson } from "../core/json.js";
import type { ModelCall } from "../core/trace.js";
import { writeAnthropicBlocks } from "./anthropic.js";
import { writeChatMessage } from "./chat.js";
import { writeResponsesCall } from "./responses.js";
import type { WireName } from "./types.js";

/** A provider's side of a format, which the interceptor plays towards an agent. */
export interface Serving {
  respond(model: string, text: string, calls: ModelCall[]): JsonObject;
  /** A whole response as the server-sent events that would have built it. */
  stream(response: JsonObject, request: JsonObject): string;
}

const newId = (prefix: string): string => `${prefix}${randomUUID().replaceAll("-", "")}`;
const named = (events: JsonObject[]): string =>
  events.map((event) => `event: ${event.type}\ndata: ${toJson(event)}\n\n`).join("");

const chat: Serving = {
  respond: (model, text, calls) => ({
    id: newId("chatcmpl-"),
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [
      {
        index: 0,
        message: writeChatMessage({ role: "assistant", text, calls }),
        finish_reason: calls.length > 0 ? "tool_calls" : "stop",
      },
    ],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  }),
  stream({ choices, usage, ...rest }, request) {
    const chunks: JsonObject[] = objectsIn(choices).flatMap(({ message, finish_reason }, index) => {
      const calls = objectsIn(asObject(message).tool_calls).map((call, position) => ({ index: position, ...call }));
      const delta = { ...asObject(message), tool_calls: calls.length > 0 ? calls : undefined };
      return [{ choices: [{ index, delta, finish_reason: null }] }, { choices: [{ index, delta: {}, finish_reason }] }];
    });
    if (asObject(request.stream_options).include_usage) chunks.push({ choices: [], usage });
    return `${chunks.map((chunk) => `data: ${toJson({ ...rest, object: "chat.completion.chunk", ...chunk })}\n\n`).join("")}data: [DONE]\n\n`;
  },
};

function itemEvents(item: JsonObject, output_index: number): JsonObject[] {
  const at = { item_id: item.id, output_index };
  const isCall = item.type === "function_call";
  const parts = item.type === "message" ? objectsIn(item.content) : [];
  const empty = isCall ? { arguments: "" } : parts.length > 0 ? { content: [] } : {};
  return [
    { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
    ...parts.flatMap((part, content_index): JsonObject[] => [
      { type: "response.content_part.added", ...at, content_index, part: { ...part, text: "" } },
      { type: "response.output_text.delta", ...at, content_index, delta: part.text ?? "", logprobs: [] },
      { type: "response.output_text.done", ...at, content_index, text: part.text ?? "", logprobs: [] },
      { type: "response.content_part.done", ...at, content_index, part },
    ]),
    ...(isCall
      ? [
          { type: "response.function_call_arguments.delta", ...at, delta: item.arguments },
          { type: "response.function_call_arguments.done", ...at, name: item.name, arguments: item.arguments },
        ]
      : []),
    { type: "response.output_item.done", output_index, item },
  ];
}

const responses: Serving = {
  respond: (model, text, calls) => ({
    id: newId("resp_"),
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    status: "completed",
    model,
    output: [
      ...(text || calls.length === 0
        ? [
            {
              type: "message",
              id: newId("msg_"),
              role: "assistant",
              status: "completed",
              content: [{ type: "output_text", text, annotations: [] }],
            },
          ]
        : []),
      ...calls.map((call) => ({ id: newId("fc_"), status: "completed", ...writeResponsesCall(call) })),
    ],
    usage: {
      input_tokens: 0,
      output_tokens: 0,
      total_tokens: 0,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),
  stream(response) {
    const created = { type: "response.created", response: { ...response, status: "in_progress", output: [] } };
    const events = [
      created,
      ...objectsIn(response.output).flatMap(itemEvents),
      { type: "response.completed", response },
    ];
    return named(events.map((event, sequence_number) => ({ ...event, sequence_number })));
  },
};

function blockParts(block: JsonObject): [empty: JsonObject, ...deltas: JsonObject[]] {
  if (block.type === "text") return [{ text: "" }, { type: "text_delta", text: block.text }];
  if (block.type === "thinking")
    return [
      { thinking: "", signature: "" },
      { type: "thinking_delta", thinking: block.thinking },
      { type: "signature_delta", signature: block.signature },
    ];
  return block.input === undefined
    ? [{}]
    : [{ input: {} }, { type: "input_json_delta", partial_json: toJson(block.input) }];
}

const anthropic: Serving = {
  respond: (model, text, calls) => ({
    id: newId("msg_"),
    type: "message",
    role: "assistant",
    model,
    content: writeAnthropicBlocks(text, calls),
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  }),
  stream: ({ content, stop_reason, stop_sequence = null, ...message }) =>
    named([
      { type: "message_start", message: { ...message, content: [], stop_reason: null, stop_sequence: null } },
      ...objectsIn(content).flatMap((block, index) => {
        const [empty, ...deltas] = blockParts(block);
        const start = { type: "content_block_start", index, content_block: { ...block, ...empty } };
        return [
          start,
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason, stop_sequence }, usage: message.usage },
      { type: "message_stop" },
    ]),
};

export const SERVING: Record<WireName, Serving> = { openai: chat, "openai-responses": responses, anthropic };
