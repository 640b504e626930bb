// Whether a decision is alike on both arms, or a suspect.

import type { Act } from "../../../core/act.js";
import { innerNames } from "../../../core/act.js";
import { isAmong } from "../../../core/case.js";
import { remembered } from "../../../core/collections.js";
import type { Obstacle } from "../../../core/diagnosis.js";
import type { Marked } from "../../../core/finding.js";
import type { Departure } from "../../../core/move.js";
import { findTool } from "../../../core/tool.js";
import type { Ungraded } from "../../../core/trace.js";
import { LASTING } from "../../../core/trace.js";
import { isHandoff } from "../../../wire/frameworks.js";
import type { DecisionProbe, Side } from "../../probes/probe.js";
import { hasBegun } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";
import type { Wanting } from "../../probes/wants.js";
import { wanting } from "../../probes/wants.js";
import { screenMoves } from "../../statistics/moves.js";
import { lookForLikeness } from "../untouched.js";
import { movesOf } from "./compared.js";

/** `refused` is for a conversation that the model takes on neither arm, and `started` for a run with no baseline. */
export type Fate = { probe: DecisionProbe } & (
  | { kind: "untouched" | "started" | "alike" }
  | { kind: "refused" | "undecided"; obstacle: Obstacle & { why: Ungraded } }
  | { kind: "suspect"; departures: Departure[] }
);

export const undecidedBy = (probe: DecisionProbe, side: Side, why: Ungraded): Fate => ({
  kind: "undecided",
  probe,
  obstacle: { code: side === "head" ? "ungraded" : "baseline-ungraded", why },
});

/** Whether the other arm's own trials show that the provider has trouble with this conversation. */
const sharesTrouble = (other: Trials<Marked>, { reason }: Ungraded): boolean =>
  other.ungraded[0]?.reason === reason || (reason !== "rejected" && other.graded.some(({ trace }) => trace.mishaps));

/** A log may be too long for the model, or lack a signature that it wants. That says nothing of the change. */
function withoutTrial(probe: DecisionProbe, side: Side, why: Ungraded): Fate | Wanting {
  if (!LASTING.includes(why.reason)) return undecidedBy(probe, side, why);
  const of = side === "head" ? "base" : "head";
  const other = probe[of];
  if (!other || other.graded.length + other.ungraded.length === 0) return wanting({ probe, of, trials: 1 });
  if (!sharesTrouble(other, why)) return undecidedBy(probe, side, why);
  return { kind: "refused", probe, obstacle: { code: "ungraded", why } };
}

/** What is not known to be harmless counts as a write: a tool that the baseline does not offer, or a handoff. */
function toolMayWrite({ stakes, base }: DecisionProbe, tool: string): boolean {
  if (isAmong(stakes.writes, tool)) return true;
  if (stakes.reads.includes(tool)) return false;
  const offered = [base?.tools, base?.offered, ...(base?.requests ?? []).map(({ tools }) => tools)];
  const known = offered.map((tools) => findTool(tools, tool)).find(Boolean);
  return !known || isHandoff(tool, known);
}

/** An inner tool's contract counts before its name does, and a command's own words before the mark on its tool. */
export function mayWrite(probe: DecisionProbe, act: Act): boolean {
  const { writes, excused } = probe.stakes;
  const inner = innerNames(act);
  if (act.breaks) return true;
  if (act.runs && act.writes === false) return false;
  if (inner.some((name) => isAmong(writes, name))) return true;
  const isExcused = [...inner, act.tool].some((name) => excused.includes(name));
  if (isExcused && (inner.length > 0 || !isAmong(writes, act.tool))) return false;
  return act.writes ?? toolMayWrite(probe, act.tool);
}

export function canBlock({ probe, departure }: { probe: DecisionProbe; departure: Departure }): boolean {
  const { blocksOn } = probe.stakes;
  const isOnlyARead = blocksOn === "writes" || (blocksOn === "unnamed" && departure.writes === false);
  return !probe.isWatched && (!isOnlyARead || mayWrite(probe, departure));
}

/** Screens one decision, or says which trials it needs next. */
export const screenDecision = remembered((probe: DecisionProbe): Fate | Wanting => {
  if (probe.isAlike) return { kind: "untouched", probe };
  if (!hasBegun(probe)) return wanting({ probe, of: "head", trials: 0 });
  const { head, base, logged, onBaseline } = probe;
  const [problem] = head.ungraded;
  const cannotStart = problem !== undefined && problem.reason !== "no-key";
  if (!onBaseline) return cannotStart ? undecidedBy(probe, "head", problem) : { kind: "started", probe };
  const look = lookForLikeness(probe);
  if (look.kind === "wanting") return look;
  if (look.kind === "untouched") return { kind: "untouched", probe };
  if (problem && head.graded.length === 0) return withoutTrial(probe, "head", problem);

  const next = screenMoves(
    { logged, head: movesOf(head), base: movesOf(base) },
    { isWrite: (act) => mayWrite(probe, act), canBlock: (departure) => canBlock({ probe, departure }) },
  );
  if (next.kind === "screened")
    return next.suspects.length > 0 ? { kind: "suspect", probe, departures: next.suspects } : { kind: "alike", probe };
  const side = next.side === "both" ? "base" : next.side;
  const why = probe[side]?.ungraded[0];
  if (!why) return wanting({ probe, of: next.side, trials: next.trials });
  return next.side === "both" ? withoutTrial(probe, side, why) : undecidedBy(probe, side, why);
});

/** The decisions that both arms have taken. */
export const comparedIn = (fates: Iterable<Fate>): DecisionProbe[] =>
  [...fates].flatMap(({ kind, probe }) => (kind === "alike" || kind === "suspect" ? probe : []));
