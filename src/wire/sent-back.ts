import { asText, type Json, type JsonObject, objectsIn } from "../core/json.js";
import type { Message } from "../core/trace.js";

/** What a logged turn holds besides its words and calls, and its API wants to see again. */
interface SentBack {
  /** Chat Completions' `reasoning_content`. */
  reasoning?: string;
  /** Responses' mark of commentary and of a final answer. */
  phase?: string;
  /** Gemini's thought signature, which stands on the turn's first call. */
  signature?: string;
  /** Anthropic's blocks for the tools that it ran itself, with their results. */
  hosted: JsonObject[];
}

/** Gemini 3 refuses a call with no signature. Google documents this one for a call that no model of its own made. */
export const NO_SIGNATURE = "skip_thought_signature_validator";

/** How Google refuses a signature that another of its models or services gave. */
export const FOREIGN_SIGNATURE =
  /(corrupt\w*|invalid) thought.?signature|thought.?signature.{0,5}(is (not valid|invalid)|TYPE_BYTES)/i;

/** The field of an assistant's message. It is absent where there is nothing to keep. */
export function keeping(found: { [Key in keyof SentBack]?: Json }): { sentBack?: JsonObject } {
  const isKept = (value: Json | undefined): boolean => (Array.isArray(value) ? value.length > 0 : value != null);
  if (!Object.values(found).some(isKept)) return {};
  return { sentBack: Object.fromEntries(Object.entries(found).filter(([, value]) => isKept(value))) };
}

export const sentBackIn = ({ sentBack = {} }: Message & { role: "assistant" }): SentBack => ({
  reasoning: asText(sentBack.reasoning),
  phase: asText(sentBack.phase),
  signature: asText(sentBack.signature),
  hosted: objectsIn(sentBack.hosted),
});
