import type { Workspace } from "../baseline/types.js";
import type { LoadedSuite } from "../suite/types.js";
import { modelAgent } from "./model.js";
import { recordedAgent } from "./recorded/agent.js";
import type { Agent } from "./types.js";

export async function openAgent(suite: LoadedSuite, { providers }: Workspace): Promise<Agent> {
  const { agent, files } = suite;
  if (agent.kind === "traces") return recordedAgent(suite, agent, files.traces);
  return modelAgent(agent, files.access, providers);
}
