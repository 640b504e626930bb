import type { AgentSpec, Definition } from "../core/agent.js";
import type { Scene } from "../core/scene.js";
import { GREETING } from "../core/scene.js";
import type { LoadedSuite } from "../core/suite.js";
import type { Tool } from "../core/tool.js";
import type { Ungraded } from "../core/trace.js";
import { errorPatternOf } from "../suite/agent-parts.js";
import type { Workspace } from "../workspace/workspace.js";
import { codeAgent } from "./code/agent.js";
import { withDirectCases } from "./direct.js";
import { modelAgent } from "./model.js";
import { realToolsOf, type WithRealTools } from "./real-tools.js";
import { recordedAgent } from "./recorded/agent.js";
import type { Agent, Prepared } from "./types.js";

async function agentOf(
  suite: LoadedSuite,
  workspace: Workspace,
  real?: WithRealTools,
  base?: AgentSpec,
): Promise<Agent | undefined> {
  const { agent, files } = suite;
  const errorPattern = errorPatternOf(agent, base);
  if (agent.kind === "traces") {
    const tools = agent.tools ?? base?.tools;
    return recordedAgent({ ...suite, agent: { ...agent, tools } }, files.traces, errorPattern);
  }
  if (agent.kind === "model") return modelAgent(agent, files.access, workspace.providers, real);
  if (agent.kind === "tools" || !files.program) return undefined;
  return codeAgent(agent, { ...files, program: files.program }, workspace, errorPattern);
}

/**
 * Starts the suite's agent, and has it ended when the workspace closes. What tells the baseline's agent, `base`, that a
 * call went wrong holds for this one too, so that a change cannot drop it.
 */
export async function startAgent(suite: LoadedSuite, workspace: Workspace, base?: AgentSpec): Promise<Agent> {
  const real = realToolsOf(suite, workspace);
  const agent = withDirectCases(await agentOf(suite, workspace, real, base), suite, real);
  workspace.onClose(() => agent.end?.());
  return agent;
}

/** What an agent sends for a bare greeting, or for another opening. No model is called. */
export async function greet(agent: Agent, scene = GREETING): Promise<Definition | undefined> {
  const prepared = await agent.prepare(scene);
  return prepared.definition ?? prepared.firstRequest?.();
}

/** An agent may ask a model something else before it offers any tool, as a router does. */
export const rehearsedWithTools = async ({ rehearsedRequests }: Prepared): Promise<Definition | undefined> =>
  (await rehearsedRequests?.())?.find(({ tools }) => tools.length > 0);

/** The tools that the suite lists, or else those that the agent offers when it is given this scene, or why it offers none. */
export async function toolsOfAgent(
  workspace: Workspace,
  scene: Scene = GREETING,
): Promise<{ tools?: Tool[]; provider?: string; why?: Ungraded }> {
  const { suite } = workspace;
  if (suite.agent.tools || !suite.abilities.canVary) return { tools: suite.agent.tools };
  const agent = await startAgent(suite, workspace);
  const look = (): Promise<Prepared> => agent.prepare({ ...scene, without: [] });
  const first = await look();
  // An agent that crashes is given up on, with its reason, at the second start.
  const prepared = first.offered ? first : await look();
  const { offered, definition, source } = prepared;
  const later = offered ? undefined : await rehearsedWithTools(prepared);
  return {
    tools: offered ?? later?.tools,
    provider: (definition ?? later)?.provider,
    why: source.kind === "unavailable" ? source.why : undefined,
  };
}
