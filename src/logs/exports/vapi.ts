// Vapi's calls, from its API or from the report that it posts at a call's end.
import { asObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import { caseIn, type Exported } from "./export.js";

function messageOf(row: JsonObject): Json {
  const { role, message: content, toolCalls, toolCallId, result, error } = row;
  if (role === "tool_calls") return { role: "assistant", content, tool_calls: toolCalls };
  if (role === "tool_call_result")
    return { role: "tool", tool_call_id: toolCallId, content: result ?? error, is_error: Boolean(error) };
  return { role: role === "bot" ? "assistant" : role, content };
}

export function vapiRunsIn(record: JsonObject): Exported[] | undefined {
  const call = asObject(record.message).type === "end-of-call-report" ? asObject(record.message) : record;
  const { messages = call.messages, messagesOpenAIFormatted: inChat } = asObject(call.artifact);
  const rows = objectsIn(messages);
  const isOwn = rows.some(({ secondsFromStart, content }) => secondsFromStart !== undefined && content === undefined);
  if (!isOwn && !inChat) return undefined;
  // The rows are what was heard and spoken, which is not always what the model read and wrote.
  return [{ record: { ...call, case: call.case ?? caseIn(call.metadata), messages: inChat ?? rows.map(messageOf) } }];
}
