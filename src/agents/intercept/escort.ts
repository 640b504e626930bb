// Gets an agent's code to the agent whose turn a decision is, by giving it the log's own handoffs. No model is asked.

import type { Json, JsonObject } from "../../core/json.js";
import { asList, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { findTool } from "../../core/tool.js";
import type { ModelCall } from "../../core/trace.js";
import { NoGrade } from "../../core/trace.js";
import { historyOf } from "../../wire/request.js";
import { readTool } from "../../wire/tools.js";
import type { Passthrough } from "../harness/passthrough.js";
import { isKnownToWrite, isPassedThrough } from "../harness/passthrough.js";
import { answerFor, type ModelRequest } from "./upstream.js";

export class Escort {
  #left: ModelCall[];
  #given = 0;

  constructor(
    private readonly scene: Scene,
    private readonly passthrough: Passthrough,
  ) {
    this.#left = scene.handoffs ?? [];
  }

  /** The answer that hands over, until the request is the wanted agent's. Of a long way there, it takes the last step on offer. */
  answerTo(asked: ModelRequest): JsonObject | undefined {
    if (this.#left.length === 0) return undefined;
    const offered = asList(asked.body.tools ?? []).map(readTool);
    if (offered.length === 0) return undefined;
    // A case may let a write run. A customer's logged call never does.
    const passed = offered.filter(
      (tool) => isPassedThrough(tool, this.passthrough, this.scene) && !isKnownToWrite(tool, this.scene),
    );
    const at = this.#left.findLastIndex(({ tool }) => findTool(passed, tool));
    const call = this.#left[at];
    if (!call)
      throw new NoGrade("rejected", `The log hands over with ${this.#left[0]?.tool}, which the agent does not offer.`, {
        remedy: "If it does, list that tool under agent.passthrough.",
      });
    this.#left = this.#left.slice(at + 1);
    return answerFor(asked, "", [{ ...call, id: `handoff0${++this.#given}` }]);
  }

  /** The scene's conversation has the logged calls, which take the place of those that were given. */
  takenOutOf({ provider: { api }, body }: ModelRequest): JsonObject {
    if (this.#given === 0) return body;
    const isGiven = (item: Json): boolean => /"handoff0\d+"/.test(toJson(item));
    return { ...body, [api.history]: historyOf(api, body).filter((item) => !isGiven(item)) };
  }
}
