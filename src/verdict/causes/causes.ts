// What comes after the verdict, and cannot change it: the causes, their guilty hunks, and the fix.
import type { Hunk } from "../../core/hunk.js";
import type { CaseWants, Evidence } from "../evidence/evidence.js";
import { type Explainable, type Explanation, explainAll, type Findings } from "./explain.js";
import { narrowAll } from "./narrow.js";
import { type FixResult, tryFix } from "./try-fix.js";

export interface Causes {
  explanations: Map<Explainable, Explanation>;
  hunks: Hunk[];
  fix?: FixResult;
  next: CaseWants[];
}

/** Each stage waits for the one before it, and all go as far as the evidence allows. */
export function findCauses(evidence: Evidence, all: Findings): Causes {
  const { explanations, next } = explainAll(evidence, all);
  if (next.length > 0) return { explanations, hunks: [], next };
  const explained = [...explanations.values()].flatMap(({ harm, causes }) =>
    harm && causes.length > 0 ? { harm, causes } : [],
  );
  const narrowed = narrowAll(evidence, explained);
  const { hunks } = narrowed;
  if (narrowed.next.length > 0) return { explanations, hunks, next: narrowed.next };
  return { explanations, hunks, ...tryFix(evidence, all.cases, narrowed) };
}
