// Gemini's contents, in camel or snake case, and Google ADK's events, which each hold one.
import { asObject, type JsonObject, objectsIn } from "../../../core/json.js";
import { readGeminiContent } from "../../../wire/google/content.js";
import { inCamelCase } from "../../../wire/google/tools.js";
import { keeping } from "../../../wire/sent-back.js";
import { type LogFormat, type MessageRow, refusePart, resultsOrPrompt } from "./format.js";

const isEvent = (item: JsonObject): boolean =>
  item.role === undefined &&
  (Array.isArray(asObject(item.content).parts) || ("author" in item && "invocationId" in inCamelCase(item)));

function read(item: JsonObject): MessageRow[] {
  const { role, parts: written } = isEvent(item) ? asObject(item.content) : item;
  // A streamed piece is followed by the whole.
  if (!written || item.partial === true) return [];
  const parts = objectsIn(written).map(inCamelCase);
  const { text, calls, results, unknownPart } = readGeminiContent(parts, item);
  refusePart(unknownPart);
  if (role === "system") return [{ role, text }];
  const isModel = calls.length > 0 || (results.length === 0 && (role === "model" || role === "assistant"));
  if (!isModel) return resultsOrPrompt(results, text, parts);
  const signature = parts.find(({ functionCall }) => functionCall)?.thoughtSignature;
  return [{ role: "assistant", text, calls, ...keeping({ signature }) }, ...results];
}

export const GEMINI: LogFormat = {
  fits: (item) => isEvent(item) || (Array.isArray(item.parts) && item.content === undefined),
  read,
  requestIn: (item) => ({ agent: item.author, model: inCamelCase(item).modelVersion }),
};
