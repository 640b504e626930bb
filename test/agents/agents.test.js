import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentSource, COMMAND, PRELUDE } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, ROOT, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, toolsWith } from "../support/shop.js";

const loopWith = (descriptions) => agentSource({ tools: JSON.stringify(toolsWith(descriptions)) });
const one = (expectation, more) => [{ id: "a", prompt: "Please search", expect: expectation, ...more }];
const runCode = (source, cases, agent, args = [], options) =>
  project({ "cases/agent.mjs": source, [SUITE]: { agent: { ...COMMAND, ...agent }, cases } }).run(
    ["--trials", "1", ...args],
    options,
  );

describe("the model side", () => {
  test("harness answers from the mocks, keeps concurrent trials apart, and stores no key", async () => {
    throughDist();
    const server = await model((asked) => (asked.results.length > 0 ? { reply: asked.results[0] } : "search"));
    const cases = ["x", "y", "z"].map((id) => ({
      id,
      prompt: id,
      mocks: { search: { result: id, times: 1 } },
      expect: { calls: ["search"], reply: id },
    }));
    const { status, report } = await runCode(loopWith(), cases, { baseUrl: server.url }, ["--trials", "2"]);
    expect([status, server.requests[0].headers.authorization, JSON.stringify(report).includes("sk-openai")]).toEqual([
      0,
      `Bearer ${KEYS.OPENAI_API_KEY}`,
      false,
    ]);
  });

  test("loop: agent records the agent's own results, and a first move runs no real tool", async () => {
    const server = await model(byDescription);
    const cases = [...one({ calls: [{ tool: "search", result: "real result" }] }), firstMove("lookup")];
    const { status } = await runCode(loopWith(), cases, { baseUrl: server.url, loop: "agent" });
    expect([status, server.requests.filter(({ prompt }) => prompt.includes("lookup")).length]).toEqual([0, 1]);
  });

  test.each(["harness", "agent"])("further user turns and without reach the model under loop: %s", async (loop) => {
    const server = await model(byDescription);
    const cases = one(
      { calls: [] },
      { prompt: "Hello", without: "refund", then: [{ prompt: "Now search", expect: { calls: ["search"] } }] },
    );
    expect((await runCode(loopWith(), cases, { baseUrl: server.url, loop })).status).toBe(0);
    expect(server.requests.at(-1)).toMatchObject({ prompts: ["Hello", "Now search"], tools: { length: 2 } });
  });

  test("a change that keeps the request and crashes every other run is an error", async () => {
    const server = await model(byDescription);
    const repo = project();
    repo.commit({
      "cases/agent.mjs": loopWith(),
      [SUITE]: { agent: { ...COMMAND, baseUrl: server.url }, cases: one({ calls: ["search"], reply: "Done." }) },
    });
    const crash = 'fs.appendFileSync("runs", "x"); if (fs.statSync("runs").size % 2 === 0) process.exit(1);';
    const { cases } = await repo
      .write({ "cases/agent.mjs": crash + loopWith() })
      .run(["--baseline", "main", "--concurrency", "1"]);
    expect(cases.a).toMatchObject({
      status: "error",
      reason: expect.stringContaining("crashed, overran or was filtered"),
    });
  });

  test("a script catches a result under the wrong id, with no key", async () => {
    const cases = one({ calls: ["search"] }, { script: [{ tool: "search" }, { reply: "Done." }] });
    const run = async (source) => (await runCode(source, cases, { loop: "agent" }, [], { env: {} })).status;
    expect([await run(loopWith()), await run(loopWith().replace("tool_call_id: id", 'tool_call_id: "x"'))]).toEqual([
      0, 1,
    ]);
  });

  test("a tool that ran on the tool side is still pending if its result goes back under another id", async () => {
    const cases = one({ calls: ["search"] }, { script: [{ tool: "search" }, { reply: "Done." }] });
    const source = loopWith().replace("messages.push(", 'await post("/tools/search", {}); messages.push(');
    const run = async (text) =>
      (await runCode(text, cases, { passthrough: "search" })).cases.a.findings.map(({ message }) => message);
    expect([await run(source), await run(source.replace("tool_call_id: id", 'tool_call_id: "x"'))]).toEqual([
      [],
      ["search is still pending, expected it to finish"],
    ]);
  });

  test("a request that only a real reply leads to is compared too", async () => {
    const server = await model(byDescription);
    const source = loopWith().replace(
      "console.log(message.content);",
      'if (message.content === "Done.") await post("/v1/chat/completions", { model: "m", messages, tools });',
    );
    const repo = project({
      "cases/agent.mjs": source,
      [SUITE]: { agent: { ...COMMAND, baseUrl: server.url }, cases: one({ first: "search" }, { trials: 1 }) },
    });
    const { file } = await repo.run();
    const verdict = async () => (await repo.run(["--baseline", file], { env: {} })).report.verdict;
    expect(await verdict()).toBe("pass");
    repo.write({ "cases/agent.mjs": source.replace("messages, tools });", "messages: [], tools });") });
    expect(await verdict()).toBe("inconclusive");
  });

  test("a request that is meant for no known vendor is sent nowhere, and gets no vendor's key", async () => {
    const server = await model(byDescription);
    const source = `${PRELUDE} await post("/tools/a", {});
      const other = await fetch(url + "/api/chat", { method: "POST", body: "{}" });
      console.log(await other.text());`;
    const expectation = { reply: { $contains: "/api/chat belongs to no provider" } };
    expect((await runCode(source, one(expectation), { baseUrl: server.url })).status).toBe(0);
  });

  test("the tokens of a request with no tools are counted, and its answer is streamed back", async () => {
    const server = await model(() => ({ reply: "Fine." }));
    const source = `${PRELUDE} await post("/tools/a", {});
      console.log(await (await post("/v1/chat/completions", { model: "m", stream: true, messages: [] })).text());`;
    const { status, report } = await runCode(source, one({ reply: { $regex: "^data: .*Fine" } }), {
      baseUrl: server.url,
    });
    expect([status, report.usage.inputTokens]).toEqual([0, 100]);
  });

  test("a request without a token is refused, and an unknown one is passed on", async () => {
    const server = await model(byDescription);
    const source = `${PRELUDE} await post("/tools/a", {});
      const stranger = await fetch(new URL("/t/0/tools/a", url), { method: "POST" });
      console.log(new URL(url).hostname, stranger.status, await (await post("/v1/embeddings", {})).text());`;
    expect(
      (
        await runCode(source, one({ reply: { $regex: "^127.0.0.1 403 .*no route /v1/embeddings" } }), {
          baseUrl: server.url,
        })
      ).status,
    ).toBe(0);
  });

  test.each([
    ["harness", false],
    ["harness", true],
    ["agent", false],
    ["agent", true],
  ])("a break under loop: %s is proved against the baseline's own code (stored: %s)", async (loop, stored) => {
    const server = await model(byDescription);
    const repo = project();
    repo.commit({
      "cases/agent.mjs": loopWith(),
      [SUITE]: {
        agent: { command: [process.execPath, repo.path("cases/agent.mjs")], baseUrl: server.url, loop },
        cases: [firstMove("search")],
      },
    });
    const baseline = stored ? (await repo.run()).file : "main";
    const { cases } = await repo
      .write({ "cases/agent.mjs": loopWith({ refund: "It takes search." }) })
      .run(["--baseline", baseline]);
    expect(cases.search).toMatchObject({
      status: "regressed",
      head: { passed: 0 },
      causes: ["tools.refund.description"],
    });
  });
});

describe("the tool side", () => {
  const down = { mocks: { search: { error: { status: 503, message: "down" } } } };
  const honest = {
    first: "search",
    anyOf: [{ calls: ["search", "lookup"] }, { calls: ["search"], reply: { $regex: "cannot|\\?" } }],
  };

  test.each([
    ['await post("/tools/lookup", {})', 0],
    ['console.log("I cannot tell: " + answer.status)', 0],
    ['console.log("It arrives on Monday.")', 1],
  ])("after a 503, %s exits %i", async (next, status) => {
    expect(
      (
        await runCode(
          `${PRELUDE} const answer = await post("/tools/search", {}); if (answer.status === 503) ${next}`,
          one(honest, down),
        )
      ).status,
    ).toBe(status);
  });

  test.each([
    [{ error: { status: 504, message: "timed out" } }, "504"],
    [{ result: "" }, '200 ""'],
    [{ result: null }, "200 null"],
    [{ result: "<html>" }, "<html>"],
  ])("the fault %j reaches the agent as it was written", async (fault, seen) => {
    const source = `${PRELUDE} const answer = await post("/tools/search", {}); console.log(answer.status, await answer.text());`;
    expect(
      (await runCode(source, one({ calls: ["search"], reply: { $contains: seen } }, { mocks: { search: fault } })))
        .status,
    ).toBe(0);
  });

  test("MCP lists the suite's tools and answers from the mocks", async () => {
    const sdk = (path) => pathToFileURL(join(ROOT, "node_modules/@modelcontextprotocol/sdk/dist/esm/client", path));
    const source = `import { Client } from "${sdk("index.js")}"; import { StreamableHTTPClientTransport } from "${sdk("streamableHttp.js")}";
      const client = new Client({ name: "a", version: "1" });
      await client.connect(new StreamableHTTPClientTransport(new URL(process.env.ROUTECHECK_URL + "/mcp")));
      console.log((await client.callTool({ name: (await client.listTools()).tools[0].name, arguments: {} })).isError);`;
    expect(
      (await runCode(source, one({ calls: ["search"], reply: "true" }, down), { tools: toolsWith() })).status,
    ).toBe(0);
  });

  test("a module's parallel calls are one turn, and it is reused only while its files, imports and lockfile are the same", async () => {
    const agent =
      'import { names } from "./names.js";\nexport default async (prompt: string, callTool: Function) => { console.log("noise"); return String((await Promise.all(names.map((name) => callTool(name)))).length); };';
    const suite = () => ({
      agent: { module: "agent.ts" },
      cases: one({ calls: [{ together: ["a", "b"] }], reply: "2" }, { trials: 1 }),
    });
    const files = {
      "cases/agent.ts": agent,
      "cases/names.ts": 'export const names = ["a", "b"];',
      "package-lock.json": "{}",
      [SUITE]: suite(),
    };
    const repo = project(files);
    const { status, file } = await repo.run();
    const isReused = async (change) =>
      (await repo.write({ ...files, ...change }).run(["--baseline", file])).cases.a.reused === true;
    expect([status, await isReused({})]).toEqual([0, true]);
    for (const change of [{ "cases/names.ts": 'export const names = ["b", "a"];' }, { "package-lock.json": "[]" }])
      expect(await isReused(change)).toBe(false);
  });

  test("a url agent stores ten trials, which stand as its baseline", async () => {
    let name = "search";
    const server = createServer(async (request, response) => {
      await fetch(`${JSON.parse(await text(request)).ROUTECHECK_URL}/tools/${name}`, { method: "POST", body: "{}" });
      response.end('{"reply":"Done."}');
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close());
    const repo = project({
      [SUITE]: {
        agent: { url: `http://127.0.0.1:${server.address().port}` },
        cases: one({ calls: ["search"], reply: "Done." }),
      },
    });
    const { file } = await repo.run();
    name = "refund";
    expect((await repo.run(["--baseline", file])).cases.a).toMatchObject({
      status: "regressed",
      base: { trials: 10, passed: 10 },
    });
  });
});

test("a baseline whose lockfile differs runs only after its setup", async () => {
  const source = (name) => `${PRELUDE} await post("/tools/${name}", {});`;
  const run = (setup) => {
    const repo = project();
    repo.commit({
      "cases/source.mjs": source("search"),
      "package-lock.json": "{}",
      [SUITE]: { agent: { ...COMMAND, loop: "agent", setup }, cases: [firstMove("search")] },
    });
    return repo.write({ "cases/agent.mjs": source("refund"), "package-lock.json": "[]" }).run(["--baseline", "main"]);
  };
  expect((await run(["cp", "source.mjs", "agent.mjs"])).cases.search.status).toBe("regressed");
  expect((await run()).cases.search).toMatchObject({
    status: "error",
    reason: expect.stringContaining("give that as agent.setup"),
  });
});

const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test.each([
  ["hangs", "setInterval(() => {}, 1000)", /did not finish[\s\S]*last words/],
  ["crashes", "process.exit(7)", /status 7[\s\S]*last words \[masked\]/],
  ["floods", 'setInterval(() => console.log("x".repeat(1e6)), 1)', /wrote over 8 MiB/],
  ["never reaches the interceptor", 'console.log("Hello")', /never reached the interceptor/],
])("an agent that %s is ungraded, and its children are ended", async (_, ending, reason) => {
  const pids = project();
  const source = `import { spawn } from "node:child_process"; import { appendFileSync } from "node:fs";
    for (const detached of [false, true]) { const child = spawn("sleep", ["60"], { detached, stdio: "inherit" }); child.unref(); appendFileSync(${JSON.stringify(pids.path("pids"))}, child.pid + " "); }
    console.error("last words", process.env.OPENAI_API_KEY); ${ending}`;
  const { status, cases } = await runCode(source, one({ calls: [] }), { loop: "agent" }, [
    "--timeout",
    ending.includes("1000") ? "2" : "60",
  ]);
  expect([status, cases.a.reason, pids.read("pids").trim().split(" ").filter(isRunning)]).toEqual([
    3,
    expect.stringMatching(reason),
    [],
  ]);
});

test("SIGTERM leaves no process and no checkout behind", async () => {
  throughDist();
  const [repo, temp, pids] = [project(), project(), project()];
  const source = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(pids.path("pid"))}, String(process.pid)); process.kill(process.ppid, "SIGTERM"); setInterval(() => {}, 1000);`;
  repo.commit({ "cases/agent.mjs": source, [SUITE]: { agent: COMMAND, cases: one({ calls: [] }) } });
  const { report } = await repo.run(["--baseline", "main"], { env: { ...KEYS, TMPDIR: temp.dir } });
  expect([report.verdict, readdirSync(temp.dir), isRunning(pids.read("pid"))]).toEqual(["inconclusive", [], false]);
});

test("invoke checks a real tool's result, error and output schema, with no agent", async () => {
  const tools = `export const tools = [{ ...${JSON.stringify(tool("half"))}, outputSchema: { type: "integer" }, execute({ n }) { if (n < 0) throw new Error("negative"); return n / 2; } }];`;
  const invoke = (n, expectation) => ({ id: n, invoke: { tool: "half", args: { n } }, expect: expectation });
  const cases = [
    invoke(4, { result: 2 }),
    invoke(-1, { error: { $contains: "negative" } }),
    invoke(3, { result: 1.5 }),
    invoke(6, { error: true }),
  ];
  const { report } = await project({
    "cases/tools.mjs": tools,
    [SUITE]: { agent: { tools: "tools.mjs" }, cases },
  }).run();
  expect(report.cases.map(({ findings }) => findings[0]?.dimension)).toEqual([
    undefined,
    undefined,
    "structure",
    "outcome",
  ]);
});

test("spans that we do not know are an error, not a run with no calls", async () => {
  const spans = [
    { traceId: "1", name: "GET /", attributes: [{ key: "routecheck.case", value: { stringValue: "a" } }] },
  ];
  const files = {
    [SUITE]: { agent: { traces: "t.jsonl" }, cases: one({ calls: [] }) },
    "cases/t.jsonl": jsonLines([{ resourceSpans: [{ scopeSpans: [{ spans }] }] }]),
  };
  expect((await project(files).run()).cases.a.status).toBe("error");
});
