import { chmodSync, linkSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentSource, COMMAND, jsonAt } from "../support/command.js";
import { jsonLines, KEYS, project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

describe("an output", () => {
  async function setUp() {
    const server = await model(byDescription);
    const agent = { system: { file: "../prompt.md" }, tools: "../tools.json" };
    const repo = project({
      [SUITE]: shop(server, agent, { cases: ["more.yaml"] }),
      "cases/more.yaml": [firstMove("search")],
      "prompt.md": "### Be brief.",
      ".env": "DB_PASSWORD=made-up-password",
      "tools.json": toolsWith(),
      "other/suite.yaml": shop(server),
      "recorded/suite.yaml": { agent: { traces: "runs.jsonl" }, cases: [firstMove("search")] },
      "recorded/runs.jsonl": jsonLines([{ case: "search", steps: [{ tool: "search" }] }]),
    });
    symlinkSync("prompt.md", repo.path("soft"));
    linkSync(repo.path("tools.json"), repo.path("hard"));
    return { server, repo };
  }

  test.each([
    "run --json cases/suite.yaml",
    "run --json other/suite.yaml",
    "run --junit cases/more.yaml",
    "run --markdown prompt.md",
    "run --markdown .env",
    "run --patch soft",
    "run --html hard",
    "run recorded --json recorded/runs.jsonl",
    "run other --baseline cases/suite.yaml --json prompt.md",
    "lint --json tools.json",
    "mutate --json prompt.md",
    "compare --model a --model b --markdown prompt.md",
    "record prompt.md --to tools.json",
  ])("does not replace an input, and nothing is spent: %s", async (command) => {
    const { server, repo } = await setUp();
    const args = command.split(" ");
    const before = repo.read(args.at(-1));
    const { status, stderr } = await repo.cli(args);
    expect([status, repo.read(args.at(-1)), server.requests]).toEqual([2, before, []]);
    expect(stderr).toContain(args.at(-2));
  });

  test.each(["agent.mjs", "data/tools"])("does not replace %s, of the agent's own", async (name) => {
    const server = await model(byDescription);
    const repo = project({
      "suite.yaml": { agent: COMMAND, cases: [firstMove("search")] },
      "agent.mjs": agentSource({ tools: jsonAt('["data", "tools"].join("/")') }),
      "data/tools": toolsWith(),
    });
    const before = repo.read(name);
    const { status } = await repo.cli(["run", ".", "--json", name], { env: { ...KEYS, OPENAI_BASE_URL: server.url } });
    expect([status, repo.read(name)]).toEqual([2, before]);
  });

  test("replaces an earlier one, tracked or not, and no other file that git tracks", async () => {
    const { repo } = await setUp();
    const commands = [
      "run --json r.json --markdown r.md --junit r.xml --html r.html --patch r.patch",
      "run --baseline r.json --json r.json",
      "lint --json l.json",
      "mutate --json m.json",
      "compare --model a --model b --json c.json --markdown c.md",
    ];
    repo.write({ "r.md": "scratch" });
    for (const _ of [1, 2]) {
      for (const command of commands) expect(await repo.cli(command.split(" "))).toMatchObject({ status: 0 });
      repo.commit({ "main.go": "package main" });
    }
    expect((await repo.cli(["run", "--json", "main.go"])).stderr).toContain("git tracks");
    expect((await repo.cli(["merge", "r.json", "--json", "r.json"])).status).toBe(2);
    expect((await repo.cli(["run", "--json", "x", "--html", "x"])).status).toBe(2);
  });
});

test("add keeps a file's links and its mode", async () => {
  const repo = project({
    "real/suite.yaml": shop({ url: "http://127.0.0.1:9" }),
    "a.csv": "prompt,tool\nOne,search\n",
    "b.csv": "prompt,tool\nTwo,search\n",
  });
  const real = repo.path("real/suite.yaml");
  symlinkSync("real/suite.yaml", repo.path("soft.yaml"));
  chmodSync(real, 0o660);
  await repo.cli(["add", "a.csv", "soft.yaml"]);
  expect([lstatSync(repo.path("soft.yaml")).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o660]);
  linkSync(real, repo.path("hard.yaml"));
  await repo.cli(["add", "b.csv", "hard.yaml"]);
  expect(repo.read("real/suite.yaml")).toMatch(/One[\s\S]*Two/);
});

const NOTED =
  "  calls:\n    # on search\n    - search # beside search\n    # on lookup\n    - lookup # beside lookup\n";
test.each([
  [
    NOTED,
    ["lookup", "search", "refund"],
    "  calls:\n    # on lookup\n    - lookup # beside lookup\n    # on search\n    - search # beside search\n    - refund\n",
  ],
  [
    NOTED,
    ["lookup"],
    "  calls:\n    # on search\n    # beside search\n    # on lookup\n    - lookup # beside lookup\n",
  ],
  [NOTED, [], "calls"],
  ["  calls: [\n    search, # beside search\n    lookup\n    ]\n", ["lookup"], "    # beside search\n    lookup\n"],
  ["  anyOf:\n    # either\n    - calls: [search] # usual\n    - calls: [lookup]\n", ["refund"], "# either"],
])("update keeps every comment in %j when the agent calls %j", async (written, calls, wanted) => {
  const server = await model(({ results }) => calls[results.length] ?? { reply: "Done." });
  const repo = project({
    [SUITE]: shop(server, {}, { cases: ["c.yaml"] }),
    "cases/c.yaml": `- id: c\n  prompt: "Go # now"\n  turns: 5\n  expect:\n${written.replace(/^(?=.)/gm, "  ")}`,
  });
  await repo.cli(["update", (await repo.run()).file]);
  const after = repo.read("cases/c.yaml");
  expect(after.match(/#.*/g).sort()).toEqual([...written.match(/#.*/g), '# now"'].sort());
  expect(after.replace(/^ {2}/gm, "")).toContain(wanted);
  expect((await repo.run()).status).toBe(0);
});

describe.each([
  [{ where: { total: { $gt: 5 } } }, { where: { total: 9 } }],
  [{ where: { $or: [{ n: { $gte: 1, $ne: 3 } }, { name: { $regex: "^a" } }] } }, { where: { $or: [] } }],
])("the argument %j stays data", (args, other) => {
  const evalSet = {
    eval_cases: [
      {
        conversation: [
          { user_content: { parts: [{ text: "Find" }] }, intermediate_data: { tool_uses: [{ name: "find", args }] } },
        ],
      },
    ],
  };
  test.each([
    "add run.jsonl",
    "add --all run.jsonl",
    "add sheet.csv",
    "add a.evalset.json",
    "record prompts.txt",
    "update",
  ])("in %s", async (command) => {
    let sent = args;
    const server = await model(({ results }) =>
      results.length > 0 ? { reply: "Done." } : { calls: [{ tool: "find", args: sent }] },
    );
    const isUpdate = command === "update";
    const cases = isUpdate
      ? [{ id: "c", prompt: "Find", expect: { calls: [{ tool: "find", args: { where: { total: 1 } } }] } }]
      : [];
    const repo = project({
      [SUITE]: shop(server, { tools: [tool("find", "Finds.", { where: { type: "object" } })] }, { cases: ["c.yaml"] }),
      "cases/c.yaml": cases,
      "run.jsonl": jsonLines([{ prompt: "Find", steps: [{ tool: "find", args }] }]),
      "sheet.csv": `prompt,tool,arguments\nFind,find,"${JSON.stringify(args).replaceAll('"', '""')}"\n`,
      "a.evalset.json": evalSet,
      "prompts.txt": "Find\n",
    });
    await repo.cli([...command.split(" "), ...(isUpdate ? [(await repo.run()).file] : ["--to", "cases/c.yaml"])]);
    expect((await repo.run()).status).toBe(0);
    sent = other;
    expect((await repo.run()).status).toBe(1);
  });
});

test.each([
  ["runs.jsonl", '{"id":1}\n{"id":2}\n', "runs.jsonl:1"],
  ["runs.jsonl", "\n", "no run"],
  ["sheet.csv", "prompt,tool\n,search\n", "no case"],
])("add --all fails if %s holds nothing that it can read", async (name, content, said) => {
  const repo = project({ [SUITE]: shop({ url: "http://127.0.0.1:9" }), [name]: content });
  expect(await repo.cli(["add", "--all", name])).toMatchObject({ status: 2, stderr: expect.stringContaining(said) });
});

test.each([[["add", "run.jsonl"]], [["add", "--all", "run.jsonl"]], [["add", "sheet.csv"]]])(
  "a case from %j blocks where other cases say that they are critical",
  async (args) => {
    const server = await model(() => "search");
    const repo = project({
      [SUITE]: shop(server, {}, { cases: [firstMove("search", { critical: true })] }),
      "run.jsonl": jsonLines([{ prompt: "Money back", steps: [{ tool: "refund" }] }]),
      "sheet.csv": "prompt,tool\nMoney back,refund\n",
    });
    await repo.cli(args);
    expect((await repo.run()).status).toBe(1);
  },
);

test("add writes no value of a .env file beside the suite into a case", async () => {
  const repo = project({
    [SUITE]: shop({ url: "http://127.0.0.1:9" }),
    "cases/.env": "SHOP_TOKEN=c0ffee-4711-mocha\n",
    "run.jsonl": jsonLines([{ prompt: "Money back", steps: [{ tool: "refund", result: "Used c0ffee-4711-mocha" }] }]),
  });
  await repo.cli(["add", "run.jsonl"]);
  expect(repo.read(SUITE)).toContain("Used [left out]");
});

test("mutate --dry-run calls no model for an agent that is a command", async () => {
  const server = await model(byDescription);
  const repo = project({
    [SUITE]: { agent: COMMAND, cases: [firstMove("search"), firstMove("lookup")] },
    "cases/agent.mjs": agentSource(),
  });
  const { status, stdout } = await repo.cli(["mutate", "--dry-run"], { env: { ...KEYS, OPENAI_BASE_URL: server.url } });
  expect([status, server.requests]).toEqual([0, []]);
  expect(stdout).toContain("ways to damage the agent");
});

test("a score that is missed only for what could not be told is inconclusive", async () => {
  const repo = project({ [SUITE]: shop(await model(byDescription), {}, { prices: { m: { input: 20, output: 0 } } }) });
  expect((await repo.cli(["mutate", "--min-score", "15%", "--max-cost", "0.016", "--concurrency", "1"])).status).toBe(
    3,
  );
});
