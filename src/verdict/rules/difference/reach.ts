// A replay that never gets to a write says nothing about it, whatever the log shows.

import { sum, unique } from "../../../core/collections.js";
import { toolsIn } from "../../../core/move.js";
import type { DecisionProbe } from "../../probes/probe.js";
import type { Want } from "../../probes/wants.js";
import { callsOfBaseline } from "./compared.js";

/** A write that the baseline makes half of the time is missed in one run of 4,000. */
const TRIALS_FOR_A_WRITE = 12;

export const toolsOfBaseline = (compared: readonly DecisionProbe[]): string[] =>
  toolsIn(compared.flatMap(callsOfBaseline));

/** Further trials of the baseline, where the log has a write that it has not made yet. */
export function wantedForWrites(compared: readonly DecisionProbe[]): Want[] {
  const made = toolsOfBaseline(compared);
  const trialsOf = ({ base }: DecisionProbe): number => base?.graded.length ?? 0;
  const lacking = compared[0]?.stakes.toReach.filter((tool) => !made.includes(tool)) ?? [];
  const toAsk = lacking.flatMap((tool) => {
    const logging = compared.filter(({ logged }) => logged && toolsIn(logged).includes(tool));
    const open = logging.filter(({ base }) => base?.ungraded.length === 0);
    return sum(logging.map(trialsOf)) < TRIALS_FOR_A_WRITE ? open : [];
  });
  return unique(toAsk).map((probe) => ({
    probe,
    of: "base",
    trials: Math.min(TRIALS_FOR_A_WRITE, 2 * trialsOf(probe)),
  }));
}

/** The reads that no log has, and that the baseline calls where the logs have a write which it never gets to. */
export function stepsBeforeWrites(probes: readonly DecisionProbe[], logged: ReadonlySet<string>): string[] {
  const made = toolsOfBaseline(probes);
  const unreached = probes.filter(({ logged: move, stakes }) =>
    toolsIn(move ?? []).some((tool) => stakes.toReach.includes(tool) && !made.includes(tool)),
  );
  const reads = probes[0]?.stakes.blocksOn === "writes" ? probes[0].stakes.reads : [];
  return toolsOfBaseline(unreached).filter((tool) => reads.includes(tool) && !logged.has(tool));
}
