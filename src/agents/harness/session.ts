import { isIgnored, lastTurn, type MockRule, overrunsAfter, succeededIn, turnLimit } from "../../core/case.js";
import { withFields } from "../../core/collections.js";
import { isObject, type Json, type JsonObject, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import type { Call, Exchange, Message, ModelCall, Said, Trace } from "../../core/trace.js";
import { givenIn, saidIn } from "../../core/transcript.js";
import { isForbidden, readingBy } from "../../grade/bans.js";
import { mismatchesInMode } from "../../grade/match.js";
import { refuseUnfinished } from "../../wire/common.js";
import type { Tokens, Turn } from "../../wire/types.js";

export interface MockAnswer {
  /** An HTTP status. */
  status: number;
  body: Json;
}

export type Ending = Pick<Call, "status" | "result" | "error">;

interface Offer {
  isOffered?: boolean;
  isStrict?: boolean;
}

export const toolMessage = (call: ModelCall, { status, body }: MockAnswer): Message => ({
  role: "tool",
  id: call.id,
  text: typeof body === "string" ? body : toJson(body),
  failed: status >= 400,
  custom: call.custom,
  native: call.native,
  tool: call.tool,
  group: call.group,
});

const mergeState = (state: JsonObject, sets: JsonObject): JsonObject =>
  Object.fromEntries([
    ...Object.entries(state),
    ...Object.entries(sets).map(([key, value]) => [
      key,
      isObject(value) && isObject(state[key]) ? mergeState(state[key], value) : value,
    ]),
  ]);

/** One trial as it unfolds: its calls, its mocks and its state. Nothing in it is shared with another trial. */
export class Session {
  turn = 0;
  calls: Call[] = [];
  readonly exchanges: Exchange[] = [];
  /** What the model has decided in requests with no tools. */
  readonly answered: ModelCall[] = [];
  #said: Said[];
  #steps = 0;
  #wasCut?: true;
  #state: JsonObject = {};
  #tokens?: Trace["tokens"];
  #used = new Map<MockRule, number>();
  #succeededAt = new Map<string, number>();

  constructor(
    readonly scene: Scene,
    /** What the trial's working folder holds by now. */
    private readonly files?: () => JsonObject,
  ) {
    this.#said = scene.opening.flatMap(givenIn);
    for (const tool of succeededIn(scene.opening)) this.#succeededAt.set(tool, 0);
  }

  /** Takes note of what a model call used, if the provider told. */
  count(model: Json | undefined, used: Tokens | undefined): void {
    if (!used) return;
    const sofar = this.#tokens ?? { model: String(model ?? ""), first: used.input, input: 0, output: 0 };
    this.#tokens = { ...sofar, input: sofar.input + used.input, output: sofar.output + used.output };
  }

  /** Throws for a turn that can have no grade. */
  admit(turn: Turn): void {
    const isCut = turn.stop === "truncated" || turn.stop === "filtered";
    const isReply = turn.calls.length === 0 && turn.text.trim() !== "";
    if (isCut && isReply && this.scene.isOneMove) this.#wasCut = true;
    else refuseUnfinished(turn);
  }

  /** Takes note of what the model says along with calls. What it says without any is the reply. */
  hear({ text, calls }: Pick<Turn, "text" | "calls">): void {
    if (calls.some((call) => !call.hosted)) this.#say("assistant", text);
  }

  #say(role: "user" | "assistant", text = ""): void {
    this.#said.push(...saidIn({ role, text, calls: [] }, this.#steps));
  }

  record(call: ModelCall, offered?: Call["offered"]): Call {
    const recorded: Call = withFields(call, { turn: this.turn, status: call.hosted ? "success" : "pending", offered });
    if (call.hosted) this.succeed(recorded);
    this.calls.push(recorded);
    this.#steps++;
    return recorded;
  }

  succeed(call: Call): void {
    call.status = "success";
    if (!this.#succeededAt.has(call.tool)) this.#succeededAt.set(call.tool, call.turn);
  }

  #fail(call: Call, status: number, message: string): MockAnswer {
    call.status = "failed";
    call.error = message;
    return { status, body: { error: { status, message } } };
  }

  #refusal(call: Call, { isOffered = true }: Offer): MockAnswer | undefined {
    const { args } = call;
    if (!isOffered) return this.#fail(call, 404, `There is no tool called ${call.tool}.`);
    if (!isObject(args)) return this.#fail(call, 400, "The arguments are not a JSON object.");
    const unmet = this.scene.contracts
      .get(call.tool)
      ?.requires.find((tool) => (this.#succeededAt.get(tool) ?? call.turn) >= call.turn);
    if (!unmet) return undefined;
    return this.#fail(call, 412, `Precondition failed: ${unmet} must succeed before ${call.tool} is called.`);
  }

  #ruleFor({ tool, args = {} }: Call, { isStrict = false }: Offer): MockRule | undefined {
    return this.scene.mocks.get(tool)?.find((candidate) => {
      const { when, match, times = Number.POSITIVE_INFINITY } = candidate;
      if ((this.#used.get(candidate) ?? 0) >= times) return false;
      return when === undefined || mismatchesInMode(when, args, match, { nullIsAbsent: isStrict }).length === 0;
    });
  }

  /** A mock that fits answers even for a tool that may really run. */
  async answerReally(call: Call, offer: Offer, run: (call: Call) => Promise<Ending>): Promise<MockAnswer> {
    if (this.#refusal(call, offer) || this.#ruleFor(call, offer)) return this.answer(call, offer);
    Object.assign(call, await run(call), { real: true });
    if (call.status === "failed") return { status: 500, body: call.error ?? "" };
    this.succeed(call);
    return { status: 200, body: call.result ?? null };
  }

  answer(call: Call, offer: Offer = {}): MockAnswer {
    const refusal = this.#refusal(call, offer);
    if (refusal) return refusal;
    const rule = this.#ruleFor(call, offer);
    if (rule) this.#used.set(rule, (this.#used.get(rule) ?? 0) + 1);
    // At the last turn the model never sees the answer, so its lack is not worth a note.
    else if (this.limitReached !== "stopped" && !isIgnored(this.scene, call)) call.unmocked = true;
    if (rule?.sets) this.#state = mergeState(this.#state, rule.sets);
    if (rule?.error) {
      call.injected = true;
      return this.#fail(call, Math.max(400, rule.error.status ?? 500), rule.error.message);
    }
    this.succeed(call);
    call.result = rule?.result === undefined ? { ok: true } : rule.result;
    return { status: 200, body: call.result };
  }

  /** Why the model may not have another turn, if it may not. */
  get limitReached(): Exchange["end"] | undefined {
    const calls = [...this.exchanges.flatMap((exchange) => exchange.calls), ...this.calls];
    if (this.turn >= lastTurn(this.scene, calls, turnLimit(this.scene))) return "stopped";
    return this.turn - (this.exchanges.at(-1)?.turns ?? 0) >= overrunsAfter(this.scene) ? "overrun" : undefined;
  }

  /** Such a call ends the trial where it would really run. */
  isForbidden(call: ModelCall): boolean {
    const { expect, followUps, contracts } = this.scene;
    return isForbidden(followUps[this.exchanges.length - 1]?.expect ?? expect, call, readingBy(contracts));
  }

  get nextPrompt(): string | undefined {
    return this.limitReached === "stopped" ? undefined : this.scene.followUps[this.exchanges.length]?.prompt;
  }

  /** Ends the exchange, and gives the user's next turn if the trial goes on. */
  close(end: Exchange["end"], reply?: string): string | undefined {
    if (this.files) this.#state = { ...this.#state, files: this.files() };
    const state = Object.keys(this.#state).length > 0 ? this.#state : undefined;
    const next = end === "finished" ? this.nextPrompt : undefined;
    const answered = this.answered.length > 0 ? this.answered.splice(0) : undefined;
    this.exchanges.push({ calls: this.calls, reply, state, answered, turns: this.turn, end });
    this.calls = [];
    this.#say("assistant", reply);
    this.#say("user", next);
    return next;
  }

  get trace(): Trace {
    const promptAndReply = this.exchanges[0]?.reply ? 2 : 1;
    const transcript = this.#said.length > promptAndReply ? { said: this.#said } : undefined;
    return { exchanges: this.exchanges, transcript, tokens: this.#tokens, wasCut: this.#wasCut };
  }
}
