// Pydantic AI's all_messages_json().
import { asList, asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { asWritten, readCall } from "../../../wire/common.js";
import { isNamedLikeAnswer } from "../../../wire/frameworks.js";
import { readResult } from "../../../wire/parts.js";
import { knownParts, type LogFormat, type MessageRow, resultsOrPrompt } from "./format.js";

const KNOWN = /^((system|user|retry)-prompt|text|thinking|file|compaction|((builtin|native)-)?tool-(call|return))$/;

/** A structured answer is given by calling a tool, which is the reply and no move. */
const isOutput = ({ tool_kind, tool_name }: JsonObject): boolean =>
  tool_kind === "output" || isNamedLikeAnswer(String(tool_name));

function readResponse(parts: readonly JsonObject[]): MessageRow[] {
  const called = parts.filter(({ part_kind }) => /tool-call$/.test(String(part_kind)));
  const calls = called
    .filter((part) => !isOutput(part))
    .map((part) => readCall(part.tool_call_id, part.tool_name, part.args, part.part_kind !== "tool-call"));
  const text = parts.flatMap(({ part_kind, content }) => (part_kind === "text" ? asWritten(content) : [])).join("");
  return [{ role: "assistant", text: asWritten(called.find(isOutput)?.args) || text, calls }];
}

function readRequest(parts: readonly JsonObject[]): MessageRow[] {
  const results = parts
    .filter((part) => typeof part.tool_name === "string" && !isOutput(part))
    .map(({ tool_call_id, tool_name, content, part_kind, outcome }) => {
      const failed = part_kind === "retry-prompt" || (outcome ?? "success") !== "success";
      return readResult(asWritten(content), { id: tool_call_id, tool: tool_name, failed });
    });
  const prompts = parts.filter(({ part_kind }) => part_kind === "user-prompt");
  const pieces = prompts.flatMap(({ content }) => asList(content));
  const text = pieces.flatMap((piece) => asText(piece) ?? []).join("\n");
  return prompts.length > 0 ? resultsOrPrompt(results, text, pieces) : results;
}

export const PYDANTIC_AI: LogFormat = {
  fits: ({ kind, parts }) => (kind === "request" || kind === "response") && Array.isArray(parts),
  read(item) {
    const parts = knownParts(item.parts, KNOWN, "part_kind");
    return item.kind === "response" ? readResponse(parts) : readRequest(parts);
  },
  requestIn({ parts, instructions, model_name }) {
    const prompts = objectsIn(parts).filter(({ part_kind }) => part_kind === "system-prompt");
    const system = prompts.map(({ content }) => content).join("\n\n") || undefined;
    return { model: model_name, system, instructions };
  },
};
