import type { Access, ModelAgent } from "../core/agent.js";
import { asksModel, gradesReply, toolsFor } from "../core/case.js";
import { once } from "../core/collections.js";
import type { StoredTrials } from "../core/report.js";
import type { LoadedSuite, Suite } from "../core/suite.js";
import { isUngraded, traced, type Ungraded, ungraded } from "../core/trace.js";
import { matchingTrials } from "../ledger/baseline.js";
import { isSameCode } from "../system/watch/code.js";
import type { Workspace } from "../workspace/workspace.js";
import { definerOf, modelAgent, replayCaptured } from "./model.js";
import { type Agent, CANNOT_VARY, failingWith, ONLY_ONE_DEPLOYMENT } from "./types.js";

export interface LoadedAndStarted {
  suite: LoadedSuite;
  agent: Agent;
}

/** What a report keeps of its agent. */
export interface StoredAgent {
  suite: Suite;
  samples: ReadonlyMap<string, StoredTrials[]>;
  /** The change's provider module may stand for the baseline's, if their digests are equal too. */
  mayBorrowCode: boolean;
  /** Loads the report's commit, or says why it cannot. */
  loadCommit(): Promise<LoadedAndStarted | Ungraded>;
}

function recordsOf({ suite, samples }: StoredAgent): Agent {
  const missing = [ungraded("unrecorded", "It has no record of this case.")];
  return {
    async prepare(scene) {
      const attempts = traced(samples.get(scene.id)?.[0]?.traces ?? []);
      const tools = toolsFor(scene, suite.agent.tools);
      return { tools, source: { kind: "recorded", attempts: attempts.length > 0 ? attempts : missing } };
    },
  };
}

/** The change's headers and provider module are borrowed only where they are provably the baseline's own. */
function borrowedAccess(
  { headersDigest, code }: ModelAgent,
  { agent, files }: LoadedSuite,
  mayBorrowCode: boolean,
): Access | undefined {
  const head = agent.kind === "model" ? agent : undefined;
  if (headersDigest && headersDigest !== head?.headersDigest) return undefined;
  if (code && (code !== head?.code || !mayBorrowCode)) return undefined;
  const { headers, missing } = headersDigest ? files.access : { headers: {}, missing: undefined };
  return { headers, missing, module: code ? files.access.module : undefined };
}

async function fromCommit({ suite, loadCommit }: StoredAgent): Promise<Agent> {
  const loaded = await loadCommit();
  if (isUngraded(loaded)) return failingWith(loaded);
  const then = suite.agent;
  const now = loaded.suite.agent;
  if ("loop" in then && "loop" in now && !isSameCode(then.code, now.code))
    return failingWith(ungraded("unprepared", "Its commit does not hold the code that its report was made with."));
  return loaded.agent;
}

/** The stored definition is the one to run: it holds what the environment and --model gave at the time. */
async function fromDefinition(spec: ModelAgent, stored: StoredAgent, { suite, providers }: Workspace): Promise<Agent> {
  const access = borrowedAccess(spec, suite, stored.mayBorrowCode);
  // Tools that really run are those of its commit.
  if (access && !spec.passthrough) return modelAgent(spec, access, providers);
  const loaded = await stored.loadCommit();
  if (isUngraded(loaded)) return failingWith(loaded);
  const { agent } = loaded;
  // Through the commit's own agent, so that its module is prepared and checked like any other.
  const definitionFor = definerOf(spec);
  const prepare: Agent["prepare"] = async (scene) =>
    (await agent.vary?.(definitionFor(scene), scene)) ?? agent.prepare(scene);
  return { prepare, vary: agent.vary };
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
    async prepare(scene) {
      const prepared = await (await (asksModel(scene) ? usual() : withFiles())).prepare(scene);
      // Its code is started again, since a request may hold a date. Only where that cannot be done does the stored one stand.
      const captured = matchingTrials(samples.get(scene.id), cases.get(scene.id), scene)?.captured;
      const standsIn = captured && !prepared.offered && !gradesReply(scene);
      return standsIn ? replayCaptured(captured, workspace.providers, scene) : prepared;
    },
    async vary(definition, scene) {
      return (await (await usual()).vary?.(definition, scene)) ?? CANNOT_VARY;
    },
  };
}
