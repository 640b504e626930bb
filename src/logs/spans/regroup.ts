// A run is what follows one prompt. A trace may hold less than that, or more.
import { isDeepStrictEqual } from "node:util";
import { cached } from "../../core/collections.js";
import type { Json } from "../../core/json.js";
import { type AskingSpan, earlierOf, followsResult, promptOfSpan, resultsOf, type SpanEvent } from "./read.js";

interface Spans {
  case?: Json;
  seen: SpanEvent[];
}

const requestsIn = (seen: readonly SpanEvent[]): AskingSpan[] =>
  seen.filter((span): span is AskingSpan => span.kind === "request").sort((a, b) => Number(a.start - b.start));

export const agree = (a: unknown, b: unknown): boolean => a === undefined || b === undefined || isDeepStrictEqual(a, b);

const keyOfIds = (calls: readonly { id?: string }[]): string =>
  calls
    .map(({ id }) => id)
    .sort()
    .join();

/** Whether another trace may hold the start or the rest of this one's run. */
export function mayBeJoined(seen: readonly SpanEvent[]): boolean {
  const requests = requestsIn(seen);
  const waits = requests.at(-1)?.answer?.calls.some(({ id, hosted }) => id && !hosted) ?? false;
  return waits || (requests[0] !== undefined && followsResult(requests[0]));
}

/** With no span around an agent's loop, each request is a trace. The ids of its calls lead to the next. */
export function joinedByCalls<T extends Spans>(traces: readonly T[]): T[] {
  const waiting = new Map<string, { run: T; prompt?: string }[]>();
  const joined = new Set<T>();
  const inOrder = traces
    .map((trace) => ({ trace, requests: requestsIn(trace.seen) }))
    .sort((a, b) => Number((a.requests[0]?.start ?? 0n) - (b.requests[0]?.start ?? 0n)));
  for (const { trace, requests } of inOrder) {
    const first = requests[0];
    const last = requests.at(-1);
    if (!first || !last) continue;
    const askers = (followsResult(first) && waiting.get(keyOfIds(resultsOf(first)))) || [];
    const index = askers.findLastIndex(
      ({ run, prompt }) => agree(run.case, trace.case) && agree(prompt, promptOfSpan(first)),
    );
    const run = (index >= 0 && askers.splice(index, 1)[0]?.run) || trace;
    if (run !== trace) {
      run.seen.push(...trace.seen);
      run.case ??= trace.case;
      joined.add(trace);
    }
    const asked = last.answer?.calls.filter(({ id, hosted }) => id && !hosted) ?? [];
    if (asked.length > 0) cached(waiting, keyOfIds(asked), () => []).push({ run, prompt: promptOfSpan(last) });
  }
  return traces.filter((trace) => !joined.has(trace));
}

/** A sub-agent has a prompt of its own too, but is not sent the conversation before it. */
function isNextPrompt(request: AskingSpan, current: AskingSpan): boolean {
  const earlier = earlierOf(request);
  const last = earlier.at(-1);
  const followsReply = last?.role === "assistant" && last.calls.length === 0;
  const isLonger = earlier.length > earlierOf(current).length;
  return followsReply && isLonger && earlier.findLast(({ role }) => role === "user")?.text === promptOfSpan(current);
}

/** A span may stand around a whole conversation. */
export function splitAtPrompts(seen: SpanEvent[]): SpanEvent[][] {
  const firsts: AskingSpan[] = [];
  for (const request of requestsIn(seen)) {
    const current = firsts.at(-1);
    if (!current || isNextPrompt(request, current)) firsts.push(request);
  }
  if (firsts.length < 2) return [seen];
  // An agent's span does not say which of the prompts it answers.
  const spans = seen.filter(({ kind }) => kind !== "agent");
  const indexOf = (time: bigint): number => firsts.findLastIndex(({ start }, index) => index === 0 || start <= time);
  return firsts.map((_, index) => spans.filter((span) => span.kind === "gap" || indexOf(span.start) === index));
}
