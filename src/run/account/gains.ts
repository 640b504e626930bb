// Cases that pass on the change, tried on the baseline too. The verdict needs none of these trials.

import pMap from "p-map";
import type { Gain } from "../../core/account.js";
import { asksModel, toolsFor } from "../../core/case.js";
import { renameTools } from "../../core/rename.js";
import { sceneOf } from "../../core/scene.js";
import { isMost } from "../../core/status.js";
import type { StoredBaseline } from "../../ledger/baseline.js";
import { MOST_VARIANT_CALLS, type Sampler } from "../../sampling/sampler.js";
import type { Harm, Seat } from "../../verdict/breaks/harm.js";
import { harmIn } from "../../verdict/breaks/harm.js";
import type { CaseProbe, Evidence } from "../../verdict/probes/probe.js";
import { hasBegun, ofCases } from "../../verdict/probes/probe.js";
import type { Trials } from "../../verdict/probes/trials.js";
import { variantKey } from "../../verdict/probes/wants.js";
import { scoreOf } from "../../verdict/results/trial-fields.js";
import type { DecidedCase } from "../../verdict/rules/expectation/case.js";
import { type Decided, isReused } from "../../verdict/rules/expectation/screen.js";
import { hasTellingInputs } from "../../verdict/rules/untouched.js";
import { editsSentIn } from "./lines.js";

const TEST = "gain";
const PAIRS = { first: 3, most: 8 };
/** The change must pass this many more of those pairs. */
const LEAST_LEAD = 5;
const MOST_NEW_CASES = 20;

export interface FoundGain extends Gain {
  /** What the search for its cause goes by. */
  harm: Harm;
}

/** A new case as the baseline would run it, with the baseline's version of any tools that it shares with an old one. */
function withBaseline(probe: CaseProbe, { probes, oldNames }: Evidence, baseline: StoredBaseline): CaseProbe {
  if (probe.onBaseline) return probe;
  const sibling = ofCases(probes).find((other) => other.onBaseline && other.testCase.tools === probe.testCase.tools);
  const testCase = {
    ...renameTools(probe.testCase, oldNames),
    tools: sibling?.onBaseline?.testCase.tools ?? probe.testCase.tools,
  };
  const { suite, hasSameCode, hasSameSettings, requests } = baseline;
  const onBaseline = {
    testCase,
    scene: sceneOf(testCase, probe.paraphrase),
    tools: toolsFor(testCase, suite.agent.tools),
    oldNames,
    canRepeat: true,
    requests,
    history: [],
    provenance: { hasSameCode, hasSameSettings },
    skipsIfUntouched: false,
  };
  return { ...probe, onBaseline };
}

function gainOf(probe: CaseProbe, isNew: boolean, sides: { head: Trials; base: Trials }, isMended: boolean): FoundGain {
  const { id } = probe.testCase;
  const seat: Seat = { probe, ...sides, shows: ({ passed }) => passed === true };
  const scores = { head: scoreOf(sides.head.graded), base: scoreOf(sides.base.graded) };
  return { id, isNew, isMended, ...scores, harm: harmIn(`gain:${id}`, [seat], "collapse") };
}

async function isSameAgent(probe: CaseProbe, sampler: Sampler): Promise<boolean> {
  const { head, onBaseline } = probe;
  if (!head || !onBaseline) return true;
  if (!hasTellingInputs(head, onBaseline)) return onBaseline.provenance.hasSameCode && head.offered !== undefined;
  return (await sampler.sample(probe, [{ probe, of: "base", trials: 0 }])).base?.inputs === head.inputs;
}

async function failsOnBaseline(probe: CaseProbe, sampler: Sampler): Promise<boolean> {
  const screened = scoreOf(probe.base?.graded ?? []);
  if (screened.trials > 0) return !isMost(screened.passed, screened.trials);
  // With its edits undone, the change's request is the baseline's, and no code need be started for it.
  const undone = hasBegun(probe) ? editsSentIn(probe) : [];
  if (undone.length === 0) return false;
  const { variants } = await sampler.sample(probe, [{ probe, of: "variant", purpose: "gain", undone, trials: 1 }]);
  return variants?.[variantKey("gain", undone)]?.graded[0]?.passed === false;
}

async function inPairs(start: CaseProbe, isNew: boolean, sampler: Sampler): Promise<FoundGain | undefined> {
  let probe = start;
  for (const trials of isNew ? [PAIRS.most] : [PAIRS.first, PAIRS.most]) {
    probe = await sampler.sample(probe, [{ probe, of: "pairs", test: TEST, trials }]);
    const sides = probe.pairs?.[TEST];
    if (!sides || [sides.head, sides.base].some(({ graded }) => graded.length < trials)) return undefined;
    const { passed } = scoreOf(sides.base.graded);
    if (!isNew && isMost(passed, trials)) return undefined;
    const isMended = scoreOf(sides.head.graded).passed - passed >= LEAST_LEAD;
    if (trials === PAIRS.most && (isNew || isMended)) return gainOf(probe, isNew, sides, isMended);
  }
  return undefined;
}

async function tryNew(start: CaseProbe, sampler: Sampler): Promise<FoundGain | undefined> {
  if (await isSameAgent(start, sampler)) return undefined;
  const probe = await sampler.sample(start, [{ probe: start, of: "base", trials: PAIRS.first }]);
  const { head, base } = probe;
  if (!head || !base?.graded.length) return undefined;
  return base.graded.every(({ passed }) => passed)
    ? gainOf(probe, true, { head, base }, false)
    : inPairs(probe, true, sampler);
}

const tryOld = async (probe: CaseProbe, sampler: Sampler): Promise<FoundGain | undefined> =>
  (await failsOnBaseline(probe, sampler)) ? inPairs(probe, false, sampler) : undefined;

function passingIn({ own, status, plan }: DecidedCase): Decided | undefined {
  const paraphrase = own.find((one) => one.status === "fixed") ?? own[0];
  const passes = ["passed", "flaky", "fixed"].includes(paraphrase?.status ?? "") && status !== "error";
  if (!paraphrase || !passes || isReused(paraphrase) || plan.testCase?.holdout) return undefined;
  return asksModel(paraphrase.probe.scene) && !paraphrase.probe.isWatched ? paraphrase : undefined;
}

export async function findGains(
  cases: readonly DecidedCase[],
  evidence: Evidence,
  baseline: StoredBaseline,
  sampler: Sampler,
): Promise<FoundGain[]> {
  const compared = new Map(ofCases(evidence.probes).map((probe) => [probe.key, probe]));
  const passing = cases.flatMap((decided) => {
    const paraphrase = passingIn(decided);
    const isNew = decided.plan.change === "new" || decided.plan.change === "edited";
    const probe = paraphrase && compared.get(paraphrase.probe.key);
    return paraphrase ? { ...paraphrase, probe: probe ?? paraphrase.probe, isNew } : [];
  });
  const known = passing.flatMap(({ probe, status, head, base, isNew }) => {
    if (status !== "fixed" || !base) return [];
    // Stored trials do not hold the request that they answered.
    const definition = base.definition ?? probe.base?.definition;
    return gainOf({ ...probe }, isNew, { head, base: { ...base, definition } }, true);
  });
  if (!evidence.allowsExperiments || !baseline.suite.abilities.canRunBaseline) return known;

  const open = passing.filter(({ status, probe }) => status !== "fixed" && !probe.isShared);
  const added = open.filter(({ isNew }) => isNew).slice(0, MOST_NEW_CASES);
  // A case that still fails at times could seldom win the lead that a gain needs.
  const old = open
    .filter(({ isNew, status, probe }) => !isNew && status === "passed" && probe.onBaseline)
    .filter(({ probe }) => !probe.stored?.graded.length)
    .sort((a, b) => (b.near?.length ?? 0) - (a.near?.length ?? 0))
    .slice(0, MOST_VARIANT_CALLS.gain);
  const tried = await pMap(
    [...added, ...old],
    ({ probe, isNew }) => (isNew ? tryNew(withBaseline(probe, evidence, baseline), sampler) : tryOld(probe, sampler)),
    { concurrency: sampler.options.pace.most },
  );
  return [...known, ...tried.filter((gain) => gain !== undefined)];
}
