import { setTimeout as sleep } from "node:timers/promises";
import { cancelled, untilAborted, withGrace } from "../core/cancel.js";
import { draw } from "../core/chance.js";
import { InputError } from "../core/errors.js";
import { Gate } from "../core/gate.js";
import { asObject, asText, type JsonObject } from "../core/json.js";
import { type ModelCall, NoGrade, type Ungraded } from "../core/trace.js";
import type { Caching, Transport, Turn, Wire } from "../wire/types.js";
import { classify, type Failure } from "./failure.js";
import type { Spent } from "./meter.js";
import { FIRST_WAIT_MS, LONGEST_WAIT_MS, Patience } from "./patience.js";
import { sizeOfRequest } from "./size.js";
import type { ProviderOptions } from "./transport.js";

export interface Answer {
  turn: Turn;
  response: JsonObject;
}

/** Bad input on the change. On the baseline it only means that it cannot run. */
export class RejectedTool extends InputError {
  constructor(
    readonly tool: string | undefined,
    readonly why: Ungraded,
  ) {
    super(`The provider rejects ${tool ? `the tool ${tool}` : "a tool definition"}.`);
  }
}

const RECOVERY = 0.25;
// This many requests given up in a row, with no answer between them, mean that the provider is down.
const DOWN_AFTER = 4;
// Once every place for a request has timed out this often, with no answer between, nothing more is sent.
const SILENT_ROUNDS = 3;

/** The version of the model that gave an answer. */
export const answeredBy = ({ model, modelVersion }: JsonObject): string | undefined => asText(model ?? modelVersion);

function answerWith(call: ModelCall, wire: Wire): Answer {
  const calls = [call];
  const items = wire.writeMessages([{ role: "assistant", text: "", calls }]);
  return { response: {}, turn: { text: "", calls, stop: "done", items } };
}

/** One model at one provider: retries what can be retried, and stops at once for what cannot. */
export class Connection {
  #gate: Gate;
  #givesUp: AbortSignal;
  #stopped?: Error;
  #givenUp = 0;
  #answers = 0;
  #silences = 0;
  #waits = 0;

  constructor(
    readonly wire: Wire,
    private readonly transport: () => Promise<Transport>,
    private readonly options: ProviderOptions,
    /** Where its key comes from, in words. */
    private readonly keyName = "the key",
  ) {
    this.#gate = new Gate(options.pace.most, options.signal);
    this.#givesUp = withGrace(options.signal);
  }

  async #attempt(request: JsonObject, caching: Caching | undefined): Promise<Answer | Failure> {
    if (this.#stopped) throw this.#stopped;
    if (this.options.signal.aborted) throw cancelled();
    const send = await this.transport();
    const { meter } = this.options;
    const model = String(request.model);
    const book = await meter.admit(model, sizeOfRequest(request));
    let spent: Spent = "unknown";
    try {
      const sentAt = performance.now();
      const reply = await untilAborted(send(request, caching), this.#givesUp);
      const accepted = reply.kind === "answered" && reply.status < 300;
      const response = accepted ? asObject(reply.body) : {};
      spent = accepted || reply.kind === "timeout" ? (this.wire.readTokens(response) ?? "unknown") : "nothing";
      await meter.prices.noteAnswer(model, answeredBy(response));
      const turn = response.error ? undefined : this.wire.readTurn(response);
      this.#silences = reply.kind === "timeout" ? this.#silences + 1 : 0;
      if (turn) this.options.pace.noteAnswer(performance.now() - sentAt);
      if (turn) return { turn, response };
      const failure = classify(reply, { wire: this.wire, request, keyName: this.keyName });
      if (failure.kind === "transient") this.options.pace.notePushBack();
      const hasGoneSilent = this.#silences >= SILENT_ROUNDS * Math.max(2, this.options.concurrency);
      const isHopeless = failure.kind === "transient" && (hasGoneSilent || (failure.waitMs ?? 0) > LONGEST_WAIT_MS);
      if (isHopeless || (failure.kind === "final" && failure.stopsAll)) this.#stopped = NoGrade.of(failure.why);
      else if (failure.kind === "transient" && failure.pushBack)
        this.#gate.backOff((failure.pushBack === "rate-limit" ? failure.waitMs : undefined) ?? FIRST_WAIT_MS);
      return failure;
    } finally {
      book(spent);
    }
  }

  /** `onAttempt` is told when the first attempt has ended, one way or the other. */
  async ask(request: JsonObject, caching?: Caching, onAttempt?: () => void): Promise<Answer> {
    const patience = new Patience();
    let answersSeen = this.#answers;
    for (;;) {
      const result = await this.#gate.run(() => this.#attempt(request, caching)).finally(onAttempt);
      if ("turn" in result) {
        this.#answers++;
        this.#givenUp = 0;
        this.#gate.widen(RECOVERY);
        return result;
      }
      if (result.kind === "malformed-call") return answerWith(result.call, this.wire);
      if (result.kind === "bad-tool") throw new RejectedTool(result.tool, result.why);
      if (result.kind === "final") throw NoGrade.of(result.why);

      const isQueued = result.pushBack === "rate-limit" && this.#answers > answersSeen;
      answersSeen = this.#answers;
      const chance = draw(this.options.seed, "wait", this.#waits++);
      const waitMs = patience.waitAfter(result, chance, { isQueued, isDown: this.#givenUp >= DOWN_AFTER });
      if (waitMs === undefined) {
        this.#givenUp++;
        throw NoGrade.of(result.why);
      }
      await sleep(waitMs, undefined, { signal: this.options.signal }).catch(() => {});
    }
  }
}
