import { type ChildProcess, fork } from "node:child_process";
import type { ProcessSettings } from "../../core/agent.js";
import { cancelled } from "../../core/cancel.js";
import { type Json, parseJson, toJson } from "../../core/json.js";
import { bundledFile } from "./bundle.js";
import { usersNode } from "./node.js";

export const isModulePath = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

/** Added to a time-out where a process has to start first. */
export const STARTUP_MS = 2000;

export type ModuleQuestion =
  | { ask: "tools" | "has-function" | "functions" }
  /** Gives the names that a tool's function may have, if it has none. */
  | { ask: "tool-runners"; position: number }
  | { ask: "call-tool"; position: number; args: Json }
  | { ask: "call-export"; name: string; args: Json[] }
  | { ask: "call-function"; args: Json };

export type ModuleReply = { id: number; value: string } | { id: number; error: string; status?: number };

export type ModuleAnswer =
  | { kind: "value"; value: Json }
  /** `status` is the HTTP status that the error carried, if any. */
  | { kind: "threw"; message: string; status?: number }
  /** Its process ended without an answer. */
  | { kind: "ended"; message: string }
  | { kind: "late"; message: string };

/**
 * A module of the user's, in a process of its own. There it is loaded anew for each run, can be timed out and stopped
 * whatever it does, and cannot end the run or see the action's token. One that ends is started again when it is next asked.
 */
export class UserModule {
  #child?: ChildProcess;
  #waiting = new Map<number, (answer: ModuleAnswer) => void>();
  #questions = 0;

  constructor(
    private readonly file: string,
    private readonly settings: ProcessSettings,
  ) {
    settings.signal?.addEventListener("abort", () => this.close());
  }

  #start(): ChildProcess {
    const { cwd, watch } = this.settings;
    const env = { ...process.env, ...this.settings.env };
    const child = fork(bundledFile("module-host.js"), [this.file], {
      cwd,
      env: watch?.environment(env) ?? env,
      execPath: usersNode(env),
      execArgv: [],
      // What it prints would go into the log unmasked.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const end = (message: string): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      for (const settle of [...this.#waiting.values()]) settle({ kind: "ended", message });
    };
    child.on("error", (error) => end(error.message));
    child.on("close", (status, killedBy) => end(`its process ended with ${killedBy ?? `status ${status}`}`));
    child.on("message", (reply: ModuleReply) => {
      const settle = this.#waiting.get(reply.id);
      if (!settle) return;
      if ("value" in reply) settle({ kind: "value", value: parseJson(reply.value) });
      else settle({ kind: "threw", message: reply.error, status: reply.status });
    });
    return child;
  }

  async ask(question: ModuleQuestion, timeoutMs = this.settings.timeoutMs): Promise<ModuleAnswer> {
    const { signal } = this.settings;
    if (signal?.aborted) throw cancelled();
    this.#child ??= this.#start();
    const id = this.#questions++;
    let timer: NodeJS.Timeout | undefined;
    const answer = await new Promise<ModuleAnswer>((resolve) => {
      this.#waiting.set(id, resolve);
      timer = setTimeout(resolve, timeoutMs, { kind: "late", message: `it gave no answer in ${timeoutMs / 1000} s` });
      this.#child?.send({ id, question: toJson(question) }, () => {});
    });
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (signal?.aborted) throw cancelled();
    return answer;
  }

  /** A first question, which also waits for Node to start. */
  load(question: ModuleQuestion): Promise<ModuleAnswer> {
    return this.ask(question, this.settings.timeoutMs + STARTUP_MS);
  }

  close(): void {
    this.#child?.kill("SIGKILL");
  }
}
