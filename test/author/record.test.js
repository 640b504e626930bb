import { expect, test } from "vitest";
import { parse } from "yaml";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { KEYS, project, tool } from "../support/project.js";
import { SERVER, serverSource } from "../support/server.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

const PROMPTS = { "prompts.txt": "Please search\n\n  Please refund\nGood morning\nPlease search\n" };
const RECORDED = "cases/recorded.yaml";
const casesIn = (repo, file = RECORDED) => [parse(repo.read(file))].flatMap((data) => data.cases ?? data);
const TEXT = { type: "string" };

/** Records one prompt. `answer` is given the number of the trial, and the results so far. */
async function recordOne(answer, { tools = toolsWith(), prompt = "Help", ...rest } = {}) {
  let trial = -1;
  const server = await model(
    ({ results }) => answer(results.length === 0 ? ++trial : trial, results) ?? { reply: "OK" },
  );
  const repo = project({ [SUITE]: { agent: shop(server, { tools }).agent, ...rest }, "prompts.txt": prompt });
  const result = await repo.cli(["record", "prompts.txt", "--concurrency", "1"]);
  return { ...result, repo, written: () => casesIn(repo)[0] };
}

const MODULE = `export default async (prompt, callTool) => {
  const name = /search|refund/.exec(prompt)?.[0];
  return name ? JSON.stringify(await callTool(name, {})) : "Hello.";
};`;

test.each([
  ["a model", (server) => [shop(server).agent]],
  ["a command", () => [COMMAND, { "cases/agent.mjs": agentSource({ onCall: 'fs.writeFileSync("../ran", "")' }) }]],
  ["a server", () => [{ server: SERVER }, { "cases/server.mjs": serverSource() }]],
  ["a module", () => [{ module: "agent.mjs" }, { "cases/agent.mjs": MODULE }]],
])("prompts become critical cases that pass, for %s with no case yet", async (_, make) => {
  const server = await model(byDescription);
  const [agent, files] = make(server);
  const repo = project({ [SUITE]: { agent }, ...PROMPTS, ...files });
  const env = { ...KEYS, OPENAI_BASE_URL: server.url, STARTS: repo.path("starts") };
  const { status, stdout } = await repo.cli(["record", "prompts.txt", "--trials", "2"], { env });
  expect([status, stdout]).toEqual([0, expect.stringContaining("what the agent does today, right or wrong")]);
  const standing = { critical: true, tags: ["recorded"] };
  expect(casesIn(repo)).toEqual([
    { id: "please-search", ...standing, prompt: "Please search", expect: { calls: ["search"] } },
    { id: "please-refund", ...standing, prompt: "Please refund", expect: { calls: ["refund"] } },
    { id: "good-morning", ...standing, prompt: "Good morning", expect: { calls: [] } },
  ]);
  expect(() => repo.read("ran")).toThrow("ENOENT");
  const { report } = await repo.run(["--trials", "1"], { env });
  expect(report.cases.map((item) => item.status)).toEqual(["passed", "passed", "passed"]);
});

test("a recorded suite blocks a broken description", async () => {
  throughDist();
  const server = await model(byDescription);
  const repo = project({ [SUITE]: { agent: shop(server).agent }, ...PROMPTS });
  await repo.cli(["record", "prompts.txt"]);
  repo.commit();
  repo.write({ [SUITE]: { agent: shop(server, BROKEN).agent } });
  const { status, cases } = await repo.run(["--baseline", "main"]);
  expect([status, cases["please-search"].causes]).toEqual([1, ["tools.refund.description"]]);
});

test("arguments are kept where they are steady, loosened where only their spelling varies, and else left out", async () => {
  const tools = [tool("search", "Finds.", { lang: TEXT, city: TEXT, query: TEXT, request_id: TEXT, tags: {} })];
  const argsOf = (trial) => ({
    lang: "en",
    city: trial % 2 ? "paris" : "Paris",
    query: "the same words each time",
    request_id: "always-this",
    tags: trial % 2 ? ["a", "b"] : ["b", "a"],
  });
  const { written } = await recordOne(
    (trial, results) => (results.length === 0 ? { calls: [{ tool: "search", args: argsOf(trial) }] } : undefined),
    { tools },
  );
  expect(written().expect.calls).toEqual([
    { tool: "search", args: { lang: "en", city: { $loose: "Paris" }, tags: { $unordered: expect.any(Array) } } },
  ]);
});

test.each([
  ["a steady order", () => ["lookup", "refund"], { calls: ["lookup", "refund"] }],
  [
    "an order that varies",
    (trial) => (trial % 2 ? ["lookup", "refund"] : ["refund", "lookup"]),
    { calls: ["lookup", "refund"], order: "any" },
  ],
])("%s is written as such", async (_, pathOf, wanted) => {
  const { written } = await recordOne((trial, results) => pathOf(trial)[results.length]);
  expect([written().expect, written().critical]).toEqual([wanted, true]);
});

test("an unsteady prompt is written with its paths, and cannot block", async () => {
  let isBroken = false;
  const { written, stdout, repo } = await recordOne(
    (trial, results) => [isBroken ? "refund" : trial === 1 ? "search" : "lookup"][results.length],
  );
  expect(stdout).toMatch(/\? help +lookup {2}or {2}search/);
  expect(written()).toMatchObject({ review: true, expect: { anyOf: [{ calls: ["lookup"] }, { calls: ["search"] }] } });
  isBroken = true;
  expect(await repo.run()).toMatchObject({ status: 0, cases: { help: { critical: false, status: "failing" } } });
});

test("a steady call that breaks its schema is marked for review", async () => {
  const { written, stdout } = await recordOne((_, results) => ["search"][results.length], {
    tools: [tool("search", "Finds.", { query: TEXT }, ["query"])],
  });
  expect([written().review, written().critical, stdout]).toEqual([true, undefined, expect.stringContaining("faulty")]);
});

test.each([
  ["none says", [firstMove("lookup")], true],
  ["one says that it is", [firstMove("lookup"), firstMove("other", { critical: true, expect: { calls: [] } })], false],
])("whether another case is critical stays as it was, where %s", async (_, cases, isCritical) => {
  let asked = 0;
  const server = await model((request) =>
    request.prompt === "Toss up" && request.results.length === 0
      ? ["search", "refund"][asked++ % 2]
      : byDescription(request),
  );
  const repo = project({ [SUITE]: { ...shop(server), cases }, "prompts.txt": "Please search\nToss up" });
  await repo.cli(["record", "prompts.txt"]);
  expect((await repo.run()).cases).toMatchObject({
    lookup: { critical: isCritical },
    "please-search": { critical: true },
    "toss-up": { critical: false },
  });
});

test("a CSV gives ids and tags, the suite's comments stay, and a second recording adds nothing", async () => {
  const server = await model(byDescription);
  const repo = project({
    [SUITE]: `agent: ${JSON.stringify(shop(server).agent)}\n# To be filled.\ncases: []\n`,
    "sheet.csv": '\ufeffID;Question;Category;Owner\r\ns1;"Please search; now";faq;ops\r\n',
  });
  expect((await repo.cli(["record", "sheet.csv"])).stdout).toContain('not used: "Owner"');
  expect(casesIn(repo, SUITE)).toMatchObject([{ id: "s1", prompt: "Please search; now", tags: ["recorded", "faq"] }]);
  const [before, calls] = [repo.read(SUITE), server.requests.length];
  expect((await repo.cli(["record", "sheet.csv"])).stdout).toContain("Wrote no case.");
  expect([repo.read(SUITE), server.requests.length, before]).toEqual([
    before,
    calls,
    expect.stringContaining("# To be"),
  ]);
});

test("a prompt with no grade is not recorded as no call", async () => {
  const { status, stdout, written } = await recordOne(() => ({ status: 401, body: { error: { message: "Bad key" } } }));
  expect([status, stdout]).toEqual([3, expect.stringContaining("Not recorded: 1 prompt")]);
  expect(written).toThrow("ENOENT");
});

test("a prompt that holds a secret is neither sent nor written", async () => {
  const { stdout, repo } = await recordOne(() => undefined, { prompt: `Hi\nMy key is ${KEYS.OPENAI_API_KEY}` });
  expect([casesIn(repo).length, stdout]).toEqual([1, expect.stringContaining("1 prompt with a secret")]);
  expect(repo.read(RECORDED) + stdout).not.toContain(KEYS.OPENAI_API_KEY);
});

test.each([
  [["empty.txt"], "empty.txt  this file holds no prompt"],
  [["prompts.txt", "--trials", "1"], "One trial cannot show what is steady"],
  [["runs.jsonl"], "For runs, use routecheck add"],
  [["prompts.txt"], "For recorded runs, use routecheck add --all"],
])("record %j is refused with a remedy", async (args, message) => {
  const repo = project({
    [SUITE]: { agent: { traces: "../runs.jsonl" } },
    "runs.jsonl": "",
    "empty.txt": "\n",
    ...PROMPTS,
  });
  expect(await repo.cli(["record", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
