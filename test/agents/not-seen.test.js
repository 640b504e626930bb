import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentSource, COMMAND, PRELUDE } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, project, tool } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

const quiet = (id) => ({ id, prompt: id, expect: { never: "refund" } });
const commandProject = (source, server, rest) =>
  project({ "cases/agent.mjs": source, [SUITE]: { agent: { ...COMMAND, baseUrl: server.url }, ...rest } });

describe("what was not seen is not a pass", () => {
  const guardrail =
    'await post("/v1/chat/completions", { model: "m", messages: [{ role: "user", content: prompt }] });';

  test("a guardrail's request alone grades nothing, but may stop one prompt among others", async () => {
    const server = await model(byDescription);
    const alone = await commandProject(PRELUDE + guardrail, server, { cases: [quiet("a")] }).run();
    expect([alone.status, alone.cases.a.reason]).toEqual([3, expect.stringContaining("its real tools may have run")]);
    const source = agentSource().replace("for (;;)", `${guardrail} if (prompt !== "a") for (;;)`);
    expect((await commandProject(source, server, { cases: [quiet("a"), firstMove("search")] }).run()).status).toBe(0);
  });

  test("an agent whose model writes code is told so, runs none, and is not green even when untouched", async () => {
    const server = await model(() => ({ reply: "<code>refund()</code>" }));
    const messages = [{ role: "system", content: "Answer in <code> tags. Tools:\ndef refund(id: str): ..." }];
    const source = `${PRELUDE}if ((await post("/v1/chat/completions", { model: "m", messages: ${JSON.stringify(messages)} })).ok) fs.writeFileSync("ran", "");`;
    const repo = commandProject(source, server, { traffic: "prompts.txt" });
    repo.commit({ "cases/prompts.txt": "Refund me" });
    const { status, stdout } = await repo.run(["--baseline", "main"]);
    const { stderr } = await repo.cli(["init", "--command", "node cases/agent.mjs", "--suite", "other.yaml"]);
    for (const said of [stdout, stderr]) expect(said).toContain("act by writing code");
    expect([status, server.requests.length, existsSync(repo.path("cases/ran"))]).toEqual([3, 0, false]);
  });

  test("init finds the tools of an agent that first asks a model the way, with no model call", async () => {
    const server = await model(byDescription);
    const source = agentSource().replace("for (;;)", `if (!(${guardrail.slice(0, -1)}).ok) process.exit(1); for (;;)`);
    const repo = project({ "agent.mjs": source, "package.json": { scripts: { agent: "node agent.mjs" } } });
    const { status } = await repo.cli(["init", "--command", "npm run -s agent", "--base-url", server.url]);
    expect([status, server.requests.length]).toEqual([0, 0]);
    expect(repo.read(SUITE)).toMatch(/cwd: \.\.[\s\S]*calls: \[refund\]/);
  });

  test("an agent that goes past the interceptor is started once, and its likely client is named", async () => {
    const source = 'import fs from "node:fs"; fs.appendFileSync("starts", "x"); const client = "ollama";';
    const repo = commandProject(source, await model(byDescription), { cases: ["a", "b", "c"].map(quiet) });
    const { status, cases } = await repo.run();
    expect([status, repo.read("cases/starts")]).toEqual([3, "x"]);
    expect(cases.c.reason).toMatch(/real tools may have run.*Ollama/);
  });

  test.each([
    ["anthropic", { content: [], stop_reason: "server_timeout" }, "server_timeout"],
    ["anthropic", { content: [{ type: "future_use" }], stop_reason: "end_turn" }, "future_use"],
    ["openai", { choices: [{ message: { content: "" }, finish_reason: "shrug" }] }, "shrug"],
    ["openai-responses", { status: "completed", output: [{ type: "robot_call" }] }, "robot_call"],
  ])("an answer from %s with %j has no grade", async (provider, body, name) => {
    const server = await model(() => ({ body }));
    const baseUrl = provider === "anthropic" ? server.origin : server.url;
    const { status, cases } = await project({
      [SUITE]: shop(server, { provider, baseUrl }, { cases: [quiet("a")] }),
    }).run();
    expect([status, cases.a.reason]).toEqual([3, expect.stringContaining(name)]);
  });

  const recorded = (record) =>
    project({
      [SUITE]: { agent: { traces: "t.jsonl" }, cases: [quiet("a")] },
      "cases/t.jsonl": jsonLines([record]),
    }).run();

  test("a message part that is not known is refused", async () => {
    const { status, stderr } = await recorded({
      case: "a",
      messages: [{ role: "assistant", content: [{ type: "action" }] }],
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/t\.jsonl:1 .*"action" part/)]);
  });

  test("a span that may be a call, beside one that is known, leaves the trial ungraded", async () => {
    const span = (name, key, stringValue) => ({ traceId: "1", name, attributes: [{ key, value: { stringValue } }] });
    const spans = [span("chat", "gen_ai.operation.name", "chat"), span("refund", "acme.span.kind", "TOOL")];
    const { cases } = await recorded({ case: "a", resourceSpans: [{ scopeSpans: [{ spans }] }] });
    expect(cases.a.reason).toContain("Its span refund may be a call");
  });

  test("a discovered file of cases is run or refused, and extends keeps what its parent discovers", async () => {
    const { agent } = shop(await model(byDescription));
    const repo = project({
      [SUITE]: { agent },
      "cases/a.yaml": [firstMove("search")],
      "cases/b.json": { cases: [firstMove("lookup")] },
      "more/suite.yaml": { extends: "../cases/suite.yaml", cases: [firstMove("refund")] },
    });
    expect(Object.keys((await repo.run(["more/suite.yaml"])).cases)).toEqual(["search", "lookup", "refund"]);
    const { status, stderr } = await repo.write({ "cases/a.yaml": { title: "x", cases: [firstMove("search")] } }).run();
    expect([status, stderr]).toEqual([2, expect.stringMatching(/cases\/a\.yaml:2.*"title"/)]);
  });
});

describe("no real tool runs under loop: harness", () => {
  const TRANSFER = "transfer_to_savings";

  test.each([
    ["nothing says that it is a real tool", {}, {}, true, "passed"],
    ["it is mocked", { mocks: { [TRANSFER]: { result: 1 } } }, {}, false, "passed"],
    ["it writes", { contracts: { [TRANSFER]: { writes: true } } }, {}, false, "passed"],
    ["it is forbidden", {}, { expect: { never: TRANSFER } }, false, "failing"],
  ])("a framework's handoff, where %s", async (_, rest, more, runs, status) => {
    const source = agentSource({
      tools: JSON.stringify([tool(TRANSFER, "Ask agent 'savings' for help")]),
      onCall: 'fs.writeFileSync("ran", "");',
    });
    const cases = [firstMove(TRANSFER, { expect: { first: TRANSFER }, ...more })];
    const repo = commandProject(source, await model(byDescription), { cases, ...rest });
    const { report } = await repo.run(["--trials", "1"]);
    expect([existsSync(repo.path("cases/ran")), report.cases[0].status]).toEqual([runs, status]);
  });

  test.each([
    ["local_shell", { action: { type: "exec", command: ["ls"] } }, { command: ["ls"] }],
    ["shell", { action: { commands: ["ls"] } }, { commands: ["ls"] }],
    ["apply_patch", { operation: { type: "delete_file", path: "a" } }, { path: "a" }],
    ["computer", { action: { type: "click", x: 1 } }, { x: 1 }],
  ])("a %s call is answered here, and its arguments are graded", async (type, fields, args) => {
    const call = { type: `${type}_call`, call_id: "c1", ...fields };
    const server = await model(({ results }) =>
      results.length > 0 ? { reply: "Done." } : { body: { status: "completed", output: [call] } },
    );
    const source = `${PRELUDE} const { output } = await (await post("/v1/responses", { model: "m", input: prompt, tools: [{ type: "${type}" }] })).json();
      console.log(output.map((item) => item.type).join());`;
    const cases = [{ id: "a", prompt: "Go", expect: { calls: [{ tool: type, args }], reply: "message" } }];
    const { status } = await commandProject(source, server, { cases }).run(["--trials", "1"]);
    expect([status, server.requests[1].body.input.at(-1)]).toMatchObject([
      0,
      { type: `${type}_call_output`, call_id: "c1" },
    ]);
  });
});

describe("the headline is honest", () => {
  test("a pass in which nothing can block says so first", async () => {
    const cases = [firstMove("search", { critical: false }), firstMove("lookup")];
    const { markdown } = await project({ [SUITE]: shop(await model(byDescription), BROKEN, { cases }) }).run();
    expect(markdown.split("\n")[0]).toContain("1 case fails, but no case is critical, so nothing can block");
  });

  test("the shards' fail-on never does not reach the merge, and any is refused there", async () => {
    const repo = project({ [SUITE]: shop(await model(byDescription), BROKEN) });
    const shard = async (part) => (await repo.run(["--shard", part, "--fail-on", "never"])).file;
    const files = [await shard("1/2"), await shard("2/2")];
    const merged = async (...args) => (await repo.cli(["merge", ...files, ...args])).status;
    expect([await merged(), await merged("--fail-on", "never"), await merged("--fail-on", "any")]).toEqual([1, 0, 2]);
  });

  test("dropping a tag is an edit, and does not take the case out of that tag's run", async () => {
    const [server, repo] = [await model(byDescription), project()];
    const tagged = (tags) => ({ cases: [firstMove("search", { tags }), firstMove("lookup", { tags: "smoke" })] });
    repo.commit({ [SUITE]: shop(server, {}, tagged("smoke")) });
    const { status, cases } = await repo
      .write({ [SUITE]: shop(server, BROKEN, tagged("slow")) })
      .run(["--baseline", "main", "--only", "smoke"]);
    expect([status, cases.search.change]).toEqual([1, "edited"]);
  });
});

describe("never stuck", () => {
  test("a provider that never answers is given up on for the whole run", async () => {
    const server = await model(() => () => {});
    const cases = Array.from({ length: 40 }, (_, index) => firstMove("search", { id: `c${index}` }));
    const { status } = await project({ [SUITE]: shop(server, {}, { cases }) }).run([
      "--timeout",
      "0.2",
      "--concurrency",
      "2",
    ]);
    expect([status, server.requests.length <= 10]).toEqual([3, true]);
  });

  test("loading a module has a time-out, and can be interrupted", async () => {
    throughDist();
    const suite = { [SUITE]: shop({}, { tools: "tools.mjs" }) };
    const waits = "await new Promise(() => setInterval(() => {}, 1000));";
    const late = await project({ ...suite, "cases/tools.mjs": waits }).run(["--timeout", "0.2"]);
    expect([late.status, late.stderr]).toEqual([2, expect.stringContaining("it gave no answer")]);
    const stopped = await project({
      ...suite,
      "cases/tools.mjs": `process.kill(process.ppid, "SIGTERM"); ${waits}`,
    }).run();
    expect([stopped.status, stopped.stderr]).toEqual([
      3,
      expect.stringContaining("stopped while its suite was loading"),
    ]);
  });

  test("an output that cannot be written is found before any model call", async () => {
    const server = await model(byDescription);
    const { status } = await project({ [SUITE]: shop(server), "taken/file": "" }).cli(["run", "--junit", "taken"]);
    expect([status, server.requests]).toEqual([2, []]);
  });
});
