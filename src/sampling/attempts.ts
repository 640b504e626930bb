import { cancelled } from "../core/cancel.js";
import type { Gate } from "../core/gate.js";
import { type Attempt, asUngraded, type Trace, traced, type UngradedReason } from "../core/trace.js";
import { RejectedTool } from "../providers/connection.js";

const TRIES = 3;
/** Outages are retried request by request. These need the whole trial again, and are counted against the agent. */
const MISHAPS: UngradedReason[] = ["crash", "hang", "truncated", "filtered"];

/** The attempt at each place in a row of trials. It is made once, however many readers there are. */
export type Attempts = (index: number) => Promise<Attempt>;

async function attempt(play: () => Promise<Trace>, signal: AbortSignal): Promise<Attempt> {
  for (let mishaps = 0; ; mishaps++) {
    if (signal.aborted) return cancelled().why;
    try {
      const started = performance.now();
      const trace = await play();
      const durationMs = trace.durationMs ?? Math.round(performance.now() - started);
      return { kind: "traced", trace: { ...trace, mishaps: mishaps || undefined, durationMs } };
    } catch (error) {
      const why = asUngraded(error);
      if (!MISHAPS.includes(why.reason) || mishaps + 1 >= TRIES) return why;
    }
  }
}

/** `known` are traces that take the first places. */
export function liveAttempts(
  play: () => Promise<Trace>,
  gate: Gate,
  signal: AbortSignal,
  known: readonly Trace[] = [],
): Attempts {
  const made = traced(known).map((first) => Promise.resolve(first));
  return (index) => {
    made[index] ??= gate.run(() => attempt(play, signal));
    return made[index];
  };
}

/** A definition that the provider rejects is bad input on the change. Elsewhere it only means that it cannot run. */
export const forgiving =
  (attempts: Attempts): Attempts =>
  (index) =>
    attempts(index).catch((error) => {
      if (error instanceof RejectedTool) return error.why;
      throw error;
    });
