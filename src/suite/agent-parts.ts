// The parts of an agent's settings that only some kinds of agent have.
import type { AgentSpec } from "../core/agent.js";
import { unique } from "../core/collections.js";
import { asList } from "../core/json.js";
import { compilePattern, type TextTest } from "../core/pattern.js";

/** Tells a failed call by the `errorPattern` of any of these agents. */
export function errorPatternOf(...agents: (AgentSpec | undefined)[]): TextTest | undefined {
  const written = agents.flatMap((agent) => (agent && "errorPattern" in agent ? asList(agent.errorPattern) : []));
  const patterns = unique(written).map(compilePattern);
  return patterns.length > 0 ? { test: (text) => patterns.some((pattern) => pattern.test(text)) } : undefined;
}

export const volatileOf = (agent: AgentSpec): string[] => ("volatile" in agent && agent.volatile) || [];
