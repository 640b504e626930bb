// Whose logs count. Main's do, so that a change cannot empty its own gate.
import { dirname, relative, resolve } from "node:path";
import type { Baseline } from "../../baseline/types.js";
import { unique, uniqueBy } from "../../core/collections.js";
import { displayPath } from "../../system/files/names.js";
import { digestOfTracked, type LogFile, logFilesIn } from "../../traffic/files.js";
import type { Workspace } from "../../workspace/workspace.js";

/** Those that git tracks are read as main has them. The others lie only beside the change, where a workflow put them. */
async function logsOfBaseline(
  baseline: Baseline,
  patterns: readonly string[],
  dir: string,
): Promise<LogFile[] | undefined> {
  const here = await logFilesIn(dir, patterns);
  if (baseline.trackedLogs === (await digestOfTracked(dir, here))) return here;
  const folder = await baseline.folder();
  if (folder === undefined) return undefined;
  const there = await logFilesIn(folder, patterns);
  if (!baseline.commit) return there;
  const tracked = there
    .filter(({ isTracked }) => isTracked)
    .map((log) => ({ ...log, name: displayPath(resolve(dir, relative(folder, log.file))) }));
  return uniqueBy([...tracked, ...here.filter(({ isTracked }) => !isTracked)], ({ name }) => name);
}

export interface FoundLogs {
  logs: LogFile[];
  /** The paths under `traffic` that must each give a decision. */
  patterns: string[];
  /** Of the change's own, for the runs that will have it as their baseline. */
  tracked: string;
  /** Why there are none. */
  problem?: string;
}

export async function findLogs(baseline: Baseline | undefined, { suite }: Workspace): Promise<FoundLogs> {
  const dir = dirname(suite.file);
  const ours = suite.traffic?.logs ?? [];
  const theirs = baseline?.suite.traffic?.logs;
  const own = await logFilesIn(dir, ours);
  const tracked = await digestOfTracked(dir, own);
  const mains = baseline && theirs ? await logsOfBaseline(baseline, theirs, dir) : [];
  if (!mains) {
    const problem =
      "The change has other logs than the baseline, whose own cannot be had. Give a git ref as the baseline.";
    return { logs: [], patterns: [], tracked, problem };
  }
  const logs = mains.length > 0 ? mains : own;
  // A path that the change adds is not read yet, and would make every later run inconclusive if it were empty.
  const empty = ours.filter((pattern) => !own.some(({ patterns }) => patterns.includes(pattern)));
  const patterns = theirs && mains.length > 0 ? unique([...theirs, ...empty]) : ours;
  const written = (theirs ?? ours).join(", ");
  const problem = `No file matches ${written} under traffic. Paths are relative to the suite, and logs that git does not track must be fetched before this step.`;
  return { logs, patterns, tracked, problem: logs.length === 0 ? problem : undefined };
}
