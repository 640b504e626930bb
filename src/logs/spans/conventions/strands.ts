// Strands, whose events hold blocks in the shape of Bedrock's Converse.
import { type Json, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { textOfContent } from "../../../wire/common.js";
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
    const result = Array.isArray(blocks) ? textOfContent(blocks) || blocks : undefined;
    const error = attributes["gen_ai.tool.status"] === "error" ? textOfContent(blocks) : undefined;
    return { args: last("gen_ai.tool.message", "content"), result, error };
  }
  if (typeof choice !== "string" || choice.startsWith("{")) return undefined;
  const told = events
    .filter(({ name }) => /^gen_ai\.(user|assistant|tool)\.message$/.test(name))
    .map((event) => ({
      role: event.name.includes("assistant") ? "assistant" : "user",
      content: parsed(event.attributes.content),
    }));
  const input = (): Message[] => readMessages(told);
  if (operation === "invoke_agent")
    return { input: told.length > 0 ? input : undefined, output: () => said(choice.trimEnd()) };
  return {
    input,
    request: () => ({ fields: { system: parsed(last("gen_ai.system.message", "content")) }, items: told }),
    output: () => messagesIn(Array.isArray(blocks) ? { role: "assistant", content: blocks } : choice),
  };
};
