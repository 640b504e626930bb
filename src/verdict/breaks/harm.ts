// Every kind of break is explained in one way: by the probes that showed it, and by how each tells a trial that shows it.

import type { Edit } from "../../core/edit.js";
import type { Marked } from "../../core/finding.js";
import type { Tally } from "../../core/status.js";
import type { Probe, Side } from "../probes/probe.js";
import type { Trials } from "../probes/trials.js";

/** A probe in which a break was seen, with all the trials of its arms. */
export interface Seat<T extends Marked = Marked> {
  probe: Probe;
  head: Trials<T>;
  base?: Trials<T>;
  shows(trial: T): boolean;
}

/** The thinner the harm, the more trials an experiment takes to see it. */
export const SCALES = { collapse: 1, thin: 3, loss: 6 };

/** The evidence of one break. */
export interface Harm {
  /** That of the break. */
  id: string;
  seats: readonly Seat[];
  /** How often each arm showed it. */
  head: Tally;
  base: Tally;
  /** See `findCause`. */
  scale: number;
  /** Equal for breaks that look the same, and so are likely to have one cause. */
  likeness?: string;
  /** For a break that looks like an earlier one: the trials of all that do. */
  together?: Record<Side, Tally>;
  /** The names of the edits that it points to by itself. */
  suspects?: string[];
  /** Present if it is evident, with the edits that are known to cause it. */
  evidentFrom?: Edit[];
}

/** With a `test`, only that test's pairs are counted. */
export function harmIn(id: string, seats: readonly Seat[], scale: keyof typeof SCALES, test?: string): Harm {
  const tallyOn = (side: Side): Tally => {
    const shown = seats.flatMap(
      (seat) => (test ? seat.probe.pairs?.[test] : seat)?.[side]?.graded.map(seat.shows) ?? [],
    );
    return { trials: shown.length, events: shown.filter(Boolean).length };
  };
  return { id, seats, head: tallyOn("head"), base: tallyOn("base"), scale: SCALES[scale] };
}
