import type { Access, ModelAgent } from "../core/agent.js";
import { toolsFor } from "../core/case.js";
import { once } from "../core/collections.js";
import type { StoredTrials } from "../core/report.js";
import type { LoadedSuite, Suite } from "../core/suite.js";
import { traced, type Ungraded, ungraded } from "../core/trace.js";
import { isSameCode } from "../system/code.js";
import { matchingTrials } from "../verdict/stored.js";
import { modelAgent, replayCaptured } from "./model.js";
import { type Agent, CANNOT_VARY, ONLY_ONE_DEPLOYMENT, unavailable } from "./types.js";
import type { Workspace } from "./workspace.js";

export interface LoadedAndStarted {
  suite: LoadedSuite;
  agent: Agent;
}

/** What a report keeps of its agent. */
export interface StoredAgent {
  suite: Suite;
  samples: ReadonlyMap<string, StoredTrials[]>;
  /** Loads the report's commit, or says why it cannot. */
  loadCommit(): Promise<LoadedAndStarted | Ungraded>;
}

function failingWith(why: Ungraded): Agent {
  return { prepare: async () => unavailable(why) };
}

function recordsOf({ suite, samples }: StoredAgent): Agent {
  const missing = [ungraded("unrecorded", "It has no record of this case.")];
  return {
    async prepare(testCase) {
      const attempts = traced(samples.get(testCase.id)?.[0]?.traces ?? []);
      const tools = toolsFor(testCase, suite.agent.tools);
      return { tools, source: { kind: "recorded", attempts: attempts.length > 0 ? attempts : missing } };
    },
  };
}

/** The change's headers and provider module are borrowed only where they are provably the baseline's own. */
function borrowedAccess({ headersDigest, code }: ModelAgent, { agent, files }: LoadedSuite): Access | undefined {
  const head = agent.kind === "model" ? agent : undefined;
  if (headersDigest && headersDigest !== head?.headersDigest) return undefined;
  if (code && code !== head?.code) return undefined;
  const { headers, missing } = headersDigest ? files.access : { headers: {}, missing: undefined };
  return { headers, missing, module: code ? files.access.module : undefined };
}

async function fromCommit({ suite, loadCommit }: StoredAgent): Promise<Agent> {
  const loaded = await loadCommit();
  if (!("agent" in loaded)) return failingWith(loaded);
  const [then, now] = [suite.agent, loaded.suite.agent];
  if ("loop" in then && "loop" in now && !isSameCode(then.code, now.code))
    return failingWith(ungraded("rejected", "Its commit does not hold the code that its report was made with."));
  return loaded.agent;
}

/** The stored definition is the one to run: it holds what the environment and --model gave at the time. */
async function fromDefinition(spec: ModelAgent, stored: StoredAgent, { suite, providers }: Workspace): Promise<Agent> {
  const access = borrowedAccess(spec, suite);
  if (access) return modelAgent(spec, access, providers);
  const loaded = await stored.loadCommit();
  return "agent" in loaded ? modelAgent(spec, loaded.suite.files.access, providers) : failingWith(loaded);
}

/** The agent of a report: from what it stores if that is all there is to it, or else from its commit. */
export function storedAgent(stored: StoredAgent, workspace: Workspace): Agent {
  const { suite, samples } = stored;
  const spec = suite.agent;
  if (!suite.abilities.canRepeat) return recordsOf(stored);
  if (!suite.abilities.canRunBaseline) return ONLY_ONE_DEPLOYMENT;

  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const withFiles = once(() => fromCommit(stored));
  const usual = spec.kind === "model" ? once(() => fromDefinition(spec, stored, workspace)) : withFiles;
  return {
    async prepare(testCase, paraphrase) {
      const captured = matchingTrials(samples.get(testCase.id), cases.get(testCase.id), testCase, paraphrase)?.captured;
      if (captured) return replayCaptured(captured, workspace.providers, testCase, paraphrase);
      const needsFiles = testCase.invoke !== undefined || testCase.script !== undefined;
      return (await (needsFiles ? withFiles() : usual())).prepare(testCase, paraphrase);
    },
    async vary(definition, testCase, paraphrase) {
      return (await (await usual()).vary?.(definition, testCase, paraphrase)) ?? CANNOT_VARY;
    },
  };
}
