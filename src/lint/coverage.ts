import { bansIn, type Case } from "../core/case.js";
import { toolsNamedBy } from "../core/named-tools.js";
import type { Tool } from "../core/tool.js";

export interface ToolCoverage {
  tool: string;
  /** Cases that expect it. */
  positive: number;
  /** Cases that forbid it by name, with any arguments or some. */
  negative: number;
  critical: number;
}

export function coverageOfTools(tools: readonly Pick<Tool, "name">[], cases: readonly Case[]): ToolCoverage[] {
  const coverage = new Map(tools.map(({ name }) => [name, { tool: name, positive: 0, negative: 0, critical: 0 }]));
  for (const testCase of cases) {
    const { expects, forbids: wholly } = toolsNamedBy(testCase, tools);
    const banned = bansIn(testCase).flatMap((ban) => ban.tools);
    const forbids = [...wholly, ...banned];
    for (const name of new Set([...expects, ...forbids])) {
      const row = coverage.get(name);
      if (!row) continue;
      row.positive += Number(expects.includes(name));
      row.negative += Number(forbids.includes(name));
      row.critical += Number(testCase.critical);
    }
  }
  return [...coverage.values()];
}
