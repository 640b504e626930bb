import { asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import type { Message, ModelCall } from "../../core/trace.js";
import {
  argumentsText,
  customInput,
  extraFor,
  NO_PARAMETERS,
  readArguments,
  textOfContent,
  toolsField,
  unknownIn,
  unknownTypeIn,
  withUniqueIds,
  writeTools,
} from "../common.js";
import { contentOf } from "../parts.js";
import { sentBackIn } from "../sent-back.js";
import type { Turn, Wire } from "../types.js";
import { ofBothApis, tokensOf } from "./common.js";
import { withoutNamespaces } from "./namespaces.js";
import { isNativeCall, nativeArguments, writeNativeCall, writeNativeResult } from "./native.js";
import { responsesParts } from "./parts.js";
import { unstored, withoutLostReasoning } from "./storage.js";

const HOSTED = /^(web_search|file_search|code_interpreter|image_generation|mcp|shell|clock)_call$/;
/** Items that are no message, no call and no result of the agent's. */
export const ASIDES =
  /^(reasoning(_deadline)?|compaction(_trigger)?|item_reference|additional_tools|mcp_list_tools|program(_output)?|tool_search_(call|output)|configuration_update|current_time_reminder|clock_call_output)$/;
const KNOWN_ITEMS = new RegExp(`^(message|output_text|refusal|\\w+_call_output)$|${ASIDES.source}`);

const isAnswerable = (item: JsonObject): boolean =>
  item.type === "function_call" || item.type === "custom_tool_call" || isNativeCall(item);

/** The call in an output item, if it is one. A tool search only loads definitions, so it is none. */
export function readResponsesCall(item: JsonObject): ModelCall | undefined {
  const type = asText(item.type) ?? "";
  const id = asText(item.call_id) ?? asText(item.id);
  const tool = asText(item.name) ?? type.replace(/_call$/, "");
  const group = asText(item.namespace);
  if (type === "function_call") return { id, tool, ...readArguments(item.arguments), group };
  if (type === "custom_tool_call") return { id, tool, args: { input: item.input }, custom: true, group };
  if (isNativeCall(item)) return { id, tool, ...readArguments(nativeArguments(item)), native: type };
  if (!HOSTED.test(type)) return undefined;
  const given = item.arguments ?? (isObject(item.action) ? item.action : { code: item.code, queries: item.queries });
  return { id, tool, ...readArguments(given), hosted: true };
}

export function writeResponsesCall(call: ModelCall): JsonObject {
  if (call.native) return writeNativeCall(call);
  const named = { call_id: call.id, name: call.tool, namespace: call.group };
  return call.custom
    ? { type: "custom_tool_call", ...named, input: customInput(call) }
    : { type: "function_call", ...named, arguments: argumentsText(call) };
}

function writeMessage(message: Message): Json[] {
  if (message.role === "tool") {
    if (message.native) return [writeNativeResult(message)];
    const type = message.custom ? "custom_tool_call_output" : "function_call_output";
    return [{ type, call_id: message.id, output: contentOf(message, responsesParts) }];
  }
  if (message.role === "user") return [{ role: "user", content: contentOf(message, responsesParts) }];
  if (message.role === "system") return message.text ? [{ role: "system", content: message.text }] : [];
  const said = message.text ? [{ role: "assistant", content: message.text, phase: sentBackIn(message).phase }] : [];
  return [...said, ...message.calls.map(writeResponsesCall)];
}

function writeTool(tool: Tool): Json {
  if (tool.kind === "builtin") return tool.extra ?? null;
  const { name, description, kind } = tool;
  const extra = extraFor(tool, "responses");
  if (kind === "custom") return { type: kind, name, description, ...extra };
  // Responses takes a tool with no `strict` as strict, which a tool written for another API never asked for.
  const strict = tool.strict ?? (tool.shape === "responses" ? undefined : false);
  return { type: kind, name, description, parameters: tool.parameters ?? NO_PARAMETERS, strict, ...extra };
}

function stopOf(response: JsonObject, parts: JsonObject[]): Turn["stop"] {
  if (parts.some((part) => part.type === "refusal")) return "filtered";
  if (response.status !== "incomplete") return "done";
  return asObject(response.incomplete_details).reason === "content_filter" ? "filtered" : "truncated";
}

export const responsesWire: Wire = {
  ...ofBothApis,
  history: "input",
  instructions: "instructions",
  textType: "input_text",
  loadedIn: (items) =>
    objectsIn(items)
      .filter(({ type }) => type === "tool_search_output" || type === "additional_tools")
      .flatMap(({ tools }) => withoutNamespaces(tools)),
  isStateful: (request) =>
    [request.conversation, request.previous_response_id, request.prompt].some((id) => id != null) ||
    objectsIn(request.tools).some(({ type, execution }) => type === "tool_search" && execution === "client"),
  keepsHistory: (request) => Boolean(request.conversation),
  carryingOn: withoutLostReasoning,
  writeTool,
  writeMessages: (messages) => messages.flatMap(writeMessage),

  request: ({ model, system, tools, params }, messages) => ({
    model,
    instructions: system,
    input: messages.flatMap(writeMessage),
    ...toolsField(writeTools(tools, writeTool)),
    ...unstored(model, params),
  }),

  readTurn(response) {
    const finished = [undefined, "completed", "incomplete"].includes(asText(response.status));
    if (!Array.isArray(response.output) || !finished) return undefined;
    const received = objectsIn(response.output);
    const identified = withUniqueIds(received.filter(isAnswerable), "call_id");
    const items = received.map((item) => (isAnswerable(item) ? (identified.shift() ?? item) : item));
    const parts = items.filter((item) => item.type === "message").flatMap((item) => objectsIn(item.content));
    const calls = items.flatMap((item) => readResponsesCall(item) ?? []);
    const stop = stopOf(response, parts);
    const onlySearched = calls.length + parts.length === 0 && items.some((item) => item.type === "tool_search_call");
    const others = items.filter((item) => !readResponsesCall(item));
    const unknown = unknownIn(undefined, {}, unknownTypeIn([...others, ...parts], KNOWN_ITEMS));
    const search = asText(
      items.find((item) => item.type === "tool_search_call" && item.execution === "client")?.call_id,
    );
    const isPaused = stop === "done" && onlySearched;
    return { text: textOfContent(parts), calls, stop: isPaused ? "paused" : stop, unknown, search, items };
  },

  readTokens(response) {
    const usage = asObject(response.usage);
    return tokensOf(usage.input_tokens, usage.output_tokens, usage.total_tokens, usage.input_tokens_details);
  },
};
