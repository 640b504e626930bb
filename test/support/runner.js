// Starts the action as GitHub's runner does: in a shallow checkout, with inputs, event and files in the environment.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { load } from "js-yaml";
import { startProduct } from "./product/start.js";
import { KEYS, project, ROOT } from "./project.js";

const EXAMPLES = createRequire(import.meta.url)("@octokit/webhooks-examples");
export const example = (name) => structuredClone(EXAMPLES.find((event) => event.name === name).examples[0]);
const DEFAULTS = Object.entries(load(readFileSync(join(ROOT, "action.yml"), "utf8")).inputs).map(([name, input]) => [
  name,
  input.default ?? "",
]);

export async function startAction({ cwd, event, payload, inputs, env, onStart }) {
  const temp = project({ "event.json": payload, output: "", summary: "" });
  const given = Object.entries({ ...Object.fromEntries(DEFAULTS), "github-token": "ghs_test_token_value", ...inputs });
  const result = await startProduct("action", [], {
    cwd,
    onStart,
    env: {
      ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
      CI: "true",
      GITHUB_ACTIONS: "true",
      GITHUB_WORKSPACE: cwd,
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: temp.path("event.json"),
      GITHUB_OUTPUT: temp.path("output"),
      GITHUB_STEP_SUMMARY: temp.path("summary"),
      RUNNER_TEMP: temp.dir,
      ...env,
    },
  });
  const outputs = Object.fromEntries(
    [...temp.read("output").matchAll(/^(\w+)<<(\S+)\n(.*)\n\2$/gm)].map(([, name, , value]) => [name, value]),
  );
  return {
    ...result,
    outputs,
    summary: temp.read("summary"),
    report: outputs.report && JSON.parse(readFileSync(outputs.report, "utf8")),
  };
}

/** A repository on the stand-in GitHub, with one pull request from the branch `topic`. */
export function repository(hub, files) {
  const origin = project();
  origin.commit(files);
  origin.git("config", "uploadpack.allowAnySHA1InWant", "true");
  hub.mergeBase = (base, head) => origin.git("merge-base", base, head);
  hub.files = () =>
    origin
      .git("diff", "--name-only", "main...topic")
      .split("\n")
      .map((filename) => ({
        filename,
        patch: origin.git("diff", "main...topic", "--", filename).replace(/^.*?(?=^@@)/ms, ""),
      }));
  const id = hub.pull.head.repo.id;

  function start(
    event,
    payload,
    sha,
    { branch = "main", headSha = sha, runId = hub.runs.size + 1, fork, env, prepare, ...options },
  ) {
    const checkout = project();
    checkout.git("init", "-q");
    checkout.git("remote", "add", "origin", `file://${origin.dir}`);
    checkout.git("fetch", "-q", "--depth=1", "origin", sha);
    checkout.git("checkout", "-q", sha);
    prepare?.(checkout);
    hub.runs.set(runId, {
      id: runId,
      event,
      created_at: hub.now(),
      head_sha: headSha,
      head_branch: branch,
      repository_id: id,
      head_repository_id: fork ? id + 1 : id,
    });
    const claims = Buffer.from(JSON.stringify({ scp: `Actions.Results:${runId}:job` })).toString("base64url");
    const runner = {
      GITHUB_API_URL: hub.url,
      GITHUB_SERVER_URL: "http://github.localhost",
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_RUN_ID: String(runId),
      GITHUB_SHA: sha,
      GITHUB_REF: `refs/heads/${branch}`,
      ACTIONS_RESULTS_URL: hub.url,
      ACTIONS_RUNTIME_TOKEN: `e30.${claims}.signature`,
    };
    const withRepository = { ...payload, repository: { ...payload.repository, default_branch: "main" } };
    return startAction({
      ...options,
      cwd: checkout.dir,
      event,
      payload: withRepository,
      env: { ...runner, ...(fork ? {} : KEYS), ...env },
    }).then((result) => ({ ...result, checkout }));
  }

  function merge() {
    origin.git("checkout", "-q", "--detach", "main");
    origin.git("merge", "-q", "--no-ff", "-m", "merge", "topic");
    const sha = origin.git("rev-parse", "HEAD");
    origin.git("update-ref", "refs/pull/7/merge", sha);
    origin.git("checkout", "-q", "main");
    return sha;
  }

  let openedAt;
  return {
    origin,
    start,
    /** Commits to the pull request's branch. */
    propose(changes) {
      origin.git("checkout", "-q", ...(openedAt ? [] : ["-b"]), "topic");
      openedAt ??= origin.git("rev-parse", "main");
      hub.pull.head.sha = origin.commit(changes);
      origin.git("checkout", "-q", "main");
      return hub.pull.head.sha;
    },
    onMain(event = "push", options = {}) {
      const [after, before = "0".repeat(40)] = origin.git("log", "--format=%H", "main").split("\n");
      return start(
        event,
        event === "schedule" ? { schedule: "0 4 * * *" } : { ...example(event), ref: "refs/heads/main", before, after },
        after,
        options,
      );
    },
    onPull({ event = "pull_request", action = "synchronize", label, changes, pull, checkOutHead, ...options } = {}) {
      const payload = { ...example("pull_request"), action, label, changes, sender: { login: "octocat" } };
      const headSha = origin.git("rev-parse", "topic");
      Object.assign(payload.pull_request, {
        number: 7,
        head: { sha: headSha, ref: "topic", repo: { id: options.fork ? id + 1 : id } },
        base: { sha: openedAt, ref: "main", repo: { id } },
        ...pull,
      });
      return start(event, payload, checkOutHead ? headSha : merge(), { branch: "topic", headSha, ...options });
    },
    onQueue(options = {}) {
      const [payload, sha, base] = [example("merge_group"), merge(), origin.git("rev-parse", "main")];
      const branch = `gh-readonly-queue/main/pr-7-${base}`;
      Object.assign(payload.merge_group, {
        head_sha: sha,
        head_ref: `refs/heads/${branch}`,
        base_sha: base,
        base_ref: "refs/heads/main",
      });
      return start("merge_group", payload, sha, { branch, ...options });
    },
    /** Adds the accept label, and gives the options of the event that this sends. */
    label(login = "octocat") {
      const label = { name: "routing-accepted" };
      hub.pull.labels = [label];
      hub.events.push({ event: "labeled", label, actor: { login }, created_at: hub.now() });
      return { action: "labeled", label };
    },
  };
}
