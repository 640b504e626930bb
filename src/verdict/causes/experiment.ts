// Experiments on a break, read from the trials that there are.

import type { Edit } from "../../core/edit.js";
import type { Tally } from "../../core/status.js";
import type { Harm, Seat } from "../breaks/harm.js";
import type { Purpose, Want } from "../probes/wants.js";
import { variantKey } from "../probes/wants.js";
import type { Experiment } from "./bisect.js";
import { passesAtOnce, tryVariant } from "./bisect.js";

export interface Bench<E> {
  experiment: Experiment<E>;
  /** The trials that the experiment ran out of, if more can be had. */
  wanted(): Want[];
}

/** `undoneIn` says which edits a probe must have undone for only `made` to be left. */
export function benchFor<E>(
  seats: readonly Seat[],
  purpose: Purpose,
  undoneIn: (seat: Seat, made: readonly E[]) => Edit[],
): Bench<E> {
  const used = new Map<string, number>();
  let wanted: Want[] = [];
  const experiment = (made: readonly E[], more: number): boolean[] | undefined => {
    const variants = seats.map((seat) => {
      const undone = undoneIn(seat, made);
      return { seat, undone, key: variantKey(purpose, undone) };
    });
    const all = variants.map(({ key }) => key).join();
    const start = used.get(all) ?? 0;
    used.set(all, start + more);
    // The probes take turns.
    const shares = variants.map(({ seat, undone, key }, turn) => {
      const shareOf = (total: number): number => Math.max(0, Math.ceil((total - turn) / seats.length));
      return { seat, undone, from: shareOf(start), trials: shareOf(start + more), variant: seat.probe.variants?.[key] };
    });
    const lacking = shares.filter(({ variant, trials }) => (variant?.graded.length ?? 0) < trials);
    if (lacking.length === 0)
      return shares.flatMap(
        ({ seat, variant, from, trials }) => variant?.graded.slice(from, trials).map(seat.shows) ?? [],
      );
    if (lacking.every(({ variant }) => !variant || (variant.canGrow && variant.ungraded.length === 0)))
      wanted = lacking.map(({ seat: { probe }, undone, trials }) => ({
        probe,
        of: "variant",
        purpose,
        undone,
        trials,
      }));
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
