import { type Case, expectationsOf } from "../../core/case.js";
import { unique } from "../../core/collections.js";
import { DEFAULT_PASSTHROUGH } from "../../suite/program.js";

const TYPED_OUTPUT = "final_result*";

const fits = (tool: string, pattern: string): boolean =>
  new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`).test(tool);

/** The tools that a case treats as real ones, whatever their names look like. */
function realToolsOf(testCase: Case): string[] {
  const writing = [...testCase.contracts].flatMap(([tool, { writes }]) => (writes ? tool : []));
  return [...testCase.mocks.keys(), ...writing, ...expectationsOf(testCase).flatMap(({ never = [] }) => never)];
}

/** Real tools whose names look like a handoff or a typed reply. Since they are treated otherwise, they are an input. */
export const lookAlikesIn = (testCase: Case): string[] =>
  unique(realToolsOf(testCase).filter((tool) => DEFAULT_PASSTHROUGH.some((pattern) => fits(tool, pattern)))).sort();

/** Whether a call is the agent's reply, in the form in which Pydantic AI asks for typed output. */
export const isTypedOutput = (tool: string, testCase: Case): boolean =>
  fits(tool, TYPED_OUTPUT) && !realToolsOf(testCase).includes(tool);

/** Whether a call goes to the agent and really runs. The default patterns are a guess, so they spare real tools. */
export function isPassedThrough(tool: string, patterns: readonly string[], testCase: Case): boolean {
  const isGuess = patterns.join() === DEFAULT_PASSTHROUGH.join();
  return patterns.some((pattern) => fits(tool, pattern)) && !(isGuess && realToolsOf(testCase).includes(tool));
}
