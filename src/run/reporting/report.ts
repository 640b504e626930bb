import type { Baseline } from "../../baseline/types.js";
import { once, sumKnown } from "../../core/collections.js";
import { digest } from "../../core/json.js";
import type { RunOptions } from "../../core/options.js";
import { type CaseResult, FORMAT, type PastRow, type Report, type Usage } from "../../core/report.js";
import { count } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import { storeLedger } from "../../ledger/stored.js";
import { EditNames, editsOfRun } from "../../patch/edits.js";
import { editLocator, sourcesOf } from "../../patch/places.js";
import { baseName } from "../../report/view.js";
import { CALL_AS_TEXT } from "../../report/words/diagnosis.js";
import { quoting } from "../../report/words/quote.js";
import { reportFor } from "../../store/audience.js";
import { maskReport } from "../../store/masking.js";
import { fitTranscripts } from "../../store/paths.js";
import { storeSuite } from "../../store/suite.js";
import { acceptNamed } from "../../summary/accept.js";
import { totalOf } from "../../summary/merge.js";
import { spreadWarnings } from "../../summary/spread.js";
import { withSummary } from "../../summary/summary.js";
import { type Stamp, stampOf } from "../../verdict/results/history.js";
import type { Conclusion, Result } from "../../verdict/results/results.js";
import { verdictOf } from "../../verdict/verdict.js";
import { learnSecrets, type Workspace } from "../../workspace/workspace.js";
import { holdsCustomers, isFromRepository, withGeneralEdits } from "../traffic/private.js";
import type { Proof } from "../traffic/proof.js";
import { type TrafficFacts, trafficResult } from "../traffic/report.js";
import { storeCase, writesCallAsText } from "./case.js";

/** What a run knows besides its results. */
export interface RunFacts
  extends Pick<
    Report,
    | "account"
    | "commit"
    | "effort"
    | "sources"
    | "unknownRecords"
    | "usedFiles"
    | "steps"
    | "baseSteps"
    | "served"
    | "pull"
    | "warnings"
    | "incomplete"
    | "untested"
    | "workflow"
  > {
  startedAt: number;
  baseline?: Baseline;
  traffic?: TrafficFacts;
  proof?: Proof;
  schemaBlocks: CaseResult[];
  earlier?: Report;
  rowsOf(caseId: string): PastRow[];
}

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

/** The results as a report that is safe to show and to store. */
export async function reportOf(
  { results, losses: proved, traffic: replayed, ...causes }: Conclusion,
  facts: RunFacts,
  workspace: Workspace,
  options: RunOptions & { showsLogs?: boolean },
): Promise<Report> {
  const { suite, secrets, providers, notes, cwd, watch } = workspace;
  const { startedAt, baseline, warnings, schemaBlocks, earlier, rowsOf, traffic: opened, proof, ...known } = facts;
  const { failOn = "critical", accept: accepted = [], shard, model, trials, effort, fresh } = options;
  learnSecrets(workspace);
  const quote = quoting(secrets);
  const createdAt = new Date().toISOString();
  // The same recordings, read again, are not another run.
  const isRepeat = known.sources !== undefined && digest(known.sources) === digest(baseline?.sources ?? null);
  const stamp = stampOf({ commit: known.commit, createdAt });
  const stampFor = ({ history }: Result): Stamp | undefined =>
    isRepeat && !history.now?.inputsChanged ? undefined : stamp;
  const names = new EditNames();
  const blockingFirst = [
    ...results.toSorted((a, b) => Number(b.blocks) - Number(a.blocks)),
    ...proved,
    ...replayed.moves,
  ];
  const sources = once(() => sourcesOf(suite, watch.filesRead.read, baseline?.commit));
  const edits = await editsOfRun(blockingFirst, names, editLocator(suite, sources));
  // Only a run that has guilty hunks pays for loading the readers of source files.
  const fixed =
    causes.hunks.length > 0 &&
    (await (
      await import("../../patch/fix.js")
    ).withFix(edits.edits, causes, { names, sources: await sources(), baseline }, workspace));
  const mayHoldCustomers = holdsCustomers(opened, suite);
  // A server's output holds what it printed for earlier requests too.
  const mayEcho = mayHoldCustomers && suite.files.server !== undefined;
  const traffic =
    opened && proof && trafficResult(replayed, opened, proof, { names, quote, rowsOf, base: baseName({ baseline }) });
  const graded = results.map((result) => {
    const stored = storeCase(result, quote, { isMinimal: suite.minimal, mayEcho }, stampFor(result));
    const sampled = result.samples.flatMap(({ traces }) => traces);
    return { ...stored, ...names.explained(result), ledger: storeLedger(rowsOf(result.id), sampled, stored.sides) };
  });
  const usage = usageOf(results, workspace);
  const cases = [...graded, ...schemaBlocks];
  const losses = proved.map(({ unproven, ...loss }) => ({ ...loss, ...names.explained({ ...loss, unproven }) }));
  const incomplete = providers.options.signal.aborted ? "The run was stopped before it finished." : known.incomplete;
  let report: Report = {
    format: FORMAT,
    version: VERSION,
    verdict: verdictOf({ cases, losses, traffic, incomplete, shard }),
    failOn,
    overrides: model || trials || effort || fresh ? { model, trials, effort, fresh: fresh || undefined } : undefined,
    seed: providers.options.seed,
    createdAt,
    durationMs: Date.now() - startedAt,
    usage,
    total: earlier && totalOf([earlier, { usage }]),
    ...known,
    baseline: baseline && {
      label: baseline.label,
      commit: baseline.commit,
      ref: baseline.ref,
      effort: baseline.effort ?? baseline.suite.effort,
    },
    shard,
    incomplete,
    notes,
    warnings: [...(shard ? [] : spreadWarnings(cases)), ...warnings, ...idleWarnings(results)],
    losses,
    traffic,
    ...edits,
    ...fixed,
    suite: storeSuite(suite, cwd),
    cases: fitTranscripts(cases),
  };
  if (accepted.length > 0) report = acceptNamed(report, accepted);
  if (opened && mayHoldCustomers) {
    const explained = replayed.moves.flatMap(({ causes, unproven }) => [...causes, ...(unproven?.edits ?? [])]);
    const read = explained.filter(isFromRepository);
    report = withGeneralEdits(report, opened.greeted, new Set(read.map(names.of)));
  }
  const audience = suite.minimal ? "minimal" : options.showsLogs ? "own-machine" : "anyone";
  return withSummary(maskReport(reportFor(audience, report), secrets));
}
