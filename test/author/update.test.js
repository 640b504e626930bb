import { expect, test } from "vitest";
import { parse } from "yaml";
import { throughDist } from "../support/product/start.js";
import { KEYS, project, tool } from "../support/project.js";
import { repository } from "../support/runner.js";
import { byDescription, model, SUITE, shop, toolsWith } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { unzipped } from "../support/zip.js";

test("an intended change to 12 cases goes through update and the label, and they block the next break", async () => {
  const [hub, server] = await Promise.all([serveGitHub(), model(byDescription)]);
  const suite = (descriptions) => ({
    [SUITE]: shop(server, { tools: toolsWith(descriptions) }, { cases: ["search.yaml"] }),
  });
  const cases = (name) =>
    Array.from(
      { length: 12 },
      (_, index) =>
        `# Ticket ${index}\n- id: s${index}\n  prompt: Please search ${index}\n  expect: { calls: [${name}] } # why\n`,
    ).join("\n");
  const repo = repository(hub, { ...suite(), "cases/search.yaml": cases("search") });
  repo.propose(suite({ lookup: "It takes search now." }));
  const { checkout, outputs } = await repo.onPull();
  expect(outputs.regressions).toBe("12");

  const [, name] = /gh run download 1 -n (\S+) .* update "\$d"\/report.json$/m.exec(hub.comments[0].body);
  const stored = await unzipped(hub.artifacts.find((item) => item.name === name).zip);
  checkout.write({ "report.json": stored["report.json"] });
  const { status, stdout } = await checkout.cli(["update", "report.json"]);
  expect([status, checkout.read("cases/search.yaml")]).toEqual([0, cases("lookup")]);
  expect(stdout).toMatch(/^\+ {2}expect: \{ calls: \[lookup\] \} # why$[\s\S]*Updated 12 cases/m);

  repo.propose({ "cases/search.yaml": checkout.read("cases/search.yaml") });
  expect((await repo.onPull()).status).toBe(1);
  expect((await repo.onPull(repo.label())).status).toBe(0);
  expect(hub.comments[0].body).not.toContain("guard nothing");

  repo.origin.git("merge", "-q", "topic");
  [hub.pull.labels, hub.comments] = [[], []];
  repo.propose(suite({ refund: "It takes search now." }));
  expect(await repo.onPull()).toMatchObject({ status: 1, outputs: { regressions: "12" } });
});

const TOOLS = ["search", "lookup", "refund"].map((name) => tool(name, name, { q: {}, n: {}, query: {} }));
const call = (name, args) => ({ tool: name, args });

/** `turns` is what the model does, or gives that for each trial. Gives the case's expectation afterwards. */
async function updated(written, turns, { more = "", flags = [], env = KEYS, run = [] } = {}) {
  let trial = 0;
  const server = await model(({ results }) => {
    if (results.length === 0) trial++;
    const turn = (typeof turns === "function" ? turns(trial) : turns)[results.length];
    return turn ? { calls: [turn].flat() } : { reply: "Done." };
  });
  const lead = `- id: c\n  tags: [t]\n  prompt: Go\n${more}  expect: `;
  const repo = project({
    [SUITE]: shop(server, { tools: TOOLS }, { cases: ["c.yaml"], contracts: { refund: { writes: true } } }),
    "cases/c.yaml": `${lead}${written}\n`,
  });
  const { file, status } = await repo.run(run, { env });
  expect(status).toBe(1);
  const { stdout, stderr } = await repo.cli(["update", file, ...flags], { env });
  return { stdout: stdout + stderr, repo, file, written: repo.read("cases/c.yaml").slice(lead.length).trim() };
}

test.each([
  [
    "only the value that changed",
    "{calls: [{tool: search, args: {q: {$contains: sho}, n: 1}}]}",
    [call("search", { q: "shoes", n: 2, query: "x" })],
    "{calls: [{tool: search, args: {q: {$contains: sho}, n: 2}}]}",
  ],
  [
    "a renamed argument",
    "{calls: [{tool: search, args: {q: a}}]}",
    [call("search", { query: "a" })],
    "{calls: [{tool: search, args: {query: a}}]}",
  ],
  [
    "a new step, with the arguments that are steady",
    "{calls: [{tool: search, args: {q: {$loose: A}}}], never: [refund]}",
    (trial) => [call("lookup", { q: "a", n: trial }), call("search", { q: "a" })],
    "{calls: [{tool: lookup, args: {q: a}}, {tool: search, args: {q: {$loose: A}}}], never: [refund]}",
  ],
  [
    "a renamed argument, with its matcher and no other argument",
    "{calls: [{tool: search, args: {q: {$contains: sho}}}]}",
    [call("search", { query: "shoes", n: 1 })],
    "{calls: [{tool: search, args: {query: {$contains: sho}}}]}",
  ],
  [
    "one tool for another, inside its group and with no new arguments",
    "{calls: [{anyOrder: [search, search]}, {tool: refund, optional: true}]}",
    [call("lookup", { q: "a" }), call("search")],
    "{calls: [{anyOrder: [search, lookup]}, {tool: refund, optional: true}]}",
  ],
  [
    "an order, and moves each call's comments with it",
    "\n    calls:\n      # Wide.\n      - search # one\n      # Narrow.\n      - lookup # two",
    [call("lookup"), call("search")],
    "calls:\n      # Narrow.\n      - lookup # two\n      # Wide.\n      - search # one",
  ],
  ["no call", "{calls: [search]}", [], "{calls: []}"],
  [
    "first and counts",
    "{first: search, counts: {lookup: 2}}",
    [call("lookup")],
    "{first: lookup, counts: {lookup: 1}}",
  ],
  [
    "a first move of two calls",
    "{calls: [search]}",
    [[call("search"), call("lookup")]],
    "{calls: [{anyOrder: [lookup, search]}]}\n  turns: 1",
  ],
])("update rewrites %s, and the suite then passes", async (_, before, turns, after) => {
  const { written, repo } = await updated(before, turns, { run: ["--concurrency", "1"] });
  expect([written, (await repo.run()).status]).toEqual([after, 0]);
});

test.each([
  [
    "an argument that varies",
    "{calls: [{tool: search, args: {n: 0}}]}",
    (trial) => [call("search", { n: trial })],
    "{calls: [{tool: search, args: {n: {$absent: false}}}]}",
  ],
  [
    "a writing tool's free text",
    "{calls: [{tool: refund, args: {q: the user says that the lamp came in two parts}}]}",
    (trial) => [call("refund", { q: `It is broken, ${trial}` })],
    "{calls: [{tool: refund, args: {q: {$absent: false}}}]}",
  ],
])("update loosens %s", async (_, before, turns, after) => {
  expect((await updated(before, turns)).written).toBe(after);
});

const SECRET = { env: { ...KEYS, SHOP_TOKEN: "correct-horse" } };
test.each([
  ["varies between trials", "{calls: [search]}", (trial) => (trial % 2 ? [call("lookup")] : [])],
  ["refund, which writes", "{calls: [{tool: refund, args: {n: 0}}]}", (trial) => [call("refund", { n: trial })]],
  ["which the case forbids", "{calls: [search], never: [lookup]}", [call("lookup")], { flags: ["--only", "c"] }],
  ["refund, which writes", "{calls: [search]}", [call("refund")], { flags: ["--only", "t"] }],
  ["refund, which writes", "{calls: [{tool: refund, args: {n: 1}}]}", [call("refund", { n: 100 })]],
  ["refund, which writes", "{calls: [lookup, refund]}", [call("refund")]],
  ["rules out", "{calls: [{tool: search, args: {n: {$absent: true}}}]}", [call("search", { n: 1 })]],
  ["1 holdout case", "{calls: [search]}", [call("lookup")], { more: "  holdout: true\n" }],
  ["is masked", "{calls: [{tool: search, args: {q: a}}]}", [call("search", { q: "is correct-horse" })], SECRET],
  ["look at its reply", "{calls: [search], reply: {$contains: shoes}}", [call("lookup")]],
  ["too few trials", "{calls: [search]}", [call("lookup")], { run: ["--trials", "1"] }],
])("update leaves a case alone and says: %s", async (why, before, turns, options) => {
  const { written, stdout } = await updated(before, turns, options);
  expect([written, stdout]).toEqual([before, expect.stringContaining(why)]);
});

test("a new call that writes is taken for a case that is named by its id, and a report is used only once", async () => {
  const { written, repo, file } = await updated("{calls: [search]}", [call("refund")], { flags: ["--only", "c"] });
  expect(written).toBe("{calls: [refund]}");
  expect((await repo.cli(["update", file])).stdout).toContain("has changed since this report");
});

test("--accept takes a tag, and says that the cases will guard nothing until they are updated", async () => {
  const { repo } = await updated("{calls: [search]}", [call("refund")]);
  const { status, stdout, markdown } = await repo.run(["--accept", "t"]);
  expect(status).toBe(0);
  for (const output of [stdout, markdown]) expect(output).toMatch(/will guard nothing.*routecheck update/s);
});

test("a read that comes in some trials only becomes optional", async () => {
  const stray = (trial) => [...(trial % 2 ? [call("lookup")] : []), call("search", { n: 2 })];
  const before = "{calls: [{tool: search, args: {n: 1}}], never: [refund]}";
  const { written, repo } = await updated(before, stray, { run: ["--concurrency", "1"] });
  expect(written).toBe("{calls: [{tool: lookup, optional: true}, {tool: search, args: {n: 2}}], never: [refund]}");
  expect((await repo.run(["--concurrency", "1"])).cases.c.status).toBe("passed");
});

test("--all takes a new write, and a failing case that does not block is named", async () => {
  const { written } = await updated("{calls: [search]}", [call("refund")], { flags: ["--all"] });
  expect(written).toBe("{calls: [refund]}");
  const server = await model(() => "lookup");
  const repo = project({
    [SUITE]: shop(server, {}, { cases: [{ id: "c", critical: false, prompt: "Go", expect: { calls: ["search"] } }] }),
  });
  expect((await repo.cli(["update", (await repo.run()).file])).stdout).toMatch(/Left alone: c\n.*does not block/);
});

test("a renamed parameter is carried to every place that names it, and one with another meaning is not", async () => {
  throughDist();
  const item = (key) => ({ type: "array", items: { type: "object", properties: { [key]: {} } } });
  const tools = [tool("search", "S", { ref: {}, items: item("code") }), tool("refund", "R", { ref: {}, email: {} })];
  const server = await model(() => ({ calls: [call("search", { ref: "A", items: [{ code: 1 }] })] }));
  const files = (id, sku) => ({
    [SUITE]: `agent: ${JSON.stringify(shop(server, { tools }).agent)}
mocks: { refund: { when: { ${id}: B, user: 7 }, result: { id: B } } }
cases:
  - { id: a, prompt: Go, expect: { calls: [{ tool: search, args: { ${id}: A, items: [{ ${sku}: 1 }] } }] } }
  - id: b
    turns: 1
    messages:
      - { role: user, content: Hi }
      - { role: assistant, tool_calls: [{ id: c, function: { name: refund, arguments: '{"${id}":"C"}' } }] }
      - { role: tool, tool_call_id: c, content: ok }
    expect: { never: { tool: refund, args: { ${id}: { $not: C } } } }
`,
  });
  const repo = project(files("id", "sku"));
  const linted = (await repo.cli(["lint"])).stdout;
  expect(linted).toContain("the suite has a mock that can never answer: refund has no parameter id");
  expect(linted).toContain('case "b" forbids a call that no valid one matches');
  await repo.cli(["update", (await repo.run()).file]);
  expect(parse(repo.read(SUITE))).toEqual(parse(files("ref", "code")[SUITE]));
  expect(repo.read(SUITE)).toContain("when: { ref: B, user: 7 }");
});

test.each([
  [{ calls: ["lookup"] }, "rewrite the cases with this command"],
  [{ never: ["search"] }, "edit the cases, and run with"],
  [{ reply: "Other." }, "edit the cases, and run with"],
])("for a failed %j the advice is to %s", async (expectation, advice) => {
  const cases = [{ id: "a", prompt: "Please search", expect: expectation }];
  const { stdout } = await project({ [SUITE]: shop(await model(byDescription), {}, { cases }) }).run();
  expect(stdout).toContain(`If it is intended: ${advice}`);
});

test("a case that gets only the new name is not said to be left alone", async () => {
  let asked = 0;
  const server = await model(() => (asked++ % 2 ? { reply: "No." } : { calls: [{ tool: "find", args: { b: "x" } }] }));
  const cases = [{ id: "a", prompt: "Go", expect: { calls: [{ tool: "find", args: { a: "x" } }] } }];
  const folder = project({ [SUITE]: shop(server, { tools: [tool("find", undefined, { b: {} })] }, { cases }) });
  const { file } = await folder.run(["--trials", "4"]);
  expect((await folder.cli(["update", file])).stdout).toContain("! Renamed, and otherwise left alone: a");
});
