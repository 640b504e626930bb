import type { Agent, Subject } from "../agents/types.js";
import type { Case } from "../core/case.js";
import type { Env, Secrets } from "../core/secrets.js";
import type { Providers } from "../providers/providers.js";
import type { Report, Sample } from "../report/types.js";
import type { Access, LoadedSuite, Suite } from "../suite/types.js";

/** One run's suite and surroundings. */
export interface Workspace {
  suite: LoadedSuite;
  cwd: string;
  env: Env;
  secrets: Secrets;
  providers: Providers;
  /** Things to tell the user about how the run was set up. */
  notes: string[];
  onClose(cleanup: () => unknown): void;
}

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
