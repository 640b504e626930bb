import type { Json, JsonObject } from "./json.js";
import type { Move } from "./move.js";
import type { Content, Name } from "./origin.js";
import type { Tool } from "./tool.js";

/** A call as a model issues it. */
export interface ModelCall {
  id?: Content;
  tool: Name;
  /** Absent if the recording left the arguments out, or if they were not JSON. */
  args?: Content<Json>;
  /** The arguments' text, where it is not JSON. */
  malformed?: Content;
  /** Run by the provider, so never mocked. */
  hosted?: boolean;
  /** A call of a custom tool, whose text is in `args.input`. */
  custom?: boolean;
  /** A tool that the vendor defines and the agent runs, such as a shell: the type of its call. */
  native?: Name;
  /** The namespace or toolset that its tool is in. */
  group?: Name;
}

export interface Call extends ModelCall {
  /** Counted from 1 through the whole trial. Calls of one turn have no order among themselves. */
  turn: number;
  /** `unanswered` is a call at the end of a log: pending, unless the case stops there. */
  status: "success" | "failed" | "pending" | "unanswered";
  result?: Content<Json>;
  error?: Content;
  /** The failure came from a mock. */
  injected?: boolean;
  unmocked?: boolean;
  /** routecheck called the real tool for it. */
  real?: boolean;
  /** The tool as its own request offered it, or null if that request did not. Absent: see the agent's tools. */
  offered?: Tool | null;
}

/** What the agent did in answer to one user turn. */
export interface Exchange {
  calls: Call[];
  reply?: Content;
  state?: Content<JsonObject>;
  /** In a trial of a decision: what the model decided where the agent's code asked it with no tools. */
  answered?: ModelCall[];
  /** The number of its last model turn. */
  turns: number;
  end: "finished" | "stopped" | "overrun";
}

export interface Ruling {
  holds: boolean;
  reason: string;
}

/** Words of a conversation. A `given` call or result is part of the case's opening. */
export interface Said {
  role: "system" | "user" | "assistant" | "given-call" | "given-result";
  text: string;
  /** How many of the trial's calls came before it. */
  step: number;
}

export interface Transcript {
  /** Absent where the prompt and the replies are all that is known. */
  said?: Said[];
  /** Long results, which their calls do not hold. */
  results?: { step: number; text: string }[];
}

export interface Trace {
  exchanges: Exchange[];
  transcript?: Content<Transcript>;
  /** It had a transcript, which was left out. */
  abridged?: boolean;
  recorded?: boolean;
  /** The model took only the turns that were in doubt. The others are those of an earlier trial. */
  guided?: boolean;
  /** Only in a trial of a decision. */
  move?: Move;
  /** The judge's answers, by a digest of judge, rubric and text. */
  rulings?: Content<Record<string, Ruling>>;
  /** How often the user's own agent came to the interceptor. */
  requests?: number;
  /** The user's own agent neither sent a model any tool nor called one. */
  showedNoTools?: boolean;
  /** Attempts at this trial that crashed or overran before this one got through. */
  mishaps?: number;
  /** The token limit or a filter ended its reply. Only a decision's trial has a grade then. */
  wasCut?: boolean;
  /** What the provider counted: in the first request, and in all of them. */
  tokens?: { model: Name; first: number; input: number; output: number };
  costUsd?: number | null;
  durationMs?: number | null;
}

/** The model turns that are in doubt, and earlier trials that stand for the others. The first that fits is followed. */
export interface Focus {
  turns: readonly number[];
  guides: readonly Trace[];
}

/** Stands for a tool's name where none was called, or none was to be. */
export const NO_CALL = "(no call)";

export const callsOf = (trace: Trace): Call[] => trace.exchanges.flatMap((exchange) => exchange.calls);

/** The turns that the model took in all. */
export const turnsIn = ({ exchanges }: Trace): number => exchanges.at(-1)?.turns ?? 0;

/** The agent's code was seen to send more than its first request. */
export const asksAgain = ({ requests = 1 }: Trace): boolean => requests > 1;

export type Message =
  | { role: "system"; text: string }
  /** `parts` are all of a message that holds pictures or files, as they were logged. */
  | { role: "user"; text: string; parts?: Json[] }
  /** `sentBack` is what the turn's API wants to see again, such as a signature. Only `wire/` looks into it. */
  | { role: "assistant"; text: string; calls: ModelCall[]; sentBack?: JsonObject }
  | ({ role: "tool"; text: string; parts?: Json[]; failed?: boolean } & Partial<
      Pick<ModelCall, "id" | "tool" | "custom" | "native" | "group">
    >);

export type ToolMessage = Message & { role: "tool" };

export const DIMENSIONS = ["selection", "structure", "value", "sequence", "outcome"] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type Dimensions = Record<Dimension, "pass" | "fail" | "skip">;

export function perDimension<T>(make: (dimension: Dimension) => T): Record<Dimension, T> {
  return Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, make(dimension)])) as Record<Dimension, T>;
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
  | "writes-code"
  | "unrecorded"
  | "unknown"
  | "unprepared"
  | "judge"
  | "check"
  | "unreadable-ruling"
  | "budget"
  | "cancelled";

/** After these an arm will not run however often it is tried or prepared. */
export const LASTING: UngradedReason[] = ["rejected", "truncated", "filtered", "unrecorded", "unknown"];

/** What others said is kept whole and apart from routecheck's own words, so that it can be masked or left out. */
export interface Ungraded {
  kind: "ungraded";
  reason: UngradedReason;
  /** One sentence or more, in routecheck's words. */
  detail: string;
  /** What a provider, a judge or an agent answered. */
  quote?: string;
  stderr?: string;
  /** What to do about it, where that has to follow the quote. */
  remedy?: string;
}

type Particulars = Pick<Ungraded, "quote" | "stderr" | "remedy">;

/** A trial before it is graded. */
export type Attempt = { kind: "traced"; trace: Trace } | Ungraded;

export const ungraded = (reason: UngradedReason, detail: string, particulars?: Particulars): Ungraded => ({
  ...particulars,
  kind: "ungraded",
  reason,
  detail,
});

/** Ends a trial without a grade. */
export class NoGrade extends Error {
  readonly why: Ungraded;

  constructor(reason: UngradedReason, detail: string, particulars?: Particulars) {
    super(detail);
    this.why = ungraded(reason, detail, particulars);
  }

  static of(why: Ungraded): NoGrade {
    return new NoGrade(why.reason, why.detail, why);
  }
}

export const isUngraded = (value: object): value is Ungraded => "kind" in value && value.kind === "ungraded";

export function asUngraded(error: unknown): Ungraded {
  if (error instanceof NoGrade) return error.why;
  throw error;
}

export const traced = (traces: readonly Trace[]): Attempt[] => traces.map((trace) => ({ kind: "traced", trace }));
