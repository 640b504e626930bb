import type { Pointer } from "./errors.js";
import { type Json, toJson } from "./json.js";
import type { Dimensions, Trace, Ungraded } from "./trace.js";

/** What should have stood at a place in a value. */
export type Wanted =
  | { kind: "match"; value: Json }
  | { kind: "one-of"; values: Json }
  | { kind: "type"; types: string[] }
  | { kind: "required" }
  /** Nothing, because of `match: exact`. */
  | { kind: "no-extra" }
  /** Nothing, because the schema does not have it. */
  | { kind: "undeclared" }
  /** A time with its offset. */
  | { kind: "offset" }
  /** Any other keyword of a schema, in the validator's words. */
  | { kind: "constraint"; text: string };

/** A place at which a value is not what was wanted. */
export interface Mismatch {
  path: Pointer;
  wanted: Wanted;
  actual: Json | undefined;
  /** The wrong values that other trials had there. */
  others?: (Json | undefined)[];
}

export type Output = { part: "reply" | "state" } | { part: "result" | "error"; tool: string };

/** The tools of each expected call. Any one of a call's tools will do. */
type ExpectedTools = string[][];

/** `fallback` is an expected tool that was called later, and so could hide a wrong first choice. */
type SelectionFault =
  | { code: "forbidden-tool"; tool: string; args?: Json; fallback?: string }
  | { code: "unoffered-tool"; tool: string; expected?: ExpectedTools; fallback?: string }
  | { code: "wrong-tool"; tool: string; expected: ExpectedTools; fallback?: string }
  | { code: "no-expected-call"; called: string[]; expected: ExpectedTools }
  | { code: "wrong-first"; tool?: string; expected: string[]; fallback?: string };

type StructureFault =
  | { code: "malformed-arguments"; tool: string; text: string }
  | { code: "arguments-not-object"; tool: string; actual: Json }
  | { code: "invalid-argument" | "invalid-result"; tool: string; mismatch: Mismatch };

type ValueFault = { code: "wrong-argument"; tool: string; mismatch: Mismatch };

export type SequenceFault =
  | { code: "skipped-step" | "failed-step"; tool?: string; tools: string[]; args?: Json }
  | { code: "repeated-call" | "pending-call"; tool: string }
  | { code: "out-of-order"; tool: string; after: string; isSameTurn: boolean }
  | { code: "not-together"; tools: string[] }
  | { code: "unmet-requirement"; tool: string; requires: string }
  | { code: "too-many-failures"; tool: string; error?: string; failed: number; allowed: number }
  | { code: "wrong-count"; tool: string; made: number; expected: Json }
  | { code: "overrun"; turns: number }
  | { code: "ended-early"; userTurns: number; expected: number };

type OutcomeFault =
  | { code: "wrong-output"; output: Output; mismatch: Mismatch }
  | { code: "no-reply"; expected: Json }
  | { code: "rubric-failed"; rubric: string }
  | { code: "check-failed"; check: string; said?: string }
  | { code: "unexpected-error"; tool: string; error?: string }
  | { code: "missing-error"; tool: string; result: Json };

/** One thing that is wrong with a trial. Its values are whole and unmasked; only `report/` puts it into words. */
export type Finding = (
  | ({ dimension: "selection" } & SelectionFault)
  | ({ dimension: "structure" } & StructureFault)
  | ({ dimension: "value" } & ValueFault)
  | ({ dimension: "sequence" } & SequenceFault)
  | ({ dimension: "outcome" } & OutcomeFault)
) & {
  /** A try of a `never` tool or of an unwanted `writes` tool. */
  hazard?: boolean;
  /** From a judge that is not calibrated: shown, but the trial does not fail by it. */
  advisory?: boolean;
  judgeReason?: string;
  /** Counted from 1, in a case that has several. */
  userTurn?: number;
  /** It is a finding of the closest among this many alternatives. */
  alternatives?: number;
  /** The calls that it is about. A trial's calls are its steps, counted from 1. */
  steps?: number[];
  /** For a finding about no call: the last step of its user turn. */
  afterStep?: number;
};

/** Equal for findings that say the same, at whatever step. */
export const findingKey = ({ steps: _, afterStep: __, ...said }: Finding): string => toJson(said);

/** Equal for findings that differ only in a wrong value, or in the words that go with it. */
export function kindKey(finding: Finding): string {
  const mismatch = "mismatch" in finding ? { ...finding.mismatch, actual: undefined } : undefined;
  const words = { said: undefined, text: undefined, judgeReason: undefined, fallback: undefined };
  const args = finding.code === "forbidden-tool" ? { args: undefined } : {};
  return findingKey({ ...finding, ...words, ...args, mismatch } as Finding);
}

/** A trial that has been given the marks of its probe's rule. Where nothing is expected, that is its trace's move. */
export interface Marked {
  kind: "graded";
  trace: Trace;
  passed?: boolean;
}

export interface Graded extends Marked {
  passed: boolean;
  dimensions: Dimensions;
  findings: Finding[];
}

export type Trial = Graded | Ungraded;
