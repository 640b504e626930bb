import type { LoadedSuite } from "../core/suite.js";
import { withDirectCases } from "./direct.js";
import { modelAgent } from "./model.js";
import { recordedAgent } from "./recorded/agent.js";
import type { Agent } from "./types.js";
import type { Workspace } from "./workspace.js";

async function agentOf(suite: LoadedSuite, workspace: Workspace): Promise<Agent | undefined> {
  const { agent, files } = suite;
  if (agent.kind === "traces") return recordedAgent(suite, agent, files.traces);
  if (agent.kind === "model") return modelAgent(agent, files.access, workspace.providers);
  if (agent.kind === "tools" || !files.program) return undefined;
  return (await import("./code/agent.js")).codeAgent(agent, files, files.program, workspace);
}

export const openAgent = async (suite: LoadedSuite, workspace: Workspace): Promise<Agent> =>
  withDirectCases(await agentOf(suite, workspace), suite, workspace);
