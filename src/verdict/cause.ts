import type { Tally } from "./statistics.js";

/** Runs the case with only these edits made. Gives whether the fault showed in each trial, or undefined if it cannot be run. */
export type Experiment<E> = (made: readonly E[], trials: number) => Promise<boolean[] | undefined>;

export interface Cause<E> {
  guilty: E[];
  /** The change with the guilty edits put back. */
  restored: Tally;
}

const MOST_TRIALS = 300;
// The odds that a finding must reach. The search may be hasty because its answer is then confirmed on fresh trials.
const SEARCH = { odds: 60, fewest: 1, most: 30 };
const CONFIRM = { odds: 1500, fewest: 8, most: 70 };

class Unsettled extends Error {}

const rateOf = ({ trials, events }: Tally): number => (events + 1) / (trials + 2);

/** Finds the edits that a regression is due to, by putting parts of the change back. `suspects` are tried first. */
export async function findCause<E>(
  edits: readonly E[],
  head: Tally,
  base: Tally,
  experiment: Experiment<E>,
  suspects: readonly E[] = [],
): Promise<Cause<E> | undefined> {
  const [broken, sound] = [rateOf(head), rateOf(base)];
  const weights = { fault: Math.log(broken / sound), clean: Math.log((1 - broken) / (1 - sound)) };
  let spent = 0;

  // Wald's sequential test of "fails as the change does" against "passes as the baseline does".
  const probe = async (made: readonly E[], { odds, fewest, most } = SEARCH): Promise<Tally & { fails: boolean }> => {
    const seen = { trials: 0, events: 0 };
    for (let batch = fewest; seen.trials < most && spent + batch <= MOST_TRIALS; batch = 1) {
      const faults = await experiment(made, batch);
      if (!faults) break;
      spent += batch;
      seen.trials += batch;
      seen.events += faults.filter(Boolean).length;
      const evidence = seen.events * weights.fault + (seen.trials - seen.events) * weights.clean;
      if (Math.abs(evidence) >= Math.log(odds)) return { ...seen, fails: evidence > 0 };
    }
    throw new Unsettled();
  };

  // The fewest candidates that fail on top of `given`, by halving. Edits that only fail together are all found.
  const narrow = async (given: readonly E[], candidates: readonly E[]): Promise<E[]> => {
    if (candidates.length <= 1) return [...candidates];
    const [left, right] = [candidates.slice(0, candidates.length >> 1), candidates.slice(candidates.length >> 1)];
    if ((await probe([...given, ...left])).fails) return narrow(given, left);
    const fromRight = await narrow([...given, ...left], right);
    if ((await probe([...given, ...fromRight])).fails) return fromRight;
    return [...(await narrow([...given, ...fromRight], left)), ...fromRight];
  };

  const confirmed = async (group: readonly E[]): Promise<boolean> => {
    if (!(await probe(group, CONFIRM)).fails) return false;
    for (const edit of group.length > 1 ? group : [])
      if (
        (
          await probe(
            group.filter((other) => other !== edit),
            CONFIRM,
          )
        ).fails
      )
        return false;
    return true;
  };

  try {
    const guilty: E[] = [];
    let hint = suspects.length > 0 && (await probe(suspects)).fails ? suspects : undefined;
    for (let rest = edits; rest.length > 0; hint = undefined) {
      const group = await narrow([], hint ?? rest);
      if (!(await confirmed(group))) continue;
      guilty.push(...group);
      rest = rest.filter((edit) => !group.includes(edit));
      // If it still fails, another edit breaks the case on its own.
      const { fails, ...restored } = await probe(rest, CONFIRM);
      if (!fails) return { guilty: edits.filter((edit) => guilty.includes(edit)), restored };
    }
  } catch (error) {
    if (!(error instanceof Unsettled)) throw error;
  }
  return undefined;
}
