// A retry hides a crash, and a reply that is cut short hides the call that was to follow. Neither may hide a change that
// brings more of them, or running it again would be a way to green.

import type { Marked } from "../../../core/finding.js";
import type { Ungraded } from "../../../core/trace.js";
import type { DecisionProbe } from "../../probes/probe.js";
import type { Want } from "../../probes/wants.js";
import { signTest } from "../../statistics/exact-tests.js";
import { moveIn } from "./compared.js";

export const MISHAPS = "mishaps";
const FALSE_ALARM = 0.005;
/** Shared among the decisions whose first pair looked bad. */
const FURTHER_PAIRS = 20;

/** The pairs in which only the change had a mishap, and those in which only the baseline did. */
export interface Mishaps {
  worse: number;
  better: number;
}

const hadMishap = ({ trace }: Marked, other: Marked): boolean =>
  trace.mishaps !== undefined || (trace.wasCut === true && moveIn(other).some(({ isAside }) => !isAside));

/** For each pair: 1 if only the change had a mishap, -1 if only the baseline did, and else 0. */
function signsIn({ head, base }: Pick<DecisionProbe, "head" | "base">): number[] {
  return (head?.graded ?? []).flatMap((ours, pair) => {
    const theirs = base?.graded[pair];
    return theirs ? Number(hadMishap(ours, theirs)) - Number(hadMishap(theirs, ours)) : [];
  });
}

/** The screen's further trials were chosen by how the first went, so only those count. */
const firstSignOf = (probe: DecisionProbe): number => signsIn(probe)[0] ?? 0;

const tallied = (signs: readonly number[]): Mishaps => ({
  worse: signs.filter((sign) => sign > 0).length,
  better: signs.filter((sign) => sign < 0).length,
});

export interface ComparedMishaps {
  proved?: Mishaps;
  wants: Want[];
  /** The decisions whose further pairs the change did not get through. */
  stopped: { probe: DecisionProbe; why: Ungraded }[];
}

export function compareMishaps(compared: readonly DecisionProbe[]): ComparedMishaps {
  const firsts = compared.map(firstSignOf);
  const atFirst = tallied(firsts);
  if (atFirst.worse <= atFirst.better) return { wants: [], stopped: [] };
  const suspects = compared.filter((probe) => firstSignOf(probe) > 0);
  const all = tallied([...firsts, ...suspects.flatMap(({ pairs }) => signsIn(pairs?.[MISHAPS] ?? {}))]);
  if (signTest(all.worse, all.better) <= FALSE_ALARM) return { proved: all, wants: [], stopped: [] };

  const trials = Math.ceil(FURTHER_PAIRS / suspects.length);
  return {
    wants: suspects
      .filter(({ pairs }) => !pairs?.[MISHAPS])
      .map((probe) => ({ probe, of: "pairs", test: MISHAPS, trials })),
    stopped: suspects.flatMap((probe) => {
      const { head, base } = probe.pairs?.[MISHAPS] ?? {};
      const why = head?.ungraded[0];
      const isBaseSound = base?.ungraded.length === 0 && !base.graded.some(({ trace }) => trace.mishaps);
      return why && isBaseSound ? { probe, why } : [];
    }),
  };
}
