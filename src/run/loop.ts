import { asList, type Json, type JsonObject } from "../core/json.js";
import { findTool, type Tool } from "../core/tool.js";
import { type Message, NoGrade } from "../core/trace.js";
import type { Model } from "../providers/providers.js";
import type { Turn, Wire } from "../wire/types.js";
import { type Session, toolMessage } from "./session.js";

const MOST_PAUSES = 10;

export function refuseUnfinished(turn: Turn): void {
  if (turn.stop === "truncated")
    throw new NoGrade("truncated", "The reply was cut off by the token limit. Raise the limit under params.");
  if (turn.stop === "filtered") throw new NoGrade("filtered", "The provider refused to answer, or filtered the reply.");
}

function continued(wire: Wire, request: JsonObject, turn: Turn, added: readonly Message[]): JsonObject {
  const written = request[wire.history];
  const history: Json[] =
    typeof written === "string" ? wire.writeMessages([{ role: "user", text: written }]) : asList(written);
  // A Responses conversation already holds everything that was sent or said.
  const kept = request.conversation ? [] : [...history, ...turn.items];
  return { ...request, [wire.history]: [...kept, ...wire.writeMessages(added)] };
}

export interface LoopOptions {
  /** Calls carry their own definition where one trial may see several lists of tools. */
  keepOffered?: boolean;
}

/** Asks the model and answers its calls from the mocks until the trial is over. Gives the last turn. */
export async function runLoop(
  session: Session,
  model: Model,
  first: JsonObject,
  tools: readonly Tool[],
  options: LoopOptions = {},
): Promise<Turn> {
  let request = first;
  let pauses = 0;
  for (;;) {
    const { turn } = await model.ask(request);
    refuseUnfinished(turn);
    if (pauses === 0) session.turn++;
    const added: Message[] = [];
    for (const made of turn.calls) {
      const tool = findTool(tools, made.tool);
      const call = session.record(made, options.keepOffered ? (tool ?? null) : undefined);
      if (!made.hosted)
        added.push(toolMessage(call, session.answer(call, { isOffered: tool !== undefined, isStrict: tool?.strict })));
    }
    pauses = turn.stop === "paused" && added.length === 0 ? pauses + 1 : 0;
    if (pauses > MOST_PAUSES) throw new NoGrade("truncated", `The provider paused one turn over ${MOST_PAUSES} times.`);
    if (pauses === 0) {
      const end = added.length === 0 ? "finished" : session.limitReached;
      if (end) {
        const next = session.close(end, end === "finished" ? turn.text : undefined);
        if (next === undefined) return turn;
        added.push({ role: "user", text: next });
      }
    }
    request = continued(model.wire, request, turn, added);
  }
}
