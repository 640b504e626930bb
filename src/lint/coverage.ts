import { type Case, expectationsOf, isForbiddenIn, isOutline } from "../core/case.js";
import type { Tool } from "../core/tool.js";

export interface Coverage {
  tool: string;
  /** Cases that expect it. */
  positive: number;
  /** Cases that forbid it by name. */
  negative: number;
  critical: number;
}

export function coverageOf(tools: readonly Pick<Tool, "name">[], cases: readonly Case[]): Coverage[] {
  const coverage = new Map(tools.map(({ name }) => [name, { tool: name, positive: 0, negative: 0, critical: 0 }]));
  for (const testCase of cases.filter((item) => !isOutline(item))) {
    const branches = expectationsOf(testCase);
    const counted = (isWanted: boolean): string[] =>
      branches.flatMap(({ counts = [] }) =>
        counts.flatMap(([name, matcher]) => ((matcher !== 0) === isWanted ? name : [])),
      );
    const positive = new Set([
      ...branches.flatMap(({ slots = [], first = [] }) => [...slots.flatMap((slot) => slot.tools), ...first]),
      ...counted(true),
      testCase.invoke?.tool,
    ]);
    const forbidden = branches.some(({ never }) => never)
      ? tools.filter(({ name }) => isForbiddenIn(testCase, name))
      : [];
    const negative = new Set([...forbidden.map(({ name }) => name), ...counted(false)]);
    for (const name of new Set([...positive, ...negative])) {
      const row = coverage.get(name ?? "");
      if (!row) continue;
      row.positive += Number(positive.has(name));
      row.negative += Number(negative.has(row.tool));
      row.critical += Number(testCase.critical);
    }
  }
  return [...coverage.values()];
}
