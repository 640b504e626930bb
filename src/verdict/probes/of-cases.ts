import { letsRun } from "../../core/agent.js";
import { asksModel, type Case, toolsFor } from "../../core/case.js";
import { TRAFFIC } from "../../core/decision.js";
import type { Obstacle } from "../../core/diagnosis.js";
import type { Effort } from "../../core/effort.js";
import { toolsNamedBy } from "../../core/named-tools.js";
import type { RunOptions } from "../../core/options.js";
import { inverse, type Names, renameTools } from "../../core/rename.js";
import { sceneOf } from "../../core/scene.js";
import type { Suite } from "../../core/suite.js";
import { keptTrials, type StoredBaseline } from "../../ledger/baseline.js";
import { mayStand } from "../../ledger/trust.js";
import { falseBlocksFor } from "../statistics/false-blocks.js";
import { type SamplingPlan, SPENDING } from "../statistics/spending.js";
import { type CasePlan, criticalTestsOf, effortFor, oldNamesOf, planCases, select } from "./line-up.js";
import type { CaseProbe, Evidence, Side } from "./probe.js";

// An agent whose baseline can never be sampled again has more of its trials stored.
const LASTING_FIRST_ROUND = 10;

/** What whoever starts a run asks of it. */
export interface Asked extends Pick<RunOptions, "only" | "shard" | "failOn" | "effort" | "trials" | "fresh"> {
  /** Its report is to be the baseline of later runs, and blocks nothing. */
  storesBaseline?: boolean;
  acceptedIn?(testCase: Pick<Case, "id" | "tags">): CaseProbe["accepted"];
  mostOpen?: number;
}

interface Terms extends Asked {
  suite: Suite;
  baseline?: StoredBaseline;
  oldNames: Names;
  criticalTests: number;
  effort: Effort;
}

function samplingPlanFor(
  testCase: Case,
  critical: boolean,
  { suite, trials, criticalTests, effort }: Terms,
): SamplingPlan {
  // Scripts and direct calls involve no model, so one trial says as much as many.
  const hasNoModel = !asksModel(testCase);
  const withModel = critical && !suite.abilities.canRunBaseline ? LASTING_FIRST_ROUND : SPENDING[effort].firstRound;
  const firstRound = trials ?? testCase.trials ?? (hasNoModel ? 1 : withModel);
  return { effort, firstRound, fixed: trials !== undefined || hasNoModel, critical, criticalTests };
}

function onBaselineFor(
  testCase: Case,
  paraphrase: number,
  baseCase: Case | undefined,
  terms: Terms,
): CaseProbe["onBaseline"] {
  const { suite, baseline, oldNames, fresh, storesBaseline } = terms;
  if (!baseline || !baseCase || (testCase.invoke && !baseCase.invoke)) return undefined;
  const translated = {
    ...renameTools(testCase, oldNames),
    id: baseCase.id,
    tools: baseCase.tools,
    instructions: baseCase.instructions,
  };
  const scene = sceneOf(translated, paraphrase);
  const kept = keptTrials(baseline, baseCase, scene);
  const provenance = {
    hasSameCode: baseline.hasSameCode,
    hasSameSettings: baseline.hasSameSettings,
    wantsFresh: fresh,
  };
  const mayReuse =
    (kept?.inputs ?? kept?.tapes) !== undefined && suite.abilities.hasKnownInputs && mayStand(provenance);
  const asksForMore = (testCase.trials ?? 0) > Math.max(baseCase.trials ?? 0, kept?.traces.length ?? 0);
  const mustSample = fresh || storesBaseline || asksForMore || !asksModel(testCase);
  const reuse = asksForMore ? "topped-up" : "as-they-are";
  return {
    testCase: translated,
    scene,
    tools: toolsFor(translated, baseline.suite.agent.tools),
    oldNames,
    canRepeat: baseline.suite.abilities.canRepeat,
    kept,
    requests: baseline.requests,
    history: baseline.histories?.get(baseCase.id) ?? [],
    reuse: mayReuse ? reuse : undefined,
    provenance,
    skipsIfUntouched: baseline.samples.size === 0 && suite.abilities.hasKnownInputs && !mustSample,
  };
}

function lostGuardOf(
  { guard, baseCase, critical }: CasePlan,
  { suite, baseline, oldNames }: Terms,
): Obstacle | undefined {
  if (!baseline || !baseCase) return undefined;
  if (guard && !suite.abilities.canRepeat && baseline.suite.abilities.canRepeat)
    return { code: "guard-no-longer-live" };
  if (baseline.hasSameCode || !(guard || critical)) return undefined;
  // The baseline's rule cannot be used: it would run a real tool that the suite no longer names.
  const newNames = inverse(oldNames);
  const tool = toolsNamedBy(baseCase, undefined).expects.find(
    (name) => letsRun(baseline.suite.agent, name) && !letsRun(suite.agent, newNames.get(name) ?? name),
  );
  return tool === undefined ? undefined : { code: "guard-no-longer-runs", tool };
}

function withLostGuard(plan: CasePlan, terms: Terms): CasePlan {
  const lostGuard = lostGuardOf(plan, terms);
  return lostGuard ? { ...plan, lostGuard, change: plan.change ?? "edited" } : plan;
}

function probesOf(plan: CasePlan, writtenOn: Side, terms: Terms): CaseProbe[] {
  const isGuard = writtenOn === "base";
  const testCase = isGuard ? plan.guard : plan.testCase;
  if (!testCase || (isGuard && plan.lostGuard)) return [];
  // What a push to main breaks was let through on its pull request. A fresh run is there to look for drift.
  const isMerged = terms.storesBaseline === true && !terms.fresh;
  // A record does not say which paraphrase it answers.
  const openings = terms.suite.abilities.canRepeat ? testCase.openings : testCase.openings.slice(0, 1);
  return openings.map((_, paraphrase) => ({
    kind: "case",
    key: [testCase.id, writtenOn, paraphrase],
    scene: sceneOf(testCase, paraphrase),
    stage: plan.critical || plan.guard ? "critical" : "other",
    testCase,
    paraphrase,
    writtenOn,
    isUnedited: isGuard || plan.isUnedited,
    isWatched: testCase.model !== undefined && !testCase.critical,
    plan: samplingPlanFor(testCase, isGuard || plan.critical, terms),
    isInGroups: !isMerged && (isGuard || (plan.critical && !plan.guard)),
    accepted: isMerged ? "any" : terms.acceptedIn?.(testCase),
    onBaseline: onBaselineFor(testCase, paraphrase, plan.baseCase, terms),
  }));
}

/** The evidence before the first trial. It starts no agent and calls no model. */
export function planRun(suite: Suite, baseline?: StoredBaseline, asked: Asked = {}): Evidence {
  const { only = [], shard, failOn, trials, mostOpen } = asked;
  const oldNames = oldNamesOf(suite, baseline?.suite);
  const plans = planCases(suite, baseline?.suite, oldNames, failOn === "any");
  const effort = effortFor(asked.effort, suite, baseline?.suite);
  const terms = { ...asked, suite, baseline, oldNames, criticalTests: criticalTestsOf(plans), effort };
  const hasTraffic = (suite.traffic ?? baseline?.suite.traffic) !== undefined;
  const cases = select(plans, only, shard, hasTraffic ? [TRAFFIC] : []).map((plan) => withLostGuard(plan, terms));
  const probes = cases.flatMap((plan) => [...probesOf(plan, "head", terms), ...probesOf(plan, "base", terms)]);
  const falseBlocks = falseBlocksFor(shard?.total ?? 1, hasTraffic);
  return { cases, probes, oldNames, mostOpen, allowsExperiments: trials === undefined, effort, falseBlocks };
}
