// Messages as OpenTelemetry's GenAI conventions write them.
import { asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { readArguments, readText } from "../../../wire/common.js";
import { asWritten, type LogFormat, type Row, refusePart, resultsOrPrompt } from "./format.js";

const KNOWN =
  /^(text|reasoning|thinking|refusal|blob|file|uri|binary|compaction|\w+-url|(server_)?tool_call(_response)?)$/;

function read({ role, parts: written }: JsonObject): Row[] {
  const parts = objectsIn(written);
  const unknown = parts.find(({ type }) => !KNOWN.test(String(type)));
  if (unknown) refusePart(unknown.type);
  const text = parts.flatMap(({ type, content }) => (type === "text" ? asWritten(content) : [])).join("");
  if (role === "system" || role === "developer") return [{ role: "system", text }];
  if (role === "user" || role === "tool") {
    const results = parts
      .filter(({ type }) => type === "tool_call_response")
      .map(({ id, response, result }): Row => ({ role: "tool", id: asText(id), text: readText(response ?? result) }));
    return role === "tool" ? results : resultsOrPrompt(results, text, parts);
  }
  const calls = parts
    .filter(({ type }) => type === "tool_call" || type === "server_tool_call")
    .map((part) => ({
      id: asText(part.id),
      tool: String(part.name),
      // Without consent to record content, a call has only its name.
      ...(part.arguments === undefined ? {} : readArguments(part.arguments)),
      hosted: part.type === "server_tool_call" || part.builtin === true || undefined,
    }));
  return [{ role: "assistant", text, calls }];
}

export const GEN_AI: LogFormat = {
  fits: ({ parts }) =>
    objectsIn(parts).some(
      (part) => /tool_call/.test(String(part.type)) || (part.type !== undefined && "content" in part),
    ),
  read,
};
