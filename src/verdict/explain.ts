import { cached, remembered } from "../core/collections.js";
import { type Edit, editName } from "../core/edit.js";
import { toJson } from "../core/json.js";
import { inverse } from "../core/rename.js";
import type { CaseResult } from "../core/report.js";
import { isRegression } from "../core/status.js";
import type { DecidedCase } from "./case.js";
import { findCause } from "./cause.js";
import { editsBetween } from "./edits.js";
import { type CaseWants, seenIn, variantKey, type Want } from "./evidence.js";
import type { Decided } from "./paraphrase.js";
import { type Event, tally } from "./sampler.js";

/** The edits that a regression is due to. */
export interface Explanation {
  causes: Edit[];
  experiment?: CaseResult["experiment"];
}

/** The edits between the baseline and the change, with renamed tools under their new names. */
const editsIn = remembered(({ comparison, head, base }: Decided): Edit[] => {
  if (!head.definition || !base?.definition) return [];
  const newNames = inverse(comparison.onBaseline?.oldNames ?? new Map());
  const tools = base.definition.tools.map((tool) => ({ ...tool, name: newNames.get(tool.name) ?? tool.name }));
  return editsBetween({ ...base.definition, tools }, head.definition);
});

/** Runs the search on the trials that there are. Where it runs out of them, those are the trials to get next. */
function search(paraphrase: Decided, event: Event, suspects: readonly string[]): Explanation | Want {
  const edits = editsIn(paraphrase);
  const used = new Map<string, number>();
  let want: Want | undefined;
  const experiment = (made: readonly Edit[], more: number): boolean[] | undefined => {
    const undone = edits.filter((edit) => !made.includes(edit));
    const key = variantKey(undone);
    const variant = paraphrase.comparison.variants?.[key];
    const start = used.get(key) ?? 0;
    const trials = start + more;
    used.set(key, trials);
    if (variant && variant.graded.length >= trials)
      return seenIn(variant)
        .slice(start, trials)
        .map((seen) => seen[event]);
    if (!variant || (variant.canGrow && variant.ungraded.length === 0)) want = { of: "variant", undone, trials };
    return undefined;
  };

  const [head, base] = [tally(seenIn(paraphrase.head), event), tally(seenIn(paraphrase.base), event)];
  const likely = edits.filter((edit) => suspects.includes(editName(edit)));
  const cause = findCause(edits, head, base, experiment, likely);
  if (!cause) return want ?? { causes: [], experiment: "unsettled" };
  const { trials, events } = cause.restored;
  return { causes: cause.guilty, experiment: { trials, passed: trials - events } };
}

/** By their suspects. Every round goes through the earlier cases again, whose searches are over. */
const searchesOf = remembered((_: Decided) => new Map<string, Explanation | Want>());

function explain(paraphrase: Decided, allowsExperiments: boolean, suspects: readonly string[]): Explanation | Want {
  const { decision, comparison } = paraphrase;
  if (decision.kind !== "worse") return { causes: [] };
  const edits = editsIn(paraphrase);
  // With one edit, the trials of the change and of the baseline are the experiment.
  if (edits.length === 1 && comparison.onBaseline?.oldNames.size === 0) return { causes: edits };
  if (edits.length === 0 || !allowsExperiments) return { causes: [] };
  return cached(searchesOf(paraphrase), toJson(suspects), () => search(paraphrase, decision.event, suspects));
}

/**
 * Explains the regressions one after another, those that block first, since one case's cause is the next one's first
 * suspect. It goes as far as the evidence allows.
 */
export function explainRegressions(
  cases: readonly DecidedCase[],
  allowsExperiments: boolean,
): { explanations: Map<DecidedCase, Explanation>; next?: CaseWants } {
  const explanations = new Map<DecidedCase, Explanation>();
  let suspects: string[] = [];
  for (const decided of cases.filter(isRegression).sort((a, b) => Number(b.blocks) - Number(a.blocks))) {
    const { decisive, evidence } = decided;
    if (!decisive) continue;
    const step = explain(decisive, allowsExperiments, suspects);
    if ("of" in step) {
      const comparison = evidence.comparisons.indexOf(decisive.comparison);
      return { explanations, next: { index: cases.indexOf(decided), wants: [{ ...step, comparison }] } };
    }
    explanations.set(decided, step);
    if (typeof step.experiment === "object") suspects = step.causes.map(editName);
  }
  return { explanations };
}
