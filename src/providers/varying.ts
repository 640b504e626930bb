// Puts a trial's variation into its requests. This comes after the cache marks, so all before the divider is still cached.

import type { Json, JsonObject } from "../core/json.js";
import { asObject } from "../core/json.js";
import { sampledAnew } from "../core/variation.js";
import { historyOf, isInstruction } from "../wire/request.js";
import type { Caching, Reply, Transport, Wire } from "../wire/types.js";
import { currentTab } from "./terms.js";

/** llama.cpp gives 500 for what a template refuses. */
const REFUSALS = [400, 422, 500];

/** A text, a list of parts, or a message that has either. */
function endingIn(divider: string, value: Json | undefined, wire: Wire): Json {
  if (typeof value === "string") return `${value}\n\n${divider}`;
  if (Array.isArray(value)) return [...value, { type: wire.textType, text: divider }];
  const message = asObject(value);
  const key = ["content", "parts"].find((name) => typeof message[name] === "string" || Array.isArray(message[name]));
  return key ? { ...message, [key]: endingIn(divider, message[key], wire) } : message;
}

function afterItem(index: number, divider: string, request: JsonObject, wire: Wire): JsonObject {
  const history = historyOf(wire, request);
  return { ...request, [wire.history]: history.with(index, endingIn(divider, history.at(index), wire)) };
}

function afterPrompt(divider: string, request: JsonObject, wire: Wire): JsonObject {
  const key = wire.instructions;
  if (key && request[key]) return { ...request, [key]: endingIn(divider, request[key], wire) };
  const history = historyOf(wire, request);
  const prompt = history.findLastIndex(isInstruction);
  if (prompt >= 0) return afterItem(prompt, divider, request, wire);
  if (!key) return { ...request, [wire.history]: [{ role: "system", content: divider }, ...history] };
  const alone = wire.request({ model: String(request.model), system: divider, tools: [], params: {} }, []);
  return { ...request, [key]: alone[key] };
}

function afterConversation(divider: string, request: JsonObject, wire: Wire): JsonObject {
  if (!wire.takesLateInstructions) return afterItem(-1, divider, request, wire);
  return { ...request, [wire.history]: [...historyOf(wire, request), { role: "system", content: divider }] };
}

/** A long conversation is worth keeping in the cache too, and a provider that holds the prompt may take no other. */
function isBestLast(request: JsonObject, caching: Caching | undefined, wire: Wire): boolean {
  const { role } = asObject(historyOf(wire, request).at(-1));
  return role !== "assistant" && role !== "model" && Boolean(caching?.isLong || wire.isStateful?.(request));
}

/** Some open models' templates refuse a system message at the end. Their servers then get the divider in the prompt. */
export function varying(wire: Wire, send: Transport): Transport {
  let takesItLast = true;
  return async (request, caching) => {
    const variation = currentTab()?.variation;
    if (!variation) return send(request, caching);
    const sendWith = (place: typeof afterPrompt): Promise<Reply> =>
      send(sampledAnew(place(variation.divider, request, wire), variation), caching);
    if (!takesItLast || !isBestLast(request, caching, wire)) return sendWith(afterPrompt);
    const reply = await sendWith(afterConversation);
    if (reply.kind !== "answered" || !REFUSALS.includes(reply.status)) return reply;
    const second = await sendWith(afterPrompt);
    if (reply.status !== 500 && second.kind === "answered" && second.status < 300) takesItLast = false;
    return second;
  };
}
