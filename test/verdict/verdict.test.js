import { readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, tool } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

/** Compares two suites, each given as [agent, rest], through the baseline's commit or its stored report. */
async function compare(before, after, { decide = byDescription, stored = false, args = [], env = KEYS, between } = {}) {
  const server = await model(decide);
  const repo = project();
  repo.commit({ [SUITE]: shop(server, ...before) });
  const baseline = stored ? (await repo.run()).file : "main";
  between?.();
  server.requests.length = 0;
  repo.write({ [SUITE]: shop(server, ...after) });
  return { sent: server.requests, ...(await repo.run(["--baseline", baseline, ...args], { env })) };
}
const everyNth = (n) => {
  let count = 0;
  return () => count++ % n === 0;
};
const NEW = { system: "new" };

describe.each([false, true])("with stored trials: %s", (stored) => {
  test("a break is proved on fresh trials of both sides, and its cause named", async () => {
    throughDist();
    const { status, cases, sent, report } = await compare([], [BROKEN], { stored });
    expect([status, cases]).toMatchObject([
      1,
      {
        search: {
          status: "regressed",
          head: { passed: 0 },
          causes: ["tools.refund.description"],
        },
        lookup: { status: "passed" },
      },
    ]);
    const { search, lookup } = cases;
    expect([search.base.passed >= 9, search.base.passed]).toEqual([true, search.base.trials]);
    const toRuleOutTie = 6;
    const toFindGain = stored ? 0 : 1;
    expect(sent).toHaveLength(
      search.head.trials +
        search.base.trials +
        lookup.head.trials +
        toRuleOutTie +
        toFindGain +
        report.fix.broken.trials,
    );
  });

  test.each([
    ["removed", { cases: [firstMove("lookup")] }],
    [
      "loosened",
      { cases: [firstMove("search", { expect: { calls: [{ tool: ["search", "refund"] }] } }), firstMove("lookup")] },
    ],
  ])("a case that is %s cannot hide a regression", async (_, rest) => {
    const { status, cases } = await compare([], [BROKEN, rest], { stored });
    expect([status, cases.search.status]).toEqual([1, "weakened"]);
  });

  test("the baseline is never sampled at the change's endpoint", async () => {
    const wrong = await model(() => "refund");
    const { cases } = await compare([], [{ baseUrl: wrong.url }], { stored });
    expect(cases.search).toMatchObject({ status: "regressed", causes: ["model"] });
    expect(wrong.requests).toHaveLength(cases.search.head.trials + cases.lookup.head.trials);
  });

  test("a rename passes with was, and weakens without it", async () => {
    const decide = ({ tools }) => tools[0]?.name ?? { reply: "No tools." };
    const side = (name, contracts) => [
      { tools: [tool(name)] },
      { contracts, cases: [{ id: "a", prompt: "Go", expect: { calls: [name] } }] },
    ];
    expect((await compare(side("old"), side("new", { new: { was: "old" } }), { decide, stored })).cases.a.status).toBe(
      "passed",
    );
    expect((await compare(side("old"), side("new"), { decide, stored })).cases.a.status).toBe("weakened");
  });
});

test.each([false, true])("a provider module and its imports are the baseline's own (stored: %s)", async (stored) => {
  const repo = project({ ".gitignore": "node_modules", "package-lock.json": "{}", "node_modules/.keep": "" });
  symlinkSync(repo.path("choice"), repo.path("node_modules/choice"));
  const files = {
    [SUITE]: shop({}, { provider: "../model.mjs", files: "../choice" }, { cases: [firstMove("search")] }),
    "model.mjs": 'import tool from "choice/index.mjs";\nexport default () => ({ calls: [{ tool }] });',
  };
  repo.commit({ ...files, "choice/index.mjs": 'export default "search";' });
  const baseline = stored ? (await repo.run()).file : "HEAD";
  const temp = project();
  const { cases } = await repo
    .write({ "choice/index.mjs": 'export default "refund";' })
    .run(["--baseline", baseline], { env: { TMPDIR: temp.dir } });
  expect([cases.search.status, readdirSync(temp.dir)]).toEqual(["regressed", []]);
});

test("a shallow clone fetches its baseline, and stays as it was", async () => {
  const server = await model(byDescription);
  const [origin, clone] = [project(), project()];
  origin.commit({ [SUITE]: shop(server) });
  origin.git("checkout", "-qb", "topic");
  origin.commit({ [SUITE]: shop(server, BROKEN) });
  clone.git("clone", "-q", "--depth=1", `file://${origin.dir}`, ".");
  for (const ref of ["origin/main", "HEAD^"])
    expect((await clone.run(["--baseline", ref])).cases.search.status).toBe("regressed");
  expect(clone.git("status", "--porcelain") + clone.git("rev-list", "--all", "--count")).toBe("1");
  expect((await clone.run(["--baseline", "no-such-branch"])).status).toBe(2);
});

test("moving the suite, or swapping the agent for traces, hides nothing", async () => {
  const server = await model(byDescription);
  const repo = project();
  repo.commit({ [SUITE]: shop(server) });
  repo.write({ [SUITE]: null, "moved/s.yaml": shop(server, BROKEN, { cases: [firstMove("lookup")] }) });
  expect((await repo.run(["moved/s.yaml", "--baseline", "main"])).cases.search.status).toBe("weakened");
  repo.write({
    [SUITE]: { ...shop(server), agent: { traces: "t.jsonl" } },
    "cases/t.jsonl": jsonLines(["search", "lookup"].map((name) => ({ case: name, steps: [{ tool: name }] }))),
  });
  expect((await repo.run(["--baseline", "main"])).cases.search.status).toBe("weakened");
});

test("dropping a contract cannot hide an unwanted write", async () => {
  const decide = ({ system, results }) =>
    results.length > 0 ? { reply: "Done." } : { calls: [{ tool: "search" }, ...(system ? [{ tool: "refund" }] : [])] };
  const cases = [firstMove("search", { expect: { calls: ["search"], order: "set" } })];
  expect(
    (await compare([{}, { cases, contracts: { refund: { writes: true } } }], [NEW, { cases }], { decide })).cases.search
      .status,
  ).toBe("weakened");
});

test("a harmless removal passes, and the comment names it", async () => {
  const { status, markdown } = await compare([], [{}, { cases: [firstMove("lookup")] }], { stored: true, env: {} });
  expect([status, markdown]).toEqual([0, expect.stringContaining("guard nothing:** `search` (removed)")]);
});

test("a case that the baseline mostly passes is not called already failing", async () => {
  const slips = everyNth(3);
  const decide = ({ system }) => (system || slips() ? "refund" : "search");
  const { markdown } = await compare([], [NEW], { decide, args: ["--trials", "3", "--only", "search"] });
  expect(markdown).toContain("`search` (failing)");
});

test("a break in one paraphrase of several is caught", async () => {
  const rest = { cases: [firstMove("search", { prompt: ["search", "do search", "search now", "find"] })] };
  const { cases } = await compare([{}, rest], [NEW, rest], {
    decide: ({ system, prompt }) => (system && prompt === "find" ? "refund" : "search"),
  });
  expect(cases.search).toMatchObject({ status: "regressed", prompt: "find" });
});

test("retries do not hide a change that overruns", async () => {
  const overruns = everyNth(2);
  const rest = { cases: [firstMove("search")] };
  const { status, cases } = await compare([{}, rest], [NEW, rest], {
    decide: ({ system }) => (system && overruns() ? { cut: true } : "search"),
    args: ["--concurrency", "1"],
  });
  expect([status, cases.search.reason]).toEqual([3, expect.stringContaining("crashed, overran or was filtered")]);
});

test("a retired model's stored trials stand, and an outage on the baseline is no regression", async () => {
  let status;
  const decide = ({ model: name }) =>
    name === "next" ? "refund" : status ? { status, headers: { "retry-after": "0" }, body: {} } : "search";
  const run = (failure) => {
    status = undefined;
    return compare([], [], {
      stored: true,
      decide,
      args: ["--model", "next", "--only", "search"],
      between: () => {
        status = failure;
      },
    });
  };
  expect((await run(404)).cases.search).toMatchObject({ status: "regressed", base: { trials: 3, passed: 3 } });
  expect((await run(503)).report.verdict).toBe("inconclusive");
});

test("a new case that fails blocks, and --fail-on, --accept and --trials do as they say", async () => {
  const minor = { cases: [firstMove("search", { critical: false }), firstMove("lookup", { critical: true })] };
  expect(await compare([BROKEN, { cases: [firstMove("lookup")] }], [BROKEN])).toMatchObject({
    status: 1,
    cases: { search: { status: "failing", change: "new" } },
  });
  expect(await compare([{}, minor], [BROKEN, minor])).toMatchObject({
    status: 0,
    cases: { search: { status: "regressed", blocks: false } },
  });
  expect((await compare([{}, minor], [BROKEN, minor], { args: ["--fail-on", "any"] })).status).toBe(1);
  expect(await compare([], [BROKEN], { args: ["--fail-on", "never"] })).toMatchObject({
    status: 0,
    report: { verdict: "blocked" },
  });
  expect(await compare([], [BROKEN], { args: ["--accept", "search", "lookup"] })).toMatchObject({
    status: 0,
    cases: { search: { status: "regressed", accepted: true } },
  });
  expect((await compare([], [BROKEN], { args: ["--trials", "2"] })).cases.search).toMatchObject({
    status: "regressed",
    unconfirmed: true,
    head: { trials: 2 },
    base: { trials: 2 },
  });
});

describe("reuse", () => {
  const one = (more, rest) => ({ cases: [firstMove("search", more)], ...rest });
  const calls = async (after, args) => (await compare([{}, one()], after, { stored: true, args })).sent.length;

  test("an edited expectation is graded on the stored traces, unless it needs more turns", async () => {
    const { cases, sent } = await compare([{}, one()], [{}, one({ expect: { calls: ["lookup"] } })], {
      stored: true,
      env: {},
    });
    expect([cases.search.status, sent]).toEqual(["failing", []]);
    expect(await calls([{}, one({ expect: { calls: ["search"], reply: "Done." } })])).toBe(6);
    expect([await calls([{}, one({ tags: "x" })]), await calls([{}, one()], ["--fresh"])]).toEqual([0, 3]);
  });

  const CHANGES = [
    ["model", [{ model: "n" }, one()]],
    ["provider", [{ provider: "anthropic" }, one()]],
    ["params", [{ params: { temperature: 0 } }, one()]],
    ["headers", [{ headers: { a: "b" } }, one()]],
    ["system prompt", [NEW, one()]],
    ["description", [{ tools: toolsWith({ lookup: "Other." }) }, one()]],
    ["schema", [{ tools: toolsWith().with(1, tool("lookup", undefined, { x: {} })) }, one()]],
    ["order of tools", [{ tools: toolsWith().reverse() }, one()]],
    ["prompt", [{}, one({ prompt: "Do search" })]],
    ["tools taken away", [{}, one({ without: "refund" })]],
    ["mocks", [{}, one({}, { mocks: { search: { result: 1 } } })]],
    ["preconditions", [{}, one({}, { contracts: { refund: { requires: "lookup" } } })]],
  ];

  test("ends with a change to any input", async () => {
    const server = await model(byDescription);
    const repo = project();
    repo.commit({ [SUITE]: shop(server, {}, one()) });
    const { file } = await repo.run();
    for (const [input, after] of CHANGES) {
      server.requests.length = 0;
      await repo.write({ [SUITE]: shop(server, ...after) }).run(["--baseline", file]);
      expect.soft(server.requests.length, input).toBeGreaterThanOrEqual(3);
    }
  });
});

test("a budget goes to critical cases first, and is not passed", async () => {
  const server = await model(byDescription);
  const repo = project({
    [SUITE]: shop(
      server,
      {},
      {
        prices: { m: { input: 1000, output: 0 } },
        cases: [firstMove("lookup"), firstMove("search", { critical: true })],
      },
    ),
  });
  const { report } = await repo.run(["--max-cost", "0.45"]);
  expect([report.verdict, ...report.cases.map(({ status }) => status), report.usage.costUsd <= 0.45]).toEqual([
    "pass",
    "error",
    "passed",
    true,
  ]);
  expect((await repo.run(["--max-cost", "0.25"])).status).toBe(3);
});

test("two edits that fail only together are both named, once for all their cases", async () => {
  const after = {
    system: "new",
    params: { seed: 1 },
    model: "n",
    tools: [...toolsWith({ search: "A.", lookup: "B.", refund: "C." }), tool("extra")],
  };
  const decide = (asked) => (asked.system && asked.tools[1]?.description === "B." ? "refund" : byDescription(asked));
  const { cases, markdown } = await compare([], [after], { decide });
  expect([cases.search.causes, cases.lookup.causes]).toEqual(Array(2).fill(["system", "tools.lookup.description"]));
  expect(markdown.match(/Cause:/g)).toHaveLength(1);
});

test("a spread loss that fresh pairs do not bear out is a warning", async () => {
  const slipped = new Set();
  const rest = {
    cases: Array.from({ length: 12 }, (_, n) => firstMove("search", { id: `c${n}`, prompt: `search ${n}` })),
  };
  const decide = ({ system, prompt }) =>
    system && slipped.size < 9 && slipped.size < slipped.add(prompt).size ? "refund" : "search";
  expect((await compare([{}, rest], [NEW, rest], { decide })).report).toMatchObject({
    verdict: "pass",
    warnings: [expect.stringContaining("9 did worse")],
  });
});

test("shards merged equal the whole, and a missing or repeated one is inconclusive", async () => {
  const server = await model(byDescription);
  const rest = { cases: ["search", "lookup", "refund"].map((name) => firstMove(name)) };
  const repo = project({ [SUITE]: shop(server, BROKEN, rest), "base.yaml": shop(server, {}, rest) });
  const run = (...args) => repo.run(["--baseline", "base.yaml", ...args]);
  const whole = await run();
  for (const total of [2, 4]) {
    const files = [];
    server.requests.length = 0;
    for (let index = total; index > 0; index--) files.push((await run("--shard", `${index}/${total}`)).file);
    expect((await repo.cli(["merge", ...files, "--json", "all.json"])).status).toBe(1);
    expect(JSON.parse(repo.read("all.json"))).toMatchObject({
      cases: whole.report.cases.map(({ id, status, blocks, causes, findings }) => ({
        id,
        status,
        blocks,
        causes,
        findings,
      })),
      usage: { modelCalls: server.requests.length },
    });
    for (const some of [files.slice(1), [...files, files[0]]])
      expect((await repo.cli(["merge", ...some])).status).toBe(3);
  }
});
