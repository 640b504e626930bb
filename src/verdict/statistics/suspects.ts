import type { Effort } from "../../core/effort.js";
import { type Candidate, type Confirmed, confirmCases } from "./confirm.js";
import type { FalseBlocks } from "./false-blocks.js";
import { confirmGroups, type Group } from "./groups.js";

/** While any pairs are wanted, the rest is not final. */
export interface Convictions<C> extends Confirmed<C> {
  losses: Group<C>[];
}

/** Cases are tried before groups, so that one case's collapse is not taken for a loss over all those around it. */
export function confirmSuspects<C extends Candidate>(
  candidates: readonly C[],
  { falseBlocks, effort }: { falseBlocks: FalseBlocks; effort: Effort },
): Convictions<C> {
  const cases = confirmCases(candidates, falseBlocks.case);
  if (cases.wanted.length > 0) return { ...cases, losses: [] };
  const others = candidates.filter((candidate) => !cases.worse.has(candidate));
  return { ...cases, ...confirmGroups(others, falseBlocks.loss, effort, cases.pairsToGo) };
}
