import { startAgent } from "../agents/start.js";
import type { Case } from "../core/case.js";
import type { RunOptions } from "../core/options.js";
import { firstParaphrases, sampleEach, samplerFor } from "../sampling/start.js";
import type { Trials } from "../verdict/probes/trials.js";
import { learnSecrets, type Workspace } from "../workspace/workspace.js";

const USUAL_TRIALS = 5;

/** Runs the first paraphrase of cases that the suite does not have yet. */
export async function trialsOf(
  cases: Case[],
  workspace: Workspace,
  { trials = USUAL_TRIALS, onProgress }: RunOptions,
): Promise<(Trials | undefined)[]> {
  const suite = { ...workspace.suite, cases };
  const sampler = samplerFor(workspace, await startAgent(suite, workspace));
  const sampled = await sampleEach(sampler, firstParaphrases(suite), trials, onProgress);
  learnSecrets(workspace);
  return sampled.map(({ head }) => head);
}
