// Goes on inside the edits that are a cause, down to the lines and sentences that matter.

import { groupBy, uniqueBy } from "../../core/collections.js";
import { type Edit, editKey } from "../../core/edit.js";
import type { Hunk } from "../../core/hunk.js";
import { hunksOf, partOf } from "../../edits/hunks.js";
import type { Harm, Seat } from "../breaks/harm.js";
import type { Want } from "../probes/wants.js";
import { findCause } from "./bisect.js";
import { differencesIn } from "./differences.js";
import { benchFor, isRepaired } from "./experiment.js";

/** A harm with the edits that it is due to. */
export interface ExplainedHarm {
  harm: Harm;
  causes: readonly Edit[];
}

export interface Narrowed {
  /** The guilty hunks of the whole run. */
  hunks: Hunk[];
  /** The harms that are due to these alone. */
  harms: Harm[];
  /** By the id of each harm, where they were found. */
  guilty: Map<string, Hunk[]>;
}

const keysOf = (hunks: readonly Hunk[]): Set<string> => new Set(hunks.map(({ key }) => key));

/** The edits that take these hunks out of a probe's own requests. */
export function partsFor(seat: Seat, hunks: readonly Hunk[]): Edit[] {
  const edits = new Set(hunks.map(({ edit }) => editKey(edit)));
  const keys = keysOf(hunks);
  return differencesIn(seat).edits.flatMap((edit) => {
    const own = edits.has(editKey(edit)) ? hunksOf(edit).filter(({ key }) => keys.has(key)) : [];
    return own.length > 0 ? partOf(edit, own) : [];
  });
}

/** `known` are the hunks that broke other cases. Taking those back is tried first, and mostly does. */
function guiltyIn(
  { harm, causes }: ExplainedHarm,
  known: Set<string>,
  allowsExperiments: boolean,
): { hunks?: Hunk[]; wants?: Want[] } {
  const hunks = causes.flatMap(hunksOf);
  const whole = new Set(causes.filter((edit) => hunksOf(edit).length === 0).map(editKey));
  if (hunks.length === causes.length - whole.size) return { hunks };
  if (!allowsExperiments) return {};

  // The change's harmless edits stay. A guilty one that has no parts is undone, so that only the hunks decide.
  const { experiment, wanted } = benchFor<Hunk>(harm.seats, "hunks", (seat, made) => [
    ...differencesIn(seat).edits.filter((edit) => whole.has(editKey(edit))),
    ...partsFor(
      seat,
      hunks.filter((hunk) => !made.includes(hunk)),
    ),
  ]);
  const suspects = hunks.filter(({ key }) => known.has(key));
  const others = hunks.filter((hunk) => !suspects.includes(hunk));
  if (suspects.length > 0 && isRepaired(harm, (trials) => experiment(others, trials), "hasty")?.fails === false)
    return { hunks: suspects };
  if (wanted().length > 0) return { wants: wanted() };
  const cause = findCause(hunks, harm.head, harm.base, experiment, [], harm.scale);
  return cause ? { hunks: cause.guilty } : { wants: wanted() };
}

/** The first harm of each set of causes, and then the others side by side, as far as the evidence allows. */
export function narrowAll(
  explained: readonly ExplainedHarm[],
  allowsExperiments: boolean,
): Narrowed & { wants: Want[] } {
  let hunks: Hunk[] = [];
  const harms: Harm[] = [];
  const wants: Want[] = [];
  const byHarm = new Map<string, Hunk[]>();
  const run = (item: ExplainedHarm, known: readonly Hunk[]): Hunk[] | undefined => {
    const { hunks: guilty, wants: wanted = [] } = guiltyIn(item, keysOf(known), allowsExperiments);
    if (wanted.length > 0) return void wants.push(...wanted);
    if (guilty) byHarm.set(item.harm.id, guilty);
    hunks = uniqueBy([...hunks, ...(guilty ?? [])], ({ key }) => key);
    if (guilty && item.causes.every((edit) => hunksOf(edit).length > 0)) harms.push(item.harm);
    return guilty ?? [];
  };
  for (const [leader, ...others] of groupBy(explained, ({ causes }) => causes.map(editKey).join()).values()) {
    const known = run(leader, []);
    if (known) for (const item of others) run(item, known);
  }
  const position = (hunk: Hunk): number => hunksOf(hunk.edit).indexOf(hunk);
  return { hunks: hunks.sort((a, b) => position(a) - position(b)), harms, guilty: byHarm, wants };
}
