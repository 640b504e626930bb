// A noisy stand-in model over HTTP, and the whole product.

import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { project } from "../support/project.js";
import { repository } from "../support/runner.js";
import { firstMove, model, SUITE, shop } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";

const casesOf = (length) => Array.from({ length }, (_, n) => firstMove("search", { id: `c${n}`, prompt: `${n}` }));

/**
 * One case in five is noisy. A prompt that is "trimmed" keeps 85% of every case's passes. An answer depends on the
 * request and on how often that was seen, so it is the same whichever side of a pair goes first.
 */
async function noisyShop(cases = 50) {
  const seen = new Map();
  const server = await model(({ prompt, system }) => {
    const rate = (Number(prompt) % 5 === 0 ? 0.85 : 0.995) * (system === "trimmed" ? 0.85 : 1);
    const request = `${system} ${prompt}`;
    seen.set(request, (seen.get(request) ?? 0) + 1);
    const draw =
      createHash("sha256")
        .update(`${request} ${seen.get(request)}`)
        .digest()
        .readUInt32BE() /
      2 ** 32;
    return draw < rate ? "search" : "lookup";
  });
  return (system, rest) => ({ [SUITE]: shop(server, { system }, { cases: casesOf(cases), ...rest }) });
}

// Two trials of one request that ran at once could get each other's answers.
const AGAINST_MAIN = ["--baseline", "main", "--concurrency", "1"];

describe("50 noisy cases", () => {
  test("pass a harmless change, which says what it rules out", async () => {
    throughDist();
    const suiteWith = await noisyShop();
    const repo = project();
    repo.commit(suiteWith("whole"));
    const { status, report, markdown, stdout } = await repo.write(suiteWith("reworded")).run(AGAINST_MAIN);
    expect([status, report.losses]).toEqual([0, []]);
    for (const text of [markdown, stdout]) expect(text).toContain("No critical case has stopped passing altogether");
  });

  test("block a little harm to all, in every output, until it is accepted", async () => {
    const suiteWith = await noisyShop();
    const repo = project();
    repo.commit(suiteWith("whole"));
    repo.write(suiteWith("trimmed"));
    const { status, report, markdown } = await repo.run([...AGAINST_MAIN, "--junit", "junit.xml"]);
    expect([status, report.losses]).toMatchObject([1, [{ id: "loss:suite", causes: ["system"] }]]);
    const failing = report.cases.filter(({ id }) => report.losses[0].failing.includes(id));
    expect(new Set(failing.map(({ blocks }) => blocks))).toEqual(new Set([true]));
    expect(markdown).toContain("points less often (95% interval");
    expect(markdown).toContain("**Cause:** the new system prompt");
    expect(repo.read("junit.xml")).toContain("<failure");
    expect((await repo.run([...AGAINST_MAIN, "--accept", "loss:suite"])).status).toBe(0);
  });

  test("count the loss in the action's output, and the label accepts it", async () => {
    const [hub, suiteWith] = await Promise.all([serveGitHub(), noisyShop()]);
    const repo = repository(hub, suiteWith("whole"));
    repo.propose(suiteWith("trimmed"));
    const { status, outputs } = await repo.onPull({ inputs: { concurrency: "1" } });
    expect([status, Number(outputs.regressions) > 0]).toEqual([1, true]);
    expect((await repo.onPull(repo.label("hubot"))).status).toBe(0);
  });
});

test("a change cannot lower the effort that it is tested with, and a flag that does is named in the headline", async () => {
  const server = await model(() => "search");
  const suiteWith = (system, effort) => ({ [SUITE]: shop(server, { system }, { effort, cases: casesOf(2) }) });
  const repo = project();
  repo.commit(suiteWith("old", "thorough"));
  const lowered = await repo.write(suiteWith("new", "quick")).run(["--baseline", "main"]);
  expect([lowered.report.effort, lowered.cases.c0.head.trials]).toEqual(["thorough", 8]);
  const asked = await repo.write(suiteWith("new", "thorough")).run(["--baseline", "main", "--effort", "quick"]);
  expect([asked.cases.c0.head.trials, asked.markdown.split("\n")[0]]).toEqual([1, expect.stringContaining("quick")]);
});

test("a trial that a content filter stops is replaced", async () => {
  let calls = 0;
  const filtered = { body: { choices: [{ message: { content: "" }, finish_reason: "content_filter" }] } };
  const server = await model(() => (calls++ === 1 ? filtered : "search"));
  const { status, cases } = await project({ [SUITE]: shop(server, {}, { cases: casesOf(1) }) }).run();
  expect([status, cases.c0.head, calls]).toEqual([0, { trials: 3, passed: 3 }, 4]);
});

test("main's report carries each case's last 30 runs forward, through shards", async () => {
  const server = await model(() => "search");
  const repo = project();
  const first = repo.commit({ [SUITE]: shop(server, {}, { cases: casesOf(2) }) });
  const { report } = await repo.run();
  for (const result of report.cases) result.history = Array(30).fill(result.history[0]);
  const stored = project({ "main.json": report });
  const second = repo.commit({ [SUITE]: shop(server, { system: "new" }, { cases: casesOf(2) }) });
  const shards = [];
  for (const shard of ["1/2", "2/2"])
    shards.push((await repo.run(["--baseline", stored.path("main.json"), "--shard", shard])).file);
  await stored.cli(["merge", ...shards, "--json", "next.json"]);
  const run = { trials: 3, passed: 3, date: expect.stringMatching(/^\d{4}-/) };
  for (const { history, passRate } of JSON.parse(stored.read("next.json")).cases) {
    expect([history.length, passRate.trials]).toEqual([30, 3]);
    expect(history.slice(-2)).toMatchObject([
      { ...run, commit: first.slice(0, 7) },
      { ...run, commit: second.slice(0, 7), inputsChanged: true },
    ]);
  }
});
