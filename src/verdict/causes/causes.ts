// What comes after the verdict, and cannot change it: the causes, their guilty hunks, and the fix.

import type { Hunk } from "../../core/hunk.js";
import type { Harm } from "../breaks/harm.js";
import type { Want } from "../probes/wants.js";
import type { DecidedCase } from "../rules/expectation/case.js";
import type { Explanation } from "./explain.js";
import { explainAll } from "./explain.js";
import { narrowAll } from "./narrow.js";
import type { FixResult } from "./try-fix.js";
import { tryFix } from "./try-fix.js";

export interface Causes {
  explanations: ReadonlyMap<Harm, Explanation>;
  hunks: Hunk[];
  /** By the id of each harm, where they were found. */
  guilty: ReadonlyMap<string, Hunk[]>;
  fix?: FixResult;
  wants: Want[];
}

/** Each stage waits for the one before it, and all go as far as the evidence allows. With no `cases`, no fix is tried. */
export function findCauses(harms: readonly Harm[], allowsExperiments: boolean, cases?: readonly DecidedCase[]): Causes {
  const { explanations, wants } = explainAll(harms, allowsExperiments);
  if (wants.length > 0) return { explanations, hunks: [], guilty: new Map(), wants };
  const explained = [...explanations.values()].flatMap(({ harm, causes }) =>
    harm && causes.length > 0 ? { harm, causes } : [],
  );
  const narrowed = narrowAll(explained, allowsExperiments);
  const found = { explanations, hunks: narrowed.hunks, guilty: narrowed.guilty };
  if (narrowed.wants.length > 0 || !allowsExperiments || !cases) return { ...found, wants: narrowed.wants };
  return { ...found, ...tryFix(cases, narrowed) };
}
