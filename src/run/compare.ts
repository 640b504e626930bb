// Several models on one suite. Each runs the cases alone, and the traffic with the first model as its baseline.

import type { BaselineRequest } from "../baseline/types.js";
import { TRAFFIC } from "../core/decision.js";
import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import type { Suite } from "../core/suite.js";
import { withWorkspace } from "../workspace/workspace.js";
import type { HostOptions } from "./begin.js";
import { runSuite } from "./run.js";

export interface ModelRun {
  model: string;
  report: Report;
}

export async function runOnModels(
  models: readonly string[],
  { maxCost, trials, only = [], ...options }: RunOptions,
): Promise<{ cases: ModelRun[]; traffic: ModelRun[] }> {
  const [first = "", ...others] = models;
  // A missing price must show before the first model has spent anything.
  const loadOn = (model: string): Promise<Suite> =>
    withWorkspace({ ...options, model, maxCost }, async ({ suite }) => suite);
  const suite = await loadOn(first);
  if (maxCost !== undefined) for (const model of others) await loadOn(model);

  let left = maxCost;
  const run = async (model: string, more: RunOptions & HostOptions): Promise<ModelRun> => {
    const report = await runSuite({ ...options, ...more, model, maxCost: left });
    if (left && maxCost) left = Math.max(0, left - (report.usage.costUsd ?? maxCost / models.length));
    return { model, report };
  };
  const takesTraffic = suite.traffic !== undefined && (only.length === 0 || only.includes(TRAFFIC));
  const takesCases = !takesTraffic || (suite.cases.length > 0 && only.join() !== TRAFFIC);
  const cases: ModelRun[] = [];
  for (const model of takesCases ? models : []) cases.push(await run(model, { only, trials, skipsTraffic: true }));
  const traffic: ModelRun[] = [];
  const findBaseline = async (): Promise<BaselineRequest> => ({ kind: "model", model: first });
  // The first model's trials are paid for once.
  const findEarlier = async (): Promise<Report | undefined> => traffic.at(-1)?.report;
  for (const model of takesTraffic ? others : [])
    traffic.push(await run(model, { only: [TRAFFIC], findBaseline, findEarlier }));
  return { cases, traffic };
}
