// Strands, whose events hold blocks in the shape of Bedrock's Converse.
import { type Json, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { readText } from "../../../wire/common.js";
import { readMessages } from "../../messages/read.js";
import { type Convention, messagesIn, said } from "../span.js";

export const strands: Convention = ({ attributes, events }) => {
  const operation = attributes["gen_ai.operation.name"];
  if (operation === "execute_event_loop_cycle") return { kind: "frame" };
  const last = (name: string, key: string): Json | undefined =>
    events.findLast((event) => event.name === name)?.attributes[key];
  const choice = last("gen_ai.choice", "message");
  const blocks = parsed(choice);
  if (operation === "execute_tool") {
    const result = Array.isArray(blocks) ? readText(blocks) || blocks : undefined;
    const error = attributes["gen_ai.tool.status"] === "error" ? readText(blocks) : undefined;
    return { args: last("gen_ai.tool.message", "content"), result, error };
  }
  if (typeof choice !== "string" || choice.startsWith("{")) return undefined;
  const told = events.filter(({ name }) => /^gen_ai\.(user|tool)\.message$/.test(name));
  const input = (): Message[] =>
    readMessages(told.map((event) => ({ role: "user", content: parsed(event.attributes.content) })));
  if (operation === "invoke_agent")
    return { input: told.length > 0 ? input : undefined, output: () => said(choice.trimEnd()) };
  return {
    input,
    output: () => messagesIn(Array.isArray(blocks) ? { role: "assistant", content: blocks } : choice),
  };
};
