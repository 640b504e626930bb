// Lets through what the accept label covers.

import { blockersIn } from "../core/break.js";
import { unique } from "../core/collections.js";
import type { Report } from "../core/report.js";
import { livePull } from "../github/pulls.js";
import { entriesAhead, type QueueEntry } from "../github/queue.js";
import { accept, acceptWhere } from "../summary/accept.js";
import type { Symptoms } from "../verdict/breaks/symptoms.js";
import { hasSameSymptoms } from "../verdict/breaks/symptoms.js";
import type { Asked } from "../verdict/probes/of-cases.js";
import { grantOf } from "./grant.js";
import type { Job } from "./job.js";
import { fingerprint, type Granted, type Memory, memoryOf } from "./memory.js";
import { rememberedOn } from "./publish.js";

/** `isShown`: the commit is one that was accepted as it is. */
function covers({ cases, seen }: Granted, id: string, symptoms: Symptoms, isShown: boolean): boolean {
  const key = fingerprint(id);
  if (!cases.includes(key)) return false;
  const was = seen?.[key];
  // The comment had no room for how it broke, or an earlier release wrote it.
  if (!was) return isShown || !symptoms.faults.some(({ hazard }) => hazard);
  return hasSameSymptoms(was, symptoms);
}

function withGrant(report: Report, label: Granted, isShown: boolean): Report {
  const by = unique([report.acceptance?.by ?? [], label.by].flat()).join(", ");
  return acceptWhere(report, (id, symptoms) => covers(label, id, symptoms, isShown), { ...report.acceptance, by });
}

/** A covered break of which only the id was kept is from now on known by what it looks like here. */
function completed(label: Granted, report: Report, { seen = {} }: Memory): Granted {
  const accepted = blockersIn(report).filter((item) => item.accepted);
  const keys = new Set(accepted.map(({ id }) => fingerprint(id)));
  const fresh = Object.entries(seen).filter(([key]) => keys.has(key) && label.cases.includes(key));
  return { ...label, seen: { ...Object.fromEntries(fresh), ...label.seen } };
}

function withInconclusive(job: Job, report: Report, label: Granted, headSha: string): Report {
  const isCovered = report.verdict === "inconclusive" && label.inconclusiveAt === headSha && !job.signal.aborted;
  return isCovered ? accept(report, [], { by: label.by, inconclusive: true }) : report;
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
  const pull = await livePull(job.github, number).catch(() => undefined);
  // If the label were forgotten, the next run would take it for a new one, and it would cover what has broken since.
  if (!pull) return { report, memory: { ...now, label: earlier?.label } };
  const label = await grantOf(job, pull, { now, earlier });
  if (!label) return { report, memory: now };
  const partly = withGrant(report, label, (label.sha ?? earlier?.sha) === headSha);
  return {
    report: withInconclusive(job, partly, label, headSha),
    memory: { ...now, inconclusive: partly.verdict === "inconclusive", label: completed(label, partly, now) },
  };
}

async function standingGrant(job: Job, number: number): Promise<{ label: Granted; headSha: string } | undefined> {
  const pull = await livePull(job.github, number).catch(() => undefined);
  const isLabelled = pull?.labels.some((name) => name.toLowerCase() === job.identity.acceptLabel.toLowerCase());
  if (!isLabelled) return undefined;
  const label = pull && (await grantOf(job, pull, { earlier: await rememberedOn(job, number) }));
  return label && { label, headSha: pull.headSha };
}

/** A queue's entry holds the pull requests ahead of it too, and each brings its own label. */
export async function applyQueuedLabels(job: Job, queued: QueueEntry, report: Report): Promise<Report> {
  const own = await standingGrant(job, queued.number);
  let accepted = own ? withGrant(report, own.label, true) : report;
  const base = report.baseline?.commit;
  if (accepted.verdict === "blocked" && base)
    for (const entry of await entriesAhead(job.github, job.situation.branch, queued.base, [base])) {
      const ahead = await standingGrant(job, entry.number);
      if (ahead) accepted = withGrant(accepted, ahead.label, true);
    }
  return own ? withInconclusive(job, accepted, own.label, own.headSha) : accepted;
}

/** Tells the run which breaks the label covers already, so that it does not prove them again. */
export async function acceptedBreaks(job: Job, number: number): Promise<Asked["acceptedIn"]> {
  const seen = (await standingGrant(job, number))?.label.seen;
  return ({ id }) => seen?.[fingerprint(id)];
}
