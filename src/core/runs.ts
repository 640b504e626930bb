import { totalsOf } from "./collections.js";
import type { Run, Score } from "./report.js";
import type { Tally } from "./status.js";

export const scoreOfRuns = (runs: readonly Score[]): Score => totalsOf(runs, "trials", "passed");

/** The runs that the case has had with the inputs that it last had. */
export const sinceChange = (runs: readonly Run[]): Run[] =>
  runs.slice(
    Math.max(
      0,
      runs.findLastIndex((run) => run.inputsChanged),
    ),
  );

export const failuresIn = ({ trials, passed }: Score): Tally => ({ trials, events: trials - passed });
