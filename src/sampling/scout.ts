// Starting the user's code is slow. One case goes ahead, and if it shows that the change touches what all cases share,
// the others are not started just to see whether they could be spared their trials.
import type { Prepared } from "../agents/types.js";
import type { Definition } from "../core/agent.js";
import { measureTools, type Tool } from "../core/tool.js";
import { editsBetween } from "../verdict/edits.js";
import { type Comparison, inputsSuffice, type OnBaseline, type Trials } from "../verdict/evidence.js";

/** The tools that each side offered, in a case that the change touches. */
export interface Touched {
  head: Tool[];
  base?: Tool[];
}

export const canScout = ({ onBaseline, isUnedited, testCase }: Comparison): boolean =>
  onBaseline !== undefined && isUnedited && !testCase.script && !testCase.invoke;

/** Undefined if other cases may well be untouched. */
export async function scout(
  head: Prepared,
  onBaseline: OnBaseline,
  startBase: () => Promise<Prepared>,
): Promise<Touched | undefined> {
  const { offered, definition, settle = (same: Definition) => same } = head;
  const { kept } = onBaseline;
  const isSame = (inputs: string | undefined): boolean => inputsSuffice(head, onBaseline) && inputs === head.inputs;
  if (!offered || head.source.kind !== "live" || isSame(kept?.inputs)) return undefined;

  const base = kept?.captured
    ? { definition: kept.captured, offered: kept.captured.tools, inputs: kept.inputs }
    : await startBase();
  const shared = (sent: Definition): Definition => ({ ...settle(sent), frame: undefined });
  const differs = definition
    ? base.definition && editsBetween(shared(base.definition), shared(definition)).length > 0
    : !isSame(base.inputs);
  return differs ? { head: offered, base: base.offered } : undefined;
}

/** What is taken to be known of the baseline without starting it. It has no inputs, so it spares no trial. */
export function baseLike(touched: Touched | undefined, { offered, ungraded }: Trials): Trials | undefined {
  const isAlike = touched?.base && offered && measureTools(offered).digest === measureTools(touched.head).digest;
  return isAlike && ungraded.length === 0
    ? { offered: touched.base, graded: [], ungraded: [], canGrow: true }
    : undefined;
}
