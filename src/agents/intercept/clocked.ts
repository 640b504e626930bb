import { presentSince, withClock } from "../../core/clock.js";
import { type JsonObject, mapLeaves, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { handedIn } from "../../core/scene.js";
import { escapeRegExp } from "../../core/text.js";
import { isInstruction } from "../../wire/request.js";
import type { Wire } from "../../wire/types.js";
import type { Setting } from "./upstream.js";

/** The request with the suite's clock in place of the present. What the case itself says is left as it is. */
export function clocked(
  request: JsonObject,
  wire: Wire,
  scene: Scene,
  { agent: { clock }, startedAt }: Setting,
): JsonObject {
  if (!clock) return request;
  const present = presentSince(startedAt);
  const { opening, followUps, mocks } = scene;
  const said = [handedIn(scene), ...followUps.map(({ prompt }) => prompt)].filter((text) => /\d|day/.test(text));
  const prompts = new RegExp(`(${said.map(escapeRegExp).join("|") || "(?!)"})`);
  // An agent may write a mock's result out in its own way, so its dates are known by their spelling.
  const given = toJson([[...mocks], opening.slice(0, -1)]);
  const inTime = <T>(part: T, isKept?: (found: string) => boolean): T =>
    mapLeaves(part, (leaf) => {
      if (typeof leaf !== "string") return leaf;
      const pieces = leaf.split(prompts);
      return pieces.map((piece, index) => (index % 2 ? piece : withClock(piece, clock, present, isKept))).join("");
    });
  const history = request[wire.history];
  const conversation = Array.isArray(history)
    ? history.map((item) => inTime(item, isInstruction(item) ? undefined : (found) => given.includes(found)))
    : inTime(history);
  const instructions = wire.instructions ? { [wire.instructions]: inTime(request[wire.instructions]) } : {};
  return { ...request, ...instructions, tools: inTime(request.tools), [wire.history]: conversation };
}
