// Reads the logs as a run will, so that logs which give nothing show before the first pull request.

import { sum, uniqueBy } from "../../core/collections.js";
import type { LoggedRequest, Survey } from "../../core/decision.js";
import { isAmongDecisions } from "../../core/decision.js";
import { count, percent } from "../../core/figures.js";
import { asList } from "../../core/json.js";
import type { Suite } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { leftOutText } from "../../report/words/traffic.js";
import { readPool } from "../../traffic/decisions.js";
import type { LogFile } from "../../traffic/files.js";
import { TrafficRules } from "../../traffic/stakes.js";

export interface LogsRead {
  survey: Survey;
  /** One of each kind that the logs hold whole. */
  requests: LoggedRequest[];
}

/** `tools` are those of the suite's agent, if it has one. */
export async function readLogs(logs: readonly LogFile[], suite: Suite, tools: readonly Tool[] = []): Promise<LogsRead> {
  const rules = new TrafficRules({ suite, tools }, { suite, tools }, new Map());
  const pool = await readPool(logs, {
    ...rules.forReading,
    most: 1,
    takesRequests: suite.agent.kind === "model" ? "others" : "all",
    hasAgent: suite.agent.kind !== "tools",
  });
  const kinds = uniqueBy(pool.firsts, ({ sort }) => sort.kind);
  return { survey: pool.survey(0), requests: kinds.flatMap(({ request }) => request ?? []) };
}

export const replayableIn = ({ survey: { turns, leftOut } }: LogsRead): number =>
  turns - sum(leftOut.map(({ why, count }) => (isAmongDecisions(why) ? count : 0)));

export function logsRemarks(read: LogsRead): string[] {
  const { turns, conversations, leftOut } = read.survey;
  const left = leftOut.length > 0 ? `Left out: ${leftOut.map((item) => leftOutText(item)).join("; ")}.` : undefined;
  const usable = replayableIn(read);
  if (usable === 0)
    return [`None of the logs can be replayed, so every run would be inconclusive. ${left ?? "They hold no record."}`];
  const kinds = read.requests.length > 1 ? `, with ${read.requests.length} kinds of request` : "";
  const all = `${count(turns, "decision")} in ${count(conversations, "conversation")}${kinds}`;
  return [
    `The logs hold ${all}, and ${percent(usable / turns)} can be replayed. A run sends some to the model's provider.`,
    ...asList(left),
  ];
}
