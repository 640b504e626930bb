// Pydantic AI's all_messages_json().
import { asList, asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { readArguments } from "../../../wire/common.js";
import { asWritten, type LogFormat, type Row, refusePart, resultsOrPrompt } from "./format.js";

const KNOWN = /^((system|user|retry)-prompt|text|thinking|file|compaction|((builtin|native)-)?tool-(call|return))$/;

/** A structured answer is given by calling a tool, which is the reply and no move. */
export const isOutputTool = (name: string): boolean => name.startsWith("final_result");

const isOutput = ({ tool_kind, tool_name }: JsonObject): boolean =>
  tool_kind === "output" || isOutputTool(String(tool_name));

function readResponse(parts: readonly JsonObject[]): Row[] {
  const called = parts.filter(({ part_kind }) => /tool-call$/.test(String(part_kind)));
  const calls = called
    .filter((part) => !isOutput(part))
    .map(({ tool_call_id, tool_name, args, part_kind }) => ({
      id: asText(tool_call_id),
      tool: String(tool_name),
      ...readArguments(args),
      hosted: part_kind !== "tool-call" || undefined,
    }));
  const text = parts.flatMap(({ part_kind, content }) => (part_kind === "text" ? asWritten(content) : [])).join("");
  return [{ role: "assistant", text: asWritten(called.find(isOutput)?.args) || text, calls }];
}

function readRequest(parts: readonly JsonObject[]): Row[] {
  const results = parts
    .filter((part) => typeof part.tool_name === "string" && !isOutput(part))
    .map(({ tool_call_id, tool_name, content, part_kind, outcome }): Row => {
      const failed = part_kind === "retry-prompt" || (outcome ?? "success") !== "success";
      return {
        role: "tool",
        id: asText(tool_call_id),
        tool: String(tool_name),
        text: asWritten(content),
        failed: failed || undefined,
      };
    });
  const prompts = parts.filter(({ part_kind }) => part_kind === "user-prompt");
  const pieces = prompts.flatMap(({ content }) => asList(content));
  const text = pieces.flatMap((piece) => asText(piece) ?? []).join("\n");
  return prompts.length > 0 ? resultsOrPrompt(results, text, pieces) : results;
}

export const PYDANTIC_AI: LogFormat = {
  fits: ({ kind, parts }) => (kind === "request" || kind === "response") && Array.isArray(parts),
  read(item) {
    const parts = objectsIn(item.parts);
    const unknown = parts.find(({ part_kind }) => !KNOWN.test(String(part_kind)));
    if (unknown) refusePart(unknown.part_kind);
    return item.kind === "response" ? readResponse(parts) : readRequest(parts);
  },
};
