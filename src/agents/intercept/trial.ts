import { type Case, overrunsAfter } from "../../core/case.js";
import type { Edit } from "../../core/edit.js";
import { InputError, messageOf } from "../../core/errors.js";
import { asList, type Json, type JsonObject, toJson } from "../../core/json.js";
import { findTool, type Tool } from "../../core/tool.js";
import { type Call, type Exchange, type ModelCall, NoGrade } from "../../core/trace.js";
import type { Model } from "../../providers/providers.js";
import { NO_ID, refuseUnfinished } from "../../wire/common.js";
import type { Provider } from "../../wire/index.js";
import { historyOf } from "../../wire/request.js";
import { runLoop, scriptedModel, withLoaded } from "../harness/loop.js";
import { isTypedOutput } from "../harness/passthrough.js";
import { type MockAnswer, Session } from "../harness/session.js";
import { around, STOPPED_REPLY, type Surrounding } from "./conversation.js";
import { forward, rewritten } from "./forward.js";
import { Requests } from "./requests.js";
import { Returns } from "./returns.js";
import type { Listener, ModelRequest } from "./router.js";
import { type Incoming, refuse } from "./server.js";
import { type Purpose, type Setting, type Upstream, upstreamOf } from "./upstream.js";

// Calls on the tool side are not model turns, so they get more room before they count as an overrun.
const TOOL_CALLS_PER_TURN = 10;

/** One trial of the user's own agent, as seen from the interceptor. */
export class InterceptedTrial implements Listener {
  readonly session: Session;
  /** Aborted once the agent has nothing more to show. */
  readonly over = new AbortController();
  readonly sent: Requests;
  surrounding: Surrounding;
  /** The agent's model requests and tool calls, up to the point at which the trial had seen enough. */
  requests = 0;
  /** It sent a model some tool, or called one. */
  showedTools = false;
  failure?: unknown;
  /** The last trouble with a forwarded request. It explains a crash, and is harmless otherwise. */
  trouble?: NoGrade;
  end: Exchange["end"] = "finished";
  modelReply?: { text: string; isTyped: boolean };
  #queue: Promise<unknown> = Promise.resolve();
  /** What the model saw and the agent did not, to be put back in front of the call that was handed over. */
  #hidden: { callId: string; items: Json[] }[] = [];
  /** By the text of the request. */
  #asked = new Map<string, { answer: Promise<JsonObject>; wasAbandoned: boolean }>();
  #returns: Returns;
  #batch?: string;
  #scripted?: Model;

  constructor(
    private readonly setting: Setting,
    private readonly testCase: Case,
    paraphrase: number,
    private readonly known: Tool[] | undefined,
    undone?: readonly Edit[],
  ) {
    this.sent = new Requests(setting, testCase, paraphrase, undone);
    this.session = new Session(testCase, testCase.openings[paraphrase] ?? []);
    this.surrounding = around(this.session.opening);
    this.#returns = new Returns(this.session, setting.agent.errorPattern);
  }

  get tools(): Tool[] {
    return this.known ?? [...this.testCase.mocks.keys()].map((name) => ({ name, kind: "function", shape: "bare" }));
  }

  #upstream(provider: Provider, incoming: Incoming, purpose: Purpose = "turn"): Upstream {
    return upstreamOf(provider, incoming, purpose, this.setting);
  }

  #stop(end: Exchange["end"]): void {
    this.end = end;
    this.over.abort();
  }

  takesToolless({ provider, incoming }: ModelRequest): boolean {
    if (!this.testCase.script) return false;
    const { address, access } = this.#upstream(provider, incoming);
    return this.#scripted !== undefined || this.setting.providers.lacksKey(address, access) !== undefined;
  }

  onFailure(error: unknown): void {
    this.failure ??=
      error instanceof NoGrade || error instanceof InputError
        ? error
        : new NoGrade("rejected", "The interceptor refused a request.", { quote: messageOf(error) });
    this.over.abort();
  }

  async onOther(incoming: Incoming, provider: Provider | undefined, toolless?: ModelRequest): Promise<void> {
    if (incoming.request.method === "HEAD") return void incoming.response.end();
    this.sent.noteCode();
    if (!provider) return refuse(incoming.response, 404, `${incoming.fullPath} belongs to no provider that is known.`);
    const modelRequest = toolless && this.sent.take(toolless).request;
    if (modelRequest) this.requests++;
    const onward = toolless && modelRequest ? rewritten(toolless, modelRequest) : incoming;
    const upstream = this.#upstream(provider, incoming, toolless ? "turn" : "other");
    const status = await forward(onward, upstream, this.setting.providers, modelRequest);
    if (!modelRequest) return;
    const detail = `The provider answered ${status} to a request that was only forwarded.`;
    this.trouble = status < 400 ? undefined : new NoGrade(status === 401 ? "auth" : "outage", detail);
  }

  onTool = (made: ModelCall, batch?: string): MockAnswer => {
    const { session } = this;
    this.requests++;
    this.showedTools = true;
    this.sent.noteCode();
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
    if (session.calls.length > TOOL_CALLS_PER_TURN * overrunsAfter(this.testCase)) this.#stop("overrun");
    const tool = call.offered ?? findTool(this.known, made.tool);
    return session.answer(call, { isOffered: tool !== undefined || !this.known, isStrict: tool?.strict });
  };

  /** Requests take turns, so that sub-agents' calls join the trial in time order. */
  onModel(request: ModelRequest): Promise<JsonObject> {
    const sent = toJson(request.body);
    const { response } = request.incoming;
    // The harness answers after its whole loop, which may outlast the client's time-out. A retry gets the same answer.
    const earlier = this.#asked.get(sent);
    const isRetry = earlier?.wasAbandoned === true;
    if (!isRetry && !this.over.signal.aborted) this.requests++;
    this.showedTools ||= asList(request.body.tools ?? []).length > 0;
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
    const { agent, providers } = this.setting;
    const { provider } = asked;
    const say = (text: string, calls: ModelCall[] = []): JsonObject =>
      provider.api.respond(String(asked.body.model), text, calls);
    const { request, definition } = this.sent.take(asked, this.surrounding);
    if (this.over.signal.aborted) return say(STOPPED_REPLY);

    const { tools, model: name } = definition;
    const { script } = this.testCase;
    if (script) this.#scripted ??= scriptedModel(script, provider.api);
    const { address, access } = this.#upstream(provider, asked.incoming);
    const lacking = !script && providers.lacksKey(address, access);
    if (lacking) throw NoGrade.of(lacking);
    const model = this.#scripted ?? providers.model(address, access, name);
    // A script is there to test the agent's own loop, so it never runs in routecheck's.
    const response =
      script || agent.loop === "agent"
        ? await this.#watch(model, request, tools)
        : await this.#drive(model, request, tools, say);
    return response ?? say(STOPPED_REPLY);
  }

  async #drive(
    model: Model,
    sent: JsonObject,
    tools: Tool[],
    say: (text: string, calls: ModelCall[]) => JsonObject,
  ): Promise<JsonObject | undefined> {
    const { session } = this;
    const { wire } = model;
    const history = historyOf(wire, sent);
    for (const { callId, items } of this.#hidden) {
      const at = history.findIndex((item) => toJson(item).includes(toJson(callId)));
      if (at >= 0) history.splice(at, 0, ...items);
    }
    const first = this.#hidden.length > 0 ? { ...sent, [wire.history]: history } : sent;
    const last = await runLoop(session, model, first, tools, {
      keepOffered: true,
      canSearch: true,
      passthrough: this.setting.agent.passthrough,
    });
    if (last.end !== "finished" && last.end !== "handed-over") return void this.#stop(last.end);
    this.modelReply = last.reply === undefined ? undefined : { text: last.reply, isTyped: last.handed.length > 0 };
    const [handed] = last.handed;
    const callId = handed?.id?.startsWith(NO_ID) ? handed.tool : (handed?.id ?? last.turn.search);
    if (callId && !wire.keepsHistory?.(sent))
      this.#hidden.push({ callId, items: historyOf(wire, last.request).slice(history.length) });
    return last.handed.length === last.turn.calls.filter((call) => !call.hosted).length
      ? last.response
      : say(last.turn.text, last.handed);
  }

  async #watch(model: Model, request: JsonObject, tools: Tool[]): Promise<JsonObject | undefined> {
    const { session } = this;
    this.#returns.collect(historyOf(model.wire, request), model.wire);
    const { turn, response } = await model.ask(request);
    if (!model.isScripted) session.count(request.model, model.wire.readTokens(response));
    refuseUnfinished(turn);
    if (turn.stop !== "paused") session.turn++;
    const typed = turn.calls.find((call) => isTypedOutput(call.tool, this.testCase));
    const offered = withLoaded(tools, model.wire, request, turn);
    session.hear(turn);
    const calls: Call[] = turn.calls
      .filter((call) => call !== typed)
      .map((call) => session.record(call, findTool(offered, call.tool) ?? null));
    this.modelReply = { text: typed ? toJson(typed.args ?? null) : turn.text, isTyped: typed !== undefined };
    const limit = calls.some((call) => !call.hosted) && session.limitReached;
    if (!limit) {
      this.#returns.expect(calls);
      return response;
    }
    // The agent is not told of these calls, so no real tool runs for a case that has stopped.
    for (const call of calls) call.status = "success";
    return void this.#stop(limit);
  }
}
