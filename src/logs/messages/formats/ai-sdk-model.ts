// The AI SDK's model messages. Version 4 says `args` and `result` for `input` and `output`.

import { asObject, asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { readArguments, readText } from "../../../wire/common.js";
import { partsIn } from "../../../wire/parts.js";
import { asWritten, type LogFormat, type Row, refusePart } from "./format.js";

const KNOWN = /^(text|(redacted-)?reasoning(-file)?|file|image|source|custom|tool-(call|result|error|approval-\w+))$/;

function resultOf({ type, toolCallId, output, result, error, isError }: JsonObject): Row {
  const { type: kind, value = output ?? result ?? error, reason } = asObject(output);
  const failed = type === "tool-error" || isError === true || /^(error-|execution-denied)/.test(String(kind));
  const text = kind === "content" ? readText(value) : asWritten(reason ?? value);
  return {
    role: "tool",
    id: asText(toolCallId),
    text,
    parts: kind === "content" ? partsIn(value) : undefined,
    failed: failed || undefined,
  };
}

function read({ role, content }: JsonObject): Row[] {
  const parts = objectsIn(content);
  const unknown = parts.find(({ type }) => !KNOWN.test(String(type)));
  if (unknown) refusePart(unknown.type);
  const results = parts.filter(({ type }) => type === "tool-result" || type === "tool-error").map(resultOf);
  if (role !== "assistant") return results;
  const calls = parts
    .filter(({ type }) => type === "tool-call")
    .map(({ toolCallId, toolName, input, args, providerExecuted }) => ({
      id: asText(toolCallId),
      tool: String(toolName),
      ...readArguments(input ?? args),
      hosted: providerExecuted === true || undefined,
    }));
  return [{ role, text: readText(parts.filter(({ type }) => type === "text")), calls }, ...results];
}

export const AI_SDK_MODEL: LogFormat = {
  fits: ({ content }) => objectsIn(content).some(({ type }) => /^tool-|^redacted-reasoning$/.test(String(type))),
  read,
};
