import { asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import type { Message, ModelCall, ToolMessage } from "../../core/trace.js";
import {
  argumentsText,
  extraFor,
  objectSchemaOf,
  readCall,
  readErrorObject,
  systemTextOf,
  tokensBesideCache,
  toolsField,
  unblank,
  unknownIn,
  unknownTypeIn,
  withResultsTogether,
  withUniqueIds,
  writeTools,
} from "../common.js";
import { contentOf, wordsIn } from "../parts.js";
import { sentBackIn } from "../sent-back.js";
import type { Turn, Wire } from "../types.js";
import { cacheMark, withCacheMarks, withLastMarked } from "./cache.js";
import { outputLimitFor } from "./output-limit.js";
import { messagesParts } from "./parts.js";

/** The call in a content block, if it is one. A tool search only loads definitions, so it is none. */
export function readAnthropicCall(block: JsonObject): ModelCall | undefined {
  const hosted = block.type === "server_tool_use" || block.type === "mcp_tool_use";
  const tool = asText(block.name) ?? "";
  if (hosted ? tool.startsWith("tool_search") : block.type !== "tool_use") return undefined;
  // The members of a toolset are defined by the provider, and run by the agent.
  const group = asText(block.toolset_name);
  return { ...readCall(block.id, tool, block.input, hosted), group, native: group && "tool_use" };
}

/** Code that the model writes in order to call tools is only its way of calling them. */
export function readAnthropicCalls(blocks: readonly JsonObject[]): ModelCall[] {
  const callers = blocks.map(({ caller }) => asObject(caller).tool_id).filter(Boolean);
  return blocks.flatMap((block) => (callers.includes(block.id) ? [] : (readAnthropicCall(block) ?? [])));
}

export const writeAnthropicBlocks = (text: string, calls: readonly ModelCall[]): JsonObject[] => [
  ...(text.trim() ? [{ type: "text", text }] : []),
  ...calls.map((call) => ({
    type: "tool_use",
    id: call.id,
    name: call.tool,
    input: call.args ?? {},
    toolset_name: call.group,
  })),
];

const writeResult = (result: ToolMessage): JsonObject => ({
  type: "tool_result",
  tool_use_id: result.id,
  content: result.parts || result.text.trim() ? contentOf(result, messagesParts) : "",
  is_error: result.failed || undefined,
  toolset_name: result.group,
});

const writeMessages = (messages: readonly Message[]): Json[] =>
  withResultsTogether(messages).flatMap((message): JsonObject[] => {
    if (Array.isArray(message)) return [{ role: "user", content: message.map(writeResult) }];
    if (message.role === "system") return [];
    if (message.role === "user")
      return [{ role: "user", content: contentOf({ ...message, text: unblank(message.text) }, messagesParts) }];
    const { hosted } = sentBackIn(message);
    const calls = message.calls.filter((call) => !hosted.some(({ id }) => id === call.id));
    const content = [...hosted, ...writeAnthropicBlocks(message.text, calls)];
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  });

function writeTool(tool: Tool): JsonObject {
  if (tool.kind === "builtin") return tool.extra ?? {};
  const { name, description, strict } = tool;
  return { name, description, input_schema: objectSchemaOf(tool), strict, ...extraFor(tool, "anthropic") };
}

const STOPS: Record<string, Turn["stop"]> = {
  end_turn: "done",
  tool_use: "done",
  stop_sequence: "done",
  pause_turn: "paused",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  refusal: "filtered",
  schema_enforcement_failed: "filtered",
};

const asMalformed = (call: ModelCall): ModelCall =>
  call.hosted ? call : { ...call, args: undefined, malformed: argumentsText(call) };

export const KNOWN_BLOCKS =
  /^(text|(redacted_)?thinking|(server_|mcp_)?tool_use|\w+_tool_result|container_upload|compaction|mcp_tool_listing|fallback)$/;

export const messagesWire: Wire = {
  history: "messages",
  instructions: "system",
  textType: "text",
  withCacheMarks,
  readError: readErrorObject,
  writeTool,
  writeMessages,

  unforced(request, anyTool) {
    const { type, name: _, ...rest } = asObject(request.tool_choice);
    const isForced = type === "any" || type === "tool";
    return isForced ? { ...request, tool_choice: { type: anyTool ? "any" : "auto", ...rest } } : request;
  },

  carryingOn(request, { container }) {
    const { id } = asObject(container);
    if (id === undefined) return request;
    return { ...request, container: isObject(request.container) ? { ...request.container, id } : id };
  },

  request({ model, system, tools, params }, messages) {
    const text = systemTextOf(system, messages);
    const mark = cacheMark([params, messages]);
    return {
      model,
      max_tokens: outputLimitFor(model, params.thinking),
      system: text.trim() ? [{ type: "text", text, ...mark }] : undefined,
      messages: writeMessages(messages),
      ...toolsField(withLastMarked(writeTools(tools, writeTool), mark)),
      ...params,
    };
  },

  readTurn(response) {
    if (!Array.isArray(response.content)) return undefined;
    const received = objectsIn(response.content);
    const identified = withUniqueIds(
      received.filter((block) => block.type === "tool_use"),
      "id",
    );
    const blocks = received.map((block) => (block.type === "tool_use" ? (identified.shift() ?? block) : block));
    const sentAgain = blocks.filter(({ text }) => asText(text)?.trim() !== "");
    const calls = readAnthropicCalls(blocks);
    // A call that broke its strict schema is the model's mistake, and is graded as one.
    const isMalformed = response.stop_reason === "schema_enforcement_failed" && calls.some(({ hosted }) => !hosted);
    return {
      text: wordsIn(blocks),
      calls: isMalformed ? calls.map(asMalformed) : calls,
      signature: blocks.map(({ signature, data }) => asText(signature ?? data)).find(Boolean),
      stop: isMalformed ? "done" : (STOPS[String(response.stop_reason)] ?? "done"),
      unknown: unknownIn(response.stop_reason, STOPS, unknownTypeIn(blocks, KNOWN_BLOCKS)),
      // A blank text, or an assistant message with no content, is rejected when it is sent back.
      items: sentAgain.length > 0 ? [{ role: "assistant", content: sentAgain }] : [],
    };
  },

  readTokens(response) {
    const usage = asObject(response.usage);
    const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
    return tokensBesideCache(usage.input_tokens, usage.output_tokens, read, written);
  },
};
