// What a report says alike of cases and of traffic.
import type { Content, Name } from "./origin.js";
import type { Trace } from "./trace.js";

export interface Score {
  /** Graded trials. */
  trials: number;
  passed: number;
}

/** Trials that are alike, as a later run finds them again. */
export interface LedgerRow {
  /**
   * A digest of the side, the inputs and the test.
   * @pattern ^[0-9a-f]{32}$
   */
  key: string;
  /**
   * The same without dates and ids, for as long as that side's code is the same.
   * @pattern ^[0-9a-f]{32}$
   */
  looseKey?: string;
  side: "head" | "base" | "either";
  /** Its trials hold only for as long as that side's code is the same. */
  isOfCode?: boolean;
  /**
   * When it was begun.
   * @pattern ^\d{4}-\d\d-\d\d$
   */
  date: string;
}

export type PastRow = LedgerRow & { traces: Trace[] };

/** What differs from the baseline, where no experiment has shown a cause. */
export interface Unproven {
  why: "fixed-trials" | "recorded" | "unsettled" | "same-requests" | "unknown-requests" | "near-tie";
  /** Names in the report's `differences`. */
  edits: Name[];
}

/** Each of a row's `trials` is a position among the traces of the case's `samples`, and then these `traces`. */
export interface StoredLedger {
  rows: (LedgerRow & { trials: number[] })[];
  traces: Trace[];
}

/** The commonest way in which a case's trials first go wrong. */
export interface Lead {
  /** That of a finding. */
  code: Name;
  tool?: Name;
  /** The tools of which one was due at that point. */
  due?: Name[];
  argument?: Name;
  isMissing?: boolean;
  /** A call that writes, and that the case expects only after the user has said more. */
  isEarlyWrite?: boolean;
  /** In a case of several: counted from 1, and with what the user said. */
  userTurn?: number;
  prompt?: Content;
  trials: number;
}

export interface Explained {
  /** Names in the report's `edits`. */
  causes: Name[];
  /** The change with its causes put back, or "unsettled" if the experiment found none. */
  experiment?: Score | "unsettled";
  unproven?: Unproven;
}

export type EditPart =
  "model" | "params" | "system" | "toolOrder" | "added" | "removed" | "description" | "schema" | "result" | "text";
