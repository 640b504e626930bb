// Where no trial is stored, an agent's code is led along the path that its case expects by answers that are made up.

import { sample } from "openapi-sampler";
import { branchesOf, type Slot } from "../../core/case.js";
import { asObject, type Json, type JsonObject, mapLeaves, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { schemaIn } from "../../core/structured.js";
import { findTool, type Tool } from "../../core/tool.js";
import type { ModelCall } from "../../core/trace.js";
import { wordLikeness } from "../../edits/text-changes.js";
import { isNamedLikeAnswer } from "../../wire/frameworks.js";
import { readRequest } from "../../wire/request.js";
import { scriptedAnswer } from "../harness/loop.js";
import type { Answers } from "./tape.js";

const LEAST_LIKENESS = 0.5;

/** Made-up answers never vary, so an agent that asks until it is told to finish, as a supervisor does, would never end. */
export const MOST_REHEARSED_REQUESTS = 40;

export class Understudy {
  /** The calls that are still to be made, for each user turn. */
  #turns: Slot[][];
  #made = 0;
  #isLost = false;
  #sideAnswers: Scene["sideAnswers"];

  /** `yes` is its answer wherever a schema asks for true or false. A guardrail lets the prompt through on one of the two. */
  constructor(
    { expect, followUps, sideAnswers }: Scene,
    private readonly yes: boolean,
  ) {
    this.#sideAnswers = sideAnswers;
    this.#turns = [expect, ...followUps.map((followUp) => followUp.expect)].map((expected) => {
      const slots = branchesOf(expected).find((branch) => branch.slots)?.slots ?? [];
      return slots.filter(({ optional }) => !optional);
    });
  }

  /** Every expected call was offered, and made. */
  get isDone(): boolean {
    return !this.#isLost && this.#turns.flat().length === 0;
  }

  #filled(schema: JsonObject = {}): JsonObject {
    const value = sample(schema as object, { quiet: true }, schema) as Json;
    return asObject(mapLeaves(value, (leaf) => (typeof leaf === "boolean" ? this.yes : leaf)));
  }

  #call({ name, parameters }: Tool, expected?: Json): ModelCall {
    const literal = Object.entries(asObject(expected)).filter(([, value]) => typeof value !== "object");
    const args = { ...this.#filled(parameters), ...Object.fromEntries(literal) };
    return { id: `call_${++this.#made}`, tool: name, args };
  }

  #next(tools: readonly Tool[]): ModelCall[] {
    const slot = this.#turns[0]?.shift();
    const tool = slot?.tools.map((name) => findTool(tools, name)).find(Boolean);
    if (tool) return [this.#call(tool, slot?.match === "schema" ? undefined : slot?.args)];
    this.#isLost ||= slot !== undefined;
    this.#turns.shift();
    const typed = tools.find(({ name }) => isNamedLikeAnswer(name));
    return typed ? [this.#call(typed)] : [];
  }

  /** The log's answer may be one that turns the user away, so it is tried only once. */
  #loggedAnswer(system = ""): string | undefined {
    const isAlike = (logged: { system: string }): boolean => wordLikeness(logged.system, system) >= LEAST_LIKENESS;
    return this.yes ? this.#sideAnswers?.find(isAlike)?.answer : undefined;
  }

  answers: Answers = ({ api }) => ({
    wire: api,
    isScripted: true,
    ask: async (request) => {
      const { tools, params, system } = readRequest(api, request);
      const calls = tools.length > 0 ? this.#next(tools) : [];
      const schema = schemaIn(params);
      const logged = tools.length === 0 ? this.#loggedAnswer(system) : undefined;
      const reply = logged ?? (schema ? toJson(this.#filled(schema)) : "OK");
      const answer = scriptedAnswer(api, request, calls.length > 0 ? "" : reply, calls);
      // As the other side will read it from the tape.
      return { ...answer, turn: api.readTurn(answer.response) ?? answer.turn };
    },
  });
}
