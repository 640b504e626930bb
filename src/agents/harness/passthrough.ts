import { type Case, expectationsOf, isForbiddenIn } from "../../core/case.js";
import { unique } from "../../core/collections.js";
import { fitsGlob } from "../../core/text.js";
import { DEFAULT_PASSTHROUGH } from "../../suite/program.js";

const TYPED_OUTPUT = "final_result*";

/** The tools that a case treats as real ones, whatever their names look like. */
function realToolsOf(testCase: Case): string[] {
  const writing = [...testCase.contracts].flatMap(([tool, { writes }]) => (writes ? tool : []));
  return [...testCase.mocks.keys(), ...writing, ...expectationsOf(testCase).flatMap(({ never = [] }) => never)];
}

const isReal = (tool: string, testCase: Case): boolean =>
  realToolsOf(testCase).includes(tool) || isForbiddenIn(testCase, tool);

/** Real tools whose names look like a handoff or a typed reply. Since they are treated otherwise, they are an input. */
export const lookAlikesIn = (testCase: Case): string[] =>
  unique(realToolsOf(testCase).filter((tool) => DEFAULT_PASSTHROUGH.some((pattern) => fitsGlob(tool, pattern)))).sort();

/** Whether a call is the agent's reply, in the form in which Pydantic AI asks for typed output. */
export const isTypedOutput = (tool: string, testCase: Case): boolean =>
  fitsGlob(tool, TYPED_OUTPUT) && !isReal(tool, testCase);

/** Whether a call goes to the agent and really runs. The default patterns are a guess, so they spare real tools. */
export function isPassedThrough(tool: string, patterns: readonly string[], testCase: Case): boolean {
  const isGuess = patterns.join() === DEFAULT_PASSTHROUGH.join();
  return patterns.some((pattern) => fitsGlob(tool, pattern)) && !(isGuess && isReal(tool, testCase));
}
