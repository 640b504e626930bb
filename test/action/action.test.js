import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { repository } from "../support/runner.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";

async function setUp(decide = byDescription, rest) {
  const [hub, server] = await Promise.all([serveGitHub(), model(decide)]);
  return { hub, server, repo: repository(hub, { [SUITE]: shop(server, {}, rest) }) };
}

test("a pull request that breaks routing gets one comment and a failing check, which turn green with the fix", async () => {
  throughDist();
  const { hub, server, repo } = await setUp();
  const head = repo.propose({ [SUITE]: shop(server, BROKEN) });
  const red = await repo.onPull();
  expect(red).toMatchObject({ status: 1, outputs: { verdict: "blocked", regressions: "1" } });
  expect(red.summary).toContain("❌ Tool routing: 1 critical path regressed");
  expect(hub.comments[0].body).toMatch(
    /`search`\*\* \(selection, critical\)[\s\S]*- search \{\}\n\+ refund \{\}[\s\S]*the new description of `refund`/,
  );
  expect(hub.comments[0].body).toContain("read from git, because none is stored");
  expect(hub.checks).toMatchObject([
    { name: "Tool routing", head_sha: head, status: "completed", conclusion: "failure" },
  ]);
  expect(readFileSync(red.outputs.report.replace(/json$/, "html"), "utf8")).toMatch(/If it is intended.*the label/);
  const lines = red.checkout.read(SUITE).split("\n");
  const [edit, ofCase] = hub.checks[0].output.annotations;
  expect([lines[edit.start_line - 1], lines[ofCase.start_line]]).toEqual([
    expect.stringContaining("It takes search"),
    expect.stringContaining('"id": "search"'),
  ]);
  expect(
    red.checkout.git("status", "--porcelain", "--ignored") + red.checkout.git("rev-list", "--all", "--count"),
  ).toBe("1");

  repo.propose({ [SUITE]: shop(server) });
  expect((await repo.onPull()).status).toBe(0);
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringContaining("✅")]);
  expect(hub.checks[1].conclusion).toBe("success");
});

test("with main's stored baseline, an untouched agent costs no call and gets no comment", async () => {
  const { hub, server, repo } = await setUp();
  expect((await repo.onMain()).status).toBe(0);
  repo.origin.commit({ "notes.md": "main moves" });
  expect((await repo.onMain()).report.usage.modelCalls).toBe(0);
  repo.propose({ "README.md": "docs" });
  const result = await repo.onPull();
  expect([result.status, server.requests.length, hub.comments.length]).toEqual([0, 6, 0]);
});

test("main's later edits and new cases are not laid on the pull request, whichever commit is checked out", async () => {
  const { server, repo } = await setUp();
  repo.propose({ "README.md": "docs" });
  repo.origin.commit({ [SUITE]: shop(server, BROKEN, { cases: [firstMove("search"), firstMove("refund")] }) });
  for (const checkOutHead of [false, true]) {
    const { status, report } = await repo.onPull({ checkOutHead });
    expect([status, report.cases.filter((result) => result.change)]).toEqual([0, []]);
  }
});

test("a known failure does not keep main red; an outage does, and is never reused", async () => {
  let isDown = true;
  const { server, repo } = await setUp(() => (isDown ? { status: 401, body: {} } : "refund"));
  expect((await repo.onMain()).status).toBe(1);
  isDown = false;
  server.requests.length = 0;
  repo.origin.commit();
  expect(await repo.onMain()).toMatchObject({
    status: 0,
    report: { cases: [{ status: "failing" }, { status: "failing" }] },
  });
  expect(server.requests.length).toBeGreaterThan(0);
});

test("a schedule samples afresh, reports drift and replaces the baseline", async () => {
  let hasDrifted = false;
  const { server, repo } = await setUp((asked) =>
    hasDrifted && asked.prompt.includes("search") ? "refund" : byDescription(asked),
  );
  await repo.onMain();
  hasDrifted = true;
  const drift = await repo.onMain("schedule");
  expect([drift.status, drift.report.cases[0].status]).toEqual([0, "drifted"]);
  repo.propose({ "README.md": "docs" });
  server.requests.length = 0;
  expect([(await repo.onPull()).report.cases[0].status, server.requests.length]).toEqual(["failing", 0]);
});

test("a push to a topic branch must earn its green", async () => {
  const { server, repo } = await setUp();
  const sha = repo.propose({ [SUITE]: shop(server, BROKEN) });
  expect((await repo.start("push", {}, sha, { branch: "topic" })).status).toBe(1);
});

test.each([
  ["a first adoption", { "README.md": "no suite yet" }, "has no such suite yet"],
  ["a repair of main's broken suite", { [SUITE]: "agent: [" }, "its suite does not load"],
])("%s runs alone and explains", async (_, files, explanation) => {
  const [hub, server] = await Promise.all([serveGitHub(), model(byDescription)]);
  const repo = repository(hub, files);
  repo.propose({ [SUITE]: shop(server) });
  expect((await repo.onPull()).status).toBe(0);
  expect(hub.comments[0].body).toContain(explanation);
});

test("a broken suite ends the check as a failure on its line", async () => {
  const { hub, repo } = await setUp();
  repo.propose({ [SUITE]: "agent:\n  provder: openai\n" });
  expect(await repo.onPull()).toMatchObject({ status: 1, outputs: { verdict: "inconclusive" } });
  expect(hub.checks).toMatchObject([
    { conclusion: "failure", output: { annotations: [{ path: SUITE, start_line: 2 }] } },
  ]);
  expect(hub.comments[0].body).toContain("Did you mean provider?");
});

test("a cancelled step ends the check as a failure", async () => {
  let child;
  const { hub, server, repo } = await setUp(() => () => child.kill("SIGINT"));
  repo.propose({ [SUITE]: shop(server, BROKEN) });
  const result = await repo.onPull({
    onStart: (started) => {
      child = started;
    },
  });
  expect([result.status, result.outputs.verdict, hub.checks[0].conclusion]).toEqual([1, "inconclusive", "failure"]);
});

test("a run on main that lacks a shard stores no baseline", async () => {
  const { hub, repo } = await setUp();
  await repo.onMain("push", { runId: 1, inputs: { shard: "1/2" } });
  const merged = await repo.onMain("push", { runId: 1, inputs: { reports: "artifacts" } });
  expect([merged.status, hub.artifacts.map(({ name }) => name.split("-")[1])]).toEqual([1, ["shard", "report"]]);
});

test("the agent is given neither the action's token nor the runner's files", async () => {
  const hub = await serveGitHub();
  const repo = repository(hub, {
    [SUITE]: { agent: { module: "agent.mjs" }, cases: [{ id: "a", prompt: "Go", expect: { calls: [] } }] },
    "cases/agent.mjs": "export default () => Object.keys(process.env).join(' ');",
  });
  const { report } = await repo.onMain();
  const names = report.cases[0].samples[0].traces[0].exchanges[0].reply.split(" ");
  expect(names).toContain("GITHUB_SHA");
  expect(names.filter((name) => /^INPUT_|TOKEN|^GITHUB_(OUTPUT|STEP_SUMMARY)$/.test(name))).toEqual([]);
});

test("fail-on: never changes the step and the check, not the verdict", async () => {
  const { hub, server, repo } = await setUp();
  repo.propose({ [SUITE]: shop(server, BROKEN) });
  const result = await repo.onPull({ inputs: { "fail-on": "never", comment: "false" } });
  expect([result.status, result.outputs.verdict, hub.checks[0].conclusion, hub.comments]).toEqual([
    0,
    "blocked",
    "success",
    [],
  ]);
});

test("each suite of a monorepo has its own comment and check", async () => {
  const { hub, server, repo } = await setUp();
  repo.origin.commit({ "billing/suite.yaml": shop(server) });
  repo.propose({
    [SUITE]: shop(server, BROKEN),
    "billing/suite.yaml": shop(server, { tools: toolsWith({ refund: "It takes lookup." }) }),
  });
  for (const suite of [SUITE, "billing/suite.yaml", "./billing/suite.yaml"]) await repo.onPull({ inputs: { suite } });
  expect(hub.comments).toHaveLength(2);
  expect(hub.checks.map(({ name }) => name).slice(0, 2)).toEqual(["Tool routing", "Tool routing (billing/suite.yaml)"]);
});
