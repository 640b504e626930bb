import { randomUUID } from "node:crypto";
import { remembered } from "../core/collections.js";
import {
  asList,
  asNumber,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  objectsIn,
  toJson,
  tryParseJson,
} from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import type { Tool } from "../core/tool.js";
import { type Message, type ModelCall, NoGrade, type ToolMessage } from "../core/trace.js";
import type { ProviderError, Tokens, Turn, Wire } from "./types.js";

/** Compatible servers send arguments as JSON text, as an object, or as an empty string when there are none. */
export function readArguments(raw: Json | undefined): Pick<ModelCall, "args" | "malformed"> {
  if (raw === undefined || raw === null || (typeof raw === "string" && raw.trim() === "")) return { args: {} };
  const args = typeof raw === "string" ? tryParseJson(raw) : raw;
  if (args === undefined) return { malformed: String(raw) };
  return nestsDeeperThan(args, LIMITS.nesting) ? { malformed: `nested over ${LIMITS.nesting} levels deep` } : { args };
}

export const readCall = (
  id: Json | undefined,
  name: Json | undefined,
  args: Json | undefined,
  isHosted = false,
): ModelCall => ({ id: asText(id), tool: asText(name) ?? "", ...readArguments(args), hosted: isHosted || undefined });

/** A result or a reply as text. */
export const asWritten = (value: Json | undefined): string => asText(value) ?? (value == null ? "" : toJson(value));

export const argumentsText = (call: ModelCall): string => call.malformed ?? toJson(call.args ?? {});

export const customInput = (call: ModelCall): Json => (isObject(call.args) ? (call.args.input ?? "") : "");

export function textOfContent(content: Json | undefined): string {
  if (!Array.isArray(content)) return isObject(content) ? toJson(content) : String(content ?? "");
  return objectsIn(content)
    .map((part) => asText(part.text) ?? "")
    .join("");
}

/** What a message, or a system prompt that is written like one, says. */
export const textOfItem = (item: Json | undefined): string =>
  textOfContent(isObject(item) ? (item.content ?? item.parts) : item);

/** A call that the provider could not parse, from what it says of it. */
export function malformedCall(generated: string): ModelCall {
  const asJson = asText(asObject(tryParseJson(generated)).name);
  const inText = /(?:<function=|"name":\s*"|default_api\.|call: (?!print\())([\w.-]+)/.exec(generated)?.[1];
  return { id: "call_0", tool: asJson ?? inText?.replace(/^default_api\./, "") ?? "", malformed: generated };
}

/** Joins neighbouring messages of one role, for a format in which the roles must take turns. */
export function takingTurns(messages: readonly JsonObject[], key: string): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last && last.role === message.role) last[key] = [...asList(last[key]), ...asList(message[key])];
    else joined.push({ ...message });
  }
  return joined;
}

/** The results of parallel calls come as one list, since an API may demand that they share a message. */
export function withResultsTogether(messages: readonly Message[]): (Exclude<Message, ToolMessage> | ToolMessage[])[] {
  const gathered: ReturnType<typeof withResultsTogether> = [];
  for (const message of messages) {
    const last = gathered.at(-1);
    if (message.role !== "tool") gathered.push(message);
    else if (Array.isArray(last)) last.push(message);
    else gathered.push([message]);
  }
  return gathered;
}

/** For an API that refuses a message of white space alone. The user's turn still has to be there. */
export const unblank = (text: string): string => (text.trim() ? text : "(empty)");

export const systemTextOf = (system: string | undefined, messages: readonly Message[]): string =>
  [system, ...messages.map((message) => message.role === "system" && message.text)].filter(Boolean).join("\n\n");

/** For a format in which every tool takes an object. A custom tool's text is its `input`. */
export const objectSchemaOf = ({ kind, parameters = NO_PARAMETERS }: Tool): JsonObject =>
  kind === "custom"
    ? { type: "object", properties: { input: { type: "string" } }, required: ["input"] }
    : { type: "object", ...parameters };

/** Results are matched to calls by id, so a missing or repeated one is replaced. */
export function withUniqueIds(items: readonly JsonObject[], key: string): JsonObject[] {
  const seen = new Set<string>();
  return items.map((item, index) => {
    let id = asText(item[key]) || `call_${index}`;
    while (seen.has(id)) id += `_${index}`;
    seen.add(id);
    return id === item[key] ? item : { ...item, [key]: id };
  });
}

/** For an API whose count of input leaves out what it read from its cache and what it wrote there. */
export function tokensBesideCache(
  fresh: unknown,
  output: unknown,
  read?: unknown,
  written?: unknown,
): Tokens | undefined {
  if (typeof fresh !== "number" || typeof output !== "number") return undefined;
  const cached = asNumber(read) ?? 0;
  const cacheWrite = asNumber(written) ?? 0;
  return { input: fresh + cached + cacheWrite, output, cached, cacheWrite };
}

/** Unknown keys go to the vendor whose shape they came in. Another vendor would reject them. */
export const extraFor = (tool: Tool, shape: string): JsonObject | undefined =>
  tool.shape === "bare" || tool.shape === shape ? tool.extra : undefined;

export const NO_PARAMETERS: JsonObject = { type: "object", properties: {} };

const writerOfLists = remembered((writeTool: Wire["writeTool"]) =>
  remembered((tools: readonly Tool[]) => tools.map(writeTool)),
);

/** Thousands of requests may share one list, which is written once. */
export const writeTools = (tools: readonly Tool[], writeTool: Wire["writeTool"]): Json[] =>
  writerOfLists(writeTool)(tools);

/** Providers reject an empty list of tools. */
export const toolsField = (tools: Json[]): JsonObject => (tools.length > 0 ? { tools } : {});

export function refuseUnfinished(turn: Turn): void {
  if (turn.stop === "truncated")
    throw new NoGrade("truncated", "The reply was cut off by the token limit. Raise the limit.");
  if (turn.stop === "filtered") throw new NoGrade("filtered", "The provider refused to answer, or filtered the reply.");
  refuseUnknown(turn);
}

export function refuseUnknown(turn: Turn): void {
  if (turn.unknown)
    throw new NoGrade("unknown", "The provider's answer has something that routecheck cannot grade.", {
      quote: turn.unknown,
    });
}

/** An agent that asks for several answers at once may act on any of them, and only the first is graded. */
export const FURTHER_CHOICE = "a call in a further choice. Ask for one answer at a time.";

/** Starts the id of a call that came with none, in a format that needs none. */
export const NO_ID = "unnamed_";

export const newId = (prefix: string): string => `${prefix}${randomUUID().replaceAll("-", "")}`;

/** Reads `{error: {message, type, code}}`, the same without the wrapper, or `{error: "message"}`. */
export function readErrorObject(body: JsonObject, text: string): ProviderError {
  const error = isObject(body.error) ? body.error : body;
  const message = asText(error.message ?? error.Message) ?? asText(body.error) ?? text;
  const labels = toJson([error.code ?? null, error.type ?? null, error.param ?? null, error.details ?? null]);
  return { message, said: `${message} ${labels}`, status: asNumber(error.code) ?? asNumber(error.status) };
}

/** The answer of a model that writes its reasoning out first. */
export const withoutThinking = (text: string): string => text.replace(/^\s*<think>.*?<\/think>/s, "").trim();

/** Names the stop reason if it is not among the known ones, or else the type of a part that is not. */
export function unknownIn(reason: Json | undefined, stops: object, part: string | undefined): string | undefined {
  if (reason && !Object.hasOwn(stops, String(reason).toLowerCase())) return `the stop reason ${toJson(reason)}.`;
  return part === undefined ? undefined : `a part of the type ${toJson(part)}.`;
}

export const unknownTypeIn = (parts: readonly JsonObject[], known: RegExp, key = "type"): string | undefined =>
  parts.map((part) => String(part[key])).find((type) => !known.test(type));
