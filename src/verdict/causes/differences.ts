import type { Definition } from "../../core/agent.js";
import { cached, remembered } from "../../core/collections.js";
import type { Edit } from "../../core/edit.js";
import type { Marked } from "../../core/finding.js";
import { asksAgain } from "../../core/trace.js";
import { editsBetween, toolEditsBetween, underNewNames } from "../../edits/between.js";
import { editsBetweenRequests } from "../../edits/requests.js";
import { resultEditsBetween } from "../../edits/results.js";
import type { Seat } from "../breaks/harm.js";
import type { Probe, Side } from "../probes/probe.js";
import type { Trials } from "../probes/trials.js";
import { tracesIn } from "../probes/trials.js";
import type { Want } from "../probes/wants.js";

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

/** The test whose pairs are played only to see what each side sends. */
const TO_SEE = "requests";

/** One more pair, while a side has had no trial but those whose requests were not kept. */
export function wantedToSee(seat: Seat): Want[] {
  const pairs = seat.probe.pairs?.[TO_SEE];
  const sides = [(pairs ?? seat).head, (pairs ?? seat).base];
  const isLost = sides.some((side) => side?.hasLostRequests) && !sides.some((side) => side?.ungraded.length);
  const trials = (pairs?.head.graded.length ?? 0) + 1;
  return isLost ? [{ probe: seat.probe, of: "pairs", test: TO_SEE, trials }] : [];
}

const requestsOn = (seat: Seat, side: Side): readonly Definition[] | undefined =>
  [seat[side], seat.probe.pairs?.[TO_SEE]?.[side]].find((trials) => trials?.requests?.length)?.requests;

function differencesBetweenArms(seat: Seat): Differences {
  const { head, base } = seat;
  const { onBaseline } = seat.probe;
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

  const before = requestsOn(seat, "base") ?? onBaseline?.requests;
  const after = requestsOn(seat, "head");
  if (after && before?.length) return { known: "kinds", edits: editsBetweenRequests(before.map(renamed), after) };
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
