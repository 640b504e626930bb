// OpenLLMetry's own attributes. Its newer releases write a model's messages by the GenAI conventions.
import { asObject, type Json, type JsonObject, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { readMessages } from "../../messages/read.js";
import { type Convention, flattenedUnder, ifMapping, itemsOf, under } from "../span.js";

function messagesUnder(attributes: JsonObject, prefix: string): Message[] | undefined {
  const items = flattenedUnder(attributes, prefix)?.filter(
    (item) => "content" in item || "tool_calls" in item || "function_call" in item,
  );
  return items?.length
    ? readMessages(items.map((item) => ({ role: "assistant", ...item, tool_calls: itemsOf(item.tool_calls) })))
    : undefined;
}

/** A decorated function's input is `{args, kwargs}`, and a LangChain tool's is `{inputs}`. */
function argumentsIn(input: Json | undefined): Json | undefined {
  const written = ifMapping(input);
  if (!written || "input_str" in written || "inputs" in written)
    return ifMapping(written?.inputs) ?? ifMapping(written?.input_str);
  if (!Array.isArray(written.args)) return written;
  return written.args.length === 0 ? written.kwargs : undefined;
}

const toolsIn = (attributes: JsonObject): Json | undefined =>
  flattenedUnder(attributes, "llm.request.functions")?.map((tool) => ({
    ...tool,
    parameters: parsed(tool.parameters),
  }));

export const openLlmetry: Convention = ({ attributes }) => {
  const kind = attributes["traceloop.span.kind"];
  if (kind === "tool") {
    const output = parsed(attributes["traceloop.entity.output"]);
    const args = argumentsIn(attributes["traceloop.entity.input"]);
    return { kind, tool: attributes["traceloop.entity.name"], args, result: asObject(output).output ?? output };
  }
  const isRequest =
    /^(chat|completion)$/.test(String(attributes["llm.request.type"])) ||
    Object.keys(attributes).some((key) => key.startsWith("gen_ai.completion.0."));
  const agent = kind === "agent" && attributes["traceloop.entity.name"];
  if (!isRequest) return kind === undefined ? undefined : { kind: "frame", agent };
  return {
    kind: "request",
    request: () => ({ fields: { ...under(attributes, "gen_ai.request."), tools: toolsIn(attributes) } }),
    input: () => messagesUnder(attributes, "gen_ai.prompt"),
    output: () => messagesUnder(attributes, "gen_ai.completion"),
  };
};
