import { type Case, toolsFor } from "../core/case.js";
import type { Effort } from "../core/effort.js";
import { type Names, renameTools } from "../core/rename.js";
import type { Suite } from "../core/suite.js";
import type { CaseEvidence, Comparison, Evidence, OnBaseline } from "./evidence.js";
import type { CasePlan } from "./plan.js";
import { type SamplingPlan, SPENDING } from "./spending.js";
import { keptTrials, type StoredBaseline } from "./stored.js";

// An agent whose baseline can never be sampled again has more of its trials stored.
const LASTING_FIRST_ROUND = 10;

/** What a run is asked to compare, and how. */
export interface Terms {
  suite: Suite;
  baseline?: StoredBaseline;
  oldNames: Names;
  criticalTests: number;
  /** A fixed number of trials, in place of sampling until the evidence decides. */
  trials?: number;
  fresh?: boolean;
  storesBaseline?: boolean;
  mostOpen?: number;
  effort: Effort;
  shards?: number;
}

function samplingPlanFor(
  testCase: Case,
  critical: boolean,
  { suite, trials, criticalTests, effort }: Terms,
): SamplingPlan {
  // Scripts and direct calls involve no model, so one trial says as much as many.
  const hasNoModel = testCase.script !== undefined || testCase.invoke !== undefined;
  const withModel = critical && !suite.abilities.canRunBaseline ? LASTING_FIRST_ROUND : SPENDING[effort].firstRound;
  const firstRound = trials ?? testCase.trials ?? (hasNoModel ? 1 : withModel);
  return { effort, firstRound, fixed: trials !== undefined || hasNoModel, critical, criticalTests };
}

function onBaselineFor(
  testCase: Case,
  paraphrase: number,
  baseCase: Case | undefined,
  terms: Terms,
): OnBaseline | undefined {
  const { suite, baseline, oldNames, fresh, storesBaseline } = terms;
  if (!baseline || !baseCase || (testCase.invoke && !baseCase.invoke)) return undefined;
  const translated = { ...renameTools(testCase, oldNames), id: baseCase.id, tools: baseCase.tools };
  const kept = keptTrials(baseline, baseCase, translated, paraphrase);
  const mayReuse = kept?.inputs !== undefined && suite.abilities.hasKnownInputs && !fresh;
  const asksForMore = (testCase.trials ?? 0) > Math.max(baseCase.trials ?? 0, kept?.traces.length ?? 0);
  const mustSample =
    fresh || storesBaseline || asksForMore || testCase.script !== undefined || testCase.invoke !== undefined;
  const reuse = asksForMore ? "topped-up" : "as-they-are";
  return {
    testCase: translated,
    tools: toolsFor(translated, baseline.suite.agent.tools),
    oldNames,
    canRepeat: baseline.suite.abilities.canRepeat,
    kept,
    steps: baseline.steps,
    history: baseline.histories?.get(baseCase.id) ?? [],
    reuse: mayReuse ? reuse : undefined,
    hasSameCode: baseline.hasSameCode,
    skipsIfUntouched: baseline.samples.size === 0 && suite.abilities.hasKnownInputs && !mustSample,
  };
}

function startCase(plan: CasePlan, terms: Terms): CaseEvidence {
  const { canRepeat } = terms.suite.abilities;
  const comparisonsOf = (testCase: Case | undefined, writtenOn: Comparison["writtenOn"]): Comparison[] => {
    if (!testCase) return [];
    const isGuard = writtenOn === "base";
    // A record does not say which paraphrase it answers.
    const openings = canRepeat ? testCase.openings : testCase.openings.slice(0, 1);
    return openings.map((_, paraphrase) => ({
      testCase,
      paraphrase,
      writtenOn,
      isUnedited: isGuard || plan.isUnedited,
      plan: samplingPlanFor(testCase, isGuard || plan.critical, terms),
      isInGroups: isGuard || (plan.critical && !plan.guard),
      onBaseline: onBaselineFor(testCase, paraphrase, plan.baseCase, terms),
    }));
  };
  const isNoLongerLive = plan.guard !== undefined && !canRepeat && terms.baseline?.suite.abilities.canRepeat === true;
  const guards = isNoLongerLive ? [] : comparisonsOf(plan.guard, "base");
  return { ...plan, isNoLongerLive, comparisons: [...comparisonsOf(plan.testCase, "head"), ...guards] };
}

/** The evidence before the first trial. */
export const startEvidence = (plans: readonly CasePlan[], terms: Terms): Evidence => ({
  cases: plans.map((plan) => startCase(plan, terms)),
  mostOpen: terms.mostOpen,
  allowsExperiments: terms.trials === undefined,
  effort: terms.effort,
  shards: terms.shards ?? 1,
});
