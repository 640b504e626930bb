// OpenInference, which Phoenix and Arize use.
import { once } from "../../../core/collections.js";
import { asObject, isObject, type Json, type JsonObject, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { isInstruction } from "../../../wire/request.js";
import { isMessage, isVendors, readMessages } from "../../messages/read.js";
import { fieldsSent, itemsSent } from "../../requests/payloads.js";
import { type RequestFields, requestFieldsIn } from "../../requests/read.js";
import { type Convention, flattenedUnder, ifMapping, itemsOf, messagesIn } from "../span.js";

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

/** `input.value` is the request's body or its list of items, where the vendor's own client was watched. */
function requestIn(attributes: JsonObject): RequestFields {
  const body = parsed(attributes["input.value"]);
  const items: Json[] = isObject(body) || Array.isArray(body) ? itemsSent(body) : [];
  const fields = fieldsOf(attributes);
  if (items.length === 0 || isMessage(body) || !items.every((item) => isMessage(item) && isVendors(item)))
    return { fields };
  // Responses repeats the prompt and the tools in its answer.
  const { object, instructions, tools } = ifMapping(attributes["output.value"]) ?? {};
  const first = (key: string): Json | undefined => attributes[`llm.input_messages.0.message.${key}`];
  const system = first("role") === "system" && !items.some(isInstruction) ? first("content") : undefined;
  const echoed = object === "response" ? { instructions, tools: tools ?? fields.tools } : {};
  const all: JsonObject = { ...fields, ...echoed, ...requestFieldsIn(fieldsSent(body)) };
  return { fields: all.instructions || all.systemInstruction ? all : { system, ...all }, items };
}

export const openInference: Convention = ({ attributes, name }) => {
  const kind = attributes["openinference.span.kind"];
  if (kind === undefined) return undefined;
  if (kind === "LLM") {
    const request = once(() => requestIn(attributes));
    return {
      kind: "request",
      request,
      input: () => messagesUnder(attributes, "llm.input_messages") ?? messagesIn(request().items),
      output: () => messagesUnder(attributes, "llm.output_messages"),
    };
  }
  if (kind === "AGENT") return { kind: "frame", agent: attributes["agent.name"] ?? name };
  // The model's own call to transfer stands for a handoff.
  const isHandoff = attributes["tool.name"] === undefined && /^handoff\b/.test(name);
  if (kind !== "TOOL" || isHandoff) return { kind: "frame", isGuardrail: kind === "GUARDRAIL" };
  return {
    kind: "tool",
    tool: attributes["tool.name"] ?? attributes["gen_ai.tool.name"] ?? name,
    callId: attributes["tool.id"] ?? attributes["tool_call.id"],
    args: ifMapping(attributes["input.value"]),
    result: attributes["output.value"],
  };
};
