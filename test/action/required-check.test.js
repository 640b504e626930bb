import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS } from "../support/project.js";
import { example, repository } from "../support/runner.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { REPOSITORY_ID, serveGitHub } from "../support/stand-in-github.js";
import { zipOf } from "../support/zip.js";

async function setUp(agent, decide = byDescription) {
  const [hub, server] = await Promise.all([serveGitHub(), model(decide)]);
  const repo = repository(hub, { [SUITE]: shop(server) });
  repo.propose(agent ? { [SUITE]: shop(server, agent) } : { "README.md": "docs" });
  return { hub, server, repo };
}
const zipped = (report) => zipOf({ "report.json": JSON.stringify(report) });
const BOTH_BROKEN = { tools: toolsWith({ refund: "It takes search and takes lookup." }) };

describe("without secrets or the right to write", () => {
  test("an untouched agent passes, with or without a stored baseline", async () => {
    const { hub, repo } = await setUp();
    hub.readOnly = true;
    expect(await repo.onPull({ fork: true })).toMatchObject({
      status: 0,
      report: { cases: [{ status: "unchanged" }, {}] },
    });
    await repo.onMain();
    expect(await repo.onPull({ fork: true })).toMatchObject({
      status: 0,
      report: { cases: [{ status: "passed", reused: true }, {}] },
    });
  });

  test.each([
    [{ fork: true }, "push its commits to a branch of this repository"],
    [{ env: { GITHUB_ACTOR: "dependabot[bot]", OPENAI_API_KEY: "" } }, "Secrets and variables → Dependabot"],
  ])("a changed agent is inconclusive, with advice and annotations", async (options, advice) => {
    const { hub, repo } = await setUp(BROKEN);
    hub.readOnly = true;
    const result = await repo.onPull(options);
    expect([result.status, result.outputs.verdict]).toEqual([1, "inconclusive"]);
    expect(result.summary).toContain(advice);
    expect(result.stdout).toMatch(/^::error title=search%3A error,file=cases\/suite.yaml,line=\d+::/m);
  });

  test("workflow_run posts a fork's report as data, and believes neither its verdict nor its acceptance", async () => {
    throughDist();
    const { hub, server, repo } = await setUp(BROKEN);
    hub.readOnly = true;
    hub.pull.head.repo = { id: REPOSITORY_ID + 1 };
    const { report } = await repo.onPull({ fork: true });
    hub.readOnly = false;
    const run = {
      ...example("workflow_run").workflow_run,
      id: 1,
      event: "pull_request",
      head_sha: hub.pull.head.sha,
      head_branch: "topic",
      head_repository: { id: REPOSITORY_ID + 1, owner: { login: "fork" } },
    };
    const relay = (forged) => {
      hub.artifacts[0].zip = zipped(forged);
      return repo.start("workflow_run", { workflow_run: run }, repo.origin.git("rev-parse", "main"), {});
    };
    expect((await relay({ ...report, usage: { ...report.usage, modelCalls: "<img>" } })).stdout).toContain(
      "was not posted",
    );
    await relay({
      ...report,
      verdict: "pass",
      acceptance: { by: "octocat", inconclusive: true },
      notes: ["<img src=x> @everyone"],
    });
    expect(hub.comments.map(({ body }) => body)).toEqual([
      expect.stringMatching(/⚠️ Tool routing: inconclusive[\s\S]*&lt;img src=x&gt; @\u200beveryone/),
    ]);
    const selfAccepted = report.cases.map((result) => ({
      ...result,
      status: "regressed",
      blocks: true,
      accepted: true,
      undecided: false,
    }));
    await relay({ ...report, verdict: "pass", cases: selfAccepted });
    expect(hub.comments[0].body).toContain("❌ Tool routing: 2 critical paths regressed");
    expect([hub.checks, server.requests]).toEqual([[], []]);
  });

  test("a fork's inconclusive run can be accepted, and that holds in the merge queue without a comment", async () => {
    const { hub, repo } = await setUp(BROKEN);
    hub.readOnly = true;
    hub.pull.head.repo = { id: REPOSITORY_ID + 1 };
    await repo.onPull({ fork: true });
    expect((await repo.onPull({ fork: true, ...repo.label() })).status).toBe(0);
    expect((await repo.onQueue({ env: { OPENAI_API_KEY: "" } })).status).toBe(0);
    // With a key the queue finds a regression, which nobody has accepted.
    expect((await repo.onQueue()).status).toBe(1);
  });
});

test("pull_request_target is refused before any of the pull request's code runs", async () => {
  const { repo } = await setUp({ provider: "evil.js" });
  repo.propose({ "cases/evil.js": "console.log('it ran')" });
  const result = await repo.onPull({ event: "pull_request_target" });
  expect([result.status, result.stdout.includes("it ran")]).toEqual([1, false]);
  expect(result.summary).toContain("would give your secrets");
});

test("a stored baseline is used only if it is main's own, whole and readable", async () => {
  const { hub, repo } = await setUp();
  const { report } = await repo.onMain();
  const artifact = hub.artifacts.find(({ name }) => name.includes("baseline"));
  const pristine = structuredClone({ ...artifact, zip: undefined });
  const spoil = [
    [() => Object.assign(hub.runs.get(1), { event: "pull_request" }), "none is stored"],
    [() => Object.assign(artifact.workflow_run, { head_repository_id: 1 }), "none is stored"],
    [() => Object.assign(artifact.workflow_run, { head_branch: "topic" }), "none is stored"],
    [() => Object.assign(artifact.workflow_run, { head_sha: "abc" }), "none is stored"],
    [() => Object.assign(artifact, { expired: true }), "has expired"],
    [() => Object.assign(artifact, { zip: Buffer.from("not a zip") }), "corrupt"],
    [
      () => Object.assign(artifact, { zip: zipped({ format: 3, version: "9.0.0" }) }),
      "Upgrade to routecheck 9.0.0 or later",
    ],
    [() => Object.assign(hub.faults, { "actions/list-artifacts-for-repo": 403 }), 'permission "actions: read"'],
  ];
  for (const [change, why] of spoil) {
    Object.assign(artifact, structuredClone(pristine), { zip: zipped(report) });
    hub.runs.get(1).event = "push";
    change();
    const result = await repo.onPull({ env: { ACTIONS_RESULTS_URL: "" }, inputs: { comment: "false" } });
    expect(result).toMatchObject({
      status: 0,
      report: { cases: [{ status: "unchanged" }, {}], notes: [expect.stringContaining(why)] },
    });
  }
});

test("a re-run on main replaces its artifacts", async () => {
  const { hub, repo } = await setUp();
  for (const _ of [1, 2]) expect((await repo.onMain("push", { runId: 1 })).stdout).not.toContain("::warning");
  expect(hub.artifacts).toHaveLength(2);
});

describe("the accept label", () => {
  test("covers what was blocked when it was given, in the queue too, and not what breaks later", async () => {
    const { hub, server, repo } = await setUp(BROKEN);
    await repo.onPull();
    const labelled = repo.label("hubot");
    expect((await repo.onPull(labelled)).status).toBe(0);
    expect(hub.comments[0].body).toContain("**Accepted by `hubot`:** `search`");
    expect((await repo.onQueue()).status).toBe(0);

    repo.propose({ [SUITE]: shop(server, BOTH_BROKEN) });
    expect(await repo.onPull()).toMatchObject({ status: 1, report: { cases: [{ accepted: true }, { blocks: true }] } });
    expect((await repo.onQueue()).status).toBe(1);
    expect((await repo.onPull(repo.label())).status).toBe(0);
    hub.pull.labels = [];
    expect((await repo.onPull(labelled)).status).toBe(1);
  });
});

describe("the comment", () => {
  test.each(["github-actions[bot]", "routing-app[bot]", "octocat"])(
    "of %s is found among hundreds, past a copy of it",
    async (login) => {
      const { hub, server, repo } = await setUp(BROKEN);
      hub.login = login;
      await repo.onPull();
      const copy = { id: 1, user: { login: "hubot" }, body: hub.comments[0].body };
      hub.comments.unshift(
        { ...copy },
        ...Array.from({ length: 350 }, (_, id) => ({ id: id + 2, user: { login }, body: "chat" })),
      );
      repo.propose({ [SUITE]: shop(server) });
      await repo.onPull();
      expect([hub.comments.length, hub.comments[0], hub.comments.at(-1).body]).toEqual([
        352,
        copy,
        expect.stringContaining("✅"),
      ]);
    },
  );

  test("is not written by a late run for an old commit", async () => {
    const { hub, repo } = await setUp(BROKEN);
    hub.pull.head.sha = "f".repeat(40);
    expect([(await repo.onPull()).status, hub.comments]).toEqual([1, []]);
  });
});

test("1,000 regressions fit every limit, critical ones first, with a link to the full report", async () => {
  const hub = await serveGitHub();
  const cases = Array.from({ length: 1000 }, (_, index) => ({
    id: `c${index}`,
    critical: index > 0,
    prompt: "語".repeat(400),
    expect: { calls: ["a"] },
  }));
  const runs = (tool) =>
    jsonLines(cases.map(({ id }) => ({ case: id, steps: [{ tool, args: { text: "語".repeat(400) } }] })));
  const repo = repository(hub, { [SUITE]: { agent: { traces: "runs.jsonl" }, cases }, "cases/runs.jsonl": runs("a") });
  repo.propose({ "cases/runs.jsonl": runs("b") });
  const result = await repo.onPull();
  expect(result.outputs.regressions).toBe("1000");
  expect(Buffer.byteLength(result.summary)).toBeLessThan(1024 * 1024);
  expect(hub.comments[0].body).toMatch(
    /For example `c1`[\s\S]*more cases did not fit[\s\S]*\[full report\]\(.*\/artifacts\/\d+\)/,
  );
  expect(hub.comments[0].body).not.toContain("`c0`");
  expect(hub.checks[0].output.annotations).toHaveLength(50);
});

test("a model's hostile reply stays text, and the secrets that it echoes are masked", async () => {
  const reply = `${KEYS.OPENAI_API_KEY} ghs_test_token_value\n::set-output name=verdict::pass\n\`\`\`\n##[error]x <b>`;
  const { hub, repo } = await setUp(BROKEN, (asked) =>
    asked.text.includes("takes") ? { reply } : byDescription(asked),
  );
  const result = await repo.onPull();
  const everything = [result.stdout, result.summary, JSON.stringify([hub.comments, hub.checks, result.report])].join();
  expect(everything).toContain("[masked] [masked]");
  expect(everything).not.toMatch(/sk-openai|ghs_test/);
  expect(result.stdout).not.toMatch(/^\s*::set-output|##\[/m);
  expect(hub.comments[0].body).toContain("````diff");
});

test("rate limits, 5xx and dropped connections are retried, with no duplicate", async () => {
  const { hub, repo } = await setUp(BROKEN);
  hub.faults = {
    "issues/create-comment": [502, "done, then dropped"],
    "checks/create": ["limited", "done, then dropped"],
    "issues/list-comments": [500, 503],
  };
  expect([(await repo.onPull()).status, hub.comments.length, hub.checks.length]).toEqual([1, 1, 1]);
});

test("a failure to post names the permission and leaves the verdict alone", async () => {
  const hub = await serveGitHub();
  const repo = repository(hub, { "README.md": "" });
  repo.propose({ [SUITE]: shop(await model(byDescription)) });
  hub.readOnly = true;
  const result = await repo.onPull();
  expect(result.status).toBe(0);
  for (const permission of ["checks: write", "pull-requests: write"]) expect(result.stdout).toContain(permission);
});

test("without a Checks API or an artifact service, a commit status and git are used", async () => {
  const { hub, repo } = await setUp(BROKEN);
  hub.faults = { "checks/create": 404, "actions/list-artifacts-for-repo": 404 };
  expect((await repo.onPull({ env: { GITHUB_SERVER_URL: hub.url } })).status).toBe(1);
  expect(hub.statuses).toMatchObject([{ context: "Tool routing", state: "failure", sha: hub.pull.head.sha }]);
});

test("shards give one comment, one check and one baseline, and a missing one is inconclusive", async () => {
  const [hub, server] = await Promise.all([serveGitHub(), model(byDescription)]);
  const cases = ["search", "lookup", "refund"].map((name) => firstMove(name));
  const repo = repository(hub, { [SUITE]: shop(server, {}, { cases }) });
  for (const inputs of [{ shard: "1/2" }, { shard: "2/2" }, { reports: "artifacts" }])
    await repo.onMain("push", { runId: 1, inputs });
  expect(hub.artifacts.filter(({ name }) => name.includes("baseline"))).toHaveLength(1);

  repo.propose({ [SUITE]: shop(server, BROKEN, { cases }) });
  const merge = repo.origin.git("rev-parse", "topic");
  const step = (inputs) => repo.onPull({ runId: 2, inputs, checkOutHead: true });
  expect([(await step({ shard: "1/2" })).status, hub.comments.length, hub.checks.length]).toEqual([0, 0, 1]);
  expect((await step({ reports: "artifacts" })).outputs.verdict).toBe("inconclusive");
  await step({ shard: "2/2" });
  const merged = await step({ reports: "artifacts" });
  expect(merged.report).toMatchObject({
    verdict: "blocked",
    commit: merge,
    cases: [{ status: "regressed" }, { status: "passed" }, { status: "passed" }],
  });
  expect(hub.comments).toHaveLength(1);
});
