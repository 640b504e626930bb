import { unique } from "../core/collections.js";
import { groupsOf } from "../core/group.js";
import type { Report } from "../core/report.js";
import { blockingIds } from "../core/status.js";
import { artifactsNamed, downloadReport } from "../github/artifacts.js";
import { type Labelling, lastLabelling, livePull } from "../github/pulls.js";
import { accept } from "../verdict/accept.js";
import { artifactNames } from "./inputs.js";
import type { Job } from "./job.js";
import { fingerprint, type Granted, type Memory, memoryOf } from "./memory.js";

/** Where there is no comment, as on a fork, the last report before the label shows what was blocked then. */
async function rememberedByArtifact(
  { github, identity }: Job,
  number: number,
  before: string | undefined,
): Promise<Memory | undefined> {
  const { head } = (await github.octokit.rest.pulls.get({ ...github.repo, pull_number: number })).data;
  const artifact = (await artifactsNamed(github, artifactNames(identity).report)).find(
    ({ workflow_run: run, created_at, expired }) =>
      !expired &&
      run?.head_branch === head.ref &&
      run.head_repository_id === head.repo?.id &&
      before &&
      (created_at ?? before) <= before,
  );
  return artifact && memoryOf(await downloadReport(github, artifact), artifact.workflow_run?.head_sha ?? "");
}

const grant = (labelling: Labelling, { sha, blocked, inconclusive }: Memory): Granted => ({
  ...labelling,
  cases: blocked,
  inconclusiveAt: inconclusive ? sha : undefined,
});

/** What the label covers: what was blocked when it was given, and nothing that broke later. */
async function grantedOn(
  job: Job,
  number: number,
  now: Memory,
  earlier: Memory | undefined,
): Promise<Granted | undefined> {
  const { github, identity, situation } = job;
  const isOurs = (name: string | undefined): boolean => name?.toLowerCase() === identity.acceptLabel.toLowerCase();
  const live = await livePull(github, number).catch(() => undefined);
  if (!live?.labels.some(isOurs)) return undefined;

  const justGiven = isOurs(situation.pull?.labelled?.name) ? situation.pull?.labelled : undefined;
  const labelling = (await lastLabelling(github, number, identity.acceptLabel).catch(() => undefined)) ?? {
    by: justGiven?.by ?? earlier?.label?.by ?? "someone",
  };
  const isKnown = earlier?.label && (labelling.at === undefined ? !justGiven : earlier.label.at === labelling.at);
  if (isKnown) return earlier.label;
  if (justGiven) return grant(labelling, earlier?.sha === now.sha ? earlier : now);
  const then = earlier ?? (await rememberedByArtifact(job, number, labelling.at).catch(() => undefined));
  return then ? grant(labelling, then) : { ...labelling, cases: [] };
}

/** The report with the label applied, and what to remember of it. `headSha` is the pull request's own head. */
export async function applyLabel(
  job: Job,
  number: number,
  report: Report,
  headSha: string,
  earlier: Memory | undefined,
): Promise<{ report: Report; memory: Memory }> {
  const now = memoryOf(report, headSha);
  const label = await grantedOn(job, number, now, earlier);
  const memory = { ...now, label };
  if (!label) return { report, memory };
  const covered = new Set(label.cases);
  const groups = report.cases.flatMap((result) => (result.blocks ? groupsOf(result.tags, result.near ?? []) : []));
  const ids = unique([...blockingIds(report), ...groups]).filter((id) => covered.has(fingerprint(id)));
  const partly = ids.length > 0 ? accept(report, ids, { by: label.by }) : report;
  const isCovered = partly.verdict === "inconclusive" && label.inconclusiveAt === headSha && !job.signal.aborted;
  const accepted = isCovered ? accept(partly, [], { by: label.by, inconclusive: true }) : partly;
  return { report: accepted, memory: { ...memory, inconclusive: partly.verdict === "inconclusive" } };
}
