// Damages the agent one way at a time, and runs the cases near each damage.

import pMap from "p-map";
import { startAgent } from "../agents/start.js";
import type { Agent } from "../agents/types.js";
import { asksModel, isOutline } from "../core/case.js";
import type { Edit } from "../core/edit.js";
import { InputError } from "../core/errors.js";
import type { MutantPlan, MutantResult } from "../core/mutant.js";
import type { RunOptions } from "../core/options.js";
import type { Usage } from "../core/report.js";
import type { Ungraded } from "../core/trace.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quotingOthers } from "../report/words/quote.js";
import type { Sampler } from "../sampling/sampler.js";
import { firstParaphrases, sampleEach, samplerFor } from "../sampling/start.js";
import type { CaseProbe } from "../verdict/probes/probe.js";
import { NOT_BEGUN } from "../verdict/probes/trials.js";
import { variantKey } from "../verdict/probes/wants.js";
import { learnSecrets, type Workspace, withWorkspace } from "../workspace/workspace.js";
import { isSound, type Mutant, planMutants, planOf, TRIALS } from "./mutants.js";

export interface MutateOptions extends RunOptions {
  /** Told before any model is called, and again if the first trials show more of the agent. */
  onPlan(plan: MutantPlan): void;
  isDryRun?: boolean;
}

export interface Mutated {
  mutants: MutantResult[];
  /** The cases that fail some trials of the undamaged agent, and so can notice nothing. */
  unsound: string[];
  /** Why no trial at all could be graded. */
  obstacle?: string;
  usage: Usage;
}

async function notices(sampler: Sampler, control: CaseProbe, undone: Edit[]): Promise<boolean | Ungraded> {
  let probe = control;
  for (const trials of [TRIALS.first, TRIALS.most]) {
    probe = await sampler.sample(probe, [{ probe, of: "variant", purpose: "mutant", undone, trials }]);
    const { graded, ungraded } = probe.variants?.[variantKey("mutant", undone)] ?? NOT_BEGUN;
    if (ungraded[0]) return ungraded[0];
    if (graded.filter(({ passed }) => passed).length > TRIALS.most - TRIALS.failing) return false;
  }
  return true;
}

async function tryMutant(
  sampler: Sampler,
  { damage, near, isTouched }: Mutant,
  word: (why: Ungraded) => string,
): Promise<MutantResult> {
  const sound = near.filter(({ probe }) => isSound(probe));
  let why = near.map(({ probe }) => probe.head?.ungraded[0]).find(Boolean);
  for (const [index, { probe, edits }] of sound.entries()) {
    const seen = await notices(sampler, probe, edits);
    const by = { id: probe.testCase.holdout ? undefined : probe.testCase.id, critical: probe.plan.critical };
    if (seen === true) return { damage, fate: "noticed", cases: index + 1, by };
    if (seen !== false) why = seen;
  }
  const cases = sound.length;
  if (why) return { damage, fate: "undecided", cases, reason: word(why) };
  if (cases === 0 && near.length > 0)
    return {
      damage,
      fate: "undecided",
      cases,
      reason: "The cases that test it fail some trials of the undamaged agent.",
    };
  return { damage, fate: isTouched ? "shrugged" : "untouched", cases };
}

const CANNOT_DAMAGE = new InputError(
  "mutate has to change what the model is sent, and it does not see this agent's model requests.",
  "Use it with a provider, a command or a server.",
);

async function mutateIn(
  workspace: Workspace,
  { only = [], onPlan, onProgress, isDryRun }: MutateOptions,
): Promise<Mutated> {
  const { suite, secrets, providers } = workspace;
  const { concurrency, meter } = providers.options;
  if (!suite.abilities.canRepeat) throw CANNOT_DAMAGE;
  const agent = await startAgent(suite, workspace);
  // The plan comes before any spending, so the start that shows the agent's request must not be a trial.
  const prepare: Agent["prepare"] = (scene) => agent.prepare(scene, false);
  const sampler = samplerFor(workspace, { ...agent, prepare });
  const plans = firstParaphrases(suite, only).filter(({ testCase }) => asksModel(testCase) && !isOutline(testCase));
  if (plans.length === 0) throw new InputError("No case asks the model anything.", "Add one with a prompt.");
  const word = (why: Ungraded): string => ungradedText(why, quotingOthers(workspace));

  const begun = await sampleEach(sampler, plans, 0);
  const announced = planOf(begun, planMutants(begun));
  onPlan(announced);
  if (isDryRun) return { mutants: [], unsound: [], usage: meter.usage };

  const cases = await sampleEach(sampler, begun, TRIALS.control);
  const why = cases.map((probe) => probe.head?.ungraded[0]).find(Boolean);
  if (why && cases.every((probe) => !probe.head?.graded.length))
    return { mutants: [], unsound: [], obstacle: word(why), usage: meter.usage };
  const planned = planMutants(cases);
  if (planned.length === 0) throw CANNOT_DAMAGE;
  if (planned.length > announced.mutants) onPlan(planOf(cases, planned));

  let done = 0;
  const tryOne = async (mutant: Mutant): Promise<MutantResult> => {
    const result = await tryMutant(sampler, mutant, word);
    onProgress?.({ done: ++done, total: planned.length, ...meter.usage });
    return result;
  };
  const mutants = await pMap(planned, tryOne, { concurrency });
  learnSecrets(workspace);
  const unsound = cases.filter((probe) => probe.head?.graded.some(({ passed }) => !passed));
  return {
    mutants: mutants.map((result) => ({ ...result, ...secrets.mask({ damage: result.damage, by: result.by }) })),
    unsound: unsound.map(({ testCase: { id, holdout } }) => (holdout ? "a holdout case" : secrets.text(id))),
    usage: meter.usage,
  };
}

export const mutateSuite = (options: MutateOptions): Promise<Mutated> =>
  withWorkspace({ ...options, skipsTraffic: true }, (workspace) => mutateIn(workspace, options));
