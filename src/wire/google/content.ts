import { asNumber, asObject, asText, isObject, type JsonObject, objectsIn, tryParseJson } from "../../core/json.js";
import type { Message, ModelCall, ToolMessage } from "../../core/trace.js";
import {
  asWritten,
  FURTHER_CHOICE,
  malformedCall,
  NO_ID,
  readCall,
  systemTextOf,
  toolsField,
  unknownIn,
  withResultsTogether,
  writeTools,
} from "../common.js";
import { attachmentsIn, readResult, wordsIn, writeParts } from "../parts.js";
import { FOREIGN_SIGNATURE, NO_SIGNATURE, sentBackIn } from "../sent-back.js";
import type { MessageContent, Turn, Wire } from "../types.js";
import { readGoogleError } from "./errors.js";
import { contentParts } from "./parts.js";
import { inCamelCase, writeTool } from "./tools.js";

const KNOWN_PARTS = /^(text|(function|tool)(Call|Response)|executableCode|codeExecutionResult|(inline|file)Data)$/;
const ABOUT_A_PART = /^(thought(Signature)?|\w+Metadata|media\w+)$/;

const FILTERS = ["safety", "recitation", "language", "blocklist", "prohibited_content", "spii", "model_armor"];
const MALFORMED = ["malformed_function_call", "unexpected_tool_call"];
const STOPS: Record<string, Turn["stop"]> = {
  stop: "done",
  max_tokens: "truncated",
  ...Object.fromEntries(MALFORMED.map((reason) => [reason, "done"])),
  ...Object.fromEntries(FILTERS.flatMap((reason) => [reason, `image_${reason}`]).map((reason) => [reason, "filtered"])),
};

const ownId = (id: string | undefined): string | undefined => (id?.startsWith(NO_ID) ? undefined : id);

export const writeModelParts = (text: string, calls: readonly ModelCall[], signature = NO_SIGNATURE): JsonObject[] => [
  ...(text || calls.length === 0 ? [{ text }] : []),
  ...calls.map(({ id, tool, args }, index) => ({
    functionCall: { id: ownId(id), name: tool, args: args ?? {} },
    thoughtSignature: index === 0 ? signature : NO_SIGNATURE,
  })),
];

function writeResult(
  { id, tool, text, parts, failed }: ToolMessage,
  names: Map<string | undefined, string>,
): JsonObject {
  const parsed = tryParseJson(text);
  const response = isObject(parsed) ? parsed : { [failed ? "error" : "output"]: parsed ?? text };
  const attached = parts && writeParts(attachmentsIn(parts), contentParts);
  return { functionResponse: { id: ownId(id), name: tool ?? names.get(id), response, parts: attached } };
}

function writeMessages(messages: readonly Message[]): JsonObject[] {
  const names = new Map<string | undefined, string>();
  return withResultsTogether(messages).flatMap((message): JsonObject[] => {
    if (Array.isArray(message)) return [{ role: "user", parts: message.map((result) => writeResult(result, names)) }];
    if (message.role === "system") return [];
    if (message.role === "user")
      return [
        { role: "user", parts: message.parts ? writeParts(message.parts, contentParts) : [{ text: message.text }] },
      ];
    for (const { id, tool } of message.calls) names.set(id, tool);
    return [{ role: "model", parts: writeModelParts(message.text, message.calls, sentBackIn(message).signature) }];
  });
}

/** A search shows only beside the content that it grounds. */
function searchesIn(answer: JsonObject): ModelCall[] {
  const { webSearchQueries: queries } = inCamelCase(asObject(inCamelCase(answer).groundingMetadata));
  return Array.isArray(queries) && queries.length > 0 ? [readCall(undefined, "googleSearch", { queries }, true)] : [];
}

function callIn({ functionCall: call, executableCode }: JsonObject): ModelCall[] {
  if (isObject(executableCode)) return [readCall(undefined, "codeExecution", executableCode, true)];
  return isObject(call) ? [readCall(call.id, call.name, call.args)] : [];
}

function readResponse({ id, name, response, parts }: JsonObject): ToolMessage {
  const text = asWritten(response);
  return readResult(text, { id, tool: name, content: [text, ...objectsIn(parts)], failed: asObject(response).error });
}

function unknownKindOf(part: JsonObject): string | undefined {
  const kinds = Object.keys(part).filter((key) => part[key] != null && !ABOUT_A_PART.test(key));
  return kinds.some((kind) => KNOWN_PARTS.test(kind)) ? undefined : kinds[0];
}

/** `parts` have their keys in camel case. `holder` is the candidate or the event that they came in. */
export const readGeminiContent = (parts: JsonObject[], holder: JsonObject): MessageContent => ({
  text: wordsIn(parts),
  calls: [...searchesIn(holder), ...parts.flatMap(callIn)],
  results: objectsIn(parts.map((part) => part.functionResponse)).map(readResponse),
  unknownPart: parts.map(unknownKindOf).find(Boolean),
});

function readTurn(response: JsonObject): Turn | undefined {
  if (asObject(response.promptFeedback).blockReason) return { text: "", calls: [], stop: "filtered", items: [] };
  const [candidate, ...others] = objectsIn(response.candidates);
  if (!candidate || !(candidate.content || candidate.finishReason)) return undefined;
  const reason = String(candidate.finishReason).toLowerCase();
  const parts = objectsIn(asObject(candidate.content).parts);
  const { text, calls, unknownPart } = readGeminiContent(parts, candidate);
  if (MALFORMED.includes(reason)) {
    const calls = [{ ...malformedCall(asText(candidate.finishMessage) ?? reason), id: `${NO_ID}0` }];
    return { text, calls, stop: "done", items: writeMessages([{ role: "assistant", text, calls }]) };
  }
  const callsElsewhere = others.some(({ content }) =>
    objectsIn(asObject(content).parts).some((part) => part.functionCall),
  );
  return {
    text,
    calls: calls.map((call, index) => (call.id || call.hosted ? call : { ...call, id: `${NO_ID}${index}` })),
    stop: STOPS[reason] ?? "done",
    unknown: callsElsewhere ? FURTHER_CHOICE : unknownIn(candidate.finishReason, STOPS, unknownPart),
    // Each part goes back as it came, with its signature.
    items: parts.length > 0 ? [{ role: "model", parts }] : [],
  };
}

const withoutSignatures = (turn: JsonObject): JsonObject => ({
  ...turn,
  parts: objectsIn(turn.parts).map((part) => (part.functionCall ? { ...part, thoughtSignature: NO_SIGNATURE } : part)),
});

export const contentWire: Wire = {
  history: "contents",
  instructions: "systemInstruction",
  readError: readGoogleError,
  writeTool,
  amendments: [{ sign: FOREIGN_SIGNATURE, amend: withoutSignatures }],
  writeMessages,
  readTurn,

  request({ model, system, tools, params }, messages) {
    const text = systemTextOf(system, messages);
    return {
      model,
      systemInstruction: text ? { parts: [{ text }] } : undefined,
      contents: writeMessages(messages),
      ...toolsField(writeTools(tools, writeTool)),
      ...params,
    };
  },

  unforced(request, anyTool) {
    const config = inCamelCase(asObject(request.toolConfig));
    if (String(asObject(config.functionCallingConfig).mode).toUpperCase() !== "ANY") return request;
    return { ...request, toolConfig: { ...config, functionCallingConfig: { mode: anyTool ? "ANY" : "AUTO" } } };
  },

  readTokens({ usageMetadata }) {
    const usage = asObject(usageMetadata);
    const count = (name: string): number => asNumber(usage[`${name}TokenCount`]) ?? 0;
    if (usage.promptTokenCount === undefined) return undefined;
    return {
      input: count("prompt") + count("toolUsePrompt"),
      output: count("candidates") + count("thoughts"),
      cached: count("cachedContent"),
      cacheWrite: 0,
    };
  },
};
