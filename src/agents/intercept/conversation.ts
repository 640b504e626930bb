import { asList, asObject, type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { handedIn, placeOfPrompt } from "../../core/scene.js";
import type { Message } from "../../core/trace.js";
import { textOfItem } from "../../wire/common.js";
import { attachmentsIn } from "../../wire/parts.js";
import { historyOf, isInstruction, isUsers } from "../../wire/request.js";
import { readTool } from "../../wire/tools.js";
import type { Wire } from "../../wire/types.js";
import type { ModelRequest } from "./upstream.js";

/** An agent is handed one prompt. The rest of the conversation is put around it on the way to the model. */
export interface Surrounding {
  before: Message[];
  prompt: string;
  /** The pictures and files that came with the prompt. */
  attached?: Json[];
  after: Message[];
}

export function around(scene: Scene): Surrounding {
  const { opening } = scene;
  const prompt = placeOfPrompt(scene);
  const said = opening[prompt];
  const attached = said?.role === "user" ? attachmentsIn(said.parts) : [];
  return {
    before: opening.slice(0, Math.max(0, prompt)),
    prompt: handedIn(scene),
    attached,
    after: opening.slice(prompt + 1),
  };
}

function withAddition(request: JsonObject, wire: Wire, text: string): JsonObject {
  const key = wire.instructions;
  if (key) {
    const system = [textOfItem(request[key]), text].filter(Boolean).join("\n\n");
    return {
      ...request,
      [key]: wire.request({ model: String(request.model), system, tools: [], params: {} }, [])[key],
    };
  }
  const history = historyOf(wire, request);
  const at = Math.max(
    0,
    history.findIndex((item) => !isInstruction(item)),
  );
  return { ...request, [wire.history]: history.toSpliced(at, 0, ...wire.writeMessages([{ role: "system", text }])) };
}

function withAttached(item: JsonObject, wire: Wire, attached: Json[]): JsonObject {
  const text = typeof item.content === "string" ? [{ type: "text", text: item.content }] : [];
  const written = asObject(wire.writeMessages([{ role: "user", text: "", parts: [...text, ...attached] }])[0]);
  const key = "parts" in written ? "parts" : "content";
  return { ...item, [key]: [...objectsIn(item[key]), ...objectsIn(written[key])] };
}

/** The agent's request as the case wants it: with its words and its conversation so far, and without the tools that it takes away. */
export function adapt(
  { provider, body }: ModelRequest,
  { before, prompt, attached = [], after }: Surrounding,
  { without, system }: Scene,
): JsonObject {
  const tools = asList(body.tools ?? []).filter((tool) => !without.includes(readTool(tool).name));
  const wire = provider.api;
  const request = {
    ...(system ? withAddition(body, wire, system.text) : body),
    tools: tools.length > 0 ? tools : undefined,
  };
  if (before.length + attached.length + after.length === 0) return request;
  const history = historyOf(wire, request);
  const said = history.flatMap((item, index) => (isUsers(item) ? { index, text: textOfItem(item) } : []));
  const last = said.findLast(({ text }) => text.includes(prompt)) ?? said[0];
  // A server may keep the conversation itself, or be handed it.
  const isHeld = ({ role, text }: Message): boolean =>
    role === "user" && said.some((item) => item !== last && item.text.includes(text));
  const lacking = before.some(isHeld) ? before.slice(0, before.findIndex(isHeld)) : before;
  return {
    ...request,
    [wire.history]: history
      .map((item, index) =>
        index === last?.index && attached.length > 0 ? withAttached(asObject(item), wire, attached) : item,
      )
      .toSpliced((last?.index ?? 0) + 1, 0, ...wire.writeMessages(after))
      .toSpliced(said[0]?.index ?? 0, 0, ...wire.writeMessages(lacking)),
  };
}

export const STOPPED_REPLY = "The test has seen what it needs.";
