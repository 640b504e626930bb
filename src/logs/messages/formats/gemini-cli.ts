// The messages of a Gemini CLI session. A turn holds the results of its own calls.
import { asList, asText, type Json, type JsonObject, objectsIn } from "../../../core/json.js";
import { readCall } from "../../../wire/common.js";
import { readGeminiContent } from "../../../wire/google/content.js";
import { type LogFormat, type MessageRow, refusePart, resultsOrPrompt } from "./format.js";

const partsOf = (content: Json | undefined): JsonObject[] =>
  objectsIn(asList(content).map((part) => (typeof part === "string" ? { text: part } : part)));

function resultsOf({ id, name, result, status }: JsonObject): MessageRow[] {
  if (result == null) return [];
  const { text, results } = readGeminiContent(partsOf(result), {});
  const failed = status === "error" || status === "cancelled" || results[0]?.failed;
  return [{ role: "tool", text, ...results[0], id: asText(id), tool: asText(name), failed }];
}

function read({ id, type, content, toolCalls }: JsonObject): MessageRow[] {
  if (type !== "user" && type !== "gemini") return [];
  const parts = partsOf(content);
  const { text, calls, results, unknownPart } = readGeminiContent(parts, {});
  refusePart(unknownPart);
  if (type === "user") return resultsOrPrompt(results, text, parts);
  const ran = objectsIn(toolCalls);
  const made = ran.length > 0 ? ran.map((call) => readCall(call.id, call.name, call.args)) : calls;
  return [{ role: "assistant", text, calls: made, turnId: asText(id) }, ...ran.flatMap(resultsOf)];
}

export const GEMINI_CLI: LogFormat = {
  fits: ({ id, type, content, role }) =>
    role === undefined &&
    id !== undefined &&
    content !== undefined &&
    /^(user|gemini|info|error|warning)$/.test(String(type)),
  read,
  requestIn: ({ model }) => ({ model }),
};
