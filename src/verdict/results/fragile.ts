// The decisions that are near ties, and what was varied to tell them from moves.

import { departs, departuresFrom } from "../../core/move.js";
import type { TrafficResult } from "../../core/traffic-report.js";
import type { DecisionProbe, Side } from "../probes/probe.js";
import { isWarmed, VARIED } from "../probes/varied.js";
import { movesOf } from "../rules/difference/compared.js";

const movesOn = (probe: DecisionProbe, side: Side): ReturnType<typeof movesOf> =>
  [probe[side], probe.pairs?.[VARIED]?.[side]].flatMap(movesOf);

/** The first pair differed, and variation alone gave the same difference, or took it away from a model that repeats itself. */
export function isFragile(probe: DecisionProbe): boolean {
  const [first, ...ours] = movesOn(probe, "head");
  const [usual, ...theirs] = movesOn(probe, "base");
  if (!first || !usual) return false;
  return departuresFrom(usual, first).some((departure) => {
    // There are many ways to read.
    if (departure.runs && !departure.writes) return false;
    const shows = (move: typeof first): boolean => departs(move, departure);
    return theirs.some(shows) || (isWarmed(probe) && ours.length > 0 && !ours.some(shows));
  });
}

export function variedIn(compared: readonly DecisionProbe[]): TrafficResult["varied"] {
  const repeated = compared.filter((probe) => movesOn(probe, "head").length + movesOn(probe, "base").length > 2);
  if (repeated.length === 0) return undefined;
  return repeated.some(isWarmed) ? "divider-and-temperature" : "divider";
}
