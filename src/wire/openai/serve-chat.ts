import { asObject, type JsonObject, objectsIn, toJson } from "../../core/json.js";
import { newId } from "../common.js";
import { eventStream } from "../http.js";
import type { Api } from "../vendor.js";
import { writeChatMessage } from "./chat.js";

/** Chat Completions as its provider answers, for the interceptor to play towards an agent. */
export const chatServing: Pick<Api, "respond" | "stream"> = {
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
  stream({ choices, usage, ...rest }, { body: request }) {
    const chunks: JsonObject[] = objectsIn(choices).flatMap(({ message, finish_reason }, index) => {
      const calls = objectsIn(asObject(message).tool_calls).map((call, position) => ({ index: position, ...call }));
      const delta = { ...asObject(message), tool_calls: calls.length > 0 ? calls : undefined };
      return [{ choices: [{ index, delta, finish_reason: null }] }, { choices: [{ index, delta: {}, finish_reason }] }];
    });
    if (asObject(request.stream_options).include_usage) chunks.push({ choices: [], usage });
    const events = chunks.map((chunk) => toJson({ ...rest, object: "chat.completion.chunk", ...chunk }));
    return eventStream([...events, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""));
  },
};
