import * as core from "@actions/core";
import { regressionsIn } from "../core/break.js";
import { InputError } from "../core/errors.js";
import type { Report } from "../core/report.js";
import { isUndecided } from "../core/status.js";
import { toMarkdown } from "../report/markdown.js";
import { toTerminal } from "../report/terminal.js";
import { headline } from "../report/words/headline.js";
import { runSuite } from "../run/run.js";
import { progressOn } from "../system/progress.js";
import { adviceIfInconclusive, isWorthAComment, meansFor } from "./advice.js";
import { annotationsOf } from "./annotations.js";
import { findBaseline } from "./base.js";
import { decidedBefore, earlierTrials, unlessBlockedBefore } from "./earlier-result.js";
import { saveBeside, saveReport, store } from "./files.js";
import { baselineArtifact, readRunInputs, reportArtifact } from "./inputs.js";
import type { Job } from "./job.js";
import { acceptedBreaks, applyLabel, applyQueuedLabels } from "./label.js";
import { type Memory, memoryOf } from "./memory.js";
import { publish, rememberedOn } from "./publish.js";
import { mergeShards } from "./shards.js";
import { suggestFix } from "./suggest.js";

async function produceReport(job: Job): Promise<Report> {
  const { reports, baseline, ...options } = readRunInputs();
  if (reports.length > 0) return mergeShards(job, reports, options.failOn);
  const decided = await decidedBefore(job, { ...options, baseline });
  if (decided) return decided;
  const { identity, situation, workspace, env, secrets, signal } = job;
  const pull = situation.pull?.number ?? situation.queued?.number;
  const access = { server: job.serverUrl, token: identity.token };
  return runSuite({
    ...options,
    suite: identity.suite,
    fresh: situation.fresh || options.fresh,
    pull,
    acceptedIn: pull === undefined ? undefined : await acceptedBreaks(job, pull),
    findEarlier: (notes) => earlierTrials(job, options.shard, notes),
    storesBaseline: situation.stores && !situation.gates,
    cwd: workspace,
    env,
    secrets,
    signal,
    onProgress: progressOn({ stderr: process.stdout, env: { CI: "true" } }).update,
    findBaseline: async (suite, notes) =>
      baseline ? { kind: "named", name: baseline, access } : findBaseline(job, suite, notes),
  });
}

async function withLabel(job: Job, report: Report): Promise<{ report: Report; memory: Memory }> {
  const { pull, queued, sha } = job.situation;
  if (!pull) {
    const accepted = queued ? await applyQueuedLabels(job, queued, report) : report;
    return { report: accepted, memory: memoryOf(report, sha) };
  }
  const earlier = await rememberedOn(job, pull.number);
  const doubted = unlessBlockedBefore(job, report, earlier);
  const labelled = await applyLabel(job, pull.number, doubted ?? report, sha, earlier);
  if (!doubted || !earlier) return labelled;
  return { ...labelled, memory: { ...labelled.memory, blocked: earlier.blocked, seen: earlier.seen } };
}

function setOutputs(report: Report, file: string): void {
  core.setOutput("verdict", report.verdict);
  core.setOutput("regressions", regressionsIn(report));
  core.setOutput("report", file);
}

/** On main a known failure must not keep the branch red, but a run that could not tell must. */
function passes({ situation }: Job, report: Report): boolean {
  if (report.failOn === "never") return true;
  if (situation.gates) return report.verdict === "pass";
  return report.verdict !== "inconclusive" && !report.incomplete && !report.cases.some(isUndecided);
}

/** Runs or merges, then publishes. Gives why the step fails, if it does. */
export async function decide(job: Job): Promise<string | undefined> {
  const { identity, situation, signal } = job;
  const produced = await produceReport(job);
  const { report, memory } = produced.shard ? { report: produced, memory: undefined } : await withLabel(job, produced);
  const isLabelled = memory?.label !== undefined;
  const log = (storedIn?: number): void =>
    void process.stdout.write(toTerminal(report, false, meansFor(job, { isLabelled, storedIn })));
  const file = await saveReport(job, report);
  setOutputs(report, file);

  if (!memory) {
    log();
    if (produced.shard && (await store(job, reportArtifact(identity, produced.shard), [file]))) return undefined;
    throw new InputError("This shard's report could not be uploaded, so it will count as missing.");
  }
  const advice = adviceIfInconclusive(job, report, isLabelled);
  const beside = (): Promise<string[]> =>
    saveBeside(file, report, { ...meansFor(job, { isLabelled, storedIn: job.runId }), advice });
  // A cancelled step has ten seconds, and the check matters more than the files.
  const wasCancelled = signal.aborted;
  const artifactUrl = wasCancelled
    ? undefined
    : await store(job, reportArtifact(identity), [file, ...(await beside())]);
  const [storedIn, fullReportUrl] = artifactUrl ? [job.runId, artifactUrl] : [undefined, job.runUrl];
  log(storedIn);
  if (situation.stores && !report.incomplete) await store(job, baselineArtifact(identity, situation.sha), [file]);

  const passed = passes(job, report);
  const isSuggested = await suggestFix(job, report);
  const shown = {
    ...meansFor(job, { isLabelled, storedIn, isSuggested }),
    isSuggested,
    advice,
  };
  await publish(job, {
    passed,
    title: headline(report),
    markdown: (limit) => toMarkdown(report, { ...shown, title: identity.checkName, limit, fullReportUrl }),
    annotations: annotationsOf(report, job.workspace),
    isNews: isWorthAComment(report),
    memory,
  });
  // Whatever time is left goes to the trials that are paid for, which the next run takes up.
  if (wasCancelled) await store(job, reportArtifact(identity), [file]);
  return passed ? undefined : `${identity.checkName}: ${headline(report)}`;
}
