// The parts of an agent's settings that only some kinds of agent have.
import type { AgentSpec } from "../core/agent.js";
import { compilePattern, type Pattern } from "../core/pattern.js";

export const providerOf = (agent: AgentSpec): string | undefined =>
  agent.kind === "model" ? agent.provider : undefined;

export function errorPatternOf(agent: AgentSpec): Pattern | undefined {
  const written = "errorPattern" in agent ? agent.errorPattern : undefined;
  return written === undefined ? undefined : compilePattern(written);
}

export const withoutPrompt = (agent: AgentSpec): AgentSpec =>
  agent.kind === "model" ? { ...agent, system: undefined, params: {} } : agent;

export const volatileOf = (agent: AgentSpec): string[] => ("volatile" in agent && agent.volatile) || [];
