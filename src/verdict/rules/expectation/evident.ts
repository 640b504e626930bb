// Breaks that are plain after the first trials, so that nothing is spent on proving or explaining them.

import { expectationsOf } from "../../../core/case.js";
import type { Edit } from "../../../core/edit.js";
import { wilson } from "../../../core/interval.js";
import { asObject } from "../../../core/json.js";
import { hasSameSymptoms } from "../../breaks/symptoms.js";
import type { CaseProbe } from "../../probes/probe.js";
import type { Trials } from "../../probes/trials.js";
import { seenIn } from "../../probes/trials.js";
import { isClean, tally } from "../../statistics/observation.js";
import { hasCollapsed } from "../../statistics/screen.js";
import { faultsOf } from "./faults.js";
import { toolEditsNear } from "./near.js";
import { failsMost } from "./status.js";

/** The edits that take away a tool or a parameter which the case cannot pass without. */
export function editsThatDoom(probe: CaseProbe): Edit[] {
  const { testCase, head } = probe;
  if (!head?.graded.length || head.graded.some(({ passed }) => passed)) return [];
  const branches = expectationsOf(testCase);
  const needed = branches.some(({ anyOf }) => anyOf) ? [] : branches.flatMap(({ slots = [] }) => slots);
  const dooms = (edit: Edit): boolean =>
    needed.some(({ tools, args, optional, match }) => {
      if (optional || !("tool" in edit) || tools.join() !== edit.tool) return false;
      if (edit.part !== "schema") return edit.part === "removed";
      const before = asObject(edit.before.parameters?.properties);
      const after = asObject(edit.after.parameters?.properties);
      const isGone = ([name, value]: [string, unknown]): boolean =>
        typeof value !== "object" && name in before && !(name in after);
      return match !== "schema" && Object.entries(asObject(args)).some(isGone);
    });
  return toolEditsNear(probe).filter(dooms);
}

/** It fails in a way that somebody has accepted, and did not fail before as far as is known. */
export function isAccepted({ accepted, stored }: CaseProbe, head: Trials): boolean {
  if (!accepted || !failsMost(seenIn(head)) || failsMost(seenIn(stored))) return false;
  // Nothing says what it looked like, so it has to be beyond doubt.
  if (accepted === "any") return hasCollapsed(seenIn(head)) && seenIn(stored).length > 0 && isClean(seenIn(stored));
  const { events, trials } = tally(seenIn(head), "failed");
  return hasSameSymptoms(accepted, {
    faults: faultsOf([{ head, status: "regressed" }]),
    interval: wilson(events, trials),
  });
}
