import pMap from "p-map";
import { withLoggedRequests } from "../agents/logged.js";
import type { Agent } from "../agents/types.js";
import type { RunOptions } from "../core/options.js";
import type { Suite } from "../core/suite.js";
import { Judge } from "../providers/judge.js";
import { planRun } from "../verdict/probes/of-cases.js";
import type { CaseProbe } from "../verdict/probes/probe.js";
import { ofCases } from "../verdict/probes/probe.js";
import type { Author } from "../workspace/held.js";
import type { Workspace } from "../workspace/workspace.js";
import { Checks } from "./checks.js";
import { type Participants, Sampler } from "./sampler.js";

type Others = { base?: Author & { agent: Agent; judge?: Judge } } & Omit<Participants, "agents" | "judges" | "checks">;

export function samplerFor(workspace: Workspace, agent: Agent, { base, ...rest }: Others = {}): Sampler {
  const { suite, providers } = workspace;
  const { judge } = suite.files;
  const judges = { head: judge && new Judge(judge.spec, judge.access, providers), base: base?.judge };
  const agents = {
    head: withLoggedRequests(agent, workspace),
    base: base && withLoggedRequests(base.agent, workspace),
  };
  const checks = new Checks(workspace, base);
  return new Sampler({ agents, judges, checks, ...rest }, providers.options);
}

/** The first paraphrase of each case, for a command that compares nothing. */
export const firstParaphrases = (suite: Suite, only?: string[]): CaseProbe[] =>
  ofCases(planRun(suite, undefined, { only }).probes).filter(({ paraphrase }) => paraphrase === 0);

/** Gives the change this many trials in each probe. */
export function sampleEach(
  sampler: Sampler,
  probes: readonly CaseProbe[],
  trials: number,
  onProgress?: RunOptions["onProgress"],
): Promise<CaseProbe[]> {
  const { pace, meter } = sampler.options;
  let done = 0;
  const sample = async (probe: CaseProbe): Promise<CaseProbe> => {
    const sampled = await sampler.sample(probe, [{ probe, of: "head", trials }]);
    onProgress?.({ done: ++done, total: probes.length, ...meter.usage });
    return sampled;
  };
  return pMap(probes, sample, { concurrency: pace.most });
}
