import type { Definition } from "../../core/agent.js";
import { cached, remembered } from "../../core/collections.js";
import type { Edit } from "../../core/edit.js";
import { asksAgain, type Trace } from "../../core/trace.js";
import { editsBetween, toolEditsBetween, underNewNames } from "../../edits/between.js";
import { editsBetweenRequests } from "../../edits/requests.js";
import { resultEditsBetween } from "../../edits/results.js";
import type { Decided } from "../decide/paraphrase.js";
import type { Trials } from "../evidence/evidence.js";

/** What the change sends that the baseline does not, with renamed tools under their new names. */
export interface Differences {
  /** `whole` if one definition is all there is to each agent, `kinds` if code runs between requests. */
  known: "whole" | "kinds" | "tools" | "nothing";
  edits: Edit[];
}

/** The agent's first request cannot stand for it: its code writes the graded reply, or was seen to send more. */
export const needsCode = (trials: Trials | undefined): boolean =>
  Boolean((trials?.definition?.frame && trials.dependsOnCode) || trials?.graded.some(({ trace }) => asksAgain(trace)));

const tracesIn = (trials: Trials | undefined): Trace[] => trials?.graded.map(({ trace }) => trace) ?? [];

// Thousands of cases may share two definitions.
const editsFrom = remembered((_: Definition) => new WeakMap<Definition, Edit[]>());

export const differencesIn = remembered(({ comparison: { onBaseline }, head, base }: Decided): Differences => {
  const oldNames = onBaseline?.oldNames ?? new Map();
  const renamed = (definition: Definition): Definition => ({
    ...definition,
    tools: underNewNames(definition.tools, oldNames),
  });
  const [ours, theirs] = [head.definition, base?.definition];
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
});
