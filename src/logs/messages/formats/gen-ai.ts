// Messages as OpenTelemetry's GenAI conventions write them.
import { type JsonObject, objectsIn } from "../../../core/json.js";
import { asWritten, readCall, textOfContent } from "../../../wire/common.js";
import { readResult } from "../../../wire/parts.js";
import { knownParts, type LogFormat, type MessageRow, resultsOrPrompt } from "./format.js";

const KNOWN =
  /^(text|reasoning|thinking|refusal|blob|file|uri|binary|compaction|\w+-url|(server_)?tool_call(_response)?)$/;

function read({ role, parts: written }: JsonObject): MessageRow[] {
  const parts = knownParts(written, KNOWN);
  const text = parts.flatMap(({ type, content }) => (type === "text" ? asWritten(content) : [])).join("");
  if (role === "system" || role === "developer") return [{ role: "system", text }];
  if (role === "user" || role === "tool") {
    const results = parts
      .filter(({ type }) => type === "tool_call_response")
      .map(({ id, response, result }) => readResult(textOfContent(response ?? result), { id }));
    return role === "tool" ? results : resultsOrPrompt(results, text, parts);
  }
  const calls = parts
    .filter(({ type }) => type === "tool_call" || type === "server_tool_call")
    .map(({ id, name, arguments: args, type, builtin }) => {
      const call = readCall(id, name, args, type === "server_tool_call" || builtin === true);
      // Without consent to record content, a call has only its name.
      return args === undefined ? { ...call, args } : call;
    });
  return [{ role: "assistant", text, calls }];
}

export const GEN_AI: LogFormat = {
  fits: ({ parts }) =>
    objectsIn(parts).some(
      (part) => /tool_call/.test(String(part.type)) || (part.type !== undefined && "content" in part),
    ),
  read,
};
