import { cached, withFields } from "../core/collections.js";
import type { CaseResult, PastRow } from "../core/report.js";
import type { Trace } from "../core/trace.js";
import { withoutTranscript } from "../core/transcript.js";

/** A trace that the case's samples hold, in `sampled`, is not stored again. Only one that is shown keeps its transcript. */
export function storeLedger(
  rows: readonly PastRow[],
  sampled: readonly Trace[] = [],
  sides: Partial<CaseResult["sides"]> = {},
): CaseResult["ledger"] {
  if (rows.length === 0) return undefined;
  const shown = new Set([sides.head, sides.base].flatMap((side) => side?.paths?.map(({ trace }) => trace) ?? []));
  const positions = new Map(sampled.map((trace, position) => [trace, position]));
  const traces: Trace[] = [];
  const positionOf = (trace: Trace): number =>
    cached(
      positions,
      trace,
      () => sampled.length + traces.push(shown.has(trace) ? trace : withoutTranscript(trace)) - 1,
    );
  return { rows: rows.map(({ traces: own, ...row }) => withFields(row, { trials: own.map(positionOf) })), traces };
}

export function rowsOf({ samples = [], ledger }: Partial<Pick<CaseResult, "samples" | "ledger">>): PastRow[] {
  const all = [...samples.flatMap(({ traces }) => traces), ...(ledger?.traces ?? [])];
  return (
    ledger?.rows.map(({ trials, ...row }) => ({ ...row, traces: trials.flatMap((position) => all[position] ?? []) })) ??
    []
  );
}
