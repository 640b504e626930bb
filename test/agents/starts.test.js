// How often a command is started, and what makes two of its requests the same.

import { describe, expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { KEYS, project } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE } from "../support/shop.js";

const casesOf = (length) =>
  Array.from({ length }, (_, n) => firstMove("search", { id: `c${n}`, prompt: `search ${n}` }));

async function setUp(source, { decide = byDescription, agent, cases = casesOf(10), ...rest } = {}) {
  const [upstream, log] = [await model(decide), project()];
  const filesWith = (code, more) => ({
    "cases/agent.mjs": agentSource(code).replace(
      "const tools",
      'fs.appendFileSync(process.env.STARTS, "x");\nconst tools',
    ),
    [SUITE]: { agent: { ...COMMAND, baseUrl: upstream.url, ...agent, ...more }, cases, ...rest },
  });
  const repo = project();
  repo.commit(filesWith(source));
  const run = async (...args) => {
    log.write({ starts: "" });
    upstream.requests.length = 0;
    const result = await repo.run(args, { env: { ...KEYS, STARTS: log.path("starts") } });
    return { ...result, starts: log.read("starts").length, sent: upstream.requests };
  };
  return { run, change: (code, more) => repo.write(filesWith(code, more)) };
}

test("a passing run starts a steady agent at most 1.5 times a case, whatever the baseline", async () => {
  const { run, change } = await setUp({ system: '"Old."' });
  const alone = await run();
  change({ system: '"New."' });
  for (const { status, starts, report } of [
    alone,
    await run("--baseline", "main"),
    await run("--baseline", alone.file),
  ]) {
    expect([status, report.cases.map(({ head }) => head.trials)]).toEqual([0, Array(10).fill(3)]);
    expect([starts >= 10, starts <= 15]).toEqual([true, true]);
  }
});

test("trials that were replayed can be reused", async () => {
  throughDist();
  const { run } = await setUp({}, { cases: casesOf(3) });
  expect((await run("--baseline", (await run()).file)).sent).toEqual([]);
});

test.each([
  ["whose request varies", { system: '"Mood " + Math.random()' }, casesOf(2)],
  ["whose reply is graded", {}, [{ id: "a", prompt: "Hi", expect: { reply: "Hello." } }]],
])("an agent %s is started for every trial", async (_, source, cases) => {
  const { status, starts, sent } = await (await setUp(source, { cases })).run();
  expect([status, starts >= sent.length]).toEqual([0, true]);
});

test("a replay that fails is the last, and the block rests on the agent itself", async () => {
  let calls = 0;
  const { run } = await setUp({}, { cases: casesOf(1), decide: () => (calls++ < 2 ? "search" : "refund") });
  const { status, starts, sent } = await run();
  expect([status, sent.length - starts]).toEqual([1, 1]);
});

describe("what varies by itself", () => {
  const cases = casesOf(1);
  const isReused = async (source, rest) => {
    const { run } = await setUp(source, { cases, ...rest });
    const { file, report } = await run();
    return [(await run("--baseline", file)).sent.length === 0, report.notes.join()];
  };

  test.each([
    ["a session id", '"Session id: " + crypto.randomUUID()', {}],
    ["the time, under a clock", '"It is " + new Date().toISOString()', { clock: "2027-03-01T09:00:00Z" }],
    ["a pattern's text", '"Ticket T" + Math.random()', { agent: { volatile: "T[\\d.]+" } }],
  ])("%s is no input", async (_, system, rest) => {
    expect(await isReused({ system }, rest)).toEqual([true, ""]);
  });

  test.each([
    ['"It is " + new Date().toISOString()', /its prompt has ".*\d\d:\d\d.*set clock/],
    [
      '"Ticket T" + crypto.randomUUID().replace(/\\d/g, "x")',
      /its prompt has "Ticket T.*Add a pattern for it to agent\.volatile/,
    ],
  ])("for %s, the report says which key settles it", async (system, note) => {
    expect((await isReused({ system }))[1]).toMatch(note);
  });

  test("a time that is moved by a day is an edit, though its seconds vary", async () => {
    const { run, change } = await setUp({ system: '"It is " + new Date().toISOString()' }, { cases });
    change({ system: '"It is " + new Date(Date.now() + 864e5).toISOString()' });
    expect((await run("--baseline", "main")).cases.c0.status).toBe("passed");
  });

  test("the working folder is no input", async () => {
    const { run } = await setUp({ system: '"You are in " + process.cwd()' }, { cases });
    expect((await run("--baseline", "main")).cases.c0.status).toBe("unchanged");
  });

  test("a change cannot hide its edit behind a pattern of its own", async () => {
    const { run, change } = await setUp({}, { cases });
    change({ tools: JSON.stringify(BROKEN.tools) }, { volatile: ["It takes.*", "The refund tool."] });
    expect((await run("--baseline", "main")).cases.c0.causes).toEqual(["tools.refund.description"]);
  });

  test("the clock stands in the request and the environment, and not in the case's prompt or mocks", async () => {
    const today = new Date().toISOString().slice(0, 10);
    const own = {
      id: "a",
      prompt: `search ${today}`,
      mocks: { search: { result: today } },
      expect: { reply: "Done." },
    };
    const system = '"Today is " + new Date().toISOString().slice(0, 10) + ", " + process.env.ROUTECHECK_NOW';
    const { sent } = await (await setUp({ system }, { cases: [own], clock: "2031-03-01T09:00:00Z" })).run(
      "--trials",
      "1",
    );
    expect(sent.at(-1)).toMatchObject({
      system: "Today is 2031-03-01, 2031-03-01T09:00:00Z",
      prompt: own.prompt,
      results: [today],
    });
  });
});

test("with no key, a baseline whose setup fails is named too", async () => {
  const repo = project();
  const agent = { ...COMMAND, setup: [process.execPath, "-e", "console.error('No registry'); process.exit(1)"] };
  repo.commit({ "cases/agent.mjs": agentSource(), [SUITE]: { agent, cases: casesOf(1) } });
  repo.write({ "cases/agent.mjs": `${agentSource()}\n// Edited.` });
  expect(await repo.run(["--baseline", "main"], { env: {} })).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("No registry"),
  });
});
