// Makes one trace of a run's spans. What the model asked for leads, and the tools' spans say how it went.
import { isDeepStrictEqual } from "node:util";
import { sum, uniqueBy } from "../../core/collections.js";
import type { TextTest } from "../../core/pattern.js";
import type { Call, ModelCall, ToolMessage, Trace } from "../../core/trace.js";
import { argumentsText } from "../../wire/common.js";
import { asWritten } from "../messages/formats/format.js";
import { isOutputTool } from "../messages/formats/pydantic-ai.js";
import { settleCall } from "../trace.js";
import type { Asked, Ran, SpanEvent, Timed } from "./read.js";

/** `gap` says why its calls are not all known. One that `startsLate` lacks the first turns after its prompt. */
export type SpanRun = Pick<Asked, "prompt" | "earlier"> & { startsLate?: boolean } & (
    | { trace: Trace }
    | { gap: string }
  );

const byStart = (a: Timed, b: Timed): number => Number(a.start - b.start);
const overlap = (a: Timed, b: Timed): boolean => a.start < b.end && b.start < a.end;
const areNested = (a: Timed, b: Timed): boolean =>
  a.id !== undefined && b.id !== undefined && (a.parent === b.id || b.parent === a.id);
const agree = (a: unknown, b: unknown): boolean => a === undefined || b === undefined || isDeepStrictEqual(a, b);
const maybeSame = (a: ModelCall, b: ModelCall): boolean =>
  a.tool === b.tool && agree(a.id, b.id) && agree(a.args, b.args);

/** Two libraries may each write a span of the same thing. */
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

function isSameRequest(a: Asked, b: Asked): boolean {
  if (!overlap(a, b) && !areNested(a, b)) return false;
  if (!a.answer || !b.answer) return true;
  const [ours, theirs] = [a.answer.calls, b.answer.calls];
  return ours.length === theirs.length && ours.every((call, index) => maybeSame(call, theirs[index] as ModelCall));
}

function isSameRun(a: Ran, b: Ran): boolean {
  const hasSameId = a.call.id !== undefined && a.call.id === b.call.id;
  if (a.call.tool !== b.call.tool) return false;
  if (hasSameId && a.start <= b.end && b.start <= a.end) return true;
  return maybeSame(a.call, b.call) && (areNested(a, b) || (a.writer !== b.writer && overlap(a, b)));
}

const joinRequests = (a: Asked, b: Asked): Asked => ({
  ...a,
  answer: a.answer ?? b.answer,
  wantsTool: a.wantsTool || b.wantsTool,
  prompt: a.prompt ?? b.prompt,
  earlier: a.earlier?.length ? a.earlier : b.earlier,
  results: a.results.length > 0 ? a.results : b.results,
});

const joinRuns = (a: Ran, b: Ran): Ran => ({
  ...a,
  call: { ...b.call, ...a.call, id: a.call.id ?? b.call.id },
  result: a.result ?? b.result,
  error: a.error ?? b.error,
});

/** Among the calls that wait for a span: the one with its id, or its arguments, or else the first of the latest turn. */
function askedFor({ call }: Ran, waiting: readonly Call[]): Call | undefined {
  const named = waiting.filter(({ tool }) => tool === call.tool).sort((a, b) => b.turn - a.turn);
  return (
    named.find(({ id }) => id !== undefined && id === call.id) ??
    named.find(({ args }) => args !== undefined && isDeepStrictEqual(args, call.args)) ??
    named[0]
  );
}

/** A result with no id answers the first call of its tool in the turn before. */
function resultSent(call: Call, later: readonly Asked[], used: ReadonlySet<ToolMessage>): ToolMessage | undefined {
  return (
    later.flatMap(({ results }) => results).find(({ id }) => id !== undefined && id === call.id) ??
    later[0]?.results.find((result) => result.id === undefined && result.tool === call.tool && !used.has(result))
  );
}

function callsOf(requests: readonly Asked[], runs: readonly Ran[], errorPattern: TextTest | undefined): Call[] {
  const calls = requests.flatMap(({ answer }, index) =>
    (answer?.calls ?? []).map(
      (call): Call => ({
        ...call,
        turn: index + 1,
        status: call.hosted || index < requests.length - 1 ? "success" : "unanswered",
      }),
    ),
  );
  const waiting = new Set(calls);
  const toldLater = new Set<Call>();
  let [turn, busyUntil] = [0, -1n];
  for (const ran of runs) {
    // Without the model's spans, calls that overlap in time are taken to be of one turn.
    if (requests.length > 0) turn = Math.max(1, requests.filter(({ start }) => start <= ran.start).length);
    else if (ran.start >= busyUntil) turn++;
    if (ran.end > busyUntil) busyUntil = ran.end;
    const asked = askedFor(
      ran,
      [...waiting].filter((call) => call.turn <= turn),
    );
    const call: Call = asked ?? { ...ran.call, turn, status: "success" };
    if (asked) waiting.delete(asked);
    else calls.push(call);
    if (ran.prefersSent) toldLater.add(call);
    if (call.args === undefined && call.malformed === undefined) call.args = ran.call.args;
    if (ran.error !== undefined) Object.assign(call, { status: "failed", error: ran.error || undefined });
    else Object.assign(call, { status: ran.end === 0n ? "pending" : "success", result: ran.result });
  }
  const used = new Set<ToolMessage>();
  for (const call of [...waiting, ...toldLater]) {
    const result = resultSent(call, requests.slice(call.turn), used);
    if (!result) continue;
    used.add(result);
    call.result = undefined;
    settleCall(call, { ...result, failed: result.failed || call.status === "failed" }, errorPattern);
  }
  return calls.sort((a, b) => a.turn - b.turn);
}

export function runOf(all: readonly SpanEvent[], errorPattern?: TextTest): SpanRun {
  const seen = uniqueBy(all, (span) => (span.id ? `${span.id} ${"start" in span && span.start}` : span));
  const asked = seen.filter((span) => "wantsTool" in span).sort(byStart);
  const prompt = asked.find((span) => span.prompt !== undefined)?.prompt;
  const earlier = asked.find((span) => span.prompt === prompt && span.earlier?.length)?.earlier;
  const gap = seen.find((span) => span.kind === "gap")?.why;
  if (gap) return { gap };
  if (seen.length === 0)
    return { gap: "Its trace holds no span in a convention that routecheck reads, so its calls are not known." };

  const agents = asked.filter(({ kind }) => kind === "agent");
  const ofModel = withoutDoubles(
    asked.filter(({ kind }) => kind === "request"),
    isSameRequest,
    joinRequests,
  );
  const runs = withoutDoubles(
    seen.filter((span) => span.kind === "tool"),
    isSameRun,
    joinRuns,
  );
  // An agent's span may be all that tells of a call.
  const requests = ofModel.length === 0 && runs.length === 0 ? agents : ofModel;
  const made = callsOf(requests, runs, errorPattern);
  const replied = runs.findLast(({ isReply }) => isReply);
  const calls = made.filter(({ tool }) => !isOutputTool(tool) && tool !== replied?.call.tool);
  const isBlind = requests.some(({ wantsTool }, index) => wantsTool && made.every(({ turn }) => turn !== index + 1));
  const unseen = agents
    .flatMap(({ answer }) => answer?.calls ?? [])
    .find(({ tool }) => made.every((call) => call.tool !== tool));
  if (unseen) return { gap: `The model called ${unseen.tool}, and the trace has no span of that call.` };
  if (isBlind)
    return { gap: "The model called a tool, and the trace does not say which. Record the content of its messages." };

  const output = made.findLast(({ tool }) => isOutputTool(tool));
  const last = [requests.at(-1), agents.toSorted((a, b) => Number(a.end - b.end)).at(-1)].map((span) => span?.answer);
  const said = output ? argumentsText(output) : last.find((answer) => answer?.calls.length === 0)?.text;
  const reply = replied ? asWritten(replied.result) : said;
  const durationMs =
    runs.length > 0 ? sum(runs.map(({ start, end }) => (end > start ? Number(end - start) / 1e6 : 0))) : null;
  const turns = (calls.at(-1)?.turn ?? 0) + 1;
  return {
    prompt,
    earlier,
    startsLate: requests[0]?.followsResult,
    trace: { recorded: true, exchanges: [{ calls, reply, turns, end: "finished" }], costUsd: null, durationMs },
  };
}
