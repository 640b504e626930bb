import type { CodeAgent, Definition, Toolset } from "../../core/agent.js";
import { gradesReply, toolsFor } from "../../core/case.js";
import { cached } from "../../core/collections.js";
import { Gate } from "../../core/gate.js";
import { commandOf, sceneInputs } from "../../core/identity.js";
import { digest, toJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Scene } from "../../core/scene.js";
import { handedIn } from "../../core/scene.js";
import type { Tape } from "../../core/tape.js";
import { asUngraded, callsOf, type Focus, isUngraded, type Trace } from "../../core/trace.js";
import { settled } from "../../core/volatile.js";
import { abilitiesOf } from "../../suite/abilities.js";
import type { Workspace } from "../../workspace/workspace.js";
import { heldBack } from "../harness/passthrough.js";
import type { InterceptedRequests } from "../intercept/requests.js";
import { replayCaptured, requestInputs } from "../model.js";
import { type Agent, type LiveSource, type Prepared, unavailable } from "../types.js";
import { Code, type CodeFiles, type Played } from "./code.js";

/** What one start showed of the agent's first request. `printed` is absent if it crashed. */
interface Look {
  sent: InterceptedRequests;
  printed?: string;
  /** The trial that this start was, if it was one. */
  trial?: Promise<Trace>;
}

const pathOf = (trace: Trace): string => toJson(callsOf(trace).map(({ tool, turn, status }) => [tool, turn, status]));

/** The user's own agent, as a command, a server, a URL or a module, seen through the interceptor. */
export function codeAgent(
  agent: CodeAgent & Toolset,
  files: CodeFiles,
  workspace: Workspace,
  errorPattern: TextTest | undefined,
): Agent {
  const { providers, volatility } = workspace;
  const code = new Code(agent, files, workspace, errorPattern);
  const gate = new Gate(providers.options.concurrency);
  const settle = (definition: Definition): Definition => settled(definition, volatility);
  let isTrialALook = true;

  /** Where a trial will be wanted anyway, that shows the request too, and saves a start. */
  async function look(scene: Scene, play: (() => Promise<Played>) | undefined): Promise<Look | undefined> {
    const played = isTrialALook ? play?.() : undefined;
    const whole = await played?.catch(() => undefined);
    const trial = played?.then(({ trace }) => trace);
    trial?.catch(() => {});
    if (whole) return { sent: whole.sent, printed: "", trial };
    if (played) isTrialALook = false;
    const captured = await code.capture(scene).catch(asUngraded);
    return isUngraded(captured) ? undefined : { ...captured, trial };
  }

  function fromDefinition({ sent, printed }: Look, definition: Definition, scene: Scene): Prepared {
    const dependsOnCode = gradesReply(scene);
    // An agent that was cut short ends in one way or another by timing alone.
    const ending = sent.wantsTyped ? "cut short" : [printed === undefined, dependsOnCode && printed];
    const inputsWith = (request: Definition): string =>
      digest([
        requestInputs(settle(request), scene),
        ending,
        dependsOnCode && agent.code,
        ...heldBack(scene, request.tools),
      ]);
    const replayed = replayCaptured(definition, providers, scene);
    return {
      ...replayed,
      offered: definition.tools,
      dependsOnCode,
      canReplay: dependsOnCode,
      settle,
      inputsWith,
      inputs: inputsWith(definition),
    };
  }

  async function prepare(scene: Scene, willPlay = false): Promise<Prepared> {
    const tools = toolsFor(scene, agent.tools);
    const requests = new Map<string, Definition>();
    const part = { scene, tools };
    const tapes = new Map<string, Tape>();
    let hasCodeAPart = gradesReply(scene);
    const start = async (focus?: Focus): Promise<Played> => {
      const played = await code.play(part, { focus });
      if (!played.trace.guided) cached(tapes, pathOf(played.trace), () => played.tape);
      for (const sent of played.sent.all) cached(requests, toJson(sent), () => sent);
      hasCodeAPart ||= !played.sent.definition;
      return played;
    };
    const isCaptured = abilitiesOf(agent).canVary && !scene.script && !scene.sideAnswers;
    const first = isCaptured
      ? await gate.run(() => look(scene, willPlay && !hasCodeAPart ? start : undefined))
      : undefined;
    const ready = first?.trial ? [first.trial] : [];
    const play = async (focus?: Focus): Promise<Trace> => ready.shift() ?? (await start(focus)).trace;
    const ofCode = {
      command: commandOf(agent),
      firstRequest: async () => (first ?? (await gate.run(() => look(scene, undefined))))?.sent.first,
      requestsSoFar: () => [...requests.values()],
      tapesSoFar: () => [...tapes.values()],
      replay: (tape: Tape) => gate.run(() => code.replay(part, tape)),
      rehearse: async () => (await gate.run(() => code.rehearse(part)))?.tape,
      rehearsedRequests: async () => (await gate.run(() => code.rehearse(part)))?.sent.withExamples ?? [],
    };

    const definition = first?.sent.definition;
    if (first && definition) {
      const { source: replay, ...known } = fromDefinition(first, definition, scene);
      if (replay.kind !== "live") return { ...known, ...ofCode, source: replay };
      const prompt = handedIn(scene);
      const shortcut = (): LiveSource | undefined =>
        !hasCodeAPart && code.firstRequests.repeats(definition, prompt) ? replay : undefined;
      return { ...known, ...ofCode, source: { kind: "live", play, shortcut } };
    }
    if (code.stopped) return unavailable(code.stopped);
    const known = [{ ...agent, tools }, scene.without, sceneInputs(scene)];
    const offered = first?.sent.first?.tools;
    return {
      ...ofCode,
      inputs: abilitiesOf(agent).hasKnownInputs ? digest([...known, ...heldBack(scene, offered)]) : undefined,
      dependsOnCode: true,
      canReplay: true,
      tools,
      offered,
      source: { kind: "live", play },
    };
  }

  return {
    prepare,
    isGivenUp: () => code.stopped !== undefined,
    end: () => code.end(),
    vary: async (definition, scene) => replayCaptured(definition, providers, scene),
    async undo(edits, scene) {
      const tools = toolsFor(scene, agent.tools);
      const play = async (focus?: Focus): Promise<Trace> =>
        (await code.play({ scene, tools }, { undone: edits, focus })).trace;
      return { tools, source: { kind: "live", play } };
    },
  };
}
