import type { Agent, Subject } from "../agents/types.js";
import type { Access } from "../core/agent.js";
import type { Case } from "../core/case.js";
import type { Report, Sample } from "../core/report.js";
import type { Suite } from "../core/suite.js";

/** Lets git fetch from `server` with the workflow's token. */
export interface GitAccess {
  server: string;
  token: string;
}

export type BaselineRequest =
  /** What a user typed: a report, a suite file or a git ref. */
  | { kind: "named"; name: string; access?: GitAccess }
  | { kind: "commit"; commit: string; branch: string; stored?: Report; access?: GitAccess };

/** The other side of a comparison. */
export interface Baseline {
  label: string;
  commit?: string;
  ref?: string;
  suite: Suite;
  /** Present if the baseline was read from its own files. */
  judgeAccess?: Access;
  /** Stored trials, by case. */
  samples: ReadonlyMap<string, Sample[]>;
  /** Undefined if the agent cannot be run from its own files. */
  agent(): Promise<Agent | undefined>;
  prepare(testCase: Case, paraphrase: number): Promise<Subject>;
}
