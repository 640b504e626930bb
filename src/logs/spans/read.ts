// Turns a span into the little that a run needs of it.
import { DataError } from "../../core/errors.js";
import { asObject, asText, type Json, toJson } from "../../core/json.js";
import type { Message, ModelCall, ToolMessage } from "../../core/trace.js";
import { readArguments } from "../../wire/common.js";
import { isMessage, readLog } from "../messages/read.js";
import { adk } from "./conventions/adk.js";
import { aws } from "./conventions/aws.js";
import { genAi } from "./conventions/gen-ai.js";
import { langfuse } from "./conventions/langfuse.js";
import { observed } from "./conventions/observed.js";
import { openInference } from "./conventions/openinference.js";
import { openLlmetry } from "./conventions/openllmetry.js";
import { smolagents } from "./conventions/smolagents.js";
import { strands } from "./conventions/strands.js";
import { vercel } from "./conventions/vercel.js";
import { parsed, type Reading, type Span } from "./span.js";

// A framework's own attributes say more than the general ones beside them.
const CONVENTIONS = [observed, adk, strands, smolagents, aws, vercel, genAi, openInference, openLlmetry, langfuse];

export type Timed = Pick<Span, "id" | "parent" | "start" | "end">;

export interface Asked extends Timed {
  kind: "request" | "agent";
  /** Absent if it was not recorded. */
  answer?: { text: string; calls: ModelCall[] };
  /** The model stopped in order to call a tool. */
  wantsTool: boolean;
  prompt?: string;
  /** The conversation before that prompt. */
  earlier?: Message[];
  /** The results that it was the first to be sent. */
  results: ToolMessage[];
  /** The last thing that it was sent is a result. */
  followsResult: boolean;
}

export interface Ran extends Timed, Pick<Reading, "prefersSent" | "isReply"> {
  kind: "tool";
  call: ModelCall;
  result?: Json;
  error?: string;
  /** Tells which conventions wrote it. */
  writer: string;
}

/** A span that could not be read. One that `isUnknown` may not be an agent's at all. */
interface Gap {
  kind: "gap";
  id?: string;
  why: string;
  isUnknown?: boolean;
}

export type SpanEvent = Asked | Ran | Gap;

function mayBeCall({ attributes }: Span): boolean {
  if (attributes["gen_ai.operation.name"] !== undefined) return true;
  return Object.entries(attributes).some(
    ([key, value]) =>
      /(^|\.)tool\.name$/.test(key) || (/\.(span\.kind|observation\.type)$/.test(key) && /^tool$/i.test(String(value))),
  );
}

function firstOf<T>(readings: readonly Reading[], read: (reading: Reading) => T | undefined): T | undefined {
  for (const reading of readings) {
    const value = read(reading);
    if (value != null) return value;
  }
  return undefined;
}

/** No grade rests on what a model was sent, so what cannot be read of that is let go. */
function leniently(read: () => Message[] | undefined): Message[] | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

function ranIn(span: Span, readings: readonly Reading[]): Omit<Ran, keyof Timed> {
  const first = <K extends keyof Reading>(key: K): Reading[K] => firstOf(readings, (reading) => reading[key]);
  const [args, result] = [first("args"), first("result")];
  // LangChain's tools give back a whole message.
  const wrapped = asObject(parsed(result)).output ?? parsed(result);
  const [message] = (isMessage(wrapped) && leniently(() => readLog([wrapped ?? null]))) || [];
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
    writer: CONVENTIONS.map((convention) => Number(convention(span)?.kind === "tool")).join(""),
  };
}

function askedIn({ attributes }: Span, readings: readonly Reading[]): Omit<Asked, keyof Timed | "kind"> {
  const turns = firstOf(readings, ({ output }) => output?.())?.filter((message) => message.role === "assistant");
  const input = firstOf(readings, ({ input: read }) => read && leniently(read)) ?? [];
  const reasons = Object.entries(attributes).filter(([key]) => /finish_?reasons?$/i.test(key));
  return {
    answer: turns?.length
      ? { text: turns.map(({ text }) => text).join(""), calls: turns.flatMap(({ calls }) => calls) }
      : undefined,
    wantsTool:
      readings.some(({ wantsTool }) => wantsTool) || /tool|function/i.test(toJson(reasons.map(([, reason]) => reason))),
    prompt: input.findLast(({ role }) => role === "user")?.text,
    earlier: input
      .slice(
        0,
        Math.max(
          0,
          input.findLastIndex(({ role }) => role === "user"),
        ),
      )
      .filter(({ role }) => role !== "system"),
    followsResult: input.at(-1)?.role === "tool",
    results: input
      .slice(input.findLastIndex(({ role }) => role === "assistant") + 1)
      .filter((message) => message.role === "tool"),
  };
}

/** Undefined for a span that has nothing to do with calls. */
export function readSpan(span: Span): SpanEvent | undefined {
  const { id, parent, start, end, name } = span;
  const all = CONVENTIONS.flatMap((convention) => convention(span) ?? []);
  const isMerged = adk(span)?.kind === "frame";
  const kind = (["tool", "request", "agent"] as const).find((wanted) => all.some((reading) => reading.kind === wanted));
  if (isMerged || !kind) {
    const isUnknown = all.every((reading) => !reading.kind) && mayBeCall(span);
    return isUnknown
      ? {
          kind: "gap",
          id,
          isUnknown,
          why: `Its span ${name} may be a call, in a convention that routecheck does not read.`,
        }
      : undefined;
  }
  const readings = all.filter((reading) => (reading.kind ?? kind) === kind);
  if (kind === "tool") return { id, parent, start, end, ...ranIn(span, readings) };
  try {
    return { id, parent, start, end, kind, ...askedIn(span, readings) };
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    return { kind: "gap", id, why: `What the model answered in the span ${name} cannot be read: ${error.problem}` };
  }
}
