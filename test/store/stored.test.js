import { cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, ROOT, tool } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

// Release 1.0.0 wrote the reports in test/fixtures. They must never be made again.
const FIXTURE = join(ROOT, "test/fixtures/report-format-1.json");
const recorded = (cases, records) =>
  project({ [SUITE]: { agent: { traces: "t.jsonl" }, cases }, "cases/t.jsonl": jsonLines(records) });
const statuses = ({ report }) => report.cases.map(({ status, reused }) => (reused ? `${status}, reused` : status));

test("a report in format 1 opens whole: as a baseline that is graded again, and to be merged", async () => {
  throughDist();
  const { cases } = await project().run([join(ROOT, "test/fixtures/format-1-suite.json"), "--baseline", FIXTURE], {
    env: {},
  });
  expect(Object.values(cases).map(({ id, status, reused }) => [id, status, reused])).toEqual([
    ["search", "failing", true],
    ["lookup", "passed", true],
  ]);
  expect(cases.lookup.history).toMatchObject([{ trials: 6, passed: 6 }]);
  expect(await project().cli(["merge", FIXTURE])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("the new description of refund"),
  });
});

test.each([
  ['{"format":3,"version":"7.0.0"}', "Upgrade to routecheck 7.0.0"],
  ['{"format":1,"cases":[', "cut off"],
  ['{"format":1}', "not a whole routecheck report"],
])("the baseline %s is refused", async (text, message) => {
  const folder = recorded([{ id: "a", expect: { calls: [] } }], []).write({ "base.json": text });
  expect(await folder.run(["--baseline", "base.json"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("a report in format 2 opens whole, with each case's tools", async () => {
  const stored = gunzipSync(readFileSync(join(ROOT, "test/fixtures/report-format-2.json.gz")));
  const { suite, toolLists } = JSON.parse(stored);
  const agent = { provider: "openai", model: "m" };
  const folder = project({
    "main.json": stored,
    "tools.json": toolLists[0].map(({ name, description, parameters }) => ({ name, description, parameters })),
    "suite.json": { agent, cases: suite.cases.map(({ source }) => ({ ...source, tools: "tools.json" })) },
  });
  const run = await folder.run(["suite.json", "--baseline", "main.json"], { env: {} });
  expect(statuses(run)).toEqual(Array(20).fill("passed, reused"));
});

test("a report with traffic and no gaps opens, and its trials are taken up", async () => {
  const stored = gunzipSync(readFileSync(join(ROOT, "test/fixtures/report-traffic.json.gz"))).toString();
  // Trials are kept for a week.
  const folder = project({ "old.json": stored.replaceAll("2027-01-02", new Date().toISOString().slice(0, 10)) });
  cpSync(join(ROOT, "cases"), folder.path("cases"), { recursive: true });
  expect((await folder.cli(["merge", "old.json"])).stdout).toContain("Blocked: 5 decisions moved");
  const { report } = await folder.run([
    "cases/traffic/edited.yaml",
    "--baseline",
    "cases/traffic/suite.yaml",
    "--resume",
    "old.json",
  ]);
  expect(report.verdict).toBe("blocked");
  expect(report.notes).toContainEqual(expect.stringMatching(/^9\d trials were taken from the earlier run/));
});

test("a model agent's report in format 1 is sampled again from its definition", async () => {
  const server = await model((asked) => (asked.system ? "refund" : byDescription(asked)));
  const folder = project();
  cpSync(join(ROOT, "test/fixtures/format-1-suite.json"), folder.path("suite.json"));
  folder.write({ "edited.json": { extends: "suite.json", agent: { system: "new" } } });
  const { cases } = await folder.run(["edited.json", "--baseline", FIXTURE], {
    env: { ...KEYS, OPENAI_BASE_URL: server.url },
  });
  expect(cases).toMatchObject({ search: { status: "failing" }, lookup: { status: "regressed", causes: ["system"] } });
});

test("a command's report in format 1 is reused with no key, and its captured request is sampled against a break", async () => {
  const folder = project();
  cpSync(join(ROOT, "test/fixtures/format-1-command"), folder.dir, { recursive: true });
  const args = ["suite.yaml", "--baseline", "report.json"];
  expect(statuses(await folder.run(args, { env: {} }))).toEqual(["passed, reused", "passed, reused"]);

  const server = await model(byDescription);
  folder.write({ "tools.json": folder.read("tools.json").replace("Refunds an order.", "It takes search.") });
  const { cases } = await folder.run(args, { env: { ...KEYS, OPENAI_BASE_URL: server.url } });
  expect(cases).toMatchObject({
    search: { status: "regressed", head: { passed: 0 }, causes: ["tools.refund.description"] },
    lookup: { status: "passed" },
  });
});

describe("a secret that is part of what the baseline runs", () => {
  const withSecret = (value) => ({ env: { ...KEYS, DB_PASSWORD: value } });

  test.each(["lookup tool", "critical", "function", "selection"])(
    "such as %j is stored by name and put back",
    async (value) => {
      const server = await model(byDescription);
      const system = `Keep to the ${value} rules.`;
      const folder = project({
        [SUITE]: shop(server, { system }, { cases: [firstMove("search", { id: `the ${value}` })] }),
      });
      const main = await folder.run([], withSecret(value));
      expect(main.report.suite.agent.system).toBe("Keep to the [masked:DB_PASSWORD] rules.");
      const against = (env) => folder.run(["--baseline", main.file, "--only", `the ${value}`], env);
      expect((await folder.run(["--only", main.report.cases[0].id], withSecret(value))).status).toBe(0);
      expect(statuses(await against(withSecret(value)))).toEqual(["passed, reused"]);

      server.requests.length = 0;
      folder.write({
        [SUITE]: shop(server, { system, ...BROKEN }, { cases: [firstMove("search", { id: `the ${value}` })] }),
      });
      const broken = await against({ env: { ...KEYS, OTHER_TOKEN: value } });
      expect(broken.report.cases).toMatchObject([{ status: "regressed", causes: ["tools.refund.description"] }]);
      expect(new Set(server.requests.map((request) => request.system))).toEqual(new Set([system]));
    },
  );

  test("and has changed since sends the baseline to git, or is named where there is no commit", async () => {
    const server = await model(byDescription);
    const files = { [SUITE]: shop(server, { system: "Use ${DB_PASSWORD}." }) };
    const [repo, loose] = [project(), project(files)];
    repo.commit(files);
    const rotated = async (folder) =>
      folder.run(
        ["--baseline", (await folder.run([], withSecret("first-value"))).file, "--trials", "1"],
        withSecret("other-value"),
      );
    expect(statuses(await rotated(repo))).toEqual(["unchanged", "unchanged"]);
    expect(server.requests.filter(({ system }) => system.includes("masked"))).toEqual([]);
    expect(await rotated(loose)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("the value that DB_PASSWORD had"),
    });
  });

  test("in recorded runs is put back before they are graded again", async () => {
    const record = (name) => [{ case: "a", steps: [{ tool: name, args: { user: "postgres" } }] }];
    const folder = recorded(
      [{ id: "a", expect: { calls: [{ tool: "log_in", args: { user: { $regex: "^post" } } }] } }],
      record("log_in"),
    );
    const main = await folder.run([], withSecret("postgres"));
    folder.write({ "cases/t.jsonl": jsonLines(record("drop")) });
    expect(JSON.stringify(main.report)).not.toContain("postgres");
    expect(statuses(await folder.run(["--baseline", main.file], withSecret("postgres")))).toEqual(["regressed"]);
  });

  test("in a live agent's trials, and now gone, has those trials sampled again", async () => {
    const server = await model(() => ({ calls: [{ tool: "search", args: { q: "first-value" } }] }));
    const cases = [firstMove("search", { expect: { calls: [{ tool: "search", args: { q: { $regex: "^first" } } }] } })];
    const folder = project({ [SUITE]: shop(server, { tools: [tool("search", "Search.", { q: {} })] }, { cases }) });
    const { file } = await folder.run([], withSecret("first-value"));
    expect(statuses(await folder.run(["--baseline", file]))).toEqual(["passed"]);
  });
});

test("an ordinary header's value is left in the report, and a credential's is not", async () => {
  const server = await model(() => ({ reply: "Customer support, literal-credential" }));
  const headers = { "X-Title": "Customer support", "X-Api-Key": "literal-credential" };
  const { report, stdout } = await project({
    [SUITE]: shop(server, { headers, system: "You are Customer support." }),
  }).run();
  expect([report.suite.agent.system, stdout]).toEqual([
    "You are Customer support.",
    expect.stringContaining("Customer support, [masked]"),
  ]);
});

describe("a secret that straddles a cut is shown nowhere", () => {
  const SECRET = "Qx7Vb2Nm9Kt4Hs8Wd1Zc5Rf3Lp6Gy0Ju";
  const at = (length) => `${"x ".repeat(length).slice(0, length - 20)}${SECRET} and so on`;
  const expecting = (expectation) => ({ cases: [firstMove("search", { expect: expectation })] });

  test.each([
    ["a provider's error", () => ({ status: 400, body: { error: { message: at(300) } } }), {}],
    ["a rejected tool", () => ({ status: 400, body: { error: { message: `schema ${at(293)}` } } }), {}],
    ["broken arguments", () => ({ calls: [{ tool: "search", raw: at(120) }] }), {}],
    ["an argument", () => ({ calls: [{ tool: "search", args: { q: at(120) } }] }), {}],
    ["a reply", () => ({ reply: at(120) }), expecting({ reply: "Hello" })],
    ["an expectation", () => "lookup", expecting({ calls: [{ tool: "search", args: { q: at(195) } }] })],
    ["a mistake in the suite", () => "search", expecting({ calls: [], order: at(60) })],
  ])("in %s", async (_, decide, rest) => {
    const folder = project({ [SUITE]: shop(await model(decide), {}, rest) });
    const { stdout, stderr, report, markdown } = await folder.run([], { env: { ...KEYS, SERVICE_TOKEN: SECRET } });
    const everything = [stdout, stderr, markdown, JSON.stringify(report)].join();
    expect([everything.includes("[masked]"), everything.includes(SECRET.slice(0, 6))]).toEqual([true, false]);
  });
});

test("a long tool list that hundreds of cases repeat is stored once, in a report that merges and serves as a baseline", async () => {
  const server = await model(byDescription);
  const suiteOf = (length) => ({
    [SUITE]: shop(
      server,
      { tools: undefined },
      { cases: Array.from({ length }, (_, n) => firstMove("search", { id: `c${n}`, tools: "tools.json" })) },
    ),
  });
  const folder = project({
    ...suiteOf(20),
    "cases/tools.json": [tool("search"), tool("long", "Word. ".repeat(20_000))],
  });
  const few = await folder.run(["--only", "c0"]);
  expect([few.report.format, few.report.toolLists[few.report.suite.cases[0].tools].length]).toEqual([2, 2]);

  const many = await folder.write(suiteOf(300)).run(["--only", "c0"]);
  expect([many.report.format, statSync(many.file).size < 500_000]).toEqual([2, true]);
  expect((await folder.cli(["merge", many.file, "--json", "merged.json"])).status).toBe(0);
  expect(statuses(await folder.run(["--only", "c0", "--baseline", "merged.json"]))).toEqual(["passed, reused"]);
});
