import { cpSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { execute, jsonLines, project, ROOT, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

const HEAD = `agent:
  provider: openai
  model: m
  tools: [{name: issue_refund, parameters: {properties: {zip: {type: string}}}}]
cases:
`;
const withCase = (text) => `${HEAD}  - id: a\n    prompt: hi\n${text}\n`;

test.each([
  [HEAD.replace("cases:", "cases: []"), /suite.yaml:5:1 +the suite has no cases/],
  [withCase(""), /:6:5 +case "a" has no expectation/],
  [withCase("    expect: { order: any }"), /:8:5 +case "a" has no expectation/],
  [withCase("    expcet: { calls: [] }"), /:8:5 +unknown key "expcet".*\n +Did you mean expect\?/],
  [
    withCase("    expect:\n      calls: [isue_refund]"),
    /:9:15 +case "a" expects isue_refund.*\n +Did you mean issue_refund\?/,
  ],
  [withCase("    expect: { never: [isue_refund] }"), /forbids isue_refund/],
  [withCase("    expect: { calls: [], order: anny }"), /Did you mean any\?/],
  [withCase("    expect: { reply: { $regx: a } }"), /unknown matcher \$regx.*\n +Did you mean \$regex/],
  [withCase("    expect: { reply: { $regex: '(' } }"), /:8:\d+ +case "a" the pattern \( cannot be used/],
  [
    withCase("    expect: { calls: [{tool: issue_refund, args: {zip: 007}}] }"),
    /unquoted 007.*\n +Put it in quotes: "007"/,
  ],
  [
    withCase("    expect: { calls: [] }\n  - {id: a, prompt: b, expect: {calls: []}}"),
    /:9:\d+ +the id "a" is already used at cases\/suite.yaml:6/,
  ],
  [withCase("\texpect: x"), /:8:1 +this is not valid YAML/],
  [
    withCase("    expect: { calls: [] }").replace("model: m", "model: ${NO_SUCH}"),
    /:3:3 +the environment variable NO_SUCH is not set/,
  ],
  [
    withCase("    expect: { calls: [] }").replace("type: string", "type: text"),
    /:4:\d+ +the parameters of issue_refund: this is not a valid JSON Schema/,
  ],
  [
    withCase("    expect: { calls: [] }").replace(/tools: .*/, "tools: [{type: mcp, server_label: x}]"),
    /hosted MCP server/,
  ],
  ["extends: suite.yaml", /extend each other in a circle/],
])("bad input %# is named with its place and remedy before any model is called", async (text, message) => {
  const server = await model(byDescription);
  const result = await project({ [SUITE]: text }).run([], {
    env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "key" },
  });
  expect(result.stderr).toMatch(message);
  expect([result.status, server.requests, /\n +at /.test(result.stderr)]).toEqual([2, [], false]);
});

test.each([
  [["--only", "nothing"]],
  [["--trials", "0"]],
  [["--baselin", "x"]],
  [["--max-cost", "1"]],
  [["--shard", "3/2"]],
  [["--baseline", "no.json"]],
  [["--accept", "nothing"]],
])("%j is bad usage", async (args) => {
  const server = await model(byDescription);
  expect([(await project({ [SUITE]: shop(server) }).run(args)).status, server.requests]).toEqual([2, []]);
});

test("tools may be in any shape, in a list, a file or a TypeScript module", async () => {
  const { parameters } = tool("x");
  const tools = [
    { type: "function", function: tool("search") },
    { name: "lookup", input_schema: parameters },
    { name: "refund", inputSchema: parameters, annotations: {} },
    { type: "function", name: "bare" },
  ];
  const server = await model(byDescription);
  const files = {
    "t.yml": { tools },
    "t.ts": 'import { all } from "./more.js";\nenum A { B }\nexport const tools: object[] = all;',
    "more.ts": `export const all = ${JSON.stringify(tools)};`,
  };
  for (const source of [tools, "../t.yml", "..\\t.ts"]) {
    expect((await project({ ...files, [SUITE]: shop(server, { tools: source }) }).run()).status).toBe(0);
    expect(server.requests.at(-1).body.tools.map((item) => item.function.name)).toEqual([
      "search",
      "lookup",
      "refund",
      "bare",
    ]);
  }
  expect(server.requests.at(-1).text).not.toContain("annotations");
});

test("cases are found beside the suite, and extends lays a suite over another", async () => {
  const server = await model(byDescription);
  const files = {
    [SUITE]: shop(server, {}, { cases: undefined }),
    "cases/deep/a.yml": [firstMove("search", { critical: true }), firstMove("lookup")],
    "cases/tools.yaml": [tool("x")],
    "other/suite.yaml": { extends: "../cases/suite.yaml", agent: { model: "${M:-n}" } },
  };
  const { report } = await project(files).run(["other/suite.yaml"]);
  expect([report.cases.map(({ id, critical }) => [id, critical]), server.requests[0].model]).toEqual([
    [
      ["search", true],
      ["lookup", false],
    ],
    "n",
  ]);
});

const CLEAN =
  "x-call: &call {tool: a, args: {when: 2026-01-02, answer: no, id: 12345678901234567891}}\nagent: {traces: ä b.jsonl}\ncases:\n  - id: 12\n    tags: t\n    expect:\n      calls: {<<: *call}\n";
const record = (id) => `{"case":12,"steps":[{"tool":"a","args":{"when":"2026-01-02","answer":"no","id":${id}}}]}\n`;

test.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["CRLF and blank lines", (text) => `\r\n${text.replaceAll("\n", "\r\n\r\n")}`],
  ["no last newline", (text) => text.trimEnd()],
  ["UTF-16 LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16 BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("files saved with %s are read as they were meant", async (_, save) => {
  const { cases } = await project({
    "cases/suite.yml": save(CLEAN),
    "cases/ä b.jsonl": save(record("12345678901234567891") + record("12345678901234567892")),
  }).run();
  expect(cases[12]).toMatchObject({
    head: { trials: 2, passed: 1 },
    findings: [{ message: "a: id is 12345678901234567892, expected 12345678901234567891" }],
  });
});

const bomb = ["a0: &a0 [x, x]", ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)].join(
  "\n",
);
const chain = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`cases/${n}.yaml`, `extends: ${n + 1}.yaml`]));
test.each([
  ["aliases", () => ({ [SUITE]: bomb }), "aliases expand"],
  ["YAML nesting", () => ({ [SUITE]: "[".repeat(1e5) }), "nested over 100"],
  ["JSON nesting", () => ({ "cases/suite.json": "[".repeat(1e5) }), "nested over 100"],
  [
    "a record's nesting",
    () => ({ [SUITE]: CLEAN, "cases/ä b.jsonl": `{"a":${"[".repeat(500)}${"]".repeat(500)}}` }),
    "nested over 100",
  ],
  ["file size", () => ({ [SUITE]: Buffer.alloc(65 << 20, "#") }), "over the limit of 64 MiB"],
  ["extends", () => ({ [SUITE]: "extends: 0.yaml", ...chain }), "over the limit of 16"],
  [
    "pattern time",
    () => ({
      [SUITE]: { agent: { traces: "t.jsonl" }, cases: [{ id: "a", expect: { reply: { $regex: "^(a+)+$" } } }] },
      "cases/t.jsonl": jsonLines([{ case: "a", steps: [], reply: `${"a".repeat(60)}!` }]),
    }),
    "took over 1000 ms",
  ],
])("the limit on %s is a clear refusal under a cap on memory", async (_, files, message) => {
  throughDist();
  const result = await project(files()).run([], { env: { NODE_OPTIONS: "--max-old-space-size=128" } });
  expect([result.status, result.stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("the example runs from a bare copy with no key, and its edit regresses on each dimension", async () => {
  const copy = project();
  for (const folder of ["dist", "cases"]) cpSync(join(ROOT, folder), copy.path(folder), { recursive: true });
  const run = (...args) => execute(process.execPath, ["dist/cli.js", "run", ...args], { cwd: copy.dir });
  expect((await run()).status).toBe(0);
  expect((await run("cases/edited.yaml", "--baseline", "cases/suite.yaml", "--json", "r.json")).status).toBe(1);
  const regressed = JSON.parse(copy.read("r.json")).cases.filter(({ status }) => status === "regressed");
  expect(regressed.map(({ findings, causes }) => [findings[0].dimension, ...causes])).toEqual([
    ["selection", "tools.search_docs.description"],
    ["structure", "tools.update_address.schema"],
    ["value", "tools.escalate.schema"],
    ["sequence", "system"],
  ]);
  const validate = new Ajv({ strict: false }).compile(JSON.parse(copy.read("dist/suite.schema.json")));
  expect([validate(load(copy.read(SUITE))), validate({ agnet: {} })]).toEqual([true, false]);
});
