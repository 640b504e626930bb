import { dirname, resolve } from "node:path";
import type { Report } from "../core/report.js";
import type { Provenance } from "../ledger/trust.js";
import type { Unmasked } from "../store/masking.js";
import { unmaskReport } from "../store/masking.js";
import { areUnchanged } from "../store/used-files.js";
import { repositoryRoot } from "../system/git.js";
import { addIgnoredFiles } from "../system/secrets.js";
import type { Workspace } from "../workspace/workspace.js";
import { digestWorkflows } from "./workflow.js";

/** A report as a source of trials, be it the baseline's or an earlier run's. */
export interface StoredRun extends Unmasked, Pick<Provenance, "hasSameSettings"> {
  /** The files that its agent used hold what they held. Absent if it does not say which those were. */
  hasSameFiles?: boolean;
}

/** Puts this run's secrets back, those in the files that its agent read too, and sees what has changed since. */
export function openStoredRun(stored: Report, { suite, secrets, env }: Workspace): StoredRun {
  const dir = dirname(suite.file);
  const read = stored.usedFiles?.flatMap((used) => used.read.map((name) => resolve(dir, name)));
  addIgnoredFiles(secrets, read ?? [], dir);
  const opened = unmaskReport(stored, secrets);
  const { workflow, usedFiles } = opened.report;
  const repository = repositoryRoot(dir);
  const hasSameSettings = !workflow || !repository || workflow === digestWorkflows(repository);
  return { ...opened, hasSameSettings, hasSameFiles: usedFiles ? areUnchanged(usedFiles, dir, env) : undefined };
}
