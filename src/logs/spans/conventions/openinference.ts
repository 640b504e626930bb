// OpenInference, which Phoenix and Arize use.
import { asObject, type JsonObject } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { readMessages } from "../../messages/read.js";
import { type Convention, flattenedUnder, ifMapping, itemsOf } from "../span.js";

function asChatMessage(item: JsonObject): JsonObject {
  const {
    role = "assistant",
    content,
    contents,
    tool_calls,
    tool_call_id,
    function_call_name,
    function_call_arguments_json,
  } = asObject(item.message);
  const parts = itemsOf(contents).map((part) => asObject(part.message_content));
  const texts = parts.filter(({ type = "text" }) => type === "text").map(({ text }) => text ?? "");
  return {
    role: role === "model" ? "assistant" : role,
    content: content ?? texts.join(""),
    tool_calls: itemsOf(tool_calls).map((call) => asObject(call.tool_call)),
    function_call: function_call_name
      ? { name: function_call_name, arguments: function_call_arguments_json }
      : undefined,
    tool_call_id,
  };
}

function messagesUnder(attributes: JsonObject, prefix: string): Message[] | undefined {
  const items = flattenedUnder(attributes, prefix);
  return items && readMessages(items.map(asChatMessage));
}

const fieldsOf = (attributes: JsonObject): JsonObject => ({
  model: attributes["llm.model_name"],
  tools: flattenedUnder(attributes, "llm.tools")?.map(({ tool }) => asObject(tool).json_schema ?? null),
  ...ifMapping(attributes["llm.invocation_parameters"]),
});

export const openInference: Convention = ({ attributes, name }) => {
  const kind = attributes["openinference.span.kind"];
  if (kind === undefined) return undefined;
  if (kind === "LLM")
    return {
      kind: "request",
      request: () => ({ fields: fieldsOf(attributes) }),
      input: () => messagesUnder(attributes, "llm.input_messages"),
      output: () => messagesUnder(attributes, "llm.output_messages"),
    };
  if (kind === "AGENT") return { kind: "frame", agent: attributes["agent.name"] ?? name };
  // The model's own call to transfer stands for a handoff.
  const isHandoff = attributes["tool.name"] === undefined && /^handoff\b/.test(name);
  if (kind !== "TOOL" || isHandoff) return { kind: "frame" };
  return {
    kind: "tool",
    tool: attributes["tool.name"] ?? attributes["gen_ai.tool.name"] ?? name,
    callId: attributes["tool.id"] ?? attributes["tool_call.id"],
    args: ifMapping(attributes["input.value"]),
    result: attributes["output.value"],
  };
};
