import type { Prepared } from "../agents/types.js";
import type { AgentInputs } from "../core/agent.js";
import { mayDifferByChance, steadyBase } from "../verdict/steady.js";

/** Starts both agents once more where their requests may differ by chance, and gives the baseline without that. */
export async function steadied(
  base: Prepared,
  head: AgentInputs,
  again: { head(): Promise<Prepared>; base(): Promise<Prepared> },
): Promise<Prepared> {
  const [ours, theirs] = [head.definition, base.definition];
  if (!ours?.frame || !theirs?.frame || !mayDifferByChance(theirs, ours)) return base;
  const [oursAgain, theirsAgain] = await Promise.all([again.head(), again.base()]);
  if (!oursAgain.definition || !theirsAgain.definition) return base;
  const definition = steadyBase([theirs, theirsAgain.definition], [ours, oursAgain.definition]);
  return { ...base, definition, inputs: base.inputsWith?.(definition) ?? base.inputs };
}
