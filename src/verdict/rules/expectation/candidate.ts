// Between the evidence, which holds whole traces, and the statistics, which see only what happened in each trial.

import { groupsOf } from "../../../core/group.js";
import type { CaseProbe } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";
import { seenIn } from "../../probes/trials.js";
import { pairsAsWritten } from "../../probes/varied.js";
import type { Candidate, Paired } from "../../statistics/confirm.js";
import type { Event } from "../../statistics/observation.js";
import { isClean } from "../../statistics/observation.js";
import type { Screening } from "../../statistics/screen.js";
import { hasCollapsed } from "../../statistics/screen.js";
import { likenessOf } from "./faults.js";
import { wasMisled } from "./focus.js";
import { guidanceFor } from "./guidance.js";

export const screeningOf = (probe: CaseProbe, near: readonly string[]): Screening => ({
  head: seenIn(probe.head),
  base: seenIn(probe.base),
  history: guidanceFor(probe),
  isNear: near.length > 0,
  plan: probe.plan,
});

function pairedIn(probe: CaseProbe, { head, base }: { head: Trials; base: Trials }): Paired {
  const theirs = seenIn(base);
  const pairs = seenIn(head).flatMap((ours, index) => {
    const other = theirs[index];
    const trial = base.graded[index];
    return other && trial ? [{ head: ours, base: other, isVoid: ours.failed && wasMisled(probe, trial) }] : [];
  });
  return { pairs, hasStopped: [head, base].some(({ ungraded, canGrow }) => ungraded.length > 0 || !canGrow) };
}

export function candidateOf(
  probe: CaseProbe,
  screening: Screening,
  suspects: readonly Event[],
  near: readonly string[],
): Candidate {
  const { testCase, head, isInGroups } = probe;
  const pairs = pairsAsWritten(probe);
  return {
    ...screening,
    suspects,
    likeness: hasCollapsed(screening.head) && isClean(screening.base) ? likenessOf(head?.graded ?? []) : undefined,
    groups: isInGroups ? groupsOf(testCase.tags, near) : [],
    paired: Object.fromEntries(Object.entries(pairs).map(([test, trials]) => [test, pairedIn(probe, trials)])),
  };
}
