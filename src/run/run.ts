import { setMaxListeners } from "node:events";
import { dirname } from "node:path";
import { openAgent } from "../agents/open.js";
import { cleanCommit } from "../baseline/git.js";
import { openBaseline } from "../baseline/open.js";
import { storeSuite } from "../baseline/stored-suite.js";
import type { BaselineRequest, Workspace } from "../baseline/types.js";
import { Secrets } from "../core/secrets.js";
import { sumKnown } from "../core/text.js";
import { VERSION } from "../core/version.js";
import { errorAt } from "../files/locate.js";
import { toolWarnings } from "../lint/changes.js";
import { RejectedTool } from "../providers/connection.js";
import { Gate } from "../providers/gate.js";
import { Meter } from "../providers/meter.js";
import { Providers } from "../providers/providers.js";
import { protect } from "../report/protect.js";
import { withSummary } from "../report/summary.js";
import { FORMAT, type Report } from "../report/types.js";
import { findSuite, loadSuite } from "../suite/load.js";
import type { LoadedSuite } from "../suite/types.js";
import { spreadWarnings } from "../verdict/spread.js";
import { accept, verdictOf } from "../verdict/status.js";
import type { RunContext } from "./context.js";
import { evaluate } from "./evaluate.js";
import { graderFor } from "./judges.js";
import { DEFAULTS, type RunOptions } from "./options.js";
import { withModel } from "./override.js";
import { checkNames, criticalTestsOf, oldNamesOf, planCases, select } from "./plan.js";

/** What only the action passes. */
export interface HostOptions {
  findBaseline?(suite: LoadedSuite, notes: string[]): Promise<BaselineRequest | undefined>;
  secrets?: Secrets;
}

/** Loads the suite, lends it to `work` with the means to call models, and cleans up whatever happens. */
export async function withWorkspace<T>(
  options: RunOptions & HostOptions,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const {
    cwd = process.cwd(),
    env = process.env,
    concurrency = DEFAULTS.concurrency,
    timeout = DEFAULTS.timeout,
  } = options;
  const secrets = options.secrets ?? new Secrets(env);
  const finished = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, finished.signal]) : finished.signal;
  setMaxListeners(0, signal);
  const cleanups: (() => unknown)[] = [];
  let suite: LoadedSuite | undefined;
  try {
    suite = withModel(await loadSuite(findSuite(cwd, options.suite), { env, secrets }), options.model);
    const meter = new Meter(suite.prices, options.maxCost);
    if (suite.agent.kind === "model") meter.requirePrice(suite.agent.model);
    if ("loop" in suite.agent && suite.prices.size === 0) meter.requirePrice("MODEL");
    if (suite.judge) meter.requirePrice(suite.judge.model);
    const providers = new Providers({ env, meter, concurrency, timeoutMs: timeout * 1000, signal });
    return await work({
      suite,
      cwd,
      env,
      secrets,
      providers,
      notes: [],
      onClose: (cleanup) => void cleanups.push(cleanup),
    });
  } catch (error) {
    const where =
      error instanceof RejectedTool && suite?.files.places.get(error.tool ? `tools.${error.tool}` : "tools");
    const [problem = "", remedy = ""] = where ? error.message.split("\n") : [];
    const thrown = where ? errorAt(where, problem, remedy) : error;
    if (thrown instanceof Error) thrown.message = secrets.text(thrown.message);
    throw thrown;
  } finally {
    finished.abort();
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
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
