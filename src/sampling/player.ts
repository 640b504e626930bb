// When and how a trial is played: within the run's pace, its allowance and its number of programs at once.

import type { LiveSource } from "../agents/types.js";
import { Gate } from "../core/gate.js";
import type { Scene } from "../core/scene.js";
import { type Attempt, asUngraded, type Focus, NoGrade, type Trace, ungraded } from "../core/trace.js";
import { RejectedTool } from "../providers/connection.js";
import type { Terms } from "../providers/terms.js";
import type { ProviderOptions } from "../providers/transport.js";
import { attempt } from "./attempt.js";
import { withoutEcho } from "./private-quotes.js";

/** Some providers refuse turns that no model of theirs wrote. The trial is then played whole. */
async function play(source: LiveSource, focus: Focus | undefined): Promise<Trace> {
  try {
    return await source.play(focus);
  } catch (error) {
    const isRefused = error instanceof RejectedTool || (error instanceof NoGrade && error.why.reason === "rejected");
    if (focus && isRefused) return source.play();
    throw error;
  }
}

function forgiven(error: unknown): Attempt {
  if (!(error instanceof RejectedTool)) throw error;
  return ungraded("rejected", error.message, error.why);
}

export interface Playing {
  scene: Scene;
  focus?: Focus;
  /** A tool that the provider rejects is bad input, and not only a trial with no grade. */
  stopsRun?: boolean;
}

export class Player {
  #starts: Gate;

  constructor(private readonly options: ProviderOptions) {
    this.#starts = new Gate(options.concurrency);
  }

  /** `sourceNow` is asked when the trial's turn has come. */
  async play(sourceNow: () => LiveSource, terms: Terms, { scene, focus, stopsRun }: Playing): Promise<Attempt> {
    const { meter, pace, signal } = this.options;
    const once = (): Promise<Trace> => {
      const source = sourceNow();
      return source.isLight ? play(source, focus) : this.#starts.run(() => play(source, focus));
    };
    const playing = meter.runTrial(terms, () => pace.gate.run(() => attempt(once, signal))).catch(asUngraded);
    const played = await (stopsRun ? playing : playing.catch(forgiven));
    return played.kind === "ungraded" && scene.isPrivate ? withoutEcho(played, scene) : played;
  }
}
