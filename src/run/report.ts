import type { Workspace } from "../agents/workspace.js";
import type { Baseline } from "../baseline/types.js";
import { sumKnown, uniqueBy } from "../core/collections.js";
import { editName } from "../core/edit.js";
import { digest } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import { type EditResult, FORMAT, type Report, type Usage } from "../core/report.js";
import type { LoadedSuite } from "../core/suite.js";
import { VERSION } from "../core/version.js";
import { quoting } from "../report/words/quote.js";
import { type Stamp, stampOf, storeCase } from "../store/case.js";
import { maskReport } from "../store/masking.js";
import { minimalReport } from "../store/minimal.js";
import { storeSuite } from "../store/suite.js";
import { locateEdit } from "../suite/places.js";
import { accept } from "../verdict/accept.js";
import { editTexts } from "../verdict/edit-texts.js";
import type { LossResult } from "../verdict/losses.js";
import type { Result } from "../verdict/results.js";
import { spreadWarnings } from "../verdict/spread.js";
import { verdictOf } from "../verdict/status.js";
import { withSummary } from "../verdict/summary.js";

/** What a run knows besides its results. */
export interface RunFacts extends Pick<Report, "commit" | "effort" | "sources" | "unknownRecords" | "usedFiles"> {
  startedAt: number;
  baseline?: Baseline;
  toolWarnings: string[];
}

function editsOfRun(results: readonly Result[], losses: readonly LossResult[], suite: LoadedSuite): EditResult[] {
  const blockingFirst = results.toSorted((a, b) => Number(b.blocks) - Number(a.blocks));
  return uniqueBy(
    [...blockingFirst, ...losses].flatMap(({ causes }) => causes),
    editName,
  ).map((edit) => ({
    name: editName(edit),
    part: edit.part,
    tool: "tool" in edit ? edit.tool : undefined,
    ...editTexts(edit),
    location: locateEdit(suite, edit),
  }));
}

/** Recorded runs tell their own cost. */
function usageOf(results: readonly Result[], { suite, providers }: Workspace): Usage {
  const { usage } = providers.options.meter;
  if (suite.abilities.canRepeat) return { ...usage };
  const traces = results.flatMap(({ samples }) => samples.flatMap((sample) => sample.traces));
  const costUsd = traces.length > 0 ? sumKnown([usage.costUsd, ...traces.map((trace) => trace.costUsd)]) : null;
  return { ...usage, costUsd };
}

/** The results as a report that is safe to show and to store. */
export function reportOf(
  { results, losses: proved }: { results: readonly Result[]; losses: readonly LossResult[] },
  facts: RunFacts,
  workspace: Workspace,
  options: RunOptions,
): Report {
  const { suite, secrets, providers, notes, cwd } = workspace;
  const { startedAt, baseline, toolWarnings, ...known } = facts;
  const { failOn = "critical", accept: accepted = [], shard } = options;
  const quote = quoting(secrets);
  const createdAt = new Date().toISOString();
  // The same recordings, read again, are not another run.
  const isRepeat = known.sources !== undefined && digest(known.sources) === digest(baseline?.sources ?? null);
  const stamp = stampOf({ commit: known.commit, createdAt });
  const stampFor = ({ history }: Result): Stamp | undefined =>
    isRepeat && !history.now?.inputsChanged ? undefined : stamp;
  const cases = results.map((result) => storeCase(result, quote, suite.minimal, stampFor(result)));
  const losses = proved.map((loss) => ({ ...loss, causes: loss.causes.map(editName) }));
  const incomplete = providers.options.signal.aborted ? "The run was stopped before it finished." : undefined;
  let report: Report = {
    format: FORMAT,
    version: VERSION,
    verdict: verdictOf({ cases, losses, incomplete, shard }),
    failOn,
    createdAt,
    durationMs: Date.now() - startedAt,
    usage: usageOf(results, workspace),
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
    warnings: [...(shard ? [] : spreadWarnings(cases)), ...toolWarnings],
    losses,
    edits: editsOfRun(results, proved, suite),
    suite: storeSuite(suite, cwd),
    cases,
  };
  if (accepted.length > 0) report = accept(report, accepted, {});
  if (suite.minimal) report = minimalReport(report);
  return withSummary(maskReport(report, secrets));
}
