import type { Prepared } from "../agents/types.js";
import type { Definition } from "../core/agent.js";
import { applyEdit, editName } from "../core/edit.js";
import { editsBetween } from "../edits/between.js";
import { mayDifferByChance, withoutChance } from "../edits/by-chance.js";

/** The baseline's request, with the change's parts wherever they differ only in what is no input. */
function withoutVolatile(theirs: Definition, ours: Definition, settle: (sent: Definition) => Definition): Definition {
  const real = new Set(editsBetween(settle(theirs), settle(ours)).map(editName));
  return editsBetween(theirs, ours)
    .filter((edit) => !real.has(editName(edit)))
    .reduce(applyEdit, theirs);
}

/** Gives the baseline without what differs from the change by chance. To tell, it may start both once more. */
export async function baseWithoutChance(
  base: Prepared,
  head: Prepared,
  again: { head(): Promise<Prepared>; base(): Promise<Prepared> },
): Promise<Prepared> {
  const { definition: ours, settle } = head;
  // Only what an agent's code has just sent can differ by chance.
  if (!ours?.frame || !base.definition?.frame || !settle) return base;
  let definition = withoutVolatile(base.definition, ours, settle);
  if (mayDifferByChance(settle(definition), settle(ours))) {
    const [oursAgain, theirsAgain] = await Promise.all([again.head(), again.base()]);
    if (oursAgain.definition && theirsAgain.definition)
      definition = withoutChance([definition, theirsAgain.definition], [ours, oursAgain.definition]);
  }
  return { ...base, definition, inputs: base.inputsWith?.(definition) ?? base.inputs };
}
