import type { Definition } from "../core/agent.js";
import { asList, asText, isObject, type Json, type JsonObject, objectsIn, omit } from "../core/json.js";
import type { Message } from "../core/trace.js";
import { textOfItem, toolsField, writeTools } from "./common.js";
import { wireFor } from "./index.js";
import { readTool } from "./tools.js";
import type { Wire } from "./types.js";

export function historyOf(wire: Wire, request: JsonObject): Json[] {
  const written = request[wire.history];
  return typeof written === "string" ? wire.writeMessages([{ role: "user", text: written }]) : asList(written);
}

export const isInstruction = (item: Json): boolean =>
  isObject(item) && (item.role === "system" || item.role === "developer");

export const isUsers = (item: Json): boolean => isObject(item) && item.role === "user";

/** A request as an agent built it, taken apart into the pieces that a cause can name. */
export function readRequest(
  wire: Wire,
  request: JsonObject,
): Pick<Definition, "model" | "system" | "params" | "tools" | "frame"> {
  const frameKeys = [wire.history, ...asList(wire.instructions)];
  const instructions = objectsIn(request[wire.history]).filter(isInstruction);
  const texts = [wire.instructions && request[wire.instructions], ...instructions];
  return {
    model: asText(request.model) ?? "",
    system: texts.map(textOfItem).filter(Boolean).join("\n\n"),
    params: omit(request, [...frameKeys, "model", "tools"]),
    tools: asList(request.tools ?? []).map(readTool),
    frame: Object.fromEntries(Object.entries(request).filter(([key]) => frameKeys.includes(key))),
  };
}

/** A trial's first request. A captured definition brings its own conversation. */
export function writeRequest(definition: Definition, opening: readonly Message[]): JsonObject {
  const { provider, model, params, frame, tools } = definition;
  const wire = wireFor(provider);
  return frame
    ? { model, ...params, ...frame, ...toolsField(writeTools(tools, wire.writeTool)) }
    : wire.request(definition, opening);
}
