import type { Message } from "../../core/trace.js";
import type { Listener } from "../intercept/router.js";

/** One prompt for the agent. */
export interface Start {
  prompt: string;
  /** The conversation before the prompt. */
  earlier: readonly Message[];
  /** Aborted once the agent has nothing more to show. */
  over: AbortSignal;
  /** In place of the program's own working folder. */
  cwd?: string;
  /** The case's own variables. */
  env?: Record<string, string>;
}

/** Hands the agent a prompt, and gives its reply. */
export type Send = (start: Start) => Promise<string>;

/** How the user's code is reached: started anew for each prompt, or as a server. */
export interface Runner {
  /** While `work` lasts, what the agent sends goes to the listener and to no other. It may be tried again with a new one. */
  attend<L extends Listener, T>(newListener: () => L, work: (listener: L, send: Send) => Promise<T>): Promise<T>;
  end(): Promise<void>;
}
