import { dirname } from "node:path";
import type { Baseline } from "../../baseline/types.js";
import { asList } from "../../core/json.js";
import type { UsedFiles } from "../../core/report.js";
import { ownFiles, storeFiles } from "../../store/used-files.js";
import type { Evidence } from "../../verdict/probes/probe.js";
import { ofCases } from "../../verdict/probes/probe.js";
import type { Workspace } from "../../workspace/workspace.js";

/** The files that this run's trials rest on: those that its code used, and those behind any trials that it reused or resumed. */
export function usedFilesOf(
  { probes }: Evidence,
  baseline: Baseline | undefined,
  resumed: UsedFiles[] | undefined,
  { suite, watch, cwd, env }: Workspace,
): UsedFiles[] | null {
  const dir = dirname(suite.file);
  const own = ownFiles(watch, dir, cwd);
  const onCode = probes.filter(({ head }) => head?.dependsOnCode);
  const ranCode = onCode.some(({ head }) => head?.canGrow);
  const inherited = ofCases(onCode).some(({ isShared }) => isShared) ? baseline?.usedFiles : [];
  if (!inherited || (ranCode && !own && !resumed)) return null;
  const uses = [...inherited, ...(resumed ?? []), ...asList(own)];
  return uses.length > 0 ? [storeFiles(uses, dir, env)] : null;
}
