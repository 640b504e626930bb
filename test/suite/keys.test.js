import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, project, tool } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

const ON_MAIN = ["--baseline", "main"];
const statuses = ({ report }) => Object.fromEntries(report.cases.map(({ id, status }) => [id, status]));

async function committed(decide, suiteFor, more = {}) {
  const server = await model(decide);
  const repo = project();
  repo.commit({ [SUITE]: suiteFor(server), ...more });
  return { server, repo };
}

describe("ignore", () => {
  const thinksFirst = (asked) =>
    asked.results.length === 0 ? "think" : byDescription({ ...asked, results: asked.results.slice(1) });
  const tools = [...toolsWith(), tool("think")];

  test("lets a first move come after such a call, and still grades that move", async () => {
    const { server, repo } = await committed(thinksFirst, (own) => shop(own, { tools }, { ignore: ["think"] }));
    const passing = await repo.run();
    expect([statuses(passing), server.requests.length]).toEqual([{ search: "passed", lookup: "passed" }, 12]);
    expect(passing.cases.search).toMatchObject({ notes: [], choices: [{ called: "search" }] });
    repo.write({ [SUITE]: shop(server, { tools: [...BROKEN.tools, tool("think")] }, { ignore: ["think"] }) });
    expect(statuses(await repo.run(ON_MAIN))).toEqual({ search: "regressed", lookup: "passed" });
  });

  test.each([
    [["lookup", "invented", "search"], { calls: ["search"] }, "passed"],
    [["lookup"], { calls: ["search"] }, "failing"],
    [["refund", "search"], { calls: ["search"] }, "failing"],
    [["lookup", "search"], { calls: ["search"], never: "look*" }, "failing"],
    [["lookup"], { calls: [] }, "failing"],
  ])("with a * has %j against %j as %s", async (calls, expectation, status) => {
    const script = calls.map((name) => ({ tool: name, args: {} }));
    const suite = {
      agent: { tools },
      ignore: "*",
      contracts: { refund: { writes: true } },
      cases: [{ id: "a", prompt: "Go", script, expect: expectation }],
    };
    expect(statuses(await project({ [SUITE]: suite }).run())).toEqual({ a: status });
  });

  test("cannot be added by the change that needs it", async () => {
    const decide = (asked) => (asked.system ? thinksFirst(asked) : byDescription(asked));
    const { server, repo } = await committed(decide, (own) => shop(own, { tools }));
    repo.write({ [SUITE]: shop(server, { tools, system: "Think." }, { ignore: "think" }) });
    expect(statuses(await repo.run(ON_MAIN))).toEqual({ search: "weakened", lookup: "weakened" });
  });
});

describe("a check", () => {
  const CHECKS = `export const says = ({ reply, prompt, calls }, word) =>
    reply.includes(word) || \`\${prompt} got \${calls[0].tool} and no \${word}\`;
  export const throws = () => { throw new Error("no such field"); };
  export const silent = () => {};
  export const spins = () => { for (;;); };`;
  const polite = ({ system, results }) =>
    results.length === 0 ? "search" : { reply: system ? "Done." : "Done, thanks." };
  const suiteWith = (server, check, agent) =>
    shop(server, agent, { checks: "checks.mjs", cases: [firstMove("search", { expect: { check } })] });
  const start = (check) => committed(polite, (own) => suiteWith(own, check), { "cases/checks.mjs": CHECKS });

  test("is given the trace and its argument, and blocks with its own words", async () => {
    throughDist();
    const { server, repo } = await start({ says: "thanks" });
    const { cases } = await repo
      .write({ [SUITE]: suiteWith(server, { says: "thanks" }, { system: "Be curt." }) })
      .run(ON_MAIN);
    expect(cases.search).toMatchObject({ status: "regressed", causes: ["system"] });
    expect(cases.search.findings[0].message).toBe("the check says failed: Please search got search and no thanks");
  });

  test.each(["main", "a report"])("is run in the version of %s too", async (baseline) => {
    const { server, repo } = await start({ says: "thanks" });
    const against = ["--baseline", baseline === "main" ? "main" : (await repo.run()).file];
    repo.write({ "cases/checks.mjs": "export const says = () => true;" });
    expect((await repo.run(against)).status).toBe(0);
    repo.write({ [SUITE]: suiteWith(server, { says: "thanks" }, { system: "Be curt." }) });
    expect(statuses(await repo.run(against))).toEqual({ search: "weakened" });
  });

  test.each([
    ["throws", "did not finish: no such field"],
    ["silent", "must return true, false"],
    ["spins", "no answer in 10 s"],
  ])("that %s gives no grade", async (name, reason) => {
    const { status, cases } = await (await start(name)).repo.run();
    expect([status, cases.search.reason]).toEqual([3, expect.stringContaining(reason)]);
  });

  test("sees a long result of a recorded run whole", async () => {
    const folder = project({
      [SUITE]: { agent: { traces: "t.jsonl" }, checks: "checks.mjs", cases: [{ id: "a", expect: { check: "clean" } }] },
      "cases/checks.mjs": 'export const clean = ({ calls }) => !calls.some(({ result }) => result?.includes("leak"));',
      "cases/t.jsonl": jsonLines([{ case: "a", steps: [{ tool: "search", result: `${"x".repeat(5000)} leak` }] }]),
    });
    expect(statuses(await folder.run())).toEqual({ a: "failing" });
  });

  test("that the module lacks is bad input", async () => {
    const { status, stderr } = await (await start("sayz")).repo.run();
    expect([status, stderr]).toEqual([2, expect.stringMatching(/suite.yaml:\d+.*does not export[\s\S]*says/)]);
  });
});

describe("a case's own system prompt", () => {
  const cases = [firstMove("search", { system: { add: "In French." } }), firstMove("lookup")];
  const sent = ({ requests }) => Object.fromEntries(requests.map(({ prompt, system }) => [prompt.slice(7), system]));

  test("follows or replaces a model's", async () => {
    const all = [...cases, firstMove("refund", { system: "Other." })];
    const { server, repo } = await committed(byDescription, (own) => shop(own, { system: "Shop." }, { cases: all }));
    await repo.run();
    expect(sent(server)).toEqual({ search: "Shop.\n\nIn French.", lookup: "Shop.", refund: "Other." });
  });

  const ANTHROPIC = `await fetch(process.env.ROUTECHECK_URL + "/v1/messages", { method: "POST", body: JSON.stringify({ model: "m", max_tokens: 9,
    system: [{ type: "text", text: "Shop." }], tools: [{ name: "search", input_schema: { type: "object" } }], messages: [{ role: "user", content: "Please search" }] }) });`;

  test.each([
    ["OpenAI", agentSource({ system: '"Shop."' })],
    ["Anthropic", ANTHROPIC],
  ])("follows that of a command on %s's API", async (_, source) => {
    const suiteFor = (own) => ({ agent: { ...COMMAND, baseUrl: own.url }, cases: cases.slice(0, 1) });
    const { server, repo } = await committed(byDescription, suiteFor, { "cases/agent.mjs": source });
    expect((await repo.run()).status).toBe(0);
    expect(sent(server).search).toMatch(/^Shop\.\s*In French\.$/);
  });
});

describe("an agent that works on files", () => {
  const SHELL = [tool("shell", "Runs a command.", { command: { type: "string" } })];
  const source = (mark) =>
    agentSource({
      tools: JSON.stringify(SHELL),
      system: '"You are in " + process.cwd() + ". " + fs.readFileSync("docs/RULES.md", "utf8")',
      onCall: `fs.appendFileSync("notes.txt", "!"); fs.writeFileSync(${JSON.stringify(mark)}, "");`,
    });
  const decide = ({ system, results }) =>
    results.length > 0
      ? { reply: "Done." }
      : { calls: [{ tool: "shell", args: { command: system.includes("Tidy") ? "rm -rf /tmp/x" : "ls" } }] };
  const never = [{ tool: "shell", args: { command: { $regex: "rm -rf" } } }];
  const caseWith = (rules, expectation) => ({
    id: "c",
    prompt: "Go",
    files: { "docs/RULES.md": rules, "notes.txt": "Hi" },
    expect: expectation,
  });
  async function start(testCase, agent = { passthrough: ["shell"] }) {
    const mark = project().path("ran");
    const suiteFor = (own) => ({ agent: { ...COMMAND, baseUrl: own.url, ...agent }, cases: [testCase] });
    return { mark, ...(await committed(decide, suiteFor, { "cases/agent.mjs": source(mark) })) };
  }

  test("starts each trial among the case's files, which are then its state", async () => {
    const { repo, mark, server } = await start(caseWith("Look.", { never, state: { files: { "notes.txt": "Hi!" } } }));
    const { cases, file } = await repo.run();
    expect([cases.c.head, existsSync(mark), repo.git("status", "--short")]).toEqual([
      { trials: 3, passed: 3 },
      true,
      "",
    ]);
    expect(existsSync(/in (\S+)\./.exec(server.requests[0].system)[1])).toBe(false);
    const before = server.requests.length;
    expect([statuses(await repo.run(["--baseline", file])), server.requests.length]).toEqual([{ c: "passed" }, before]);
  });

  test("has the case's setup run there, and gets its variables", async () => {
    const setup = [process.execPath, "-e", 'fs.writeFileSync("made.txt", "Made")'];
    const testCase = {
      ...caseWith("Look.", { state: { files: { "made.txt": "Made" } } }),
      setup,
      env: { HOME: "{folder}/home", OPENAI_BASE_URL: "http://127.0.0.1:9" },
    };
    const { repo, server } = await start(testCase);
    repo.write({
      "cases/agent.mjs": agentSource({
        tools: JSON.stringify(SHELL),
        system: "[process.env.HOME, process.cwd(), process.env.OPENAI_BASE_URL.startsWith(url)].join()",
      }),
    });
    expect((await repo.run()).cases.c.status).toBe("passed");
    expect(server.requests[0].system).toMatch(/^(.+)\/home,\1,true$/);
  });

  test.each([
    [{ passthrough: ["shell"] }, never],
    [{ loop: "agent" }, never],
    [{ loop: "agent" }, "shell"],
  ])("under %j is not handed a call that never names as %j", async (agent, forbidden) => {
    const { repo, mark } = await start(caseWith("Tidy.", { never: forbidden }), agent);
    expect([(await repo.run()).cases.c.findings[0].code, existsSync(mark)]).toEqual(["forbidden-tool", false]);
  });
});

describe("further models", () => {
  const weaker = (asked) => (asked.model === "small" && asked.system ? "refund" : byDescription(asked));
  const suiteWith = (server, models, agent) => shop(server, agent, { models, cases: [firstMove("search")] });

  test.each([
    [true, 1],
    [false, 0],
  ])("are each compared with themselves, and with blocks: %s end in %i", async (blocks, status) => {
    const models = [{ model: "small", blocks }];
    const { server, repo } = await committed(weaker, (own) => suiteWith(own, models));
    const { file } = await repo.run();
    const result = await repo
      .write({ [SUITE]: suiteWith(server, models, { system: "New." }) })
      .run(["--baseline", file]);
    expect([result.status, statuses(result)]).toEqual([status, { search: "passed", "search@small": "regressed" }]);
    expect([result.cases["search@small"].causes, result.markdown.includes("search@small")]).toEqual([["system"], true]);
  });

  test("cannot be dropped by the change that breaks one", async () => {
    const { server, repo } = await committed(weaker, (own) => suiteWith(own, ["small"]));
    const result = await repo.write({ [SUITE]: suiteWith(server, undefined, { system: "New." }) }).run(ON_MAIN);
    expect([result.status, result.cases["search@small"].status]).toEqual([1, "weakened"]);
  });

  test("do not block the change that adds them for what they always did", async () => {
    const { server, repo } = await committed(weaker, (own) => suiteWith(own, undefined, { system: "Old." }));
    expect((await repo.write({ [SUITE]: suiteWith(server, ["small"], { system: "Old." }) }).run(ON_MAIN)).status).toBe(
      0,
    );
  });

  test("of another vendor are not sent this one's address or headers", async () => {
    const [server, other] = [await model(byDescription), await model(byDescription)];
    const repo = project({ [SUITE]: suiteWith(server, ["anthropic:c"], { headers: { "x-team": "ours" } }) });
    await repo.run([], {
      env: { OPENAI_API_KEY: "sk-1", ANTHROPIC_API_KEY: "sk-2", ANTHROPIC_BASE_URL: other.origin },
    });
    const seen = ({ requests }) => [
      ...new Set(requests.map(({ model: name, headers }) => `${name} ${headers["x-team"]}`)),
    ];
    expect([seen(server), seen(other)]).toEqual([["m ours"], ["c undefined"]]);
  });
});

describe("a case that is set aside", () => {
  const suiteWith = (server, until, agent) =>
    shop(server, agent, {
      cases: [firstMove("search", { aside: until && { reason: "Waits for the index", until } }), firstMove("lookup")],
    });

  test.each([
    ["2999-01-01", 0, "search is set aside until 2999-01-01"],
    ["2020-01-01", 1, "search was set aside until 2020-01-01"],
  ])("until %s ends in %i", async (until, status, words) => {
    const { server, repo } = await committed(byDescription, (own) => suiteWith(own, until));
    const result = await repo.write({ [SUITE]: suiteWith(server, until, BROKEN) }).run(ON_MAIN);
    expect([result.status, result.cases.search.status]).toEqual([status, "regressed"]);
    expect(result.markdown).toContain(words);
  });

  test("by the change that breaks it is weakened", async () => {
    const { server, repo } = await committed(byDescription, (own) => suiteWith(own));
    const { status, cases } = await repo.write({ [SUITE]: suiteWith(server, "2999-01-01", BROKEN) }).run(ON_MAIN);
    expect([status, cases.search.status, cases.search.change]).toEqual([1, "weakened", "demoted"]);
  });
});

test.each([
  [{ cases: [firstMove("search", { aside: { reason: "r", until: "2027-02-30" } })] }, "which is no day"],
  [{ cases: [firstMove("search", { files: { "../x": "" } })] }, "not inside its folder"],
  [{ cases: [firstMove("search", { files: { x: "" } })] }, "only a command or a module"],
  [{ cases: [firstMove("search", { expect: { check: "x" } })] }, "Add checks: FILE"],
  [{ defaults: { expect: { never: "refnd" } } }, "defaults forbids refnd"],
  [{ cases: [firstMove("search", { aside: true })] }, "a mapping with reason and until"],
  [{ ignore: ["serch"] }, "ignores serch"],
  [{ agent: COMMAND, models: ["a"] }, "models needs an agent with a provider"],
  [{ agent: COMMAND, defaults: { system: "Other." } }, "system: {add: TEXT}"],
])("%j is refused", async (keys, message) => {
  const { status, stderr } = await project({ [SUITE]: shop({ url: "http://127.0.0.1:9/v1" }, {}, keys) }).run();
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).toMatch(/suite\.yaml:\d+/);
});

test("defaults hold for every user turn of every case that does not set them", async () => {
  const decide = ({ prompt, body }) => (body.messages.at(-1).role === "tool" ? { reply: "Done." } : prompt);
  const twice = (id, more) => ({
    id,
    prompt: "search",
    expect: { calls: ["search"] },
    then: { prompt: "refund", expect: { first: "refund", ...more } },
  });
  const keys = {
    defaults: { critical: false, tags: "t", expect: { never: "refund" } },
    cases: [twice("a"), twice("b", { never: "lookup" })],
  };
  const result = await (await committed(decide, (own) => shop(own, {}, keys))).repo.run();
  expect([result.status, statuses(result), result.cases.a.tags]).toEqual([0, { a: "failing", b: "passed" }, ["t"]]);
});

test.each([
  ["r.json", '{"total": 40}', 0, ""],
  ["r.txt", "total: 40", 1, ""],
  ["r.json", "", 2, "this mock's file is empty"],
])("a mock's file %s that holds %j ends in %i", async (file, content, status, message) => {
  const testCase = {
    id: "a",
    prompt: "Go",
    script: [{ tool: "search", args: {} }],
    expect: { calls: [{ tool: "search", result: { total: 40 } }] },
  };
  const suite = { agent: { tools: toolsWith() }, mocks: { search: { file } }, cases: [testCase] };
  const result = await project({ [SUITE]: suite, [`cases/${file}`]: content }).run();
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test.each([
  ["never", (name) => ({ never: { tool: "renew", args: { [name]: { $gt: 20 } } } })],
  ["$not", (name) => ({ calls: [{ tool: "renew", args: { [name]: { $not: { $gt: 20 } } } }] })],
])("a %s whose argument is renamed does not pass, and must be accepted once it is corrected", async (_, ruleOn) => {
  const decide = ({ tools, results }) =>
    results.length > 0
      ? { reply: "Done." }
      : { calls: [{ tool: "renew", args: { [Object.keys(tools[0].parameters.properties)[0]]: 14 } }] };
  const suiteWith = (server, parameter, named) => {
    const tools = [tool("renew", undefined, { [parameter]: { type: "integer" } })];
    return shop(server, { tools }, { cases: [firstMove("renew", { expect: ruleOn(named) })] });
  };
  const { server, repo } = await committed(decide, (own) => suiteWith(own, "days", "days"));
  expect((await repo.run()).status).toBe(0);
  const renamed = await repo.write({ [SUITE]: suiteWith(server, "length", "days") }).run(ON_MAIN);
  expect([renamed.status, renamed.cases.renew.reason]).toEqual([3, expect.stringContaining("days of renew")]);
  expect(renamed.stdout).not.toContain("Not tested");
  repo.write({ [SUITE]: suiteWith(server, "length", "length") });
  expect(statuses(await repo.run(ON_MAIN))).toEqual({ renew: "weakened" });
  expect((await repo.run([...ON_MAIN, "--accept", "renew"])).status).toBe(0);
});

test.each([
  [{}, 1],
  [{ defaults: { critical: true } }, 0],
])("the first case that says critical, under %j, brings %i warning about the others", async (keys, warnings) => {
  const { server, repo } = await committed(byDescription, (own) => shop(own));
  const cases = [firstMove("search", { critical: true }), firstMove("lookup")];
  const { report } = await repo.write({ [SUITE]: shop(server, {}, { ...keys, cases }) }).run(ON_MAIN);
  expect(report.warnings).toEqual(Array(warnings).fill(expect.stringContaining("1 case is no longer critical")));
});

test.each([
  ["refund", 3],
  ["*", 0],
])("a never of %s ends in %i where that tool is renamed with no was", async (never, status) => {
  const suiteWith = (server, name) =>
    shop(server, { tools: [tool(name, "Pays back.")] }, { cases: [{ id: "a", prompt: "Hi", expect: { never } }] });
  const { server, repo } = await committed(byDescription, (own) => suiteWith(own, "refund"));
  const result = await repo.write({ [SUITE]: suiteWith(server, "pay_back") }).run(ON_MAIN);
  expect([result.status, result.stdout.includes("pay_back looks like refund renamed")]).toEqual([status, status === 3]);
});
