// Turns a span into the little that a run needs of it.
import { DataError, ifReadable } from "../../core/errors.js";
import { asObject, asText, type Json, parsed, toJson } from "../../core/json.js";
import type { Message, ModelCall, ToolMessage } from "../../core/trace.js";
import { readArguments } from "../../wire/common.js";
import { readOrFault } from "../log.js";
import { isMessage, readMessages } from "../messages/read.js";
import { answerIn, type LoggedAnswer } from "../requests/chains.js";
import { requestFieldsIn, type Sent } from "../requests/read.js";
import { adk, isMergedCalls } from "./conventions/adk.js";
import { aws } from "./conventions/aws.js";
import { genAi } from "./conventions/gen-ai.js";
import { langfuse } from "./conventions/langfuse.js";
import { openInference } from "./conventions/openinference.js";
import { openLlmetry } from "./conventions/openllmetry.js";
import { smolagents } from "./conventions/smolagents.js";
import { strands } from "./conventions/strands.js";
import { vercel } from "./conventions/vercel.js";
import type { Span, SpanFacts } from "./span.js";

// A framework's own attributes say more than the general ones beside them.
const CONVENTIONS = [adk, strands, smolagents, aws, vercel, genAi, openInference, openLlmetry, langfuse];

export interface Timed extends Pick<Span, "id" | "parent" | "start" | "end"> {
  /** The id of the outermost tool's or guardrail's span around it. */
  within?: string;
}

export interface AskingSpan extends Timed {
  kind: "request" | "agent";
  sent: Sent;
  /** Absent if it was not recorded. */
  answer?: LoggedAnswer;
  /** The model stopped in order to call a tool. */
  wantsTool: boolean;
}

export const promptOfSpan = ({ sent }: AskingSpan): string | undefined =>
  sent.messages.findLast(({ role }) => role === "user")?.text;

/** The conversation before its prompt. */
export function earlierOf({ sent: { messages } }: AskingSpan): Message[] {
  const prompt = messages.findLastIndex(({ role }) => role === "user");
  return messages.filter(({ role }, index) => index < prompt && role !== "system");
}

/** The results that it was the first to be sent. */
export const resultsOf = ({ sent: { messages } }: AskingSpan): ToolMessage[] =>
  messages
    .slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
    .filter((message) => message.role === "tool");

export const followsResult = ({ sent }: AskingSpan): boolean => sent.messages.at(-1)?.role === "tool";

export interface Ran extends Timed, Pick<SpanFacts, "prefersSent" | "isReply"> {
  kind: "tool";
  call: ModelCall;
  result?: Json;
  error?: string;
  /** Tells which conventions wrote it. */
  writer: string;
}

/** A span that could not be read. One that `isUnknown` may not be an agent's at all. */
interface UnreadSpan {
  kind: "gap";
  id?: string;
  why: string;
  isUnknown?: boolean;
}

export type SpanEvent = AskingSpan | Ran | UnreadSpan;

function mayBeCall({ attributes }: Span): boolean {
  if (attributes["gen_ai.operation.name"] !== undefined) return true;
  return Object.entries(attributes).some(
    ([key, value]) =>
      /(^|\.)tool\.name$/.test(key) || (/\.(span\.kind|observation\.type)$/.test(key) && /^tool$/i.test(String(value))),
  );
}

function firstOf<T>(readings: readonly SpanFacts[], read: (reading: SpanFacts) => T | undefined): T | undefined {
  for (const reading of readings) {
    const value = read(reading);
    if (value != null) return value;
  }
  return undefined;
}

function ranIn(span: Span, readings: readonly SpanFacts[]): Omit<Ran, keyof Timed | "writer"> {
  const first = <K extends keyof SpanFacts>(key: K): SpanFacts[K] => firstOf(readings, (reading) => reading[key]);
  const args = first("args");
  const result = first("result");
  // LangChain's tools give back a whole message.
  const wrapped = asObject(parsed(result)).output ?? parsed(result);
  const [message] = (isMessage(wrapped) && ifReadable(() => readMessages([wrapped ?? null]))) || [];
  const inner = message?.role === "tool" ? message : undefined;
  const error =
    span.error ?? first("error") ?? asText(span.attributes["error.type"]) ?? (inner?.failed ? inner.text : undefined);
  return {
    kind: "tool",
    call: {
      id: asText(first("callId")) ?? inner?.id,
      tool: String(first("tool")),
      ...(args === undefined ? {} : readArguments(args)),
    },
    result: inner?.text ?? result,
    error: error === "" ? first("error") || asText(span.attributes["error.type"]) || "" : error,
    prefersSent: first("prefersSent"),
    isReply: first("isReply"),
  };
}

function askedIn({ attributes }: Span, readings: readonly SpanFacts[]): Omit<AskingSpan, keyof Timed | "kind"> {
  const answer = answerIn(firstOf(readings, ({ output }) => output?.()));
  // No grade rests on what a model was sent, so what cannot be read of that is let go.
  const messages = firstOf(readings, ({ input }) => input && ifReadable(input)) ?? [];
  const requests = readings.map(({ request }) => request && ifReadable(request)).filter((sent) => sent !== undefined);
  const fields = Object.assign({}, ...requests.toReversed().map((request) => requestFieldsIn(request.fields)));
  const reasons = Object.entries(attributes).filter(([key]) => /finish_?reasons?$/i.test(key));
  return {
    sent: { fields, items: requests.find(({ items }) => items?.length)?.items, messages },
    answer,
    wantsTool:
      readings.some(({ wantsTool }) => wantsTool) || /tool|function/i.test(toJson(reasons.map(([, reason]) => reason))),
  };
}

function eventIn(span: Span, written: readonly (SpanFacts | undefined)[]): SpanEvent | undefined {
  const { id, parent, start, end, name } = span;
  const all = written.filter((reading) => reading !== undefined);
  const kind = (["tool", "request", "agent"] as const).find((wanted) => all.some((reading) => reading.kind === wanted));
  if (isMergedCalls(span) || !kind) {
    const isUnknown = all.every((reading) => !reading.kind) && mayBeCall(span);
    const why = `Its span ${name} may be a call, in a convention that routecheck does not read.`;
    return isUnknown ? { kind: "gap", id, isUnknown, why } : undefined;
  }
  const readings = all.filter((reading) => (reading.kind ?? kind) === kind);
  const writer = written.map((reading) => Number(reading?.kind === "tool")).join("");
  if (kind === "tool") return { id, parent, start, end, writer, ...ranIn(span, readings) };
  const asked = readOrFault(() => askedIn(span, readings));
  if (!(asked instanceof DataError)) return { id, parent, start, end, kind, ...asked };
  return { kind: "gap", id, why: `What the model answered in the span ${name} cannot be read: ${asked.problem}` };
}

/** `seen` is absent for a span that has nothing to do with calls. */
export function readSpan(span: Span): { seen?: SpanEvent; agent?: string; isGuardrail: boolean } {
  const readings = [span.stored, ...CONVENTIONS.map((convention) => convention(span))];
  return {
    seen: eventIn(span, readings),
    agent: readings.map((reading) => asText(reading?.agent)).find(Boolean),
    isGuardrail: readings.some((reading) => reading?.isGuardrail),
  };
}
