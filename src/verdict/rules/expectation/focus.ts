// Once a case's first trials have shown which turn is in doubt, only that turn is worth paying for again.

import type { Case, Slot } from "../../../core/case.js";
import { remembered, unique } from "../../../core/collections.js";
import type { Finding, Graded } from "../../../core/finding.js";
import { type Call, callsOf, type Exchange, type Focus, type Trace, turnsIn } from "../../../core/trace.js";
import type { CaseProbe } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";
import { seenIn } from "../../probes/trials.js";
import { pairsAsWritten } from "../../probes/varied.js";
import { hasCollapsed } from "../../statistics/screen.js";
import { toolsNear } from "./near.js";

/** The turn that went past an expected call, or else the last. */
function turnOfGap({ calls, turns }: Exchange, slots: readonly Slot[]): number {
  const awaited = slots.filter(({ optional }) => !optional);
  const isPast = ({ tool }: Call): boolean => {
    const at = awaited.findIndex(({ tools }) => tools.includes(tool));
    if (at === 0) awaited.shift();
    return at > 0;
  };
  return calls.find(isPast)?.turn ?? turns;
}

function turnsAtFault({ trace, findings }: Graded, { expect, followUps }: Case): number[] {
  const calls = callsOf(trace);
  const failed = findings.filter(({ advisory }) => !advisory);
  const inGap = ({ userTurn = 1 }: Finding): number[] => {
    const exchange = trace.exchanges[userTurn - 1];
    return exchange ? [turnOfGap(exchange, (followUps[userTurn - 2]?.expect ?? expect).slots ?? [])] : [];
  };
  const ofCalls = failed.flatMap(({ steps = [] }) => steps.flatMap((step) => calls[step - 1]?.turn ?? []));
  return unique(ofCalls.length > 0 ? ofCalls : failed.flatMap(inGap));
}

const tracesOf = (trials: readonly Graded[]): Trace[] => trials.map(({ trace }) => trace);

/** The baseline fails when it is given the change's conversation, so the fault may lie earlier than it shows. */
export const wasMisled = ({ head }: CaseProbe, { trace, passed }: Graded): boolean =>
  trace.guided === true && !passed && hasCollapsed(seenIn(head));

const isMisled = (probe: CaseProbe, base = probe.base): boolean =>
  base?.graded.some((trial) => wasMisled(probe, trial)) === true;

/** Its trials that say something of it. */
export const unmisled = (probe: CaseProbe): Trials | undefined =>
  probe.base && isMisled(probe)
    ? { ...probe.base, graded: probe.base.graded.filter(({ trace }) => !trace.guided) }
    : probe.base;

/** Undefined where whole trials are needed: a prompt or a model can harm any turn a little. */
export const focusOf = remembered((probe: CaseProbe): Focus | undefined => {
  const { head, base, plan, onBaseline, testCase } = probe;
  const ours = head?.graded ?? [];
  const hasTurnsToSpare = ours.some(({ trace }) => turnsIn(trace) > 1);
  if (!hasTurnsToSpare || plan.fixed || !onBaseline || onBaseline.oldNames.size > 0) return undefined;
  const inPairs = Object.values(pairsAsWritten(probe)).map((test) => test.base);
  if ([base, ...inPairs].some((trials) => isMisled(probe, trials))) return undefined;
  const all = [...ours, ...(base?.graded ?? [])];
  // What the provider ran itself cannot be written into a conversation.
  if (
    tracesOf(all)
      .flatMap(callsOf)
      .some(({ hosted }) => hosted)
  )
    return undefined;

  const passing = all.filter(({ passed }) => passed);
  const failing = ours.filter(({ passed }) => !passed);
  const edited = toolsNear(probe);
  const near = tracesOf(ours)
    .flatMap(callsOf)
    .flatMap(({ tool, turn }) => (edited.includes(tool) ? turn : []));
  const faults = failing.map((trial) => turnsAtFault(trial, testCase));
  const turns = unique([...near, ...faults.flat()]);
  if (hasCollapsed(seenIn(head))) {
    const isAtOneTurn = unique(faults.map((own) => Math.min(...own))).length === 1;
    return isAtOneTurn && turns.length > 0 ? { turns, guides: tracesOf([...failing, ...passing]) } : undefined;
  }
  return near.length > 0 && ours.some(({ passed }) => passed)
    ? { turns, guides: tracesOf([...passing, ...failing]) }
    : undefined;
});
