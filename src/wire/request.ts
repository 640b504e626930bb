import type { Definition } from "../core/agent.js";
import { asList, asText, isObject, type Json, type JsonObject, omit } from "../core/json.js";
import { readTool } from "../core/tool.js";
import type { Message } from "../core/trace.js";
import { readText } from "./common.js";
import { wireFor } from "./index.js";
import type { Wire } from "./types.js";

const FRAME = ["system", "instructions", "messages", "input"];

export function historyOf(wire: Wire, request: JsonObject): Json[] {
  const written = request[wire.history];
  return typeof written === "string" ? wire.writeMessages([{ role: "user", text: written }]) : asList(written);
}

/** A request as an agent built it, taken apart into the pieces that a cause can name. */
export function readRequest(request: JsonObject): Pick<Definition, "model" | "system" | "params" | "tools" | "frame"> {
  const instructions = [request.messages, request.input]
    .flat()
    .filter((item) => isObject(item) && (item.role === "system" || item.role === "developer"));
  const texts = [
    request.system,
    request.instructions,
    ...instructions.map((item) => (isObject(item) ? item.content : null)),
  ];
  return {
    model: asText(request.model) ?? "",
    system: texts.map(readText).filter(Boolean).join("\n\n"),
    params: omit(request, [...FRAME, "model", "tools"]),
    tools: asList(request.tools ?? []).map(readTool),
    frame: Object.fromEntries(Object.entries(request).filter(([key]) => FRAME.includes(key))),
  };
}

/** A trial's first request. A captured definition brings its own conversation. */
export function writeRequest(definition: Definition, opening: readonly Message[]): JsonObject {
  const { provider, model, params, frame, tools } = definition;
  const wire = wireFor(provider);
  return frame ? { model, ...params, ...frame, tools: tools.map(wire.writeTool) } : wire.request(definition, opening);
}
