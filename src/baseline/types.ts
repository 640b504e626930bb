import type { Agent } from "../agents/types.js";
import type { Access } from "../core/agent.js";
import type { Effort } from "../core/effort.js";
import type { Report, UsedFiles } from "../core/report.js";
import type { StoredBaseline } from "../ledger/baseline.js";

/** Lets git fetch from `server` with the workflow's token. */
export interface GitAccess {
  server: string;
  token: string;
}

export type BaselineRequest =
  /** What a user typed: a report, a suite file or a git ref. */
  | { kind: "named"; name: string; access?: GitAccess }
  /** The suite itself, on another model. */
  | { kind: "model"; model: string; access?: undefined }
  | { kind: "commit"; commit: string; branch: string; stored?: Report; access?: GitAccess };

/** The other side of a comparison. */
export interface Baseline extends StoredBaseline {
  label: string;
  commit?: string;
  ref?: string;
  /** Present if the baseline was read from its own files. */
  judgeAccess?: Access;
  agent: Agent;
  /** Its versions of one of the change's files. Absent if its files cannot be had. */
  versionsOf?(file: string): Promise<{ file: string; text: string }[]>;
  /**
   * Its texts of the wanted files among those that the change edits beside the suite.
   * Absent if it has no commit, and undefined if git cannot get that.
   */
  editedFiles?(
    wanted: (file: string) => boolean,
  ): Promise<{ wanted: { file: string; text: string }[]; others: string[] } | undefined>;
  /** Its own texts of these files, and then those of each commit that edited one of them, the newest first. */
  historyOf?(files: readonly string[], most?: number): Promise<string[][]>;
  /** The files that have this word `now`, at its commit, or in which it came or went `earlier`. */
  filesWith?(word: string, when: "now" | "earlier"): Promise<string[]>;
  /** The folder in which its suite's files lie. Undefined if they cannot be had. */
  folder(): Promise<string | undefined>;
  /** Of its report: a digest of the logs that git tracked. */
  trackedLogs?: string;
  /** The files of the change's agent that it has otherwise, as far as they are known by now. Undefined if that cannot be told. */
  changedCode(): Promise<string[] | undefined>;
  /** The variables that the change's workflow sets otherwise, and this run does not. */
  notInForce?: string[];
  /** The files that its stored trials rest on. */
  usedFiles?: UsedFiles[] | null;
  /** Of its report: the effort that it was run with, and the recordings that it read. */
  effort?: Effort;
  sources?: Report["sources"];
}
