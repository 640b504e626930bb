import type { Baseline } from "../baseline/types.js";
import type { Names } from "../core/rename.js";
import type { Suite } from "../core/suite.js";
import type { Tool } from "../core/tool.js";
import { toolWarnings } from "../lint/changes.js";
import type { Evidence } from "../verdict/evidence.js";

/** The tools that the user's own agent offered on the change and on the baseline, for the first case that shows them. */
async function offeredTools({ cases }: Evidence, baseline: Baseline): Promise<{ head?: Tool[]; base?: Tool[] }> {
  for (const { comparisons, baseCase, isUnedited } of cases) {
    const head = comparisons.find(({ head, isShared }) => head?.offered && !isShared)?.head;
    if (!head || !baseCase || !isUnedited) continue;
    const base = await baseline.agent.prepare(baseCase, 0);
    return { head: head.offered, base: base.offered ?? base.definition?.tools };
  }
  return {};
}

/** What a reviewer should hear about the tools, whatever the cases did. */
export async function warningsOnTools(
  evidence: Evidence,
  suite: Suite,
  baseline: Baseline,
  oldNames: Names,
): Promise<string[]> {
  const [head, base] = [suite.agent.tools, baseline.suite.agent.tools];
  const offered = head && base ? {} : await offeredTools(evidence, baseline);
  return toolWarnings(head ?? offered.head, base ?? offered.base, suite, oldNames);
}
