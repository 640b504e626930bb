// The AI SDK's model messages. Version 4 says `args` and `result` for `input` and `output`.

import { asObject, type JsonObject, objectsIn } from "../../../core/json.js";
import { asWritten, readCall, textOfContent } from "../../../wire/common.js";
import { readResult, wordsIn } from "../../../wire/parts.js";
import { knownParts, type LogFormat, type MessageRow } from "./format.js";

const KNOWN = /^(text|(redacted-)?reasoning(-file)?|file|image|source|custom|tool-(call|result|error|approval-\w+))$/;

function resultOf({ type, toolCallId, output, result, error, isError }: JsonObject): MessageRow {
  const { type: kind, value = output ?? result ?? error, reason } = asObject(output);
  const failed = type === "tool-error" || isError === true || /^(error-|execution-denied)/.test(String(kind));
  const text = kind === "content" ? textOfContent(value) : asWritten(reason ?? value);
  return readResult(text, { id: toolCallId, content: kind === "content" && value, failed });
}

function read({ role, content }: JsonObject): MessageRow[] {
  const parts = knownParts(content, KNOWN);
  const results = parts.filter(({ type }) => type === "tool-result" || type === "tool-error").map(resultOf);
  if (role !== "assistant") return results;
  const calls = parts
    .filter(({ type }) => type === "tool-call")
    .map((use) => readCall(use.toolCallId, use.toolName, use.input ?? use.args, use.providerExecuted === true));
  return [{ role, text: wordsIn(parts), calls }, ...results];
}

export const AI_SDK_MODEL: LogFormat = {
  fits: ({ content }) => objectsIn(content).some(({ type }) => /^tool-|^redacted-reasoning$/.test(String(type))),
  read,
};
