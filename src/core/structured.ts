// A request with no tools may still decide something, as a guardrail's or a router's does.

import type { Json, JsonObject } from "./json.js";
import { asObject, isObject, toJson, tryParseJson } from "./json.js";
import type { ModelCall } from "./trace.js";

/** Stands for a tool's name in the move of such a request. */
export const ANSWER = "(answer)";

/** The schema that a request wants its answer in, wherever its vendor keeps that. */
export function schemaIn(params: JsonObject): JsonObject | undefined {
  for (const [key, value] of Object.entries(params)) {
    if (!isObject(value)) continue;
    const found = /schema$/i.test(key) && value.properties ? value : schemaIn(value);
    if (found) return found;
  }
  return undefined;
}

const LABEL = /^\W*([\p{L}_-]+)\W*$/u;

/** What an answer decides, as a call: its one word, or its booleans and the values that its schema lists. Its reasons vary. */
export function choicesIn(reply: string | undefined, params: JsonObject): ModelCall[] {
  const label = LABEL.exec(reply ?? "")?.[1];
  if (label) return [{ tool: ANSWER, args: { word: label.toLowerCase() } }];
  const schema = toJson(schemaIn(params) ?? {});
  const isChoice = (value: Json | undefined): boolean =>
    typeof value === "boolean" || (typeof value === "string" && schema.includes(toJson(value)));
  const choices = Object.entries(asObject(tryParseJson(reply ?? ""))).filter(([, value]) => isChoice(value));
  return choices.length > 0 ? [{ tool: ANSWER, args: Object.fromEntries(choices) }] : [];
}
