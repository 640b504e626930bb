// Makes one conversation of a run's spans. What the model asked for leads, and the tools' spans say how it went.
import { isDeepStrictEqual } from "node:util";
import { sum, uniqueBy } from "../../core/collections.js";
import { asObject, parsed } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Call, Message, ToolMessage } from "../../core/trace.js";
import { argumentsText, asWritten } from "../../wire/common.js";
import { isNamedLikeAnswer } from "../../wire/frameworks.js";
import { type Conversation, Unrecorded } from "../log.js";
import { settleCall, unsettled } from "../results.js";
import { conversationOfCalls } from "../turns/calls.js";
import { byStart, distinctRequests, distinctRuns } from "./doubles.js";
import {
  type AskingSpan,
  earlierOf,
  followsResult,
  promptOfSpan,
  type Ran,
  resultsOf,
  type SpanEvent,
} from "./read.js";

export interface SpanReading {
  errorPattern?: TextTest;
  /** Each trace is one trial, which is graded and never played again. So what it was sent need not be whole. */
  asTrials?: boolean;
  /** Each model call is to be asked again, whichever agent made it. */
  asTraffic?: boolean;
}

// Tempo cuts every attribute at this many bytes, and leaves no mark.
const TEMPO_BYTES = 2048;

/** A tool's span may have the arguments under a key of its own, such as `input`. */
const holdsArguments = ({ call }: Ran, { args }: Call): boolean =>
  Object.values(asObject(call.args)).some((value) => isDeepStrictEqual(parsed(value), args));

/** Among the calls that wait for a span: the one with its id, or its arguments, or else the first of the latest turn. */
function askedFor(ran: Ran, waiting: ReadonlySet<Call>, latest: number): { asked?: Call; isGuess: boolean } {
  const { call } = ran;
  const named = [...waiting]
    .filter(({ tool, turn }) => tool === call.tool && turn <= latest)
    .sort((a, b) => b.turn - a.turn);
  const known =
    named.find(({ id }) => id !== undefined && id === call.id) ??
    named.find(({ args }) => args !== undefined && isDeepStrictEqual(args, call.args)) ??
    named.find((asked) => holdsArguments(ran, asked));
  const [first] = named;
  const hasRival = named.some(({ turn, args }) => turn !== first?.turn && !isDeepStrictEqual(args, first?.args));
  return { asked: known ?? first, isGuess: !known && hasRival };
}

/** The results as the model was sent them. One with no id answers the first call of its tool in the turn before. */
function resultsSent(calls: readonly Call[], requests: readonly AskingSpan[]): Map<Call, ToolMessage> {
  const unused = requests.map(resultsOf);
  const told = new Map<Call, ToolMessage>();
  for (const call of calls) {
    const later = unused.slice(call.turn);
    const byName = later[0]?.findIndex(({ id, tool }) => id === undefined && tool === call.tool) ?? -1;
    const result =
      later.flat().find(({ id }) => id !== undefined && id === call.id) ??
      (byName >= 0 && later[0]?.splice(byName, 1)[0]);
    if (result) told.set(call, result);
  }
  return told;
}

function callsOf(
  requests: readonly AskingSpan[],
  runs: readonly Ran[],
  errorPattern?: TextTest,
): { made: Call[]; told: Map<Call, ToolMessage>; unsure?: Call } {
  const calls = requests.flatMap(
    ({ answer }, index) => answer?.calls.map((call) => unsettled(call, index + 1, index === requests.length - 1)) ?? [],
  );
  const waiting = new Set(calls);
  const toldLater = new Set<Call>();
  const guessed: Call[] = [];
  let turn = 0;
  let busyUntil = -1n;
  for (const ran of runs) {
    // Without the model's spans, calls that overlap in time are taken to be of one turn.
    if (requests.length > 0) turn = Math.max(1, requests.filter(({ start }) => start <= ran.start).length);
    else if (ran.start >= busyUntil) turn++;
    if (ran.end > busyUntil) busyUntil = ran.end;
    const { asked, isGuess } = askedFor(ran, waiting, turn);
    const call: Call = asked ?? { ...ran.call, turn, status: "success" };
    if (asked) waiting.delete(asked);
    else calls.push(call);
    if (isGuess) guessed.push(call);
    if (ran.prefersSent) toldLater.add(call);
    if (call.args === undefined && call.malformed === undefined) call.args = ran.call.args;
    if (ran.error !== undefined) Object.assign(call, { status: "failed", error: ran.error || undefined });
    else Object.assign(call, { status: ran.end === 0n ? "pending" : "success", result: ran.result });
  }
  const told = resultsSent(calls, requests);
  for (const [call, result] of told) {
    if (!waiting.has(call) && !toldLater.has(call)) continue;
    call.result = undefined;
    settleCall(call, { ...result, failed: result.failed || call.status === "failed" }, errorPattern);
  }
  return { made: calls.sort((a, b) => a.turn - b.turn), told, unsure: guessed.find((call) => !told.has(call)) };
}

/** Each byte of a letter that was cut comes back as a replacement character. */
const isCut = (text: unknown): boolean =>
  typeof text === "string" &&
  text.length <= TEMPO_BYTES &&
  Buffer.byteLength(text.replace(/\ufffd(?=\ufffd{0,2}$)/g, "?")) === TEMPO_BYTES;

/** `messages` are those that the model would be given again. */
function refuseUnplayable(first: AskingSpan | undefined, messages: readonly Message[], calls: readonly Call[]): void {
  if (first && followsResult(first))
    throw new Unrecorded("this trace begins with the result of a call whose request is not in the logs.");
  refuseCut([...messages.map(({ text }) => text), ...calls.flatMap((call) => Object.values(call))]);
}

export function refuseCut(texts: readonly unknown[]): void {
  if (texts.some(isCut))
    throw new Unrecorded(
      `a text of this trace is just ${TEMPO_BYTES} bytes long, which is where Tempo cuts one. Raise its max_attribute_bytes.`,
    );
}

export function conversationOfSpans(all: readonly SpanEvent[], { errorPattern, asTrials }: SpanReading): Conversation {
  const seen = uniqueBy(all, (span) => (span.id ? `${span.id} ${"start" in span && span.start}` : span));
  const gap = seen.find((span) => span.kind === "gap");
  if (gap) throw new Unrecorded(gap.why);
  if (seen.length === 0)
    throw new Unrecorded("Its trace holds no span in a convention that routecheck reads, so its calls are not known.");

  const asked = seen.filter((span) => "sent" in span).sort(byStart);
  const agents = asked.filter(({ kind }) => kind === "agent");
  const ofModel = distinctRequests(asked.filter(({ kind }) => kind === "request"));
  const runs = distinctRuns(seen.filter((span) => span.kind === "tool"));
  // An agent's span may be all that tells of a call.
  const requests = ofModel.length === 0 && runs.length === 0 ? agents : ofModel;
  const { made, told, unsure } = callsOf(requests, runs, errorPattern);
  if (unsure && !asTrials)
    throw new Unrecorded(
      `this trace does not tell which call of ${unsure.tool} each result answers. Record the calls' ids.`,
    );
  const replied = runs.findLast(({ isReply }) => isReply);
  const calls = made.filter(({ tool }) => !isNamedLikeAnswer(tool) && tool !== replied?.call.tool);
  const isBlind = requests.some(({ wantsTool }, index) => wantsTool && made.every(({ turn }) => turn !== index + 1));
  const unseen = agents
    .flatMap(({ answer }) => answer?.calls ?? [])
    .find(({ tool }) => made.every((call) => call.tool !== tool));
  if (unseen) throw new Unrecorded(`The model called ${unseen.tool}, and the trace has no span of that call.`);
  if (isBlind)
    throw new Unrecorded(
      "The model called a tool, and the trace does not say which. Record the content of its messages.",
    );

  const output = made.findLast(({ tool }) => isNamedLikeAnswer(tool));
  const last = [requests.at(-1), agents.toSorted((a, b) => Number(a.end - b.end)).at(-1)].map((span) => span?.answer);
  const said = output ? argumentsText(output) : last.find((answer) => answer?.calls.length === 0)?.text;
  const reply = replied ? asWritten(replied.result) : said;
  const durationMs =
    runs.length > 0 ? sum(runs.map(({ start, end }) => (end > start ? Number(end - start) / 1e6 : 0))) : null;
  const prompt = asked.map(promptOfSpan).find((text) => text !== undefined);
  const earlier = asked
    .filter((span) => promptOfSpan(span) === prompt)
    .map(earlierOf)
    .find(({ length }) => length > 0);
  // The turns with no call between the last call and the reply count as one.
  const lastCalling = calls.at(-1)?.turn ?? 0;
  const turns = [...requests.slice(0, lastCalling), ...requests.slice(lastCalling).slice(-1)];
  const conversation = conversationOfCalls({ earlier, prompt, calls, reply, asked: turns, told });
  if (!asTrials) refuseUnplayable(requests[0], conversation.messages.slice(0, reply ? -1 : undefined), calls);
  return { ...conversation, facts: () => ({ costUsd: null, durationMs }) };
}
