import { dirname } from "node:path";
import { digestWorkflows } from "../../baseline/workflow.js";
import type { Definition } from "../../core/agent.js";
import { once, sumKnown } from "../../core/collections.js";
import { digest } from "../../core/json.js";
import { FORMAT, type Report, type Usage } from "../../core/report.js";
import { count } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import { requestsToKeep } from "../../edits/requests.js";
import { EditNames, editsOfRun } from "../../patch/edits.js";
import { withFix } from "../../patch/fix.js";
import { editLocator, sourcesOf } from "../../patch/places.js";
import { baseName } from "../../report/view.js";
import { CALL_AS_TEXT } from "../../report/words/diagnosis.js";
import { quoting } from "../../report/words/quote.js";
import { reportFor } from "../../store/audience.js";
import { maskReport } from "../../store/masking.js";
import { storeSuite } from "../../store/suite.js";
import { acceptNamed } from "../../summary/accept.js";
import { totalOf } from "../../summary/merge.js";
import { spreadWarnings } from "../../summary/spread.js";
import { withSummary } from "../../summary/summary.js";
import { repositoryRoot } from "../../system/git.js";
import type { Evidence, Side } from "../../verdict/probes/probe.js";
import { stampOf } from "../../verdict/results/history.js";
import type { Conclusion, Result } from "../../verdict/results/results.js";
import { verdictOf } from "../../verdict/verdict.js";
import { learnSecrets, type Workspace } from "../../workspace/workspace.js";
import type { Setup } from "../begin.js";
import { type Gathered, servedWith } from "../resume.js";
import { holdsCustomers, isFromRepository, withGeneralEdits } from "../traffic/private.js";
import type { Proof } from "../traffic/proof.js";
import { trafficResult } from "../traffic/report.js";
import { storeCases, writesCallAsText } from "./case.js";
import { usedFilesOf } from "./used-files.js";

/** All that a run has found. */
export interface FinishedRun extends Gathered, Pick<Report, "account" | "warnings" | "incomplete" | "untested"> {
  concluded: Conclusion;
  proof?: Proof;
}

const requestsOf = ({ probes }: Evidence, side: Side): Definition[] | undefined =>
  requestsToKeep(probes.flatMap((probe) => (probe.scene.isPrivate ? [] : (probe[side]?.requests ?? []))));

/** Recorded runs tell their own cost. */
function usageOf(results: readonly Result[], { suite, providers }: Workspace): Usage {
  const { usage } = providers.options.meter;
  if (suite.abilities.canRepeat) return { ...usage };
  const traces = results.flatMap(({ samples }) => samples.flatMap((sample) => sample.traces));
  const costUsd = traces.length > 0 ? sumKnown([usage.costUsd, ...traces.map((trace) => trace.costUsd)]) : null;
  return { ...usage, costUsd };
}

/** A case that expects no call passes for the wrong reason, and a pass shows no hints. */
function idleWarnings(results: readonly Result[]): string[] {
  const idle = results.filter((result) => result.status === "passed" && writesCallAsText(result)).length;
  return idle > 0
    ? [`${count(idle, "case passes", "cases pass")} with a call that was never made. ${CALL_AS_TEXT}`]
    : [];
}

/** The run as a report that is safe to show and to store. */
export async function reportOf(run: FinishedRun, setup: Setup, workspace: Workspace): Promise<Report> {
  const { concluded, evidence, past, proof } = run;
  const { results, losses: proved, traffic: replayed } = concluded;
  const { suite, secrets, providers, notes, cwd, watch } = workspace;
  const { baseline, earlier, traffic: opened, commit, options, agent } = setup;
  const { failOn = "critical", accept: accepted = [], shard, model, trials, effort, fresh } = options;
  const { rowsOf } = past.ledger;
  learnSecrets(workspace);
  const quote = quoting(secrets);
  const createdAt = new Date().toISOString();
  // The same recordings, read again, are not another run.
  const isRepeat =
    agent.recordings !== undefined && digest(agent.recordings.sources) === digest(baseline?.sources ?? null);
  const stamp = stampOf({ commit, createdAt });
  const names = new EditNames();
  const sources = once(() => sourcesOf(suite, watch.filesRead.read, baseline));
  const edits = await editsOfRun(concluded.all, names, editLocator(suite, sources));
  const fixed =
    concluded.hunks.length > 0
      ? await withFix(edits.edits, concluded, { names, sources: await sources(), baseline }, workspace)
      : undefined;
  const mayHoldCustomers = holdsCustomers(opened, suite);
  // A server's output holds what it printed for earlier requests too.
  const mayEcho = mayHoldCustomers && suite.files.server !== undefined;
  const traffic =
    opened && proof && trafficResult(replayed, opened, proof, { names, quote, rowsOf, base: baseName({ baseline }) });
  const storing = { quote, isMinimal: suite.minimal, mayEcho, names, rowsOf, stamp, isRepeat };
  const isWholeOrFirstShard = !options.only?.length && (shard?.index ?? 1) === 1;
  const cases = [...storeCases(results, storing), ...(isWholeOrFirstShard ? setup.schemas.blocks : [])];
  const usage = usageOf(results, workspace);
  const repository = repositoryRoot(dirname(suite.file));
  const losses = proved.map(({ unproven, ...loss }) => ({ ...loss, ...names.explained({ ...loss, unproven }) }));
  const incomplete = providers.options.signal.aborted ? "The run was stopped before it finished." : run.incomplete;
  const found: Omit<Report, "format" | "version" | "verdict"> = {
    failOn,
    overrides: model || trials || effort || fresh ? { model, trials, effort, fresh: fresh || undefined } : undefined,
    seed: providers.options.seed,
    createdAt,
    durationMs: Date.now() - setup.startedAt,
    usage,
    total: earlier && totalOf([earlier, { usage }]),
    account: run.account,
    effort: evidence.effort,
    untested: run.untested,
    workflow: repository && digestWorkflows(repository),
    usedFiles: usedFilesOf(evidence, baseline, past.usedFiles, workspace),
    steps: requestsOf(evidence, "head"),
    baseSteps: requestsOf(evidence, "base"),
    served: servedWith(past, providers.served),
    commit,
    pull: options.pull,
    ...agent.recordings,
    baseline: baseline && {
      label: baseline.label,
      commit: baseline.commit,
      ref: baseline.ref,
      effort: baseline.effort ?? baseline.suite.effort,
    },
    shard,
    incomplete,
    notes,
    warnings: [...(shard ? [] : spreadWarnings(cases)), ...run.warnings, ...idleWarnings(results)],
    losses,
    traffic,
    ...edits,
    ...fixed,
    suite: storeSuite(suite, cwd),
    cases,
  };
  let report: Report = { format: FORMAT, version: VERSION, verdict: verdictOf(found), ...found };
  if (accepted.length > 0) report = acceptNamed(report, accepted);
  if (opened && mayHoldCustomers) {
    const explained = replayed.moves.flatMap(({ causes, unproven }) => [...causes, ...(unproven?.edits ?? [])]);
    const read = explained.filter(isFromRepository);
    report = withGeneralEdits(report, opened.greeted, new Set(read.map(names.of)));
  }
  const audience = suite.minimal ? "minimal" : options.showsLogs ? "own-machine" : "anyone";
  return withSummary(maskReport(reportFor(audience, report), secrets));
}
