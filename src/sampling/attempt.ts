import { cancelled } from "../core/cancel.js";
import { withFields } from "../core/collections.js";
import { type Attempt, asUngraded, type Trace, type UngradedReason } from "../core/trace.js";

const TRIES = 3;
/** Outages are retried request by request. These need the whole trial again, and are counted against the agent. */
const MISHAPS: UngradedReason[] = ["crash", "hang", "truncated", "filtered"];

export async function attempt(play: () => Promise<Trace>, signal: AbortSignal): Promise<Attempt> {
  for (let mishaps = 0; ; mishaps++) {
    if (signal.aborted) return cancelled().why;
    try {
      const started = performance.now();
      const trace = await play();
      const durationMs = trace.durationMs ?? Math.round(performance.now() - started);
      return { kind: "traced", trace: withFields(trace, { mishaps: mishaps || undefined, durationMs }) };
    } catch (error) {
      const why = asUngraded(error);
      if (!MISHAPS.includes(why.reason) || mishaps + 1 >= TRIES) return why;
    }
  }
}
