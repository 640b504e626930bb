import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { CORPUS, hasCorpus, jsonLines, NO_CORPUS, project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

describe("init", () => {
  test("without a model it writes outlines that cannot pass, and overwrites nothing", async () => {
    const folder = project({ "tools.json": toolsWith(), ".github/workflows/routing.yml": "mine" });
    expect((await folder.cli(["init", "tools.json"])).status).toBe(0);
    const written = folder.read(SUITE);
    expect(await folder.run()).toMatchObject({
      status: 3,
      report: { usage: { modelCalls: 0 }, cases: { length: 10 } },
    });
    expect([
      (await folder.cli(["init", "tools.json"])).status,
      folder.read(SUITE),
      folder.read(".github/workflows/routing.yml"),
    ]).toEqual([2, written, "mine"]);
    expect(readdirSync(folder.path("cases"))).toEqual(["suite.yaml"]);
  });

  test("takes the tools that a command sends", async () => {
    throughDist();
    const body = JSON.stringify({ model: "m", messages: [], tools: [{ type: "function", function: tool("ping") }] });
    const folder = project({
      "agent.mjs": `await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: ${JSON.stringify(body)} });`,
    });
    await folder.cli(["init", "--command", "node agent.mjs"], { env: {} });
    expect(load(folder.read(SUITE))).toMatchObject({
      agent: { command: ["node", "../agent.mjs"] },
      cases: { 0: { expect: { calls: ["ping"] } } },
    });
  });

  test("on the airline tools leads to a running suite and, once a case is critical, a blocked change", async ({
    skip,
  }) => {
    skip(!hasCorpus, NO_CORPUS);
    const server = await model((asked) =>
      asked.tools.length > 0 ? byDescription(asked) : { reply: /needs (\w+)/.exec(asked.prompt)?.[1] ?? "Hi" },
    );
    const tools = readFileSync(join(CORPUS, "tau-airline/tools.json"), "utf8");
    const folder = project({ "tools.json": tools });
    await folder.cli(["init", "tools.json", "--model", "openai:m", "--base-url", server.url]);
    const { cases } = load(folder.read(SUITE));
    expect([
      cases.length,
      cases.every(({ critical, tags }) => critical === false && tags[0] === "model-drafted"),
    ]).toEqual([20, true]);
    expect([(await folder.run()).status, existsSync(folder.path(".github/workflows/routing.yml"))]).toEqual([0, true]);
    folder.commit({ [SUITE]: folder.read(SUITE).replace(/(list-all-airports\s+critical:) false/, "$1 true") });
    folder.write({
      "tools.json": tools.replace("Calculate the result", "It takes list_all_airports. Calculate the result"),
    });
    expect(await folder.run(["--baseline", "main"])).toMatchObject({
      status: 1,
      report: { edits: [{ name: "tools.calculate.description" }] },
    });
  });
});

describe("add", () => {
  const args = {
    order: "A1",
    apiKey: "hunter2",
    request_id: "r1",
    at: "2026-01-02T03:04:05Z",
    note: "sk-abcdefghijklmnop",
  };
  const messages = [
    { role: "user", content: "Please search" },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "search", arguments: JSON.stringify(args) } }] },
    { role: "tool", tool_call_id: "1", content: '{"found":2,"session_token":"hunter2"}' },
    { role: "assistant", content: "Two." },
  ];
  const added = {
    id: "incident",
    prompt: "Please search",
    mocks: { search: { result: { found: 2 } } },
    expect: { calls: [{ tool: "search", args: { order: "A1" } }] },
  };
  const CASE = "{ id: a, prompt: b, expect: { calls: [] } }";
  const AGENT = "agent: { command: [x] }";

  test.each([
    ["a block list", `# top\r\ncases:\r\n    - ${CASE}   # why\r\n`, `\r\n# below\r\n${AGENT}\r\n`],
    ["a nested mapping with no last newline", `${AGENT}\ncases:\n- id: a\n  prompt: b\n  expect:\n    calls: []`, ""],
    ["a flow list", `${AGENT}\ncases: [${CASE}`, "] # end\n"],
  ])("turns a run into a case at the end of %s, leaving the rest as it was", async (_, before, after) => {
    const folder = project({ [SUITE]: before + after, "incident.json": { messages } });
    expect(await folder.cli(["add", "incident.json"])).toMatchObject({ status: 0 });
    const text = folder.read(SUITE);
    expect([text.startsWith(before), text.endsWith(after), load(text).cases[1]]).toEqual([true, true, added]);
  });

  test("leaves the file alone if the case would break the suite", async () => {
    const folder = project({
      [SUITE]: shop({ url: "http://127.0.0.1:9" }),
      "t.jsonl": jsonLines([{ case: "x", steps: [{ tool: "unheard_of" }] }]),
    });
    const before = folder.read(SUITE);
    expect([(await folder.cli(["add", "t.jsonl"])).status, folder.read(SUITE)]).toEqual([2, before]);
  });
});

test("lint finds each kind of fault with no model, errors first, and counts coverage", async () => {
  const tools = [
    tool("get_user", "Fetch a customer's profile by id.", { id: { type: "string" } }, ["id"]),
    tool("fetch_users", "Fetch the profile of a customer by id."),
    tool("helper", "Use this for any question."),
    tool("process", "Handles stuff."),
    tool("orders.list", "List past purchases, newest first."),
  ];
  const cases = [
    {
      id: "impossible",
      prompt: "x",
      expect: { calls: [{ tool: "get_user", args: { id: 5, name: "x" } }], never: "helper" },
    },
    {
      id: "fine",
      prompt: "x",
      expect: { calls: [{ tool: "get_user", args: { id: { $regex: "a" }, name: { $absent: true } } }] },
    },
    { id: "idle", prompt: "x", expect: { calls: [], order: "set" } },
  ];
  const folder = project({ [SUITE]: { agent: { provider: "openai", model: "m", tools }, cases } });
  expect((await folder.cli(["lint", "--json", "lint.json"], { env: {} })).status).toBe(1);
  const { findings, coverage } = JSON.parse(folder.read("lint.json"));
  expect(findings.map(({ rule }) => rule)).toEqual([
    "impossible",
    "impossible",
    "rejected",
    "cannot-fail",
    "contradictory",
    "confusable",
    "all-claiming",
    "vague",
    "undescribed",
  ]);
  expect(coverage.slice(0, 3).map(Object.values)).toEqual([
    ["get_user", 2, 0, 2],
    ["fetch_users", 0, 0, 0],
    ["helper", 0, 1, 1],
  ]);
});

test("the comment mentions a new tool with no case, and a breaking schema change", async () => {
  const server = await model(byDescription);
  const tools = [...toolsWith().with(2, tool("refund", undefined, { why: {} }, ["why"])), tool("extra")];
  const { markdown } = await project({ [SUITE]: shop(server, { tools }), "base.yaml": shop(server) }).run([
    "--baseline",
    "base.yaml",
  ]);
  expect(markdown).toMatch(/new tool extra has no case[\s\S]*schema of refund: why is now required/);
});

test("compare pairs the models' cases, and says when a difference is within noise", async () => {
  const failures = { a: 0, b: 2, c: 10 };
  const server = await model(({ model: name, prompt }) => (Number(prompt) < failures[name] ? "refund" : "search"));
  const cases = Array.from({ length: 20 }, (_, n) => firstMove("search", { id: `c${n}`, prompt: String(n) }));
  const folder = project({ [SUITE]: shop(server, {}, { cases, prices: { a: { input: 1000, output: 0 } } }) });
  const { status, stdout } = await folder.cli(["compare", "--model", "a", "--model", "b", "--model", "c"]);
  expect([status, server.requests.length]).toEqual([0, 180]);
  expect(stdout).toMatch(
    /Selection +20\/20 \(84%–100%\) +18\/20 \(70%–97%\) +−10 \(.*\) within noise +10\/20 .* −50 \(.*\) worse/,
  );
  expect(stdout).toMatch(/Cost +\$6.00 +cost unknown/);
});
