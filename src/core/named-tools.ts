import type { Staging } from "./case.js";
import { type Case, expectationsOf, isForbiddenIn, isOutline } from "./case.js";
import { unique } from "./collections.js";
import type { NamedTools } from "./report.js";
import type { Tool } from "./tool.js";

/** The tools that a case names. Where the agent's tools are not known, a `never` is taken at its word. */
export function toolsNamedBy(
  testCase: Staging & Partial<Pick<Case, "openings">>,
  tools: readonly Pick<Tool, "name">[] | undefined,
): NamedTools {
  if (isOutline({ openings: testCase.openings ?? [] })) return { expects: [], forbids: [] };
  const branches = expectationsOf(testCase);
  const counted = (isWanted: boolean): string[] =>
    branches.flatMap(({ counts = [] }) =>
      counts.flatMap(([name, matcher]) => ((matcher !== 0) === isWanted ? name : [])),
    );
  const never = branches.flatMap((branch) => branch.never ?? []);
  const forbidden =
    tools && never.length > 0 ? tools.map(({ name }) => name).filter((name) => isForbiddenIn(testCase, name)) : never;
  return {
    expects: unique([
      ...branches.flatMap(({ slots = [], first = [] }) => [...slots.flatMap((slot) => slot.tools), ...first]),
      ...counted(true),
      ...(testCase.invoke ? [testCase.invoke.tool] : []),
    ]),
    forbids: unique([...forbidden, ...counted(false)]),
  };
}
