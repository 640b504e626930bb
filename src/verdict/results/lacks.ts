// Whether enough was compared, and whether the replay got to the logged writes.

import { isAmong } from "../../core/case.js";
import { groupBy, sum, unique } from "../../core/collections.js";
import { type Stakes, type Survey, sortKey } from "../../core/decision.js";
import type { Lack } from "../../core/lack.js";
import { toolsIn } from "../../core/move.js";
import { findTool } from "../../core/tool.js";
import type { DecisionProbe } from "../probes/probe.js";
import { movesOf } from "../rules/difference/compared.js";
import { comparedIn } from "../rules/difference/screen.js";
import type { TrafficConclusion } from "./traffic.js";

/** More than this share of decisions refused, or of records unread, is no accident of a few conversations. */
const MOST_MISSING = 0.1;

export function lackOfAnswers({ fates, refused }: TrafficConclusion): Lack[] {
  const whole = [...groupBy(fates, ({ probe }) => sortKey(probe.decision.sort)).values()]
    .filter((same) => same.every(({ kind }) => kind === "refused"))
    .map(([{ probe }]) => probe.decision.sort);
  const isTooMany = whole.length > 0 || refused > MOST_MISSING * fates.length;
  return isTooMany ? [{ kind: "refused", refused, chosen: fates.length, whole }] : [];
}

function lackOfWrite(tool: string, { fates, seen }: TrafficConclusion, { lost }: Survey): Lack[] {
  const logging = fates.filter(({ probe }) => !probe.scene.model && toolsIn(probe.logged ?? []).includes(tool));
  const compared = comparedIn(logging);
  if (seen.includes(tool)) return [];
  if (compared.length > 0) {
    const moves = compared.map(({ base }) => movesOf(base));
    const instead = unique(moves.flat().flatMap(toolsIn));
    return [{ kind: "write-unreached", tool, trials: sum(moves.map(({ length }) => length)), instead }];
  }
  // Where both sides send the same, the change cannot bear on it.
  if (logging.some(({ kind }) => kind === "untouched")) return [];
  const leftOut = lost.get(tool);
  return [
    leftOut && logging.length === 0 ? { kind: "write-left-out", tool, leftOut } : { kind: "write-refused", tool },
  ];
}

/** A write counts as tested only if a trial of the baseline made it, and never because the log did. */
export const lackOfWrites = (concluded: TrafficConclusion, { toReach }: Stakes, survey: Survey): Lack[] =>
  toReach.flatMap((tool) => lackOfWrite(tool, concluded, survey));

/** A model may go on calling a write that it is no longer offered. Its move is then the same, and nothing is written. */
export function lackOfOffers({ fates }: TrafficConclusion, { writes }: Stakes): Lack[] {
  const offers = (side: DecisionProbe["head"], tool: string): boolean =>
    findTool(side?.tools ?? side?.offered, tool) !== undefined;
  const withdrawn = comparedIn(fates).flatMap(({ head, base }) =>
    movesOf(head)
      .flatMap(toolsIn)
      .filter((tool) => isAmong(writes, tool) && offers(base, tool) && !offers(head, tool)),
  );
  return unique(withdrawn).map((tool) => ({ kind: "write-withdrawn", tool }));
}

/**
 * What is left out may be just what holds a write: a record that cannot be read, or a call under a name that the tool
 * no longer has. `marked` are the tools that write.
 */
export function lackOfRecords(
  marked: readonly string[],
  { leftOut, called, lost, conversations, turns }: Survey,
): Lack[] {
  const absentFrom = (tools: Iterable<string>): string[] => {
    const names = [...tools];
    return marked.filter((name) => !names.some((tool) => isAmong([name], tool)));
  };
  return leftOut.flatMap((item): Lack[] => {
    const isUnreadable = item.why === "unreadable";
    if (!isUnreadable && item.why !== "other-tools") return [];
    const writes = absentFrom(isUnreadable ? called : [...called, ...lost.keys()]);
    const areMany = item.count > Math.max(1, MOST_MISSING * (isUnreadable ? conversations + item.count : turns));
    return areMany && writes.length > 0
      ? [{ kind: isUnreadable ? "unreadable" : "outdated", leftOut: item, writes }]
      : [];
  });
}
