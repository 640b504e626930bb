// Inspect's messages. Those with no call and no result read as Chat Completions.

import { asObject, asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { readArguments, readCall, textOfContent } from "../../../wire/common.js";
import { readResult } from "../../../wire/parts.js";
import { knownParts, type LogFormat, type MessageRow } from "./format.js";

const KNOWN = /^(text|reasoning|image|audio|video|document|tool_use)$/;

const isHosted = ({ type, tool_type }: JsonObject): boolean => type === "tool_use" && tool_type !== undefined;

function read(item: JsonObject): MessageRow[] {
  const parts = knownParts(item.content, KNOWN);
  const text = textOfContent(item.content);
  if (item.role === "tool") {
    const error = asText(asObject(item.error).message);
    const failed = error !== undefined;
    return [
      readResult(error ?? text, { id: item.tool_call_id, tool: item.function, content: !failed && parts, failed }),
    ];
  }
  const hosted = parts.filter(isHosted).map((use) => readCall(use.id, use.name, use.arguments, true));
  const calls = objectsIn(item.tool_calls).map((call) => ({
    id: asText(call.id),
    tool: String(call.function),
    // Inspect puts {} in place of arguments that it could not parse.
    ...(call.parse_error ? { malformed: String(call.parse_error) } : readArguments(call.arguments)),
  }));
  return [{ role: "assistant", text, calls: [...hosted, ...calls] }];
}

export const INSPECT: LogFormat = {
  fits({ role, function: answered, tool_calls, content }) {
    if (role === "tool") return typeof answered === "string";
    if (role !== "assistant") return false;
    const namesItsTool = Array.isArray(tool_calls) && typeof asObject(tool_calls[0]).function === "string";
    return namesItsTool || (Array.isArray(content) && objectsIn(content).some(isHosted));
  },
  read,
  requestIn: ({ model }) => ({ model }),
};
