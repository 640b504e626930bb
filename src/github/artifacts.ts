import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import type { RestEndpointMethodTypes } from "@octokit/rest";
import yauzl from "yauzl";
import { DataError, messageOf } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { Report } from "../core/report.js";
import { parseReport } from "../store/file.js";
import type { GitHub } from "./client.js";
import type { LivePull } from "./pulls.js";

export type Artifact = RestEndpointMethodTypes["actions"]["getArtifact"]["response"]["data"];

export const REPORT_FILE = "report.json";
const MOST_PAGES = 5;

const timeOf = ({ created_at }: Artifact): number => Date.parse(created_at ?? "") || 0;
// Ids are not given out in time order.
const newestFirst = (artifacts: Artifact[]): Artifact[] =>
  artifacts.sort((a, b) => timeOf(b) - timeOf(a) || b.id - a.id);

export async function artifactsNamed({ octokit, repo }: GitHub, name: string): Promise<Artifact[]> {
  let pages = 0;
  const found = await octokit.paginate(
    octokit.rest.actions.listArtifactsForRepo,
    { ...repo, name, per_page: 100 },
    (response, done) => {
      if (++pages === MOST_PAGES) done();
      return response.data;
    },
  );
  return newestFirst(found.filter((artifact) => artifact.name === name));
}

/** Those that a run of the pull request's own branch left, and that can still be had. */
export const artifactsOfPull = async (github: GitHub, pull: LivePull, name: string): Promise<Artifact[]> =>
  (await artifactsNamed(github, name)).filter(
    ({ workflow_run: run, expired }) =>
      !expired && run?.head_branch === pull.branch && run.head_repository_id === pull.repositoryId,
  );

export const artifactsOfRun = async ({ octokit, repo }: GitHub, runId: number): Promise<Artifact[]> =>
  newestFirst(
    await octokit.paginate(octokit.rest.actions.listWorkflowRunArtifacts, { ...repo, run_id: runId, per_page: 100 }),
  );

async function reportIn(archive: Buffer): Promise<Buffer | undefined> {
  const zip = await yauzl.fromBufferPromise(archive);
  for await (const entry of zip.eachEntry())
    if (entry.fileName === REPORT_FILE && entry.uncompressedSize <= LIMITS.reportBytes)
      return await buffer(await zip.openReadStreamPromise(entry));
  return undefined;
}

/** Unpacked in memory and checked, since the archive may come from a fork. */
export async function downloadReport({ octokit, repo }: GitHub, artifact: Artifact): Promise<Report> {
  const { data } = await octokit.rest.actions.downloadArtifact({
    ...repo,
    artifact_id: artifact.id,
    archive_format: "zip",
  });
  const bytes = await reportIn(Buffer.from(data as ArrayBuffer)).catch(() => {
    throw new DataError("its archive is corrupt.", "");
  });
  if (!bytes) throw new DataError(`its archive holds no ${REPORT_FILE} that can be read.`, "");
  return parseReport(new TextDecoder().decode(bytes));
}

/** Gives the artifact's id. */
export async function upload(name: string, files: [string, ...string[]]): Promise<number | undefined> {
  const { DefaultArtifactClient } = await import("@actions/artifact");
  const client = new DefaultArtifactClient();
  const send = async (): Promise<number | undefined> =>
    (await client.uploadArtifact(name, files, dirname(files[0]))).id;
  return send().catch(async (error) => {
    // A name is taken once per run, and a re-run is the same run.
    if (!/409|already exists/i.test(messageOf(error))) throw error;
    await client.deleteArtifact(name);
    return send();
  });
}
