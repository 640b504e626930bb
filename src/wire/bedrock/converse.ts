import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  toJson,
  valueAt,
} from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import type { Message, ModelCall, ToolMessage } from "../../core/trace.js";
import { outputLimitFor } from "../anthropic/output-limit.js";
import {
  asWritten,
  extraFor,
  malformedCall,
  objectSchemaOf,
  readCall,
  readErrorObject,
  systemTextOf,
  takingTurns,
  textOfContent,
  tokensBesideCache,
  toolsField,
  unblank,
  unknownIn,
  writeTools,
} from "../common.js";
import { readResult, writeParts } from "../parts.js";
import type { MessageContent, Turn, Wire } from "../types.js";
import type { ToolShape } from "../vendor.js";
import { converseParts } from "./parts.js";

const BLOCKS_BESIDES_TEXT =
  /^(tool(Use|Result)|(reasoning|citations|guard)Content|cachePoint|searchResult|image|document|video|audio)$/;
const STOPS: Record<string, Turn["stop"]> = {
  end_turn: "done",
  tool_use: "done",
  stop_sequence: "done",
  malformed_tool_use: "done",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  guardrail_intervened: "filtered",
  content_filtered: "filtered",
};

const builtinName = ({ systemTool }: JsonObject): string | undefined => asText(asObject(systemTool).name);

export const bedrockShape: ToolShape = {
  name: "bedrock",
  schemaKey: "inputSchema",
  wrapper: "toolSpec",
  fitsBare: ({ inputSchema }) => isObject(asObject(inputSchema).json),
  fits: (raw) => isObject(raw.toolSpec) || builtinName(raw) !== undefined,
  builtinName,
  schema: {
    keys: [],
    read: ({ inputSchema }) => ({ parameters: objectsIn([asObject(inputSchema).json, inputSchema])[0] }),
  },
};

function writeTool(tool: Tool): Json {
  if (tool.kind === "builtin") return tool.extra ?? null;
  const { name, description, strict } = tool;
  const inputSchema = { json: objectSchemaOf(tool) };
  // An empty description is rejected.
  return {
    toolSpec: { name, description: description || undefined, inputSchema, strict, ...extraFor(tool, "bedrock") },
  };
}

export const writeBlocks = (text: string, calls: readonly ModelCall[]): JsonObject[] => [
  ...(text.trim() ? [{ text }] : []),
  ...calls.map(({ id, tool, args }) => ({ toolUse: { toolUseId: id, name: tool, input: args ?? {} } })),
];

function writeMessage(message: Message): JsonObject[] {
  if (message.role === "system") return [];
  if (message.role === "assistant") {
    const content = writeBlocks(message.text, message.calls);
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  }
  const parts = message.parts && writeParts(message.parts, converseParts);
  if (message.role === "user") return [{ role: "user", content: parts ?? [{ text: unblank(message.text) }] }];
  // Not every model takes a status, and none takes empty text.
  const result = {
    toolUseId: message.id,
    content: parts ?? [{ text: message.text.trim() ? message.text : '""' }],
    status: message.failed ? "error" : undefined,
  };
  return [{ role: "user", content: [{ toolResult: result }] }];
}

const writeMessages = (messages: readonly Message[]): JsonObject[] =>
  takingTurns(messages.flatMap(writeMessage), "content");

/** Whether a block can only be one of Converse. */
export const isConverseBlock = (block: JsonObject): boolean =>
  block.type === undefined && Object.keys(block).some((key) => BLOCKS_BESIDES_TEXT.test(key));

function readToolResult({ toolUseId, content, status }: JsonObject): ToolMessage {
  const pieces = objectsIn(content).map((piece) =>
    piece.json === undefined ? piece : { text: asWritten(piece.json) },
  );
  return readResult(textOfContent(pieces), { id: toolUseId, content: pieces, failed: status === "error" });
}

export function readConverseContent(blocks: readonly JsonObject[]): MessageContent {
  const under = (key: string): JsonObject[] => objectsIn(blocks.map((block) => block[key]));
  const unknown = blocks.find((block) => !isConverseBlock(block) && typeof block.text !== "string");
  return {
    text: textOfContent(blocks.flatMap((block) => [block, ...objectsIn(asObject(block.citationsContent).content)])),
    calls: under("toolUse").map((use) => readCall(use.toolUseId, use.name, use.input, use.type === "server_tool_use")),
    results: under("toolResult").map(readToolResult),
    unknownPart: unknown && String(Object.keys(unknown)[0]),
  };
}

function readTurn({ output, stopReason }: JsonObject): Turn | undefined {
  const { message } = asObject(output);
  if (!isObject(message) && !stopReason) return undefined;
  const blocks = objectsIn(asObject(message).content);
  const { text, calls, unknownPart } = readConverseContent(blocks);
  if (stopReason === "malformed_tool_use") {
    const call = malformedCall(text || "a call that Bedrock could not parse");
    const named = [{ ...call, tool: calls[0]?.tool || call.tool || "unknown" }];
    return { text, calls: named, stop: "done", items: writeMessages([{ role: "assistant", text, calls: named }]) };
  }
  return {
    text,
    calls,
    signature: blocks
      .map((block) => asText(valueAt(block, ["reasoningContent", "reasoningText", "signature"])))
      .find(Boolean),
    stop: STOPS[String(stopReason)] ?? "done",
    unknown: unknownIn(stopReason, STOPS, unknownPart),
    // Reasoning goes back as it came.
    items: blocks.length > 0 ? [{ role: "assistant", content: blocks }] : [],
  };
}

// Some of these families' models refuse a limit as high as ours.
const WRITES_LITTLE = /\b(meta|mistral|cohere|ai21)\.|titan/;

/** With no limit, Bedrock holds the model's largest reply against the minute's quota. */
function inferenceConfigFor(
  model: string,
  { inferenceConfig, additionalModelRequestFields }: JsonObject,
): Json | undefined {
  if (WRITES_LITTLE.test(model)) return inferenceConfig;
  const maxTokens = outputLimitFor(model, asObject(additionalModelRequestFields).thinking);
  return { maxTokens, ...asObject(inferenceConfig) };
}

export const converseWire: Wire = {
  history: "messages",
  instructions: "system",
  readError: readErrorObject,
  writeTool,
  writeMessages,
  readTurn,

  withCacheMarks(request, { isLong }) {
    if (toJson(request).includes('"cachePoint"')) return request;
    const point = { cachePoint: { type: "default" } };
    const messages = objectsIn(request.messages);
    const last = messages.at(-1);
    // The tools come first, so a point after the prompt covers them too.
    const system = asList(request.system);
    const config = asObject(request.toolConfig);
    const afterTools = config.tools ? { toolConfig: { ...config, tools: [...asList(config.tools), point] } } : {};
    const prefix = system.length > 0 ? { system: [...system, point] } : afterTools;
    const later = isLong && last ? messages.with(-1, { ...last, content: [...asList(last.content), point] }) : messages;
    return { ...request, ...prefix, messages: later };
  },

  request({ model, system, tools, params }, messages) {
    const text = systemTextOf(system, messages);
    return {
      model,
      system: text.trim() ? [{ text }] : undefined,
      messages: writeMessages(messages),
      ...toolsField(writeTools(tools, writeTool)),
      ...params,
      inferenceConfig: inferenceConfigFor(model, params),
    };
  },

  unforced(request, anyTool) {
    const config = asObject(request.toolConfig);
    if (!config.toolChoice || asObject(config.toolChoice).auto) return request;
    return { ...request, toolConfig: { ...config, toolChoice: anyTool ? { any: {} } : undefined } };
  },

  readTokens(response) {
    const usage = asObject(response.usage);
    const { cacheReadInputTokens: read, cacheWriteInputTokens: written } = usage;
    return tokensBesideCache(usage.inputTokens, usage.outputTokens, read, written);
  },
};
