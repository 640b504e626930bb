// How far trials that were paid for before may be trusted now, whether the baseline's report holds them or an earlier run's.

import type { PastRow } from "../core/report-parts.js";
import type { Trace } from "../core/trace.js";

/** What is known of some stored trials, and of what has changed since. */
export interface Provenance {
  /** All that the agent's code loads or reads is known to be as it was. */
  hasSameCode: boolean;
  /** The workflow gives the agent the environment that it gave it then. */
  hasSameSettings: boolean;
  /** The user's code has a part in them, beyond the request that their inputs show. */
  dependsOnCode?: boolean;
  /** They hold a mask in place of a secret that this run cannot put back. */
  isDamaged?: boolean;
  /** They are too old to speak for the model, which its provider may change without saying so. */
  isOld?: boolean;
  /** Whoever started the run asked for new trials. */
  wantsFresh?: boolean;
}

/**
 * `guide`: they tell where to look, and stand for nothing. `exact`: they stand for new trials of the very same inputs.
 * `loose`: they stand even where dates and ids differ.
 */
export type Trust = "none" | "guide" | "exact" | "loose";

/** Whether equal inputs mean equal behaviour. */
export const inputsSuffice = ({ hasSameCode }: Provenance, dependsOnCode: boolean | undefined): boolean =>
  hasSameCode || !dependsOnCode;

export function trustIn(provenance: Provenance): Trust {
  const { hasSameCode, hasSameSettings, dependsOnCode, isDamaged, isOld, wantsFresh } = provenance;
  if (isDamaged) return "none";
  if (wantsFresh || isOld || !hasSameSettings) return "guide";
  if (!inputsSuffice(provenance, dependsOnCode)) return "guide";
  // Digits differ by themselves only where nothing else could have changed them.
  return hasSameCode ? "loose" : "exact";
}

export const mayStand = (provenance: Provenance): boolean => ["exact", "loose"].includes(trustIn(provenance));

export const OLDEST_DAYS = 7;
const DAY_MS = 86_400_000;

export const isOldAt = (time: number, date: string): boolean => time - Date.parse(date) >= OLDEST_DAYS * DAY_MS;

type Commits = { commit?: string; baseCommit?: string };

/** How an earlier run stands to this one. */
export interface SinceEarlier extends Pick<Provenance, "hasSameSettings"> {
  then: Commits;
  now: Commits;
  /** Whether the files that the change's agent used hold what they held. Absent if they are not known. */
  hasSameFiles?: boolean;
  isDamaged(traces: readonly Trace[]): boolean;
  time: number;
}

function hasSameCodeOn(side: PastRow["side"], { then, now, hasSameFiles }: SinceEarlier): boolean {
  // A suite file as the baseline shares the change's code.
  if (side === "base" && now.baseCommit) return now.baseCommit === then.baseCommit;
  return hasSameFiles ?? (now.commit !== undefined && now.commit === then.commit);
}

/** Those that may stand for new trials. One that is trusted only for the same inputs loses its loose key. */
export const earlierRows = (rows: readonly PastRow[], since: SinceEarlier): PastRow[] =>
  rows.flatMap((row) => {
    const trust = trustIn({
      hasSameSettings: since.hasSameSettings,
      hasSameCode: hasSameCodeOn(row.side, since),
      dependsOnCode: row.isOfCode,
      isDamaged: since.isDamaged(row.traces),
      isOld: isOldAt(since.time, row.date),
    });
    if (trust === "loose") return row;
    return trust === "exact" ? { ...row, looseKey: undefined } : [];
  });
