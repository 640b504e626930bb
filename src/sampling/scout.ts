// Starting the user's code is slow. One case goes ahead, and if it shows that the change touches what all cases share,
// the others are not started just to see whether they could be spared their trials.

import type { Prepared } from "../agents/types.js";
import type { Definition } from "../core/agent.js";
import type { Marked } from "../core/finding.js";
import { measureTools, type Tool } from "../core/tool.js";
import { roughDefinition } from "../core/volatile.js";
import { editsBetween } from "../edits/between.js";
import type { OnBaseline } from "../verdict/probes/probe.js";
import type { Trials } from "../verdict/probes/trials.js";
import { NOT_BEGUN } from "../verdict/probes/trials.js";
import { hasTellingInputs } from "../verdict/rules/untouched.js";

/** The tools that each side offered, in a case that the change touches. */
export interface Touched {
  head: Tool[];
  base?: Tool[];
}

/** Undefined if other cases may well be untouched. */
export async function scout(
  head: Prepared,
  onBaseline: OnBaseline,
  startBase: () => Promise<Prepared>,
): Promise<Touched | undefined> {
  const { offered, definition, settle = (same: Definition) => same } = head;
  const { kept } = onBaseline;
  const hasKeptInputs = hasTellingInputs(head, onBaseline) && kept?.inputs === head.inputs;
  // Code that runs between its requests has no one definition, and is compared case by case.
  if (!offered || !definition || head.source.kind !== "live" || hasKeptInputs) return undefined;

  const base = kept?.captured ? { definition: kept.captured, offered: kept.captured.tools } : await startBase();
  // A stored request has had no second start, which would tell an edited number from an id.
  const asKnown = kept?.captured ? roughDefinition : (same: Definition) => same;
  const shared = (sent: Definition): Definition => ({ ...asKnown(settle(sent)), frame: undefined });
  const differs = base.definition && editsBetween(shared(base.definition), shared(definition)).length > 0;
  return differs ? { head: offered, base: base.offered } : undefined;
}

/** What is taken to be known of the baseline without starting it. It has no inputs, so it spares no trial. */
export function baseLike(
  touched: Touched | undefined,
  { offered, ungraded }: Trials<Marked>,
): Trials<Marked> | undefined {
  const isAlike = touched?.base && offered && measureTools(offered).digest === measureTools(touched.head).digest;
  return isAlike && ungraded.length === 0 ? { ...NOT_BEGUN, offered: touched.base } : undefined;
}
