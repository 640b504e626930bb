import type { Json, JsonObject } from "./json.js";
import type { Tool } from "./tool.js";

/** A call as a model issues it. */
export interface ModelCall {
  id?: string;
  tool: string;
  /** Absent if the recording left the arguments out, or if they were not JSON. */
  args?: Json;
  /** The arguments' text, where it is not JSON. */
  malformed?: string;
  /** Run by the provider, so never mocked. */
  hosted?: boolean;
  /** A call of a custom tool, whose text is in `args.input`. */
  custom?: boolean;
}

export interface Call extends ModelCall {
  /** Counted from 1 through the whole trial. Calls of one turn have no order among themselves. */
  turn: number;
  /** `unanswered` is a call at the end of a log: pending, unless the case stops there. */
  status: "success" | "failed" | "pending" | "unanswered";
  result?: Json;
  error?: string;
  /** The failure came from a mock. */
  injected?: boolean;
  unmocked?: boolean;
  /** The tool as its own request offered it, or null if that request did not. Absent: see the agent's tools. */
  offered?: Tool | null;
}

/** What the agent did in answer to one user turn. */
export interface Exchange {
  calls: Call[];
  reply?: string;
  state?: JsonObject;
  /** The number of its last model turn. */
  turns: number;
  end: "finished" | "stopped" | "overrun";
}

export interface Ruling {
  holds: boolean;
  reason: string;
}

export interface Trace {
  exchanges: Exchange[];
  recorded?: boolean;
  /** The judge's answers, by a digest of judge, rubric and text. */
  rulings?: Record<string, Ruling>;
  /** How often the user's own agent came to the interceptor. */
  requests?: number;
  /** Attempts at this trial that crashed or overran before this one got through. */
  mishaps?: number;
  costUsd?: number | null;
  durationMs?: number | null;
}

export const callsOf = (trace: Trace): Call[] => trace.exchanges.flatMap((exchange) => exchange.calls);

export type Message =
  | { role: "system"; text: string }
  | { role: "user"; text: string; parts?: Json[] }
  | { role: "assistant"; text: string; calls: ModelCall[] }
  | { role: "tool"; id?: string; text: string; failed?: boolean; custom?: boolean };

export const DIMENSIONS = ["selection", "structure", "value", "sequence", "outcome"] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type Dimensions = Record<Dimension, "pass" | "fail" | "skip">;

export function perDimension<T>(make: (dimension: Dimension) => T): Record<Dimension, T> {
  return Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, make(dimension)])) as Record<Dimension, T>;
}

export interface Finding {
  dimension: Dimension;
  message: string;
  tool?: string;
  /** The argument at fault, such as `items[0].sku`. */
  path?: string;
  /** A try of a `never` tool or of an unwanted `writes` tool. */
  hazard?: boolean;
  /** From a judge that is not calibrated: shown, but the trial does not fail by it. */
  advisory?: boolean;
}

export interface Grade {
  passed: boolean;
  dimensions: Dimensions;
  findings: Finding[];
}

export type UngradedReason =
  | "outage"
  | "timeout"
  | "no-key"
  | "auth"
  | "quota"
  | "rejected"
  | "truncated"
  | "filtered"
  | "crash"
  | "hang"
  | "unreached"
  | "unrecorded"
  | "judge"
  | "budget"
  | "cancelled";

export interface Ungraded {
  kind: "ungraded";
  reason: UngradedReason;
  detail: string;
}

export type Graded = { kind: "graded"; trace: Trace } & Grade;
export type Trial = Graded | Ungraded;
/** A trial before it is graded. */
export type Attempt = { kind: "traced"; trace: Trace } | Ungraded;

export const ungraded = (reason: UngradedReason, detail: string): Ungraded => ({ kind: "ungraded", reason, detail });

/** Ends a trial without a grade. */
export class NoGrade extends Error {
  constructor(
    readonly reason: UngradedReason,
    detail: string,
  ) {
    super(detail);
  }
}

export function asUngraded(error: unknown): Ungraded {
  if (error instanceof NoGrade) return ungraded(error.reason, error.message);
  throw error;
}

export const traced = (traces: readonly Trace[]): Attempt[] => traces.map((trace) => ({ kind: "traced", trace }));
