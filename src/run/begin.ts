// All that comes before a run's first trial.

import { dirname } from "node:path";
import { startAgent } from "../agents/start.js";
import type { Agent } from "../agents/types.js";
import { baselineJudge } from "../baseline/judge.js";
import { openBaseline } from "../baseline/open.js";
import type { Baseline, BaselineRequest } from "../baseline/types.js";
import { TRAFFIC } from "../core/decision.js";
import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import type { Secrets } from "../core/secrets.js";
import type { LoadedSuite } from "../core/suite.js";
import { Ledger } from "../ledger/ledger.js";
import type { Sampler } from "../sampling/sampler.js";
import { samplerFor } from "../sampling/start.js";
import { unmaskName } from "../store/masking.js";
import { volatileOf } from "../suite/agent-parts.js";
import { modelsForTraffic, onEveryModel } from "../suite/models.js";
import { cleanCommit, repositoryRoot } from "../system/git.js";
import { checkAccepted } from "../verdict/probes/line-up.js";
import { type Asked, planRun } from "../verdict/probes/of-cases.js";
import { withDecisions } from "../verdict/probes/of-decisions.js";
import type { Evidence } from "../verdict/probes/probe.js";
import { HeldFiles } from "../workspace/held.js";
import type { Workspace } from "../workspace/workspace.js";
import { checkSchemas } from "./reporting/schemas.js";
import { isOfSuite, type Past, pastIn, readEarlier } from "./resume.js";
import { openTraffic } from "./traffic/open.js";
import type { TrafficFacts } from "./traffic/report.js";

/** What only the action or the command line passes. */
export interface HostOptions extends Pick<Asked, "storesBaseline" | "acceptedIn"> {
  findBaseline?(suite: LoadedSuite, notes: string[]): Promise<BaselineRequest | undefined>;
  findEarlier?(notes: string[]): Promise<Report | undefined>;
  secrets?: Secrets;
  pull?: number;
  /** The report is for a person's own screen, so it keeps the words of logs that git does not track. */
  showsLogs?: boolean;
  skipsTraffic?: boolean;
}

export interface Setup {
  startedAt: number;
  /** With this run's secrets put back into the names of cases. */
  options: RunOptions & HostOptions;
  commit?: string;
  baseline?: Baseline;
  plan: Evidence;
  traffic?: TrafficFacts;
  schemas: ReturnType<typeof checkSchemas>;
  agent: Agent;
  earlier?: Report;
  past: Past;
  samplerWith(past: Past): Sampler;
}

async function baselineFor(workspace: Workspace, options: RunOptions & HostOptions): Promise<Baseline | undefined> {
  const request: BaselineRequest | undefined = options.baseline
    ? { kind: "named", name: options.baseline }
    : await options.findBaseline?.(workspace.suite, workspace.notes);
  return request && openBaseline(request, workspace);
}

async function earlierFor(
  workspace: Workspace,
  { resume, findEarlier }: RunOptions & HostOptions,
): Promise<Report | undefined> {
  const report = resume ? readEarlier(resume, workspace) : await findEarlier?.(workspace.notes);
  if (!report || isOfSuite(report, workspace)) return report;
  return void workspace.notes.push(
    `Nothing was resumed from ${resume ?? "the earlier report"}, which is of another suite.`,
  );
}

/** The first shard has it all, so that decisions which move alike count together. */
async function trafficFor(
  plan: Evidence,
  agent: Agent,
  baseline: Baseline | undefined,
  workspace: Workspace,
  { only = [], shard, model, skipsTraffic, baseline: named, findBaseline }: RunOptions & HostOptions,
): Promise<TrafficFacts | undefined> {
  const isChosen = (only.length === 0 || only.includes(TRAFFIC)) && (shard?.index ?? 1) === 1 && !skipsTraffic;
  if (!isChosen || !(workspace.suite.traffic ?? baseline?.suite.traffic)) return undefined;
  const isPointless = plan.cases.length === 0 && !named && !findBaseline;
  const further = baseline && !model ? modelsForTraffic(workspace.suite, baseline.suite) : [];
  return { ...(await openTraffic(agent, baseline, plan, workspace)), further, isPointless };
}

export async function begin(workspace: Workspace, given: RunOptions & HostOptions): Promise<Setup> {
  const startedAt = Date.now();
  const { suite, secrets } = workspace;
  const { meter, concurrency } = workspace.providers.options;
  const real = (names: string[] = []): string[] => names.map((name) => unmaskName(name, secrets));
  const options = { ...given, only: real(given.only), accept: real(given.accept) };
  const { accept, storesBaseline, maxCost, fresh } = options;
  const [commit, baseline] = await Promise.all([cleanCommit(dirname(suite.file)), baselineFor(workspace, options)]);
  if (baseline) meter.prices.fallBackOn(baseline.suite.prices);
  // A change is held to the baseline's rules, and what main stores to its own.
  const rules = storesBaseline ? undefined : baseline?.suite.agent;
  if (rules) workspace.volatility.patterns = volatileOf(rules);
  const root = repositoryRoot(dirname(suite.file));
  if (baseline && root && !storesBaseline) workspace.held = new HeldFiles(root, baseline, workspace.notes);

  const mostOpen = maxCost === undefined ? undefined : Math.ceil(concurrency / 4);
  const acceptedIn: Asked["acceptedIn"] = (testCase) =>
    [testCase.id, ...testCase.tags].some((name) => accept.includes(name)) ? "any" : given.acceptedIn?.(testCase);
  const ours = options.model ? suite : onEveryModel(suite);
  const theirs = baseline && (options.model ? baseline.suite : onEveryModel(baseline.suite, suite));
  const ofCases = planRun(ours, baseline && theirs && { ...baseline, suite: theirs }, {
    ...options,
    mostOpen,
    acceptedIn,
  });
  const schemas = checkSchemas(suite, baseline, ofCases.oldNames);
  checkAccepted(accept, [...ours.cases, ...(theirs?.cases ?? []), ...schemas.blocks]);

  const earlier = await earlierFor(workspace, options);
  const past = earlier && !fresh ? pastIn(earlier, baseline, commit, workspace) : { ledger: new Ledger() };
  const agent = await startAgent(suite, workspace, rules);
  // What main stores is held to nothing: a move that was merged is its behaviour.
  const rival = storesBaseline ? undefined : baseline;
  const traffic = await trafficFor(ofCases, agent, rival, workspace, options);
  const plan = traffic ? withDecisions(ofCases, traffic, rival) : ofCases;
  const others = {
    base: baseline && { ...baseline, judge: baselineJudge(baseline, workspace) },
    changedCode: baseline?.changedCode,
    hasAllowance: maxCost === undefined,
  };
  const samplerWith = ({ ledger, earlierRequests }: Past): Sampler =>
    samplerFor(workspace, agent, { ...others, ledger, earlierRequests });
  return { startedAt, options, commit, baseline, plan, traffic, schemas, agent, earlier, past, samplerWith };
}

/** What a model writes must not reach real tools, and under `privacy: minimal` it could not be kept. */
export function mayTryOut({ baseline, plan, options }: Setup, { suite }: Workspace): boolean {
  const runsTools = [suite, baseline?.suite].some(
    (side) => side && "loop" in side.agent && side.agent.loop === "agent",
  );
  const isFirstShard = (options.shard?.index ?? 1) === 1;
  const isWanted = suite.shared.tryouts !== false && !suite.minimal && plan.allowsExperiments && isFirstShard;
  return isWanted && baseline !== undefined && !runsTools;
}
