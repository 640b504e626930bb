import { dirname } from "node:path";
import { openAgent } from "../agents/open.js";
import { type Workspace, withWorkspace } from "../agents/workspace.js";
import { openBaseline } from "../baseline/open.js";
import type { BaselineRequest } from "../baseline/types.js";
import { sumKnown } from "../core/collections.js";
import { Gate } from "../core/gate.js";
import type { RunOptions } from "../core/options.js";
import { FORMAT, type Report } from "../core/report.js";
import type { Secrets } from "../core/secrets.js";
import type { LoadedSuite } from "../core/suite.js";
import { VERSION } from "../core/version.js";
import { toolWarnings } from "../lint/changes.js";
import { protect } from "../store/protect.js";
import { storeSuite } from "../store/suite.js";
import { cleanCommit } from "../system/git.js";
import { checkNames, criticalTestsOf, oldNamesOf, planCases, select } from "../verdict/plan.js";
import { spreadWarnings } from "../verdict/spread.js";
import { accept, verdictOf } from "../verdict/status.js";
import { withSummary } from "../verdict/summary.js";
import type { RunContext } from "./context.js";
import { evaluate } from "./evaluate.js";
import { graderFor } from "./judges.js";

/** What only the action passes. */
export interface HostOptions {
  findBaseline?(suite: LoadedSuite, notes: string[]): Promise<BaselineRequest | undefined>;
  secrets?: Secrets;
}

async function runIn(workspace: Workspace, options: RunOptions & HostOptions): Promise<Report> {
  const started = Date.now();
  const { suite, providers, secrets, notes } = workspace;
  const { meter, concurrency, signal } = providers.options;
  const { failOn = "critical", only = [], shard } = options;
  const commit = cleanCommit(dirname(suite.file));
  const agent = await openAgent(suite, workspace);
  const request = options.baseline
    ? { kind: "named" as const, name: options.baseline }
    : await options.findBaseline?.(suite, notes);
  const baseline = request && (await openBaseline(request, workspace));

  if (baseline) meter.fallBackOn(baseline.suite.prices);
  const oldNames = oldNamesOf(suite, baseline?.suite);
  const planned = planCases(suite, baseline?.suite, oldNames, failOn === "any");
  if (options.accept?.length)
    checkNames(
      "--accept",
      options.accept,
      planned.map(({ id }) => id),
    );
  const context: RunContext = {
    suite,
    agent,
    baseline,
    oldNames,
    criticalTests: criticalTestsOf(planned),
    trials: options.trials,
    fresh: options.fresh === true,
    gate: new Gate(concurrency),
    signal,
    grade: graderFor(workspace, baseline),
  };
  const { cases, edits, captured } = await evaluate(context, select(planned, only, shard), meter, {
    ...options,
    concurrency,
  });

  const recordedCosts = cases.flatMap(({ samples }) =>
    samples.flatMap(({ traces }) => traces.map((trace) => trace.costUsd)),
  );
  const incomplete = signal.aborted ? "The run was stopped before it finished." : undefined;
  const report: Report = {
    format: FORMAT,
    version: VERSION,
    verdict: verdictOf({ cases, incomplete, shard }),
    failOn,
    createdAt: new Date().toISOString(),
    durationMs: Date.now() - started,
    usage: {
      ...meter.usage,
      costUsd:
        suite.agent.kind === "traces"
          ? sumKnown([meter.usage.costUsd, ...(recordedCosts.length > 0 ? recordedCosts : [null])])
          : meter.usage.costUsd,
    },
    commit: await commit,
    baseline: baseline && { label: baseline.label, commit: baseline.commit, ref: baseline.ref },
    shard,
    incomplete,
    notes,
    warnings: [
      ...(shard ? [] : spreadWarnings(cases)),
      ...toolWarnings(
        suite.agent.tools ?? captured?.head,
        baseline?.suite.agent.tools ?? captured?.base,
        suite,
        oldNames,
      ),
    ],
    edits,
    ...agent.recordings,
    suite: storeSuite(suite, workspace.cwd),
    cases,
  };
  return withSummary(
    protect(options.accept?.length ? accept(report, options.accept, {}) : report, secrets, suite.minimal),
  );
}

/** Runs a suite, compares it with the baseline and gives the report. Bad input throws an InputError. */
export const runSuite = (options: RunOptions & HostOptions): Promise<Report> =>
  withWorkspace(options, (workspace) => runIn(workspace, options));
