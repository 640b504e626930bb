import type { ScriptedTurn } from "../../core/case.js";
import { withFields } from "../../core/collections.js";
import { type JsonObject, toJson } from "../../core/json.js";
import { findTool, type Tool } from "../../core/tool.js";
import { type Call, type Exchange, type Message, type ModelCall, NoGrade } from "../../core/trace.js";
import type { Answer } from "../../providers/connection.js";
import type { Model } from "../../providers/providers.js";
import { historyOf } from "../../wire/request.js";
import { readTool } from "../../wire/tools.js";
import type { Turn, Wire } from "../../wire/types.js";
import type { Api } from "../../wire/vendor.js";
import { isPassedThrough, isTypedOutput, type Passthrough, refuseUnlistedAnswer } from "./passthrough.js";
import { type Ending, type Session, toolMessage } from "./session.js";

const MOST_PAUSES = 10;

type Serving = Wire & Partial<Pick<Api, "respond">>;

export function scriptedAnswer(wire: Serving, request: JsonObject, text: string, calls: ModelCall[]): Answer {
  const response = wire.respond?.(String(request.model), text, calls) ?? {};
  const items = wire.writeMessages([{ role: "assistant", text, calls }]);
  return { turn: { text, calls, stop: "done", items }, response };
}

/** Plays fixed turns in place of a provider, and replies once they have run out. */
export function scriptedModel(script: readonly ScriptedTurn[], wire: Serving): Model {
  let played = 0;
  const ask = async (request: JsonObject): Promise<Answer> => {
    const { text, calls } = script[played++] ?? { text: "Done.", calls: [] };
    return scriptedAnswer(
      wire,
      request,
      text,
      calls.map((call, index) => ({ ...call, id: `call_${played}_${index}` })),
    );
  };
  return { wire, ask, isScripted: true };
}

function continued(wire: Wire, request: JsonObject, turn: Turn, added: readonly Message[]): JsonObject {
  const kept = wire.keepsHistory?.(request) ? [] : [...historyOf(wire, request), ...turn.items];
  return { ...request, [wire.history]: [...kept, ...wire.writeMessages(added)] };
}

const demandsCall = (wire: Wire, request: JsonObject): boolean =>
  (wire.unforced?.(request, false) ?? request) !== request;

export interface LoopOptions {
  /** Calls carry their own definition where one trial may see several lists of tools. */
  keepOffered?: boolean;
  /** For an agent's own request: the calls that go to it, not to the mocks. */
  agent?: { passthrough?: Passthrough };
  /** The agent's code is there to answer a search for tools. */
  canSearch?: boolean;
  /** The tools that routecheck really calls. */
  real?: { takes(tool: string): boolean; call(call: Call): Promise<Ending> };
}

/** The offered tools, and those that a search has added to them. */
export function withLoaded(tools: readonly Tool[], wire: Wire, request: JsonObject, turn: Turn): readonly Tool[] {
  const loaded = wire.loadedIn?.([...historyOf(wire, request), ...turn.items]) ?? [];
  return loaded.length > 0 ? [...tools, ...loaded.map(readTool)] : tools;
}

export interface LoopEnd extends Answer {
  end: Exchange["end"] | "handed-over";
  reply?: string;
  handed: ModelCall[];
  request: JsonObject;
}

/** Asks the model and answers its calls from the mocks, through every user turn. The caller closes the last exchange. */
export async function runLoop(
  session: Session,
  model: Model,
  first: JsonObject,
  listed: readonly Tool[],
  { keepOffered, agent, canSearch, real }: LoopOptions = {},
): Promise<LoopEnd> {
  const { wire } = model;
  const { scene } = session;
  const passthrough = agent ? agent.passthrough : [];
  let request = first;
  for (let pauses = 0; ; ) {
    const answer = await model.ask(request);
    const { turn } = answer;
    if (!model.isScripted) session.count(request.model, model.wire.readTokens(answer.response));
    session.admit(turn);
    if (turn.search && turn.calls.length === 0) {
      if (canSearch) return { ...answer, end: "handed-over", handed: [], request };
      throw new NoGrade("unknown", "The model searched for tools, and only an agent's own code can answer that.");
    }
    if (pauses === 0) session.turn++;
    const tools = withLoaded(listed, model.wire, request, turn);
    const isCallOf = (test: typeof isPassedThrough) => (call: ModelCall) => {
      const tool = findTool(tools, call.tool);
      return tool !== undefined && test(tool, passthrough, scene);
    };
    const handed = turn.calls.filter(isCallOf(isPassedThrough));
    const typed = handed.find(isCallOf(isTypedOutput));
    const unhanded = turn.calls.filter((call) => !handed.includes(call));
    if (demandsCall(wire, first)) for (const { tool } of unhanded) refuseUnlistedAnswer(tool, passthrough, scene);
    const added: Message[] = [];
    session.hear(turn);
    // The log of a whole request has typed output as a call, and so must its replay.
    const made = turn.calls
      .filter((call) => call !== typed || scene.request)
      .map(
        (call) =>
          [
            call,
            session.record(call, keepOffered || tools !== listed ? (findTool(tools, call.tool) ?? null) : undefined),
          ] as const,
      );
    const wouldRun = (call: ModelCall): boolean => handed.includes(call) || real?.takes(call.tool) === true;
    const isForbidden = turn.calls.some((call) => wouldRun(call) && session.isForbidden(call));
    for (const [issued, call] of made) {
      const tool = findTool(tools, call.tool);
      const offer = { isOffered: tool !== undefined || call.native !== undefined, isStrict: tool?.strict };
      if (handed.includes(issued) || (isForbidden && wouldRun(issued))) session.succeed(call);
      else if (real?.takes(call.tool))
        added.push(toolMessage(call, await session.answerReally(call, offer, real.call)));
      else if (!call.hosted) added.push(toolMessage(call, session.answer(call, offer)));
    }
    if (isForbidden) return { ...answer, end: "stopped", handed: [], request };
    const hasCalls = added.length + handed.length > 0;
    pauses = turn.stop === "paused" && !hasCalls ? pauses + 1 : 0;
    if (pauses > MOST_PAUSES) throw new NoGrade("truncated", `The provider paused one turn over ${MOST_PAUSES} times.`);

    if (typed || (!hasCalls && pauses === 0)) {
      const reply = typed ? (typed.malformed ?? toJson(typed.args ?? null)) : turn.text;
      const next = session.nextPrompt;
      if (next === undefined) return { ...answer, end: "finished", reply, handed, request };
      session.close("finished", reply);
      added.push(...handed.map((call) => toolMessage(call, { status: 200, body: "Received." })), {
        role: "user",
        text: next,
      });
    } else if (hasCalls) {
      const end = session.limitReached ?? (handed.length > 0 ? "handed-over" : undefined);
      if (end) return withFields(answer, { end, handed, request });
    }
    const next = continued(wire, request, turn, added);
    // A call that is demanded on every turn would never end, so frameworks demand only the first.
    const wantsTyped = listed.some((tool) => isTypedOutput(tool, passthrough, scene));
    if (added.at(-1)?.role === "user") request = { ...first, [wire.history]: next[wire.history] };
    else request = (hasCalls && wire.unforced?.(next, wantsTyped)) || next;
    request = wire.carryingOn?.(request, answer.response) ?? request;
  }
}
