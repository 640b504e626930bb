// Chat Completions' older way to offer tools, with `functions` and `function_call`.

import { isObject, type JsonObject, objectsIn, omit } from "../../core/json.js";

/** The older form has no ids. A result answers the call before it. */
function withToolCalls(messages: readonly JsonObject[]): JsonObject[] {
  let id = "";
  return messages.map((message, index) => {
    if (message.role === "function") return { role: "tool", tool_call_id: id, content: message.content };
    if (!isObject(message.function_call)) return message;
    id = `call_${index}`;
    const call = { id, type: "function", function: message.function_call };
    return { ...omit(message, ["function_call"]), tool_calls: [call] };
  });
}

/** The same request in the newer form, which the model reads alike. Its list of functions is read as any tools are. */
export function withoutFunctions(request: JsonObject): JsonObject {
  const { function_call: choice, ...rest } = request;
  const messages = objectsIn(request.messages);
  if (choice === undefined && !messages.some(({ role }) => role === "function")) return request;
  const forced = isObject(choice) ? { type: "function", function: choice } : choice;
  return { ...rest, ...(forced ? { tool_choice: forced } : {}), messages: withToolCalls(messages) };
}
