import { cached } from "../core/collections.js";
import type { Report, StoredTrials } from "../core/report.js";
import { measureTools, type Tool } from "../core/tool.js";

/** The format of a file: each tool list is stored once, under `toolLists`, and referred to by position. */
export const FILE_FORMAT = 2;

/** A report as it is written to a file. */
export function shareToolLists(report: Report): { suite: unknown; cases: unknown[]; toolLists: Tool[][] } {
  const toolLists: Tool[][] = [];
  const positions = new Map<string, number>();
  const shared = <T extends { tools?: Tool[] }>(holder: T | undefined): unknown => {
    const tools = holder?.tools;
    if (!tools) return holder;
    return { ...holder, tools: cached(positions, measureTools(tools).digest, () => toolLists.push(tools) - 1) };
  };
  const suite = { ...report.suite, cases: report.suite.cases.map(shared) };
  const withShared = (sample: StoredTrials): unknown => ({ ...sample, captured: shared(sample.captured) });
  const cases = report.cases.map((result) =>
    result.samples.some(({ captured }) => captured) ? { ...result, samples: result.samples.map(withShared) } : result,
  );
  const written = { ...report, format: FILE_FORMAT, toolLists, suite, cases };
  return written;
}
