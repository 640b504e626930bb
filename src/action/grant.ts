// Which run's breaks the accept label stands for.
import { artifactsOfPull, downloadReport } from "../github/artifacts.js";
import { headAt, type Labelling, type LivePull, lastLabelling } from "../github/pulls.js";
import { reportArtifact } from "./inputs.js";
import type { Job } from "./job.js";
import { type Granted, type Memory, memoryOf } from "./memory.js";

/** What is known of a pull request's runs. `now` is absent where this run is not of its head. */
export interface RunsOfPull {
  now?: Memory;
  earlier?: Memory;
}

/** Where there is no comment, as on a fork, the last report before the label shows what was blocked then. */
async function rememberedByArtifact(
  { github, identity }: Job,
  pull: LivePull,
  before: string | undefined,
): Promise<Memory | undefined> {
  const artifacts = await artifactsOfPull(github, pull, reportArtifact(identity));
  const artifact = artifacts.find(({ created_at }) => before && (created_at ?? before) <= before);
  return artifact && memoryOf(await downloadReport(github, artifact), artifact.workflow_run?.head_sha ?? "");
}

const grant = (labelling: Labelling, { sha, blocked, seen, inconclusive }: Memory): Granted => ({
  ...labelling,
  sha,
  cases: blocked,
  seen,
  inconclusiveAt: inconclusive ? sha : undefined,
});

/** The label's own run may wait behind this one, or never come: a concurrency group keeps only its newest waiting run. */
async function wasGivenOn(job: Job, pull: LivePull, sha: string, { at }: Labelling): Promise<boolean> {
  if (job.situation.pull?.isOpening) return true;
  return at !== undefined && (await headAt(job.github, pull, at).catch(() => undefined)) === sha;
}

/** What the label covers: the breaks of the commit that it was given on, or else the last that were shown before it. */
export async function grantOf(job: Job, pull: LivePull, { now, earlier }: RunsOfPull): Promise<Granted | undefined> {
  const { github, identity, situation } = job;
  const isOurs = (name: string | undefined): boolean => name?.toLowerCase() === identity.acceptLabel.toLowerCase();
  if (!pull.labels.some(isOurs)) return undefined;

  const justGiven = isOurs(situation.pull?.labelled?.name) ? situation.pull?.labelled : undefined;
  const known = earlier?.label;
  const labelling = (await lastLabelling(github, pull.number, identity.acceptLabel).catch(() => undefined)) ?? {
    by: justGiven?.by ?? known?.by ?? "someone",
  };
  const isSameLabelling = labelling.at && known?.at ? known.at === labelling.at : !justGiven;
  // Only the label's own event is sure of the commit, so it corrects a run that went ahead of it.
  const isMisplaced = justGiven && known?.sha !== now?.sha;
  if (known && isSameLabelling && !isMisplaced) return { ...known, at: known.at ?? labelling.at };

  const then = earlier ?? (await rememberedByArtifact(job, pull, labelling.at).catch(() => undefined));
  const isUnshown = now && then?.sha !== now.sha;
  if (isUnshown && (justGiven || (await wasGivenOn(job, pull, now.sha, labelling)))) return grant(labelling, now);
  return then ? grant(labelling, then) : { ...labelling, cases: [] };
}
