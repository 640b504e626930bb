// Gemini's contents, in camel or snake case, and Google ADK's events, which each hold one.

import { asObject, asText, isObject, type JsonObject, objectsIn } from "../../../core/json.js";
import type { ModelCall } from "../../../core/trace.js";
import { readArguments, readText } from "../../../wire/common.js";
import { searchesIn } from "../../../wire/google/content.js";
import { inCamelCase } from "../../../wire/google/tools.js";
import { partsIn } from "../../../wire/parts.js";
import { keeping } from "../../../wire/sent-back.js";
import { asWritten, type LogFormat, type Row, refusePart, resultsOrPrompt } from "./format.js";

const KNOWN =
  /^(text|thought(Signature)?|function(Call|Response)|executableCode|codeExecutionResult|(inline|file)Data|\w+Metadata|mediaResolution)$/;

const isEvent = (item: JsonObject): boolean =>
  item.role === undefined &&
  (Array.isArray(asObject(item.content).parts) || ("author" in item && "invocationId" in inCamelCase(item)));

function callIn({ functionCall, executableCode }: JsonObject): ModelCall[] {
  if (isObject(executableCode)) return [{ tool: "codeExecution", args: executableCode, hosted: true }];
  if (!isObject(functionCall)) return [];
  return [{ id: asText(functionCall.id), tool: String(functionCall.name), ...readArguments(functionCall.args) }];
}

function resultIn({ functionResponse }: JsonObject): Row[] {
  if (!isObject(functionResponse)) return [];
  const { id, name, response, parts } = functionResponse;
  return [
    {
      role: "tool",
      id: asText(id),
      tool: asText(name),
      text: asWritten(response),
      parts: partsIn([asWritten(response), ...objectsIn(parts)]),
      failed: Boolean(asObject(response).error) || undefined,
    },
  ];
}

function read(item: JsonObject): Row[] {
  const { role, parts: written } = isEvent(item) ? asObject(item.content) : item;
  // A streamed piece is followed by the whole.
  if (!written || item.partial === true) return [];
  const parts = objectsIn(written).map(inCamelCase);
  const unknown = parts.flatMap(Object.entries).find(([key, value]) => value != null && !KNOWN.test(key));
  if (unknown) refusePart(unknown[0]);
  const text = readText(parts.filter(({ thought }) => !thought));
  const [calls, results] = [parts.flatMap(callIn), parts.flatMap(resultIn)];
  if (role === "system") return [{ role, text }];
  const isModel = calls.length > 0 || (results.length === 0 && (role === "model" || role === "assistant"));
  if (!isModel) return resultsOrPrompt(results, text, parts);
  const signature = parts.find(({ functionCall }) => functionCall)?.thoughtSignature;
  return [{ role: "assistant", text, calls: [...searchesIn(item), ...calls], ...keeping({ signature }) }, ...results];
}

export const GEMINI: LogFormat = {
  fits: (item) => isEvent(item) || (Array.isArray(item.parts) && item.content === undefined),
  read,
};
