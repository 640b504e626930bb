import type { Json, JsonObject } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Message, ModelCall, ToolMessage } from "../core/trace.js";

export interface Tokens {
  /** All input tokens, the cached ones included. */
  input: number;
  output: number;
  cached: number;
  cacheWrite: number;
}

/** What one message of a vendor holds, whether it is in a request, an answer or a log. */
export interface MessageContent {
  text: string;
  calls: ModelCall[];
  results: ToolMessage[];
  /** The kind of its first part that is not known, which may stand for a call. */
  unknownPart?: string;
}

/** One model turn, in no vendor's format. */
export interface Turn {
  text: string;
  calls: ModelCall[];
  /** `paused` needs another request to go on. `truncated` and `filtered` have no grade. */
  stop: "done" | "paused" | "truncated" | "filtered";
  /** A stop reason or a part of the answer that is not known. It may stand for a call, so the turn has no grade. */
  unknown?: string;
  /** The id of a search for tools that only the agent's own code can answer. */
  search?: string;
  /** Marks a turn that the provider takes back only behind all that came before it. */
  signature?: string;
  /** The turn as it was received, to be sent back with the next request. */
  items: Json[];
}

export interface Prompt {
  model: string;
  system?: string;
  tools: readonly Tool[];
  params: JsonObject;
}

/** What came back from sending one request once. */
export type Reply =
  | { kind: "answered"; status: number; body: Json | undefined; text: string; headers?: Headers; retryAfterMs?: number }
  | { kind: "timeout" }
  | { kind: "unreachable"; detail: string };

/** An error response, in no vendor's format. */
export interface ProviderError {
  message: string;
  /** The message with the error's code and type, which is where a vendor's `errorSigns` are looked for. */
  said: string;
  /** Some gateways put the real status inside a 200. */
  status?: number;
  /** How long to wait, where the body says so. */
  waitMs?: number;
  /** The error is about a call that the model made, and that the provider could not parse. */
  malformedCall?: ModelCall;
}

export interface Caching {
  /** Equal for requests with the same tools and prompt. */
  key: string;
  /** Its conversation is long enough to be cached too. */
  isLong: boolean;
  /** The user's own agent built it, so any marks in it are the user's. */
  isAgents: boolean;
}

/** A change to an assistant's turn, for a server whose refusal shows this sign. */
export interface Amendment {
  sign: RegExp;
  amend(turn: JsonObject): JsonObject;
}

/** One format of requests and responses. */
export interface Wire {
  /** The request's key for the conversation. */
  history: string;
  /** Its key for the system prompt, where that is not part of the conversation. */
  instructions?: string;
  /** A system message may stand anywhere in the conversation. */
  takesLateInstructions?: boolean;
  /** The `type` of a part that is text, where parts have one. */
  textType?: string;
  /** The request with what makes the provider cache it. The model reads the same. */
  withCacheMarks?(request: JsonObject, caching: Caching): JsonObject;
  amendments?: Amendment[];
  request(prompt: Prompt, messages: readonly Message[]): JsonObject;
  writeTool(tool: Tool): Json;
  writeMessages(messages: readonly Message[]): Json[];
  /** Undefined if the body is not an answer in this format. */
  readTurn(response: JsonObject): Turn | undefined;
  readTokens(response: JsonObject): Tokens | undefined;
  readError(body: JsonObject, text: string): ProviderError;
  /** The request without its demand that a tool be called, or with `anyTool` only without the name of that tool. */
  unforced?(request: JsonObject, anyTool: boolean): JsonObject;
  /** The next request as the provider wants it after this answer. */
  carryingOn?(request: JsonObject, response: JsonObject): JsonObject;
  /** The tools that a search has added in these items of the conversation. */
  loadedIn?(items: readonly Json[]): Json[];
  /** Whether the provider or the agent holds part of what decides the answer, so that sending it again would not repeat it. */
  isStateful?(request: JsonObject): boolean;
  /** Whether the provider adds each turn to the conversation by itself. */
  keepsHistory?(request: JsonObject): boolean;
}

/** Sends one request once. */
export type Transport = (request: JsonObject, caching?: Caching) => Promise<Reply>;
