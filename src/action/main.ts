import * as core from "@actions/core";
import { context } from "@actions/github";
import { Stopped } from "../core/cancel.js";
import { InputError, messageOf } from "../core/errors.js";
import { clip } from "../core/text.js";
import { connect } from "../github/client.js";
import { codeBlock, logSafe, printable, prose } from "../report/escape.js";
import { secretsOf } from "../system/secrets.js";
import { situationOf } from "./event.js";
import { readIdentity } from "./inputs.js";
import type { Job } from "./job.js";
import { publish, rememberedOn } from "./publish.js";
import { relay } from "./relay.js";
import { decide } from "./run-job.js";

// The agent under test has no business with the action's token or the runner's files.
const WITHHELD = /^(INPUT_|ACTIONS_(RUNTIME|ID)_TOKEN|GITHUB_(OUTPUT|ENV|PATH|STEP_SUMMARY)$)/;

function openJob(signal: AbortSignal): Job {
  const workspace = process.env.GITHUB_WORKSPACE ?? process.cwd();
  process.chdir(workspace);
  const identity = readIdentity(workspace);
  const secrets = secretsOf(process.env);
  secrets.add("github-token", identity.token);
  const { apiUrl, serverUrl, repo, runId } = context;
  const env = Object.fromEntries(
    Object.entries(process.env).map(([name, value]) => [name, WITHHELD.test(name) ? undefined : value]),
  );
  const runUrl = `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`;
  return {
    github: connect(identity.token, apiUrl, repo),
    identity,
    situation: situationOf(context),
    workspace,
    serverUrl,
    runId,
    runUrl,
    env,
    secrets,
    signal,
  };
}

/** A run that broke must still end its check, as a failure. */
async function publishFailure(job: Job, text: string): Promise<void> {
  const { pull, sha } = job.situation;
  const [, path, line] = /^([^\n]+?):(\d+)(?::\d+)? {2}/.exec(text) ?? [];
  const label = pull && (await rememberedOn(job, pull.number))?.label;
  const title = "inconclusive, the suite could not run";
  await publish(job, {
    passed: false,
    title,
    markdown: () =>
      `### ⚠️ ${prose(job.identity.checkName)}: ${title}\n\n${codeBlock(clip(text, 4000).split("\n"), "text")}\n`,
    annotations: path
      ? [{ path, line: Number(line), level: "failure", title: "The suite could not run", message: text }]
      : [],
    isNews: true,
    memory: { sha, blocked: [], inconclusive: false, label },
  });
}

const REFUSAL = new InputError(
  "routecheck does not run on pull_request_target: that event would give your secrets to a pull request's suite and code.",
  "Use pull_request, and the workflow_run recipe in the docs to comment on forks.",
);

export async function main(signal: AbortSignal): Promise<number> {
  let job: Job | undefined;
  let failure: string | undefined;
  try {
    job = openJob(signal);
    if (context.eventName === "pull_request_target") throw REFUSAL;
    if (context.eventName === "workflow_run") await relay(job, context.payload.workflow_run);
    // A label or an edit still starts a run then, on the base branch, with everybody's changes in it.
    else if (job.situation.pull?.isMerged) core.info("The pull request is merged, so there is nothing to check.");
    else failure = await decide(job);
  } catch (error) {
    const text =
      error instanceof InputError || error instanceof Stopped
        ? error.message
        : `routecheck stopped unexpectedly: ${messageOf(error)}`;
    failure = printable((job?.secrets ?? secretsOf(process.env)).text(text));
    core.setOutput("verdict", "inconclusive");
    core.setOutput("regressions", 0);
    if (job && context.eventName !== "workflow_run" && !core.getInput("shard")) await publishFailure(job, failure);
  }
  if (failure) core.error(logSafe(failure));
  return failure ? 1 : 0;
}
