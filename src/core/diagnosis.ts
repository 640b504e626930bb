import type { Expectation } from "./case.js";
import type { Pointer } from "./errors.js";
import type { Finding } from "./finding.js";
import type { Json } from "./json.js";
import type { Tally } from "./status.js";
import type { Tool } from "./tool.js";
import type { Trace, Ungraded } from "./trace.js";

export type LikelyReason =
  | { code: "letter-case" | "similar-tools"; called: string; expected: string }
  | { code: "other-argument"; written: string; expected: string }
  | { code: "other-type" | "loosely-equal" | "read-as-matcher"; path: Pointer }
  | { code: "near-miss"; path: Pointer; actual: Json | undefined; expected: Json }
  | { code: "unmocked"; tool: string; mayHandOver: boolean };

/** Where a trial left the right path: at a call, or by stopping after one. */
export type Parting =
  | { kind: "replaced"; step: number; called: string; expected: string[] }
  | { kind: "unwanted" | "arguments" | "failed" | "early" | "apart" | "result"; step: number; called: string }
  | { kind: "stopped"; step: number; expected: string[] };

/** Help in reading a failed trial. No grade depends on it. */
export interface Diagnosis {
  parting?: Parting;
  closest?: { expected: string; called: string; args: Json | undefined };
  /** The likeliest first. */
  reasons: LikelyReason[];
}

/** Why a case is an `error`, or is `weakened` though it was not seen to regress. */
export type Obstacle =
  | { code: "ungraded" | "baseline-ungraded" | "guard-unrecorded"; why: Ungraded }
  | { code: "guard-no-longer-live" }
  | { code: "guard-no-longer-runs"; tool: string }
  | { code: "more-mishaps"; head: Tally; base: Tally };

/** The baseline could not be sampled, and the case was decided all the same. */
export interface WithoutBaseline {
  why: Ungraded;
  storedTrialsStand: boolean;
}

/** One user turn of a failed trial, with what it is measured against. */
export interface Failed {
  trace: Trace;
  findings: readonly Finding[];
  expect: Expectation;
  tools?: readonly Tool[];
}
