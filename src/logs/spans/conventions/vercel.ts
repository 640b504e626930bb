// The AI SDK's own attributes.
import { DataError } from "../../../core/errors.js";
import { asObject, asText, type JsonObject, objectsIn, parsed } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { readCall } from "../../../wire/common.js";
import { type Convention, messagesIn, said, under } from "../span.js";

function outputIn(attributes: JsonObject): Message[] | undefined {
  const text = asText(attributes["ai.response.text"] ?? attributes["ai.response.object"]);
  const written = parsed(attributes["ai.response.toolCalls"]);
  if (written == null) return said(text);
  if (!Array.isArray(written)) throw new DataError("its calls are cut off, or are not JSON.", "");
  const calls = objectsIn(written).map(({ toolCallId, toolName, input, args }) => {
    const call = readCall(toolCallId, toolName, input ?? args);
    return (input ?? args) === undefined ? { ...call, args: undefined } : call;
  });
  return [{ role: "assistant", text: text ?? "", calls }];
}

const fieldsOf = (attributes: JsonObject): JsonObject => ({
  ...under(attributes, "ai.settings."),
  model: attributes["ai.model.id"],
  tools: attributes["ai.prompt.tools"],
  toolChoice: parsed(attributes["ai.prompt.toolChoice"]),
});

export const vercel: Convention = ({ attributes }) => {
  if (attributes["ai.toolCall.name"] !== undefined)
    return {
      kind: "tool",
      tool: attributes["ai.toolCall.name"],
      callId: attributes["ai.toolCall.id"],
      args: attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"],
      result: attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"],
    };
  const operation = String(attributes["ai.operationId"]);
  if (!/^ai\.(generate|stream)/.test(operation)) return undefined;
  const { prompt, messages = prompt ? [{ role: "user", content: prompt }] : undefined } = asObject(
    parsed(attributes["ai.prompt"]),
  );
  return {
    kind: /\.do(Generate|Stream)$/.test(operation) ? "request" : "agent",
    request: () => ({ fields: fieldsOf(attributes) }),
    input: () => messagesIn(attributes["ai.prompt.messages"] ?? messages),
    output: () => outputIn(attributes),
  };
};
