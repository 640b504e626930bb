import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { pullThatCalls } from "../support/pull.js";
import { repository } from "../support/runner.js";
import { firstMove, model, SUITE, shop } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";

/** The exit status of a run, and the model calls that it made. */
async function paid(server, running) {
  const before = server.requests.length;
  return [(await running()).status, server.requests.length - before];
}

test("a second push, a re-run and the queue make no model call, and keep the verdict", async () => {
  const { hub, server, repo } = await pullThatCalls("lookup");
  const [status, first] = await paid(server, () => repo.onPull());
  repo.propose({ "README.md": "Hello" });
  const rerun = { runId: 2, env: { GITHUB_RUN_ATTEMPT: "2" } };
  for (const running of [() => repo.onPull(), () => repo.onPull(rerun), () => repo.onQueue()])
    expect(await paid(server, running)).toEqual([status, 0]);
  expect([status, hub.comments[0].body]).toEqual([
    1,
    expect.stringContaining(`${first} model calls for this pull request`),
  ]);
});

test("a re-run whose earlier attempt has left no report says why it pays again", async () => {
  throughDist();
  const { hub, repo } = await pullThatCalls("lookup");
  const notesOfRerun = async () => (await repo.onPull({ runId: 1, env: { GITHUB_RUN_ATTEMPT: "2" } })).report.notes;
  await repo.onPull({ runId: 1 });
  expect((await notesOfRerun()).join()).not.toContain("Re-run all jobs");
  hub.artifacts.length = 0;
  expect((await notesOfRerun()).join()).toContain("Re-run all jobs");
});

test("a fork's trials are not taken up, nor another pull request's, and main takes up none", async () => {
  const { hub, server, repo } = await pullThatCalls("lookup");
  const [, whole] = await paid(server, () => repo.onPull());
  for (const { workflow_run: run } of hub.artifacts) run.head_repository_id++;
  expect(await paid(server, () => repo.onPull())).toEqual([1, whole]);
  expect(await paid(server, () => repo.onPull({ pull: { number: 8 } }))).toEqual([1, whole]);
  repo.origin.git("merge", "-q", "topic");
  expect((await paid(server, () => repo.onMain()))[1]).toBeGreaterThan(0);
});

test("an accepted break costs only its first trials, on a later push and on main", async () => {
  const { server, repo, push } = await pullThatCalls("lookup", { expect: { calls: ["search"] } });
  await repo.onMain();
  await repo.onPull(repo.label());
  push("lookup again");
  expect(await paid(server, () => repo.onPull())).toEqual([0, 3]);
  repo.origin.git("merge", "-q", "topic");
  repo.origin.git("reset", "-q", "--soft", "main~2");
  repo.origin.commit();
  expect(await paid(server, () => repo.onMain())).toEqual([0, 3]);
});

test("a re-run that has lost its trials does not turn a blocked commit green, unless new trials were asked for", async () => {
  let isBroken = true;
  const server = await model(({ system }) => (system && isBroken ? "lookup" : "search"));
  const hub = await serveGitHub();
  const suite = (system) => ({ [SUITE]: shop(server, { system }, { cases: [firstMove("search")] }) });
  const repo = repository(hub, suite());
  repo.propose(suite("Be quick."));
  const rerun = async (inputs) => {
    hub.artifacts.length = 0;
    return (await repo.onPull({ runId: 1, inputs, env: { GITHUB_RUN_ATTEMPT: "2" } })).report.verdict;
  };
  expect((await repo.onPull({ runId: 1 })).report.verdict).toBe("blocked");
  isBroken = false;
  expect(await rerun()).toBe("inconclusive");
  expect(await rerun()).toBe("inconclusive");
  expect(await rerun({ fresh: "true" })).toBe("pass");
});
