import type { Definition } from "../../core/agent.js";
import { cached, remembered } from "../../core/collections.js";
import type { Edit } from "../../core/edit.js";
import type { Marked } from "../../core/finding.js";
import { asksAgain } from "../../core/trace.js";
import { editsBetween, toolEditsBetween, underNewNames } from "../../edits/between.js";
import { editsBetweenRequests } from "../../edits/requests.js";
import { resultEditsBetween } from "../../edits/results.js";
import type { Seat } from "../breaks/harm.js";
import type { Probe } from "../probes/probe.js";
import type { Trials } from "../probes/trials.js";
import { tracesIn } from "../probes/trials.js";

/** What the change sends that the baseline does not, with renamed tools under their new names. */
export interface Differences {
  /** `whole` if one definition is all there is to each agent, `kinds` if code runs between requests. */
  known: "whole" | "kinds" | "tools" | "nothing";
  edits: Edit[];
}

/** The agent's first request cannot stand for it: its code writes the graded reply, or was seen to send more. */
export const needsCode = (trials: Trials<Marked> | undefined): boolean =>
  Boolean((trials?.definition?.frame && trials.dependsOnCode) || trials?.graded.some(({ trace }) => asksAgain(trace)));

// Thousands of cases may share two definitions.
const editsFrom = remembered((_: Definition) => new WeakMap<Definition, Edit[]>());

function differencesBetweenArms({ probe: { onBaseline }, head, base }: Seat): Differences {
  const oldNames = onBaseline?.oldNames ?? new Map();
  const renamed = (definition: Definition): Definition => ({
    ...definition,
    tools: underNewNames(definition.tools, oldNames),
  });
  const ours = head.definition;
  const theirs = base?.definition;
  if (ours && theirs && ![head, base].some(needsCode)) {
    const sent = cached(editsFrom(ours), theirs, () => editsBetween(renamed(theirs), ours));
    return { known: "whole", edits: [...sent, ...resultEditsBetween(tracesIn(base), tracesIn(head))] };
  }

  const sent = base?.requests?.length ? base.requests : onBaseline?.requests;
  if (head.requests?.length && sent?.length)
    return { known: "kinds", edits: editsBetweenRequests(sent.map(renamed), head.requests) };
  const edits =
    head.tools && onBaseline?.tools ? toolEditsBetween(underNewNames(onBaseline.tools, oldNames), head.tools) : [];
  return { known: edits.length > 0 ? "tools" : "nothing", edits };
}

const byProbe = new WeakMap<Probe, Differences>();

export const differencesIn = (seat: Seat): Differences =>
  cached(byProbe, seat.probe, () => {
    const { known, edits } = differencesBetweenArms(seat);
    return { known, edits: [...(seat.probe.scene.edits ?? []), ...edits] };
  });
