// OpenTelemetry's GenAI conventions, with the messages in attributes or in events.
import { asObject, type Json, type JsonObject, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { wordsIn } from "../../../wire/parts.js";
import { readMessages } from "../../messages/read.js";
import { type Convention, messagesIn, type Span, type SpanFacts, under } from "../span.js";

const KINDS: Record<string, SpanFacts["kind"]> = {
  chat: "request",
  generate_content: "request",
  text_completion: "request",
  execute_tool: "tool",
  invoke_agent: "agent",
};
const FRAMES = /^(create_agent|invoke_workflow|agent_step|embeddings|retrieval|rerank)$/;

const found = ({ attributes, events }: Span, key: string): Json | undefined =>
  [attributes, ...events.map((event) => event.attributes)].map((where) => where[key]).find((value) => value != null);

/** Earlier versions have one event for each message, in the shape of Chat Completions. */
function fromEvents({ events }: Span, names: RegExp): Message[] | undefined {
  const messageOf = ({ name, attributes }: Span["events"][number]): JsonObject => {
    const body = asObject(parsed(attributes["gen_ai.event.content"]) ?? attributes);
    const message = name === "gen_ai.choice" ? asObject(parsed(body.message)) : body;
    const role = name === "gen_ai.choice" ? "assistant" : name.split(".")[1];
    return { role, content: message.content, tool_calls: parsed(message.tool_calls), tool_call_id: message.id };
  };
  const own = events.filter(({ name }) => names.test(name));
  return own.length > 0 ? readMessages(own.map(messageOf)) : undefined;
}

function fieldsOf(span: Span): JsonObject {
  const system = found(span, "gen_ai.system_instructions");
  const written = parsed(system);
  return {
    ...under(span.attributes, "gen_ai.request."),
    system: Array.isArray(written) ? wordsIn(written) : system,
    tools: found(span, "gen_ai.tool.definitions"),
  };
}

export const genAi: Convention = (span) => {
  const operation = String(span.attributes["gen_ai.operation.name"]);
  const kind = Object.hasOwn(KINDS, operation) ? KINDS[operation] : undefined;
  if (!kind) return FRAMES.test(operation) ? { kind: "frame" } : undefined;
  if (kind !== "tool")
    return {
      kind,
      agent: span.attributes["gen_ai.agent.name"],
      request: () => ({ fields: fieldsOf(span) }),
      input: () =>
        messagesIn(found(span, "gen_ai.input.messages")) ??
        fromEvents(span, /^gen_ai\.(system|user|assistant|tool)\.message$/),
      output: () => messagesIn(found(span, "gen_ai.output.messages")) ?? fromEvents(span, /^gen_ai\.choice$/),
    };
  return {
    kind,
    tool: found(span, "gen_ai.tool.name") ?? span.name.replace(/^execute_tool /, ""),
    callId: found(span, "gen_ai.tool.call.id"),
    args: found(span, "gen_ai.tool.call.arguments"),
    result: found(span, "gen_ai.tool.call.result"),
  };
};
