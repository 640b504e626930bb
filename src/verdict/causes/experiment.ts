// Experiments on a regression or a loss, read from the trials that there are.

import type { Edit } from "../../core/edit.js";
import type { Tally } from "../../core/status.js";
import { type Seat, wantFor } from "../decide/seat.js";
import { type CaseWants, type Evidence, type Purpose, seenIn, variantKey } from "../evidence/evidence.js";
import type { Event } from "../statistics/observation.js";
import type { Experiment } from "./bisect.js";
import { passesAtOnce, tryVariant } from "./bisect.js";

/** A regression in one paraphrase, or a loss or a move in many, with the trials that showed it. */
export interface Harm {
  seats: readonly Seat[];
  event: Event;
  head: Tally;
  base: Tally;
  /** See `findCause`. */
  scale: number;
  /** For a case that fails like an earlier one: the trials of all that do. */
  together?: { head: Tally; base: Tally };
}

export interface Bench<E> {
  experiment: Experiment<E>;
  /** The trials that the experiment ran out of, if more can be had. */
  wanted(): CaseWants[];
}

/** `undoneIn` says which edits a paraphrase must have undone for only `made` to be left. */
export function benchFor<E>(
  evidence: Evidence,
  { seats, event }: Pick<Harm, "seats" | "event">,
  purpose: Purpose,
  undoneIn: (seat: Seat, made: readonly E[]) => Edit[],
): Bench<E> {
  const used = new Map<string, number>();
  let wanted: CaseWants[] = [];
  const experiment = (made: readonly E[], more: number): boolean[] | undefined => {
    const variants = seats.map((seat) => {
      const undone = undoneIn(seat, made);
      return { seat, undone, key: variantKey(purpose, undone) };
    });
    const all = variants.map(({ key }) => key).join();
    const start = used.get(all) ?? 0;
    used.set(all, start + more);
    // The paraphrases take turns.
    const shares = variants.map(({ seat, undone, key }, turn) => {
      const [from = 0, trials = 0] = [start, start + more].map((total) =>
        Math.max(0, Math.ceil((total - turn) / seats.length)),
      );
      return { seat, undone, from, trials, variant: seat.paraphrase.comparison.variants?.[key] };
    });
    const lacking = shares.filter(({ variant, trials }) => (variant?.graded.length ?? 0) < trials);
    if (lacking.length === 0)
      return shares.flatMap(({ seat: { shows }, variant, from, trials }) =>
        ((shows && variant?.graded.map(shows)) ?? seenIn(variant).map((seen) => seen[event])).slice(from, trials),
      );
    if (lacking.every(({ variant }) => !variant || (variant.canGrow && variant.ungraded.length === 0)))
      wanted = lacking.map(({ seat, undone, trials }) =>
        wantFor(evidence, seat, { of: "variant", purpose, undone, trials }),
      );
    return undefined;
  };
  return { experiment, wanted: () => wanted };
}

/** Whether a variant that mended an earlier case mends this one. Undefined while trials are lacking, or if they do not settle it. */
export function isRepaired(
  harm: Harm,
  next: (trials: number) => boolean[] | undefined,
  care: "hasty" | "sure",
): (Tally & { fails: boolean }) | undefined {
  const quick = harm.together ? passesAtOnce(harm.together, next) : false;
  return quick === false ? tryVariant(harm, next, care) : quick && { ...quick, fails: false };
}
