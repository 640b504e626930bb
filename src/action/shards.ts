import { unique, uniqueBy } from "../core/collections.js";
import { InputError, messageOf } from "../core/errors.js";
import type { FailOn, Report } from "../core/report.js";
import { artifactsOfRun, downloadReport } from "../github/artifacts.js";
import { explain } from "../github/client.js";
import { entriesAhead } from "../github/queue.js";
import { readReport } from "../store/file.js";
import { mergeReports } from "../summary/merge.js";
import { expand } from "../system/files/names.js";
import { shardPrefix } from "./inputs.js";
import { type Job, warn } from "./job.js";

async function uploadedShards(job: Job): Promise<Report[]> {
  const { github, identity, runId } = job;
  const artifacts = await artifactsOfRun(github, runId).catch((error) => {
    throw new InputError(`The shards' reports cannot be listed: ${explain(error, "actions: read")}.`);
  });
  const shards = artifacts.filter(({ name }) => name.startsWith(shardPrefix(identity)));
  // A shard that was run again has uploaded again; the newest counts.
  const newest = uniqueBy(shards, ({ name }) => name);
  const reports = await Promise.all(
    newest.map((artifact) =>
      downloadReport(github, artifact).catch((error) =>
        warn(job, `${artifact.name} cannot be read: ${messageOf(error)}`),
      ),
    ),
  );
  return reports.flatMap((report) => report ?? []);
}

/** Entries ahead in a queue may merge between the starts of two shards. The oldest baseline then stands for all. */
async function onOneBaseline({ github, situation: { branch, queued } }: Job, reports: Report[]): Promise<Report[]> {
  const commits = unique(reports.map(({ baseline }) => baseline?.commit ?? ""));
  if (!queued || commits.length < 2) return reports;
  const line = [queued, ...(await entriesAhead(github, branch, queued.base, commits))].map(({ base }) => base);
  const oldest = reports.find(({ baseline }) => baseline?.commit === line.at(-1));
  if (!oldest || !commits.every((commit) => line.includes(commit))) return reports;
  return reports.map((report) => ({ ...report, baseline: oldest.baseline }));
}

/** The reports that `patterns` names on disk or, if it names none, those that this run's shards uploaded. */
export async function mergeShards(job: Job, patterns: readonly string[], failOn: FailOn | undefined): Promise<Report> {
  const files = new Set(patterns.flatMap((pattern) => expand(job.workspace, pattern, "**/*.json")));
  const reports = files.size > 0 ? [...files].map(readReport) : await uploadedShards(job);
  const [first, ...rest] = await onOneBaseline(job, reports);
  if (!first)
    throw new InputError(
      "No shard left a report.",
      "See the shard jobs' logs. They need the same suite and check-name as this step.",
    );
  return mergeReports([first, ...rest], failOn);
}
