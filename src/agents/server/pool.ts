import { randomUUID } from "node:crypto";
import { once } from "../../core/collections.js";
import { Gate } from "../../core/gate.js";
import type { ServerSettings } from "../../core/suite.js";
import { asUngraded, NoGrade, type Ungraded } from "../../core/trace.js";
import { TRIAL_ID } from "../../core/volatile.js";
import type { Runner, Send, Start } from "../code/runner.js";
import { type Listener, offersTools, routerFor } from "../intercept/router.js";
import { Interceptor } from "../intercept/server.js";
import type { Setting } from "../intercept/upstream.js";
import { Conversations, type Owner } from "./conversations.js";
import { whileStarting } from "./starting.js";
import { Worker } from "./worker.js";

const KEEPS_TALKING = 'Give it "{trial}" as the id of the conversation, under agent.server.request.';
// A new process settles each doubt. One that keeps coming back is no chance.
const MOST_DOUBTS = 3;

/** The agent as a server: a few processes of it, each started when it is first needed. */
export class ServerPool implements Runner {
  #interceptor = once(() => Interceptor.start());
  #workers: Worker[] = [];
  #idle: Worker[] = [];
  #gate: Gate;
  /** It carries one conversation into the next, so each trial gets a new process. */
  #remembers = false;
  #doubts = 0;
  #conversations = new Conversations();
  #neverReady?: Ungraded;
  #hasBeenReady = false;

  constructor(
    private readonly setting: Setting,
    private readonly settings: ServerSettings,
  ) {
    this.#gate = new Gate(settings.workers);
  }

  attend<L extends Listener, T>(newListener: () => L, work: (listener: L, send: Send) => Promise<T>): Promise<T> {
    return this.#gate.run(async () => {
      const worker = this.#idle.pop() ?? (await this.#newWorker());
      try {
        for (let isRetry = false; ; isRetry = true) {
          if (this.#remembers || isRetry) await worker.stop();
          const wasFresh = !worker.isUsed;
          const { result, leak } = await this.#attendAt(worker, newListener(), work);
          if (!leak) return result;
          if (wasFresh)
            throw new NoGrade(
              "unreached",
              `The server keeps earlier trials' conversations, even when it is started again. ${KEEPS_TALKING}`,
            );
          this.#doubts += leak === "doubt" ? 1 : MOST_DOUBTS;
          if (this.#remembers || this.#doubts < MOST_DOUBTS) continue;
          this.setting.notes.push(
            `The server keeps earlier trials' conversations, so it was started again for each. ${KEEPS_TALKING}`,
          );
          this.#remembers = true;
        }
      } finally {
        this.#idle.push(worker);
      }
    });
  }

  async #newWorker(): Promise<Worker> {
    const worker = new Worker(await this.#interceptor(), this.setting, this.settings, whileStarting(this.setting));
    this.#workers.push(worker);
    return worker;
  }

  async #start(worker: Worker): Promise<void> {
    if (this.#neverReady) throw NoGrade.of(this.#neverReady);
    await worker.start().catch((error) => {
      if (!this.#hasBeenReady) this.#neverReady = asUngraded(error);
      throw error;
    });
    this.#hasBeenReady = true;
  }

  async #attendAt<L extends Listener, T>(
    worker: Worker,
    listener: L,
    work: (listener: L, send: Send) => Promise<T>,
  ): Promise<{ result: T; leak?: Owner }> {
    const trial = randomUUID().slice(0, -TRIAL_ID.length) + TRIAL_ID;
    const isFresh = !worker.isUsed;
    const starts: Start[] = [];
    let leak: Owner | undefined;
    let isBegun = false;
    const route = routerFor(listener, this.setting, (request) => {
      const start = starts.at(-1);
      const owner = isBegun || !start ? "own" : this.#conversations.ownerOf(request, start, isFresh);
      if (owner === "both" || owner === "doubt") leak = owner;
      // A guardrail's request may come first, and show nothing of the history.
      isBegun ||= owner === "own" && (offersTools(request) || starts.length > 1);
      return owner === "own";
    });
    const send: Send = async (start) => {
      await this.#start(worker);
      starts.push(start);
      worker.handler = route;
      return worker.send(start, trial).finally(() => {
        worker.handler = undefined;
      });
    };
    const result = await work(listener, send);
    this.#conversations.end(starts.map(({ prompt }) => prompt));
    return { result, leak };
  }

  async end(): Promise<void> {
    if (this.#workers.length === 0) return;
    await Promise.all(this.#workers.map((worker) => worker.stop()));
    (await this.#interceptor()).close();
  }
}
