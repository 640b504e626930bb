import { type JsonObject, objectsIn } from "../../core/json.js";
import { newId } from "../common.js";
import { namedEvents } from "../http.js";
import type { Api } from "../vendor.js";
import { writeResponsesCall } from "./responses.js";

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

/** Responses as its provider answers, for the interceptor to play towards an agent. */
export const responsesServing: Pick<Api, "respond" | "stream"> = {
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
    return namedEvents(events.map((event, sequence_number) => ({ ...event, sequence_number })));
  },
};
