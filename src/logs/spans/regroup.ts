// A run is what follows one prompt. A trace may hold less than that, or more.
import { cached } from "../../core/collections.js";
import type { Json } from "../../core/json.js";
import type { Asked, SpanEvent } from "./read.js";

export interface Spans {
  case?: Json;
  seen: SpanEvent[];
}

const requestsIn = ({ seen }: Spans): Asked[] =>
  seen.filter((span): span is Asked => span.kind === "request").sort((a, b) => Number(a.start - b.start));

const agree = (a: unknown, b: unknown): boolean => a === undefined || b === undefined || a === b;

/** With no span around an agent's loop, each request is a trace. The ids of its calls lead to the next. */
export function joinedByCalls<T extends Spans>(traces: readonly T[]): T[] {
  const waiting = new Map<string, { run: T; prompt?: string }[]>();
  const joined = new Set<T>();
  const inOrder = traces
    .map((trace) => ({ trace, requests: requestsIn(trace) }))
    .sort((a, b) => Number((a.requests[0]?.start ?? 0n) - (b.requests[0]?.start ?? 0n)));
  for (const { trace, requests } of inOrder) {
    const [first, last] = [requests[0], requests.at(-1)];
    const askers =
      (first?.followsResult &&
        waiting.get(
          first.results
            .map(({ id }) => id)
            .sort()
            .join(),
        )) ||
      [];
    const index = askers.findLastIndex(
      ({ run, prompt }) => agree(run.case, trace.case) && agree(prompt, first?.prompt),
    );
    const run = (index >= 0 && askers.splice(index, 1)[0]?.run) || trace;
    if (run !== trace) {
      run.seen.push(...trace.seen);
      run.case ??= trace.case;
      joined.add(trace);
    }
    const ids = last?.answer?.calls.flatMap(({ id, hosted }) => (id && !hosted ? id : [])) ?? [];
    if (ids.length > 0) cached(waiting, ids.sort().join(), () => []).push({ run, prompt: last?.prompt });
  }
  return traces.filter((trace) => !joined.has(trace));
}

/** A sub-agent has a prompt of its own too, but is not sent the conversation before it. */
function isNextPrompt({ earlier = [] }: Asked, current: Asked): boolean {
  const last = earlier.at(-1);
  const followsReply = last?.role === "assistant" && last.calls.length === 0;
  const isLonger = earlier.length > (current.earlier?.length ?? 0);
  return followsReply && isLonger && earlier.findLast(({ role }) => role === "user")?.text === current.prompt;
}

/** A span may stand around a whole conversation. */
export function splitAtPrompts(trace: Spans): SpanEvent[][] {
  const firsts: Asked[] = [];
  for (const request of requestsIn(trace)) {
    const current = firsts.at(-1);
    if (!current || isNextPrompt(request, current)) firsts.push(request);
  }
  if (firsts.length < 2) return [trace.seen];
  // An agent's span does not say which of the prompts it answers.
  const spans = trace.seen.filter(({ kind }) => kind !== "agent");
  const indexOf = (time: bigint): number =>
    Math.max(
      0,
      firsts.findLastIndex(({ start }) => start <= time),
    );
  return firsts.map((_, index) => spans.filter((span) => span.kind === "gap" || indexOf(span.start) === index));
}
