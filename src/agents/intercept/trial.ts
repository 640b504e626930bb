import { overrunsAfter } from "../../core/case.js";
import type { Edit } from "../../core/edit.js";
import { InputError, messageOf } from "../../core/errors.js";
import { type Json, type JsonObject, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { findTool, type Tool } from "../../core/tool.js";
import type { Focus } from "../../core/trace.js";
import { type Call, type Exchange, type ModelCall, NoGrade } from "../../core/trace.js";
import { namesCallAsText } from "../../grade/call-as-text.js";
import type { Model } from "../../providers/providers.js";
import { inThisTrial } from "../../providers/terms.js";
import { NO_ID } from "../../wire/common.js";
import { isNamedLikeAnswer } from "../../wire/frameworks.js";
import { historyOf } from "../../wire/request.js";
import type { Folder } from "../code/folder.js";
import { Guide } from "../harness/guide.js";
import { runLoop, scriptedModel, withLoaded } from "../harness/loop.js";
import { EVERY_TOOL, isPassedThrough, isTypedOutput, unlistedInScript } from "../harness/passthrough.js";
import { type MockAnswer, Session } from "../harness/session.js";
import { around, STOPPED_REPLY, type Surrounding } from "./conversation.js";
import { HiddenTurns } from "./hidden.js";
import { InterceptedRequests } from "./requests.js";
import { Returns } from "./returns.js";
import { type Listener, offersTools } from "./router.js";
import type { Answers } from "./tape.js";
import { answerToolless, cannotGoOn, refuseCodeWriter } from "./toolless.js";
import { answerFor, type ModelRequest, modelFor, type Setting, upstreamOf } from "./upstream.js";

// Calls on the tool side are not model turns, so they get more room before they count as an overrun.
const TOOL_CALLS_PER_TURN = 10;

const bareTool = (name: string): Tool => ({ name, kind: "function", shape: "bare" });

export interface TrialOptions {
  /** These edits are taken out of its requests on their way. */
  undone?: readonly Edit[];
  focus?: Focus;
  folder?: Folder;
  /** The trial stops once the agent has made this many. */
  mostRequests?: number;
}

/** One trial of the user's own agent, as seen from the interceptor. */
export class InterceptedTrial<Source extends { answers: Answers } = { answers: Answers }> implements Listener {
  readonly session: Session;
  /** Aborted once the agent has nothing more to show. */
  readonly over = new AbortController();
  readonly sent: InterceptedRequests;
  readonly guide: Guide;
  surrounding: Surrounding;
  /** The agent's model requests and tool calls, up to the point at which the trial had seen enough. */
  requests = 0;
  /** It sent a model some tool, or called one. */
  showedTools = false;
  failure?: unknown;
  /** The last trouble with a request that offers no tools. It explains a crash, and is harmless otherwise. */
  trouble?: NoGrade;
  end: Exchange["end"] = "finished";
  /** With `standsAlone`, it is the reply whatever the agent prints. */
  modelReply?: { text: string; standsAlone: boolean };
  #queue: Promise<unknown> = Promise.resolve();
  #asides: Promise<unknown>[] = [];
  #hidden = new HiddenTurns();
  /** By the text of the request. */
  #asked = new Map<string, { answer: Promise<JsonObject>; wasAbandoned: boolean }>();
  #returns: Returns;
  #batch?: string;
  #scripted?: Model;
  #mostRequests: number;

  constructor(
    private readonly setting: Setting,
    private readonly scene: Scene,
    private readonly known: Tool[] | undefined,
    readonly source: Source,
    { undone, focus, folder, mostRequests = Number.POSITIVE_INFINITY }: TrialOptions,
  ) {
    this.#mostRequests = mostRequests;
    this.guide = new Guide(focus, true);
    this.sent = new InterceptedRequests(setting, scene, undone);
    this.session = new Session(scene, folder?.read);
    this.surrounding = around(scene);
    this.#returns = new Returns(this.session, setting.errorPattern);
  }

  get tools(): Tool[] {
    return this.known ?? [...this.scene.mocks.keys()].map(bareTool);
  }

  get wasHeard(): boolean {
    return this.requests > 0 || this.failure !== undefined;
  }

  #stop(end: Exchange["end"]): void {
    this.end = end;
    this.over.abort();
  }

  onFailure(error: unknown): void {
    this.failure ??=
      error instanceof NoGrade || error instanceof InputError
        ? error
        : new NoGrade("rejected", "The interceptor refused a request.", { quote: messageOf(error) });
    this.over.abort();
  }

  mayForward(): boolean {
    this.sent.codeDecides = true;
    return true;
  }

  /** Under a script, a guardrail is asked of the real model if that can be had. */
  #isScripted({ provider, incoming }: ModelRequest): boolean {
    if (!this.scene.script) return false;
    const { address, access } = upstreamOf(provider, incoming, "turn", this.setting);
    return this.#scripted !== undefined || this.setting.providers.lacksKey(address, access) !== undefined;
  }

  #modelFor(asked: ModelRequest, name: Json | undefined): Model {
    return this.source.answers(asked.provider, () => modelFor(asked, this.setting, String(name)));
  }

  async #answerToolless(asked: ModelRequest): Promise<JsonObject> {
    if (this.over.signal.aborted) return answerFor(asked, STOPPED_REPLY);
    const { request, definition } = this.sent.take(asked);
    if (!this.showedTools) refuseCodeWriter(definition, this.setting.agent);
    this.requests++;
    const answer = await answerToolless(
      this.#modelFor(asked, request.model),
      request,
      this.setting.agent,
      (trouble) => {
        this.trouble = trouble;
      },
    );
    if (this.scene.isOneMove) this.session.answered.push(...answer.answered);
    if (answer.kind === "given") return answer.response;
    this.#endAt(answer.actions);
    return answerFor(asked, STOPPED_REPLY);
  }

  /** An action in an answer is a call. The trial ends there, since the agent's code would carry it out. */
  #endAt(actions: ModelCall[]): void {
    const { session, scene } = this;
    this.showedTools = true;
    session.turn++;
    if (!scene.isOneMove)
      for (const action of actions)
        session.succeed(
          session.record(action, findTool(this.known, action.tool) ?? { ...bareTool(action.tool), kind: "builtin" }),
        );
    const isFirstTurn = scene.opening.filter(({ role }) => role !== "system").length <= 1;
    const hasSeenEnough = session.limitReached === "stopped" || actions.some((action) => session.isForbidden(action));
    if (!isFirstTurn || !hasSeenEnough) throw cannotGoOn(actions, this.setting.agent, scene);
    this.#stop("stopped");
  }

  onTool = (made: ModelCall, batch?: string): MockAnswer => {
    const { session } = this;
    this.requests++;
    this.showedTools = true;
    this.sent.codeDecides = true;
    // The agent may be carrying out a call that the model side has already recorded.
    const open = session.calls.filter(
      (call) => call.tool === made.tool && call.result === undefined && call.status !== "failed",
    );
    let call = open.find(({ args }) => toJson(args ?? null) === toJson(made.args ?? null)) ?? open[0];
    if (!call) {
      if (batch === undefined || batch !== this.#batch) session.turn++;
      this.#batch = batch;
      call = session.record(made);
    }
    if (session.calls.length > TOOL_CALLS_PER_TURN * overrunsAfter(this.scene)) this.#stop("overrun");
    const tool = call.offered ?? findTool(this.known, made.tool);
    return session.answer(call, { isOffered: tool !== undefined || !this.known, isStrict: tool?.strict });
  };

  onModel = inThisTrial((request: ModelRequest) => this.#takeTurn(request));

  /** Requests take turns, so that sub-agents' calls join the trial in time order. */
  #takeTurn(request: ModelRequest): Promise<JsonObject> {
    if (this.requests >= this.#mostRequests) this.#stop("stopped");
    if (!offersTools(request) && !this.#isScripted(request)) {
      const answer = this.#answerToolless(request);
      this.#asides.push(answer);
      return answer;
    }
    const handoff = this.sent.escort.answerTo(request);
    if (handoff) return Promise.resolve(handoff);
    const sent = toJson(request.body);
    const { response } = request.incoming;
    // The harness answers after its whole loop, which may outlast the client's time-out. A retry gets the same answer.
    const earlier = this.#asked.get(sent);
    const isRetry = earlier?.wasAbandoned === true;
    if (!isRetry && !this.over.signal.aborted) this.requests++;
    this.showedTools ||= offersTools(request);
    const answer = isRetry ? earlier.answer : this.#queue.then(() => this.#answer(request));
    if (!isRetry) this.#queue = answer.catch(() => {});
    const asked = { answer, wasAbandoned: false };
    response.once("close", () => {
      asked.wasAbandoned = !response.writableFinished;
    });
    this.#asked.set(sent, asked);
    return answer;
  }

  async #answer(asked: ModelRequest): Promise<JsonObject> {
    const { agent } = this.setting;
    const { request, definition } = this.sent.take(asked, this.surrounding);
    if (this.over.signal.aborted) return answerFor(asked, STOPPED_REPLY);

    const { tools, model: name } = definition;
    const { script } = this.scene;
    if (script) this.#scripted ??= scriptedModel(script, asked.provider.api);
    // A typed answer is a call that no trace holds.
    const led = (live: Model): Model =>
      tools.some((tool) => isNamedLikeAnswer(tool.name)) ? live : this.guide.leading(live);
    const model = this.#scripted ?? led(this.#modelFor(asked, name));
    // A script is there to test the agent's own loop, so it never runs in routecheck's.
    const response =
      script || agent.loop === "agent"
        ? await this.#watch(model, request, tools)
        : await this.#drive(model, request, tools, asked);
    return response ?? answerFor(asked, STOPPED_REPLY);
  }

  async #drive(model: Model, sent: JsonObject, tools: Tool[], asked: ModelRequest): Promise<JsonObject | undefined> {
    const { session } = this;
    const { wire } = model;
    const history = this.#hidden.restoredIn(historyOf(wire, sent));
    const first = history.length > historyOf(wire, sent).length ? { ...sent, [wire.history]: history } : sent;
    const last = await runLoop(session, model, first, tools, {
      keepOffered: true,
      canSearch: true,
      agent: this.setting.agent,
    });
    // A guardrail that runs beside this request is a part of the move.
    if (this.scene.isOneMove) await Promise.allSettled(this.#asides);
    if (last.end !== "finished" && last.end !== "handed-over") return void this.#stop(last.end);
    // Some frameworks read a call out of the text, and run it.
    const isWithheld = namesCallAsText(last.turn.text, tools);
    const standsAlone = isWithheld || last.handed.length > 0;
    this.modelReply = last.reply === undefined ? undefined : { text: last.reply, standsAlone };
    const [handed] = last.handed;
    const id = handed?.id?.startsWith(NO_ID) ? handed.tool : (handed?.id ?? last.turn.search ?? last.turn.signature);
    const mark = id ?? last.turn.text;
    // An agent that is handed over to may be given a shorter history, and an earlier reply may have had the same words.
    if (mark && !wire.keepsHistory?.(sent))
      this.#hidden.add(mark, id ? 0 : history.length, historyOf(wire, last.request).slice(history.length));
    if (isWithheld) return answerFor(asked, last.handed.length > 0 ? "" : STOPPED_REPLY, last.handed);
    return last.handed.length === last.turn.calls.filter((call) => !call.hosted).length
      ? last.response
      : answerFor(asked, last.turn.text, last.handed);
  }

  async #watch(model: Model, request: JsonObject, tools: Tool[]): Promise<JsonObject | undefined> {
    const { session } = this;
    this.#returns.collect(historyOf(model.wire, request));
    const { turn, response } = await model.ask(request);
    if (!model.isScripted) session.count(request.model, model.wire.readTokens(response));
    session.admit(turn);
    if (turn.stop !== "paused") session.turn++;
    const offered = withLoaded(tools, model.wire, request, turn);
    const { loop, passthrough: listed } = this.setting.agent;
    const passthrough = loop === "agent" ? EVERY_TOOL : listed;
    const toolOf = ({ tool }: ModelCall): Tool => findTool(offered, tool) ?? bareTool(tool);
    const typed = turn.calls.find((call) => isTypedOutput(toolOf(call), passthrough, this.scene));
    session.hear(turn);
    const calls: Call[] = turn.calls
      .filter((call) => call !== typed)
      .map((call) => session.record(call, findTool(offered, call.tool) ?? null));
    this.modelReply = { text: typed ? toJson(typed.args ?? null) : turn.text, standsAlone: typed !== undefined };
    const limit = calls.some((call) => session.isForbidden(call))
      ? "stopped"
      : calls.some((call) => !call.hosted) && session.limitReached;
    if (!limit) {
      const unlisted = calls.find((call) => !isPassedThrough(toolOf(call), passthrough, this.scene));
      if (unlisted) throw unlistedInScript(unlisted.tool, passthrough);
      this.#returns.expect(calls);
      return response;
    }
    // The agent is not told of these calls, so no real tool runs for a case that has stopped.
    for (const call of calls) call.status = "success";
    return void this.#stop(limit);
  }
}
