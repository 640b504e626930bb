// Under either rule, a probe needs no trial if the change is seen to send what the baseline sends.

import type { AgentInputs } from "../../core/agent.js";
import { inputsSuffice } from "../../ledger/trust.js";
import type { Begun, OnBaseline, Probe } from "../probes/probe.js";
import type { Wanting } from "../probes/wants.js";
import { wanting } from "../probes/wants.js";

/** Whether equal inputs of this arm and of the baseline's mean equal behaviour. */
export const hasTellingInputs = ({ inputs, dependsOnCode }: AgentInputs, { provenance }: OnBaseline): boolean =>
  inputs !== undefined && inputsSuffice(provenance, dependsOnCode);

/** With no key nothing can be sampled, but it may still be shown that the change cannot matter. */
function mayBeUntouchedWithoutKey(head: AgentInputs, { kept, provenance }: OnBaseline): boolean {
  if (!kept || head.canReplay) return true;
  // Stored trials of an agent's code that have no inputs mean that it does more than its first request.
  if (!kept.inputs) return !kept.traces[0]?.requests;
  // The same code may send another request today, with another date in it.
  return provenance.hasSameCode && head.offered !== undefined && kept.inputs !== head.inputs;
}

/** `touched` is also for a probe in which something else calls for trials. */
export function lookForLikeness(probe: Begun<Probe>): { kind: "untouched" } | { kind: "touched" } | Wanting {
  const { head, base, onBaseline, isUnedited, isAlike } = probe;
  if (!onBaseline || !isUnedited || head.graded.length > 0) return { kind: "touched" };
  const problem = head.ungraded[0]?.reason;
  const isWorthALook =
    problem === "no-key" ? mayBeUntouchedWithoutKey(head, onBaseline) : !problem && onBaseline.skipsIfUntouched;
  if (!isWorthALook) return { kind: "touched" };
  if (hasTellingInputs(head, onBaseline)) {
    if (!base) return wanting({ probe, of: "base", trials: 0 });
    return base.inputs === head.inputs ? { kind: "untouched" } : { kind: "touched" };
  }
  if (head.canReplay && isAlike === undefined) return wanting({ probe, of: "rehearsal", trials: 0 });
  return isAlike ? { kind: "untouched" } : { kind: "touched" };
}
