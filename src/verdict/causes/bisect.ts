import type { Tally } from "../../core/status.js";

/** Whether the fault showed in each of the next trials with only these edits made. Undefined if there are none. */
export type Experiment<E> = (made: readonly E[], trials: number) => boolean[] | undefined;

export interface Cause<E> {
  guilty: E[];
  /** The change with the guilty edits put back. */
  restored: Tally;
}

const MOST_TRIALS = 300;
// The odds that a finding must reach. The search may be hasty because its answer is then confirmed on fresh trials.
const CARE = { hasty: { odds: 60, fewest: 1, most: 30 }, sure: { odds: 1500, fewest: 8, most: 70 } };

class Unsettled extends Error {}

const rateOf = ({ trials, events }: Tally): number => (events + 1) / (trials + 2);

/** The trials that showed a fault, and by how much its thinness multiplies all numbers of trials. */
interface Fault {
  head: Tally;
  base: Tally;
  scale: number;
}

/** What one trial with the fault, and one without, say for "fails as the change does" against "passes as the baseline does". */
function weightsOf({ head, base }: Pick<Fault, "head" | "base">): { fault: number; clean: number } {
  const broken = rateOf(head);
  const sound = rateOf(base);
  return { fault: Math.log(broken / sound), clean: Math.log((1 - broken) / (1 - sound)) };
}

/** Wald's sequential test. The trials that it cannot end without are asked for at once. */
export function tryVariant(
  fault: Fault,
  next: (trials: number) => boolean[] | undefined,
  care: keyof typeof CARE,
): (Tally & { fails: boolean }) | undefined {
  const { odds, fewest, most } = CARE[care];
  const weights = weightsOf(fault);
  const goal = Math.log(odds);
  const { scale } = fault;
  const seen = { trials: 0, events: 0 };
  for (let evidence = 0; seen.trials < most * scale; ) {
    const needed = Math.ceil(Math.min((goal - evidence) / weights.fault, (-goal - evidence) / weights.clean));
    const batch = Math.min(most * scale, Math.max((seen.trials === 0 ? fewest : 1) * scale, needed));
    const faults = next(batch);
    if (!faults) break;
    seen.trials += batch;
    seen.events += faults.filter(Boolean).length;
    evidence = seen.events * weights.fault + (seen.trials - seen.events) * weights.clean;
    if (Math.abs(evidence) >= goal) return { ...seen, fails: evidence > 0 };
  }
  return undefined;
}

/**
 * For a case that fails like one whose cause is known: as few trials as all their tallies together call for. False if any
 * of them fails, and the case then needs a test of its own.
 */
export function passesAtOnce(
  together: Pick<Fault, "head" | "base">,
  next: (trials: number) => boolean[] | undefined,
): Tally | false | undefined {
  const trials = Math.ceil(Math.log(CARE.hasty.odds) / -weightsOf(together).clean);
  const faults = next(trials);
  return faults && !faults.includes(true) && { trials, events: 0 };
}

/**
 * Finds the edits that a regression is due to, by putting parts of the change back. `suspects` are tried first. A thin
 * loss takes more trials to see, so all numbers of trials are multiplied by `scale`.
 */
export function findCause<E>(
  edits: readonly E[],
  head: Tally,
  base: Tally,
  experiment: Experiment<E>,
  suspects: readonly E[] = [],
  scale = 1,
): Cause<E> | undefined {
  let spent = 0;
  const probe = (made: readonly E[], care: keyof typeof CARE = "hasty"): Tally & { fails: boolean } => {
    const next = (trials: number): boolean[] | undefined => {
      spent += trials;
      return spent <= MOST_TRIALS * scale ? experiment(made, trials) : undefined;
    };
    const seen = tryVariant({ head, base, scale }, next, care);
    if (!seen) throw new Unsettled();
    return seen;
  };

  // The fewest candidates that fail on top of `given`, by halving. Edits that only fail together are all found.
  const narrow = (given: readonly E[], candidates: readonly E[]): E[] => {
    if (candidates.length <= 1) return [...candidates];
    const left = candidates.slice(0, candidates.length >> 1);
    const right = candidates.slice(candidates.length >> 1);
    if (probe([...given, ...left]).fails) return narrow(given, left);
    const fromRight = narrow([...given, ...left], right);
    if (probe([...given, ...fromRight]).fails) return fromRight;
    return [...narrow([...given, ...fromRight], left), ...fromRight];
  };

  const confirmed = (group: readonly E[]): boolean => {
    if (!probe(group, "sure").fails) return false;
    const isNeeded = (edit: E): boolean =>
      !probe(
        group.filter((other) => other !== edit),
        "sure",
      ).fails;
    return group.length === 1 || group.every(isNeeded);
  };

  try {
    const guilty: E[] = [];
    let hint = suspects.length > 0 && probe(suspects).fails ? suspects : undefined;
    for (let rest = edits; rest.length > 0; hint = undefined) {
      const group = narrow([], hint ?? rest);
      if (!confirmed(group)) continue;
      guilty.push(...group);
      rest = rest.filter((edit) => !group.includes(edit));
      // If it still fails, another edit breaks the case on its own.
      const { fails, ...restored } = probe(rest, "sure");
      if (!fails) return { guilty: edits.filter((edit) => guilty.includes(edit)), restored };
    }
  } catch (error) {
    if (!(error instanceof Unsettled)) throw error;
  }
  return undefined;
}
