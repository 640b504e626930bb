import { type Agent, CANNOT_VARY, type Prepared } from "../agents/types.js";
import { applyEdit, type Edit, reverseEdit } from "../core/edit.js";
import { withOldResults } from "../edits/results.js";
import { needsCode } from "../verdict/causes/differences.js";
import type { Comparison } from "../verdict/evidence/evidence.js";

/** The change with some of its edits undone, ready to be sampled. */
export async function prepareVariant(
  { head, testCase, paraphrase }: Comparison,
  undone: readonly Edit[],
  agents: { head: Agent; base?: Agent },
): Promise<Prepared> {
  if (!head?.definition || needsCode(head) || undone.some((edit) => edit.kind))
    return (await agents.head.undo?.(undone, testCase, paraphrase)) ?? CANNOT_VARY;
  const definition = undone.map(reverseEdit).reduce(applyEdit, head.definition);
  // The baseline's model is reached with its own key, headers and module. A captured request's are remembered.
  const isBaseModel = !definition.frame && undone.some((edit) => edit.part === "model");
  const agent = isBaseModel ? agents.base : agents.head;
  return (await agent?.vary?.(definition, withOldResults(testCase, undone), paraphrase)) ?? CANNOT_VARY;
}
