import type { WordedFinding } from "../core/report.js";
import type { Dimensions, Trace } from "../core/trace.js";

export interface StepInput {
  tool: string;
  id?: string;
  args?: unknown;
  status?: "success" | "failed" | "pending";
  error?: unknown;
  result?: unknown;
  /** Steps of one turn have no order among themselves. */
  turn?: number;
  costUsd?: number;
  durationMs?: number;
}

/** A record as a traces file holds it, its steps or messages alone, the spans of one run, or a trace from a report. */
export type TraceInput =
  | {
      case?: string;
      steps?: readonly StepInput[];
      messages?: readonly object[];
      reply?: string;
      state?: object;
      tools?: readonly object[];
    }
  | readonly StepInput[]
  | readonly object[]
  | { resourceSpans: readonly object[] }
  | Trace;

export type CallInput =
  | string
  | {
      tool: string | readonly string[];
      args?: object;
      match?: "partial" | "exact" | "schema";
      optional?: boolean;
      result?: unknown;
    }
  | { anyOrder: readonly CallInput[] }
  | { together: readonly CallInput[] };

export type NeverInput =
  string | { tool: string | readonly string[]; args?: object; match?: "partial" | "exact" | "schema" };

export interface ExpectInput {
  calls?: CallInput | readonly CallInput[];
  order?: "strict" | "any" | "subsequence" | "set";
  never?: NeverInput | readonly NeverInput[];
  first?: string | readonly string[];
  counts?: Record<string, number | object>;
  failedAttempts?: number;
  reply?: unknown;
  state?: object;
  anyOf?: readonly ExpectInput[];
}

export interface ContractInput {
  writes?: boolean;
  requires?: string | readonly string[];
  language?: Record<string, "shell" | "sql" | "tool" | "text">;
}

export type Finding = WordedFinding;

export interface Grade {
  passed: boolean;
  dimensions: Dimensions;
  findings: Finding[];
}
