import { asList } from "../core/json.js";
import { isRegression } from "../core/status.js";
import { type DecidedCase, decideCase, decidedCases } from "./case.js";
import type { CaseEvidence, CaseWants, Evidence } from "./evidence.js";
import { explainRegressions } from "./explain.js";
import { firstRoundOf } from "./paraphrase.js";
import { spreadLoss } from "./spread.js";

export const isDecided = (evidence: CaseEvidence): boolean => !Array.isArray(decideCase(evidence));

/** The cases that can block come first. Under a budget, the others wait until those are decided. */
function forOpenCases({ cases, mostOpen }: Evidence): CaseWants[] {
  const canBlock: CaseWants[] = [];
  const others: CaseWants[] = [];
  for (const [index, evidence] of cases.entries()) {
    const wants = decideCase(evidence);
    if (Array.isArray(wants)) (evidence.critical || evidence.guard ? canBlock : others).push({ index, wants });
    if (canBlock.length === mostOpen) break;
  }
  if (mostOpen === undefined) return [...canBlock, ...others];
  return canBlock.length > 0 ? canBlock : others.slice(0, mostOpen);
}

/** The baseline was sampled only where the change failed. If that looks like a loss, the other cases must have their say. */
function forSpreadLoss(cases: readonly DecidedCase[]): CaseWants[] {
  const unsampled = cases.flatMap(({ own }, index): CaseWants[] => {
    const wants = own.flatMap(({ canSampleBase, comparison: { plan } }, comparison): CaseWants["wants"] =>
      canSampleBase ? [{ of: "base", trials: plan.firstRound, comparison }] : [],
    );
    return wants.length > 0 ? [{ index, wants }] : [];
  });
  if (unsampled.length === 0) return [];
  const paraphrases = cases.filter((decided) => !isRegression(decided)).flatMap(({ own }) => own);
  return spreadLoss(paraphrases.flatMap((paraphrase) => firstRoundOf(paraphrase) ?? [])) ? unsampled : [];
}

/**
 * The trials that the verdict wants next, or none if the evidence is complete. Cases are decided first, then a thinly
 * spread loss is looked for, then causes: the order in which a budget is best spent.
 */
export function nextTrials(evidence: Evidence): CaseWants[] {
  const open = forOpenCases(evidence);
  if (open.length > 0) return open;
  const cases = decidedCases(evidence);
  const spread = forSpreadLoss(cases);
  return spread.length > 0 ? spread : asList(explainRegressions(cases, evidence.allowsExperiments).next);
}
