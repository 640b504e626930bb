// What a run may take over from an earlier one.

import { openStoredRun } from "../baseline/stored-run.js";
import type { Baseline } from "../baseline/types.js";
import { InputError } from "../core/errors.js";
import type { PastRow, Report, UsedFiles } from "../core/report.js";
import { Ledger } from "../ledger/ledger.js";
import { rowsOf } from "../ledger/stored.js";
import type { Provenance } from "../ledger/trust.js";
import { trustedRows } from "../ledger/trust.js";
import type { Participants } from "../sampling/sampler.js";
import { readReport } from "../store/file.js";
import { storedPath } from "../store/suite.js";
import { resolveFrom } from "../system/files/names.js";
import type { Workspace } from "../workspace/workspace.js";

export const OLDEST_DAYS = 7;
const DAY_MS = 86_400_000;

export interface Past extends Pick<Participants, "earlierRequests"> {
  ledger: Ledger;
  /** The files that the trials of the change's code rest on. */
  usedFiles?: UsedFiles[];
  served?: Report["served"];
}

const isRecent = (date: string): boolean => Date.now() - Date.parse(date) < OLDEST_DAYS * DAY_MS;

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
  if (!isRecent(earlier.createdAt)) {
    workspace.notes.push(`The earlier run's trials are over ${OLDEST_DAYS} days old, so none was used.`);
    return { ledger: new Ledger() };
  }
  const { report, isDamaged, hasSameSettings, hasSameFiles } = openStoredRun(earlier, workspace);
  const { usedFiles } = report;
  const head = hasSameSettings && (usedFiles ? hasSameFiles : commit !== undefined && commit === report.commit);
  // A suite file as the baseline shares the change's code.
  const base = baseline?.commit ? baseline.commit === report.baseline?.commit : head;
  const provenanceOf = (row: PastRow): Provenance => ({
    hasSameSettings,
    hasSameCode: row.side === "base" ? base : head,
    dependsOnCode: row.isOfCode,
    isDamaged: isDamaged(row.traces),
    isOld: !isRecent(row.date),
  });
  const decisions = report.traffic?.ledgers.map(({ id, ...ledger }) => ({ id, ledger })) ?? [];
  const rows = [...report.cases, ...decisions].map(
    (owner) => [owner.id, trustedRows(rowsOf(owner), provenanceOf)] as const,
  );
  return {
    ledger: new Ledger(new Map(rows)),
    earlierRequests: { head: report.steps, base: report.baseSteps },
    usedFiles: (head && usedFiles) || undefined,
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
