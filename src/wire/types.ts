import type { Json, JsonObject } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Message, ModelCall } from "../core/trace.js";

export type WireName = "openai" | "openai-responses" | "anthropic";

export interface Tokens {
  /** All input tokens, the cached ones included. */
  input: number;
  output: number;
  cached: number;
  cacheWrite: number;
}

/** One model turn, in no vendor's format. */
export interface Turn {
  text: string;
  calls: ModelCall[];
  /** `paused` needs another request to go on. `truncated` and `filtered` have no grade. */
  stop: "done" | "paused" | "truncated" | "filtered";
  /** The turn as it was received, to be sent back with the next request. */
  items: Json[];
}

export interface Prompt {
  model: string;
  system?: string;
  tools: readonly Tool[];
  params: JsonObject;
}

/** One vendor's format. */
export interface Wire {
  /** The request's key for the conversation. */
  history: string;
  request(prompt: Prompt, messages: readonly Message[]): JsonObject;
  writeTool(tool: Tool): Json;
  writeMessages(messages: readonly Message[]): Json[];
  /** Undefined if the body is not an answer in this format. */
  readTurn(response: JsonObject): Turn | undefined;
  readTokens(response: JsonObject): Tokens | undefined;
}
