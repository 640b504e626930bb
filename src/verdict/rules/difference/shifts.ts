// Which moves that can block are spread thinly over many decisions.

import { groupBy, sum } from "../../../core/collections.js";
import { harmIn } from "../../breaks/harm.js";
import type { DecisionProbe } from "../../probes/probe.js";
import { SWEEPING } from "../../probes/varied.js";
import { moveId, winsOf } from "../../statistics/moves.js";
import { confirmShift, suspectedShifts } from "../../statistics/shifts.js";
import { movesOf } from "./compared.js";
import { canBlock } from "./screen.js";
import type { MoveSuspect, ProvedMove } from "./suspect.js";
import { suspectOf } from "./suspect.js";

const TEST = "broad";

export interface DecidedShifts {
  proved: ProvedMove[];
  wanted: { suspect: MoveSuspect; pairs: number }[];
  stopped: MoveSuspect[];
}

function suspectsAmong(probes: readonly DecisionProbe[]): MoveSuspect[][] {
  const firsts = probes.map((probe) => {
    const [head = []] = movesOf(probe.head);
    const [base = []] = movesOf(probe.base);
    return { probe, head, base, logged: probe.logged };
  });
  return suspectedShifts(firsts, ({ probe }, departure) => canBlock({ probe, departure })).map(
    ({ exposed, isSweeping }) =>
      exposed.map(({ pair, departure }) => suspectOf(pair.probe, departure, isSweeping ? SWEEPING : TEST)),
  );
}

/** `known` are the moves that single decisions have proved. Those decisions have no further part. */
export function decideShifts(
  compared: readonly DecisionProbe[],
  known: readonly ProvedMove[],
  falseBlocks: number,
): DecidedShifts {
  const taken = new Set(
    known.filter(({ blocks }) => blocks).flatMap(({ members }) => members.map(({ probe }) => probe)),
  );
  const others = compared.filter((probe) => !taken.has(probe));
  const groups = [...groupBy(others, ({ scene }) => scene.model).values()].flatMap(suspectsAmong);
  const decided: DecidedShifts = { proved: [], wanted: [], stopped: [] };
  for (const suspects of groups) {
    const [first, ...more] = suspects.filter((suspect) => sum(winsOf(suspect)) > 0);
    const id = moveId(suspects[0] as MoveSuspect);
    // Into one tool and out of another is one move.
    const isReverse = first && [first, ...more].every(({ probe }) => taken.has(probe));
    if (isReverse || known.some(({ harm }) => harm.id === id)) continue;
    const shift = confirmShift(suspects, falseBlocks / groups.length);
    if (shift.kind === "open") return { ...decided, wanted: shift.wanted };
    if (shift.kind === "stopped") decided.stopped.push(...shift.suspects);
    if (shift.kind !== "moved" || !first) continue;
    decided.proved.push({ members: [first, ...more], blocks: true, harm: harmIn(id, suspects, "thin", first.test) });
    for (const { probe } of [first, ...more]) taken.add(probe);
  }
  return decided;
}
