// Two libraries may each write a span of the same thing.
import type { ModelCall } from "../../core/trace.js";
import { systemOf } from "../requests/chains.js";
import type { AskingSpan, Ran, Timed } from "./read.js";
import { agree } from "./regroup.js";

export const byStart = (a: Timed, b: Timed): number => Number(a.start - b.start);
const overlap = (a: Timed, b: Timed): boolean => a.start < b.end && b.start < a.end;
const areNested = (a: Timed, b: Timed): boolean =>
  a.id !== undefined && b.id !== undefined && (a.parent === b.id || b.parent === a.id);
const maybeSame = (a: ModelCall, b: ModelCall): boolean =>
  a.tool === b.tool && agree(a.id, b.id) && agree(a.args, b.args);

function withoutDoubles<T extends Timed>(
  spans: readonly T[],
  isDouble: (a: T, b: T) => boolean,
  join: (a: T, b: T) => T,
): T[] {
  const kept: T[] = [];
  for (const span of spans.toSorted(byStart)) {
    const index = kept.findLastIndex((other) => isDouble(other, span));
    if (index < 0) kept.push(span);
    else kept[index] = join(kept[index] as T, span);
  }
  return kept;
}

function isSameRequest(a: AskingSpan, b: AskingSpan): boolean {
  if (!overlap(a, b) && !areNested(a, b)) return false;
  if (!a.answer || !b.answer) return true;
  const ours = a.answer.calls;
  const theirs = b.answer.calls;
  return ours.length === theirs.length && ours.every((call, index) => maybeSame(call, theirs[index] as ModelCall));
}

function isSameRun(a: Ran, b: Ran): boolean {
  const hasSameId = a.call.id !== undefined && a.call.id === b.call.id;
  if (a.call.tool !== b.call.tool) return false;
  if (hasSameId && a.start <= b.end && b.start <= a.end) return true;
  return maybeSame(a.call, b.call) && (areNested(a, b) || (a.writer !== b.writer && overlap(a, b)));
}

const lengthOf = ({ sent }: AskingSpan): number => sent.messages.filter(({ role }) => role !== "system").length;

/** Of two that are as long, the one that has the messages as they were written. */
const fullerOf = (a: AskingSpan, b: AskingSpan): AskingSpan =>
  lengthOf(a) < lengthOf(b) || (lengthOf(a) === lengthOf(b) && !a.sent.items && b.sent.items) ? b : a;

const joinRequests = (a: AskingSpan, b: AskingSpan): AskingSpan => ({
  ...a,
  sent: { ...fullerOf(a, b).sent, fields: { ...b.sent.fields, ...a.sent.fields } },
  answer: a.answer ?? b.answer,
  wantsTool: a.wantsTool || b.wantsTool,
});

const joinRuns = (a: Ran, b: Ran): Ran => ({
  ...a,
  call: { ...b.call, ...a.call, id: a.call.id ?? b.call.id },
  result: a.result ?? b.result,
  error: a.error ?? b.error,
});

const bare = (text: string | undefined): string | undefined => text?.replace(/\s/g, "") || undefined;

const differInWords = (a: AskingSpan, b: AskingSpan): boolean =>
  !agree(bare(a.answer?.text), bare(b.answer?.text)) || !agree(bare(systemOf(a.sent)), bare(systemOf(b.sent)));

/** `byWords` keeps apart two requests with no call in common that ran side by side, as a guardrail's and the agent's do. */
export function distinctRequests(spans: readonly AskingSpan[], { byWords = false } = {}): AskingSpan[] {
  const shareCalls = (a: AskingSpan, b: AskingSpan): boolean =>
    Boolean(a.answer?.calls.length && b.answer?.calls.length);
  const differ = (a: AskingSpan, b: AskingSpan): boolean =>
    byWords && !areNested(a, b) && !shareCalls(a, b) && differInWords(a, b);
  return withoutDoubles(spans, (a, b) => isSameRequest(a, b) && !differ(a, b), joinRequests);
}

export const distinctRuns = (spans: readonly Ran[]): Ran[] => withoutDoubles(spans, isSameRun, joinRuns);
