import * as core from "@actions/core";
import { messageOf } from "../core/errors.js";
import { type Annotation, CHECK_BYTES, postCheck } from "../github/check.js";
import { explain } from "../github/client.js";
import { COMMENT_BYTES, type Comment, findComment, saveComment } from "../github/comment.js";
import { livePull } from "../github/pulls.js";
import { logSafe } from "../report/escape.js";
import { type Job, warn } from "./job.js";
import { commentMarker, type Memory, readMemory, writeMemory } from "./memory.js";

const SUMMARY_BYTES = 1024 * 1024 - 1024;
// The runner keeps ten annotations of a level for each step, and the step's own failure is one.
const MOST_LOG_ANNOTATIONS = 9;

/** A result in the forms that GitHub shows. */
export interface Publication {
  passed: boolean;
  title: string;
  markdown(limit: number): string;
  annotations: Annotation[];
  /** A comment is added only if there is something to say. One that exists is always brought up to date. */
  isNews: boolean;
  memory: Memory;
}

export const ownComment = (job: Job, number: number): Promise<Comment | undefined> =>
  findComment(job.github, number, commentMarker(job.identity.key));

/** What the comment remembers, if it can be had. */
export const rememberedOn = async (job: Job, number: number): Promise<Memory | undefined> =>
  readMemory((await ownComment(job, number).catch(() => undefined))?.body);

export async function postComment(
  job: Job,
  number: number,
  { markdown, isNews, memory }: Pick<Publication, "markdown" | "isNews" | "memory">,
): Promise<void> {
  const { github, identity, situation } = job;
  try {
    const [live, existing] = await Promise.all([
      livePull(github, number).catch(() => undefined),
      ownComment(job, number),
    ]);
    if (live && live.headSha !== memory.sha)
      return core.info("The pull request has a newer commit, so its comment is left to that commit's run.");
    if (!existing && !isNews) return;
    const marker = commentMarker(identity.key);
    const header = `${marker}\n${writeMemory(memory)}\n`;
    await saveComment(github, number, marker, header + markdown(COMMENT_BYTES - header.length), existing);
  } catch (error) {
    const why =
      situation.pull?.restricted === "fork"
        ? "a fork's token cannot write; the workflow_run recipe in the docs posts it"
        : explain(error, "pull-requests: write");
    warn(job, `The comment was not posted: ${why}.`);
  }
}

async function postCheckOrLog(job: Job, { passed, title, markdown, annotations }: Publication): Promise<void> {
  const check = {
    name: job.identity.checkName,
    sha: job.situation.sha,
    passed,
    title,
    summary: markdown(CHECK_BYTES),
    annotations,
    url: job.runUrl,
  };
  const annotated = await postCheck(job.github, check).catch((error) => {
    // No permission in the workflow can raise a fork's token.
    if (job.situation.pull?.restricted === "fork")
      core.info("A fork cannot post a check. The job's own result stands for it.");
    else warn(job, `The check was not posted: ${messageOf(error)}.`);
  });
  for (const { path, line, level, title: heading, message } of annotated
    ? []
    : annotations.slice(0, MOST_LOG_ANNOTATIONS))
    (level === "failure" ? core.error : core.warning)(logSafe(message), {
      file: path,
      startLine: line,
      title: logSafe(heading),
    });
}

/** A failure to post is a warning. The step's own result is the verdict, whatever GitHub answers. */
export async function publish(job: Job, publication: Publication): Promise<void> {
  await core.summary
    .addRaw(publication.markdown(SUMMARY_BYTES))
    .write()
    .catch((error) => warn(job, `The job summary was not written: ${messageOf(error)}`));
  const { pull } = job.situation;
  await Promise.all([
    postCheckOrLog(job, publication),
    pull && job.identity.comment && postComment(job, pull.number, publication),
  ]);
}
