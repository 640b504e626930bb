// What a run may take over from an earlier one.

import { openStoredRun } from "../baseline/stored-run.js";
import type { Baseline } from "../baseline/types.js";
import { InputError } from "../core/errors.js";
import type { Report, UsedFiles } from "../core/report.js";
import { Ledger } from "../ledger/ledger.js";
import { rowsOf } from "../ledger/stored.js";
import { earlierRows, isOldAt, OLDEST_DAYS } from "../ledger/trust.js";
import type { Participants } from "../sampling/sampler.js";
import { readReport } from "../store/file.js";
import { storedPath } from "../store/suite.js";
import { resolveFrom } from "../system/files/names.js";
import type { Evidence } from "../verdict/probes/probe.js";
import type { Workspace } from "../workspace/workspace.js";

export interface Past extends Pick<Participants, "earlierRequests"> {
  ledger: Ledger;
  /** The files that the trials of the change's code rest on. */
  usedFiles?: UsedFiles[];
  served?: Report["served"];
}

/** A run's trials, with the past that they rest on. */
export interface Gathered {
  evidence: Evidence;
  past: Past;
}

/** A report only saves money, so a run goes on without one that is of no use. */
export function readEarlier(path: string, { cwd, notes }: Workspace): Report | undefined {
  try {
    return readReport(resolveFrom(cwd, path));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return void notes.push(`Nothing was resumed from ${error.message.split("\n")[0]?.replace("  ", ": ")}`);
  }
}

export function isOfSuite({ suite: stored, cases }: Report, { suite, cwd }: Workspace): boolean {
  const ids = new Set(suite.cases.map(({ id }) => id));
  const sharesCase = cases.length === 0 || stored.cases.some(({ source }) => ids.has(String(source.id)));
  return stored.path === storedPath(suite, cwd) && sharesCase;
}

export function pastIn(
  earlier: Report,
  baseline: Baseline | undefined,
  commit: string | undefined,
  workspace: Workspace,
): Past {
  const time = Date.now();
  if (isOldAt(time, earlier.createdAt)) {
    workspace.notes.push(`The earlier run's trials are over ${OLDEST_DAYS} days old, so none was used.`);
    return { ledger: new Ledger() };
  }
  const { report, ...stored } = openStoredRun(earlier, workspace);
  const then = { commit: report.commit, baseCommit: report.baseline?.commit };
  const since = { ...stored, then, now: { commit, baseCommit: baseline?.commit }, time };
  const decisions = [report.traffic, report.account]
    .flatMap((part) => part?.ledgers ?? [])
    .map(({ id, ...ledger }) => ({ id, ledger }));
  const rows = [...report.cases, ...decisions].map((owner) => [owner.id, earlierRows(rowsOf(owner), since)] as const);
  return {
    ledger: new Ledger(new Map(rows)),
    earlierRequests: { head: report.steps, base: report.baseSteps },
    usedFiles: (stored.hasSameSettings && stored.hasSameFiles && report.usedFiles) || undefined,
    served: report.served,
  };
}

/** A model whose answers now come from another version than the earlier run's did. */
export const movedModel = ({ served = [] }: Past, now: ReadonlyMap<string, ReadonlySet<string>>): string | undefined =>
  served.find(({ model, versions }) => now.has(model) && !versions.some((version) => now.get(model)?.has(version)))
    ?.model;

/** The versions behind all of a report's trials. */
export const servedWith = ({ served = [] }: Past, now: ReadonlyMap<string, ReadonlySet<string>>): Report["served"] => [
  ...served.filter(({ model }) => !now.has(model)),
  ...[...now].map(([model, versions]) => ({ model, versions: [...versions] })),
];
