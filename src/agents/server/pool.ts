import { randomUUID } from "node:crypto";
import { once } from "../../core/collections.js";
import { Gate } from "../../core/gate.js";
import type { Program, ServerSettings } from "../../core/suite.js";
import { asUngraded, NoGrade, type Ungraded } from "../../core/trace.js";
import { TRIAL_ID } from "../../core/volatile.js";
import type { Runner, Send } from "../code/runner.js";
import { type Listener, routerFor } from "../intercept/router.js";
import { Interceptor } from "../intercept/server.js";
import type { Setting } from "../intercept/upstream.js";
import { Conversations } from "./conversations.js";
import { whileStarting } from "./starting.js";
import { Worker } from "./worker.js";

const KEEPS_TALKING = 'Give it "{trial}" as the id of the conversation, under agent.server.request.';

/** The agent as a server: a few processes of it, each started when it is first needed. */
export class ServerPool implements Runner {
  #interceptor = once(() => Interceptor.start());
  #workers: Worker[] = [];
  #idle: Worker[] = [];
  #gate: Gate;
  /** It carries one conversation into the next, so each trial gets a new process. */
  #remembers = false;
  #conversations = new Conversations();
  #neverReady?: Ungraded;
  #hasBeenReady = false;

  constructor(
    private readonly setting: Setting,
    private readonly program: Program,
    private readonly settings: ServerSettings,
    private readonly notes: string[],
  ) {
    this.#gate = new Gate(settings.workers);
  }

  attend<L extends Listener, T>(newListener: () => L, work: (listener: L, send: Send) => Promise<T>): Promise<T> {
    return this.#gate.run(async () => {
      const worker = this.#idle.pop() ?? (await this.#newWorker());
      try {
        for (;;) {
          if (this.#remembers) await worker.stop();
          const wasFresh = !worker.isUsed;
          const { result, hasLeaked } = await this.#attendAt(worker, newListener(), work);
          if (!hasLeaked) return result;
          if (wasFresh)
            throw new NoGrade(
              "unreached",
              `The server keeps earlier trials' conversations, even when it is started again. ${KEEPS_TALKING}`,
            );
          if (!this.#remembers)
            this.notes.push(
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
    const worker = new Worker(
      await this.#interceptor(),
      this.setting,
      this.program,
      this.settings,
      whileStarting(this.setting),
    );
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
  ): Promise<{ result: T; hasLeaked: boolean }> {
    const trial = randomUUID().slice(0, -TRIAL_ID.length) + TRIAL_ID;
    const prompts: string[] = [];
    let hasLeaked = false;
    let isBegun = false;
    const send: Send = async (start) => {
      await this.#start(worker);
      prompts.push(start.prompt);
      worker.handler = routerFor(listener, (request) => {
        const owner = isBegun ? "own" : this.#conversations.ownerOf(request, start);
        hasLeaked ||= owner === "both";
        isBegun ||= owner === "own";
        return owner === "own";
      });
      return worker.send(start, trial).finally(() => {
        worker.handler = undefined;
      });
    };
    const result = await work(listener, send);
    this.#conversations.end(prompts);
    return { result, hasLeaked };
  }

  async end(): Promise<void> {
    if (this.#workers.length === 0) return;
    await Promise.all(this.#workers.map((worker) => worker.stop()));
    (await this.#interceptor()).close();
  }
}
