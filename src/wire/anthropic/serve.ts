import { type JsonObject, objectsIn, toJson } from "../../core/json.js";
import { newId } from "../common.js";
import { namedEvents } from "../http.js";
import type { Api } from "../vendor.js";
import { writeAnthropicBlocks } from "./messages.js";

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

export const eventsOfMessage = ({
  content,
  stop_reason,
  stop_sequence = null,
  ...message
}: JsonObject): JsonObject[] => [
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
];

/** Messages as its provider answers, for the interceptor to play towards an agent. */
export const messagesServing: Pick<Api, "respond" | "stream"> = {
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
  stream: (response) => namedEvents(eventsOfMessage(response)),
};
