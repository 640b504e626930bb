import type { Agent } from "../agents/types.js";
import type { Baseline } from "../baseline/types.js";
import type { Gate } from "../core/gate.js";
import type { Names } from "../core/rename.js";
import type { LoadedSuite } from "../core/suite.js";
import type { Trace, Trial } from "../core/trace.js";
import type { Rules } from "../grade/trial.js";

/** What every case of one run shares. */
export interface RunContext {
  suite: LoadedSuite;
  agent: Agent;
  baseline?: Baseline;
  /** The baseline's names for the tools that the change renames. */
  oldNames: Names;
  /** The paraphrases that can block, in the whole suite. */
  criticalTests: number;
  /** A fixed number of trials, in place of sampling until the evidence decides. */
  trials?: number;
  fresh: boolean;
  gate: Gate;
  signal: AbortSignal;
  /** Grades by the rules of one side, whose judge may differ from the other's. */
  grade(trace: Trace, rules: Rules, asWrittenOn: "head" | "base"): Promise<Trial>;
}
