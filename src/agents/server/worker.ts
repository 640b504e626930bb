import { setTimeout as sleep } from "node:timers/promises";
import { cancelled } from "../../core/cancel.js";
import { messageOf } from "../../core/errors.js";
import type { ServerSettings } from "../../core/suite.js";
import { NoGrade } from "../../core/trace.js";
import { lightFetch } from "../../providers/fetch.js";
import { type Server, startServer } from "../../system/process/server.js";
import { environmentFor, redirecting } from "../code/environment.js";
import { Placeholders } from "../code/placeholders.js";
import type { Start } from "../code/runner.js";
import { type Handler, type Incoming, type Interceptor, sendRefusal } from "../intercept/server.js";
import type { Setting } from "../intercept/upstream.js";
import { replyIn, requestFor } from "./request.js";

// How long a server has to finish its response once the trial has seen enough.
const GRACE_MS = 5000;
// A server may go on working after it has answered. The first time, and once it has been seen to, it is watched for longer.
const QUIET_MS = { usual: 15, watchful: 750 };
const READY_CHECK_MS = 5000;

/** One process of the agent's server. It takes one trial at a time, so all that it sends is that trial's. */
export class Worker {
  /** Answers the server's requests while a trial is under way. */
  handler?: Handler;
  /** This process has been handed a prompt. */
  isUsed = false;
  #server?: Server;
  #address?: { close(): void };
  #underWay = 0;
  #requests = 0;
  #worksOn?: boolean;
  readonly #keys: Placeholders;

  constructor(
    private readonly interceptor: Interceptor,
    private readonly setting: Setting,
    private readonly settings: ServerSettings,
    private readonly atStart: Handler,
  ) {
    this.#keys = new Placeholders(setting);
  }

  async #receive(incoming: Incoming): Promise<void> {
    if (!this.handler) {
      if (!this.isUsed) return this.atStart(incoming);
      this.#worksOn = true;
      return sendRefusal(incoming.response, 400, "no trial is under way.");
    }
    this.#requests++;
    this.#underWay++;
    await this.handler(incoming).finally(() => this.#underWay--);
  }

  async #whyNotReady(origin: string): Promise<string | undefined> {
    const { ready, request } = this.settings;
    if (ready === undefined) return undefined;
    const init = { method: "GET", headers: new Headers(request.headers), signal: AbortSignal.timeout(READY_CHECK_MS) };
    const response = await lightFetch(origin + ready, init).catch(() => undefined);
    return response && response.status < 400
      ? undefined
      : `${ready} ${response ? `answered ${response.status}` : "did not answer"}`;
  }

  /** Starts the server, unless it is running. */
  async start(): Promise<Server> {
    if (this.#server && !this.#server.ending()) return this.#server;
    await this.stop();
    const { timeoutMs, signal } = this.setting.providers.options;
    const address = this.interceptor.open((incoming) => this.#receive(incoming));
    this.#address = address;
    const readiness = { check: (origin: string) => this.#whyNotReady(origin), timeoutMs, signal };
    const program = {
      ...this.setting.program,
      argv: this.setting.program.argv.map(redirecting(this.setting, address.url)),
    };
    this.#server = await this.#keys.startWith((keys) =>
      startServer(program, environmentFor(this.setting, address.url, keys), readiness),
    );
    this.#keys.noteHeard();
    return this.#server;
  }

  async stop(): Promise<void> {
    const server = this.#server;
    this.#server = undefined;
    this.#address?.close();
    this.isUsed = false;
    await server?.stop();
  }

  async #untilQuiet(signal: AbortSignal): Promise<void> {
    const answeredAfter = this.#requests;
    for (let seen = -1; (seen < this.#requests || this.#underWay > 0) && !signal.aborted; ) {
      seen = this.#requests;
      await sleep(this.#worksOn === false ? QUIET_MS.usual : QUIET_MS.watchful);
    }
    this.#worksOn ||= this.#requests > answeredAfter;
  }

  /** Hands the server one prompt, and reads its response to the end. */
  async send(start: Start, trial: string): Promise<string> {
    const server = await this.start();
    const { timeoutMs, signal } = this.setting.providers.options;
    this.isUsed = true;
    const late = AbortSignal.timeout(Math.ceil(timeoutMs));
    const overdue = new AbortController();
    start.over.addEventListener("abort", () => setTimeout(() => overdue.abort(), GRACE_MS).unref());
    const ended = AbortSignal.any([signal, late, overdue.signal]);
    const { path, init } = requestFor(this.settings.request, start, trial);
    let response: Response;
    try {
      response = await lightFetch(server.origin + path, { ...init, signal: ended });
      await this.#untilQuiet(ended);
      ended.throwIfAborted();
    } catch (error) {
      // Whatever it is still doing would be laid on the next trial.
      await sleep(QUIET_MS.usual);
      const ending = server.ending();
      await this.stop();
      if (signal.aborted) throw cancelled();
      const stderr = server.output();
      if (ended.aborted)
        throw new NoGrade("hang", `The server did not finish its answer in ${timeoutMs / 1000} s.`, { stderr });
      throw new NoGrade("crash", `The server ${ending ?? "broke off its answer"}.`, {
        quote: ending ? undefined : messageOf(error),
        stderr,
      });
    }
    return this.#replyOf(response, await response.text(), server);
  }

  #replyOf({ ok, status }: Response, text: string, server: Server): string {
    const { reply: pointer } = this.settings;
    if (status >= 300 && status < 500 && status !== 408 && status !== 429)
      throw new NoGrade("unreached", `The server answered ${status}.`, {
        quote: text,
        remedy: "Check agent.server.request.",
      });
    if (!ok) throw new NoGrade("crash", `The server answered ${status}.`, { quote: text, stderr: server.output() });
    const reply = pointer === undefined ? "" : replyIn(text, pointer);
    if (reply !== undefined) return reply;
    throw new NoGrade("crash", `The server's answer has nothing at ${pointer}.`, {
      quote: text,
      remedy: "Check agent.server.reply.",
    });
  }
}
