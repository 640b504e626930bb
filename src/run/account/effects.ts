// Which edited line each move, break and gain is due to.

import pMap from "p-map";
import type { Effects } from "../../core/account.js";
import { groupBy } from "../../core/collections.js";
import { editKey } from "../../core/edit.js";
import type { Sampler } from "../../sampling/sampler.js";
import type { Harm } from "../../verdict/breaks/harm.js";
import type { Causes } from "../../verdict/causes/causes.js";
import { findCauses } from "../../verdict/causes/causes.js";
import type { DecidedRun } from "../../verdict/decide.js";
import type { FoundGain } from "./gains.js";
import type { EditedLine } from "./lines.js";

/** Of the moves that do not block and of the gains, so many of each get a search for their cause. */
const MOST_SEARCHED = 5;

export interface EditEffect {
  kind: keyof Effects;
  id: string;
  /** None if it was not traced. */
  lines: EditedLine[];
}

/** The same search as for a break, on probes of its own, so that nothing of it reaches the verdict or the fix. */
async function searchFor(start: readonly Harm[], allowsExperiments: boolean, sampler: Sampler): Promise<Causes> {
  const probes = new Map(start.flatMap(({ seats }) => seats.map(({ probe }) => [probe.key, probe] as const)));
  for (;;) {
    const harms = start.map((harm) => ({
      ...harm,
      seats: harm.seats.map((seat) => ({ ...seat, probe: probes.get(seat.probe.key) ?? seat.probe })),
    }));
    const causes = findCauses(harms, allowsExperiments);
    if (causes.wants.length === 0) return causes;
    await pMap(
      groupBy(causes.wants, ({ probe }) => probe),
      async ([probe, wants]) => probes.set(probe.key, await sampler.sample(probe, wants)),
      { concurrency: sampler.options.pace.most },
    );
  }
}

/** Undefined for a near tie, which is no edit's doing. */
function linesBehind(harm: Harm, found: readonly Causes[], lines: readonly EditedLine[]): EditedLine[] | undefined {
  const [, explanation] =
    found.flatMap(({ explanations }) => [...explanations]).find(([{ id }]) => id === harm.id) ?? [];
  if (explanation?.unproven?.why === "near-tie") return undefined;
  const guilty = new Set(found.flatMap((causes) => causes.guilty.get(harm.id) ?? []).map(({ key }) => key));
  const seats = new Set(harm.seats.map(({ probe }) => probe.key));
  const isGuilty = ({ hunks, probes }: EditedLine): boolean =>
    hunks.length > 0 ? hunks.some(({ key }) => guilty.has(key)) : probes.some(({ key }) => seats.has(key));
  return (explanation?.causes ?? []).flatMap((cause) => {
    const own = lines.filter(({ edit }) => editKey(edit) === editKey(cause));
    return own.length === 1 ? own : own.filter(isGuilty);
  });
}

export async function traceEffects(
  { cases, losses, traffic, causes }: DecidedRun,
  gains: readonly FoundGain[],
  lines: readonly EditedLine[],
  { sampler, allowsExperiments }: { sampler: Sampler; allowsExperiments: boolean },
): Promise<EditEffect[]> {
  const mended = gains.filter(({ isMended }) => isMended);
  const minor = traffic.moves.filter(({ blocks }) => !blocks);
  const unsearched = [...minor.slice(0, MOST_SEARCHED), ...mended.slice(0, MOST_SEARCHED)];
  const further = await searchFor(
    lines.length > 0 ? unsearched.map(({ harm }) => harm) : [],
    allowsExperiments,
    sampler,
  );
  const effectOf = (kind: EditEffect["kind"], id: string, harm: Harm): EditEffect | [] => {
    const behind = linesBehind(harm, [causes, further], lines);
    return behind ? { kind, id, lines: behind } : [];
  };
  return [
    ...traffic.moves.flatMap(({ harm }) => effectOf("moves", harm.id, harm)),
    ...losses.flatMap(({ harm }) => effectOf("broken", harm.id, harm)),
    ...cases.flatMap(({ plan, harm }) =>
      harm && !(plan.testCase ?? plan.baseCase)?.holdout ? effectOf("broken", plan.id, harm) : [],
    ),
    ...mended.flatMap(({ id, harm }) => effectOf("mended", id, harm)),
  ];
}
