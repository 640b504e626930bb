import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, tool } from "../support/project.js";
import { firstMove, model, SUITE, shop } from "../support/shop.js";

const TEXT = { type: "string" };
const AGENT = {
  provider: "openai",
  model: "m",
  tools: ["search", "lookup", "refund", "cancel"].map((name) => tool(name, undefined, { id: TEXT, lang: TEXT })),
};

const runOf = (prompt, path, args = {}, result = "fine") => ({
  messages: [
    { role: "user", content: prompt },
    ...path.flatMap((name, index) => [
      { role: "assistant", tool_calls: [{ id: `c${index}`, function: { name, arguments: JSON.stringify(args) } }] },
      { role: "tool", tool_call_id: `c${index}`, content: result },
    ]),
    { role: "assistant", content: "Done." },
  ],
});

async function add(files, args, cases = []) {
  const repo = project({ [SUITE]: { agent: AGENT, cases }, ...files });
  const result = await repo.cli(["add", ...args]);
  return { ...result, repo, added: parse(repo.read(SUITE)).cases.slice(cases.length) };
}
const pathsOf = (cases) => cases.map((item) => item.expect.calls.map((call) => call.tool ?? call).join(" "));

test("runs on one path become one case, with a few differently worded prompts and only their shared arguments", async () => {
  throughDist();
  const prompts = ["Where is order 1?", "Where is order 2?", "Has my parcel left?", "Track it", "Any news for me"];
  const runs = prompts.map((prompt, id) => runOf(prompt, ["lookup"], { id: String(id), lang: "en" }));
  const { added, stdout, repo } = await add(
    { "logs/a.jsonl": jsonLines(runs.slice(0, 2)), "logs/b.jsonl": jsonLines(runs.slice(2)) },
    ["--all", "logs/*.jsonl"],
  );
  expect(added).toMatchObject([{ id: "lookup", prompt: ["Where is order 1?", "Has my parcel left?", "Track it"] }]);
  expect(added[0].expect).toEqual({ calls: [{ tool: "lookup", args: { lang: "en" } }] });
  expect(stdout).toContain("only the arguments that those share");
  expect(stdout).toMatch(/Added 1 case .* from 5 runs.*personal data.*Left out 2 runs that took the same paths/s);
  expect((await repo.cli(["add", "--all", "logs"])).stdout).toContain("Left out 5 runs that the suite already covers");
});

test("the limit goes to tools that nothing covers before paths that are common, and all that is left out is told", async () => {
  const runs = [
    ...Array(9).fill(runOf("Look and search", ["lookup", "search"])),
    ...Array(5).fill(runOf("Search and look", ["search", "lookup"])),
    runOf("Money back", ["refund"]),
    runOf("Find it", ["search"]),
    runOf("Wipe it", ["wipe"]),
    { messages: [{ role: "assistant", content: [{ type: "riddle" }] }] },
  ];
  const { added, stdout } = await add(
    { "runs.jsonl": jsonLines(runs) },
    ["--all", "runs.jsonl", "--limit", "2"],
    [firstMove("search")],
  );
  expect(pathsOf(added)).toEqual(["lookup search", "refund"]);
  for (const note of [
    "1 run that the suite already covers",
    "5 runs on 1 other path, beyond --limit 2",
    "1 run that called what the agent does not have: wipe",
    '1 run that could not be read, the first at runs.jsonl:18: a "riddle" part',
  ])
    expect(stdout).toContain(note);
});

test("a prompt that took several paths, or a run that went wrong, is used only for want of a better, and cannot block", async () => {
  const failure = "An error occurred while running the tool.";
  const runs = [
    ...["search", "refund"].map((name) => runOf("Maybe a refund?", [name])),
    runOf("What is the policy?", ["search"]),
    runOf("Stop it", ["cancel"], {}, failure),
    runOf("Find it", ["lookup"], {}, failure),
    runOf("Where is it?", ["lookup"]),
  ];
  const { added } = await add({ "runs.jsonl": jsonLines(runs) }, ["--all", "runs.jsonl"]);
  expect(Object.fromEntries(added.map(({ id, prompt, review }) => [id, [prompt, review]]))).toEqual({
    search: ["What is the policy?", undefined],
    refund: ["Maybe a refund?", true],
    cancel: ["Stop it", true],
    lookup: ["Where is it?", undefined],
  });
});

test("a row that lists one tool twice leaves the order free", async () => {
  const { added } = await add({ "sheet.csv": 'prompt,tool\nBoth,"lookup, lookup"' }, ["sheet.csv"]);
  expect(added[0].expect).toEqual({ calls: ["lookup", "lookup"], order: "any" });
});

test("long paths that start alike get ids that tell them apart", async () => {
  const start = ["lookup", "search"];
  const runs = [runOf("One", [...start, "refund"]), runOf("Two", [...start, "cancel"]), runOf("Three", [])];
  const { added } = await add({ "runs.jsonl": jsonLines(runs) }, ["--all", "runs.jsonl"]);
  expect(added.map(({ id }) => id).sort()).toEqual(["no-call", "search-cancel", "search-refund"]);
});

test("secrets in prompts, arguments and results are kept out", async () => {
  const secret = KEYS.OPENAI_API_KEY;
  const run = runOf(`Use ${secret}`, ["lookup"], { id: secret }, JSON.stringify({ password: "hunter2", note: secret }));
  const { repo, added } = await add({ "runs.jsonl": jsonLines([run]) }, ["--all", "runs.jsonl"]);
  expect(added).toHaveLength(1);
  expect(repo.read(SUITE)).not.toMatch(/sk-openai|hunter2/);
});

const SHEET = [
  ["Case ID", "User query", "Expected tools", "Arguments", "Reviewed by"],
  ["a", 'Where is "it",\nplease?', "lookup", '{"id": "007"}', "ops"],
  ["b", "Money back; café", "lookup -> refund", "", ""],
  ["", "Hello", "none", "", ""],
];
const csvOf = (rows, delimiter = ",", end = "\n") =>
  rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter) + end).join("");

test.each([
  ["commas", csvOf(SHEET)],
  ["semicolons, a mark and CRLF", `\ufeff${csvOf(SHEET, ";", "\r\n")};;;;\r\n`],
  ["a heading above it", csvOf([["Routing cases", "", "", "", ""], ...SHEET])],
  ["tabs in UTF-16", Buffer.from(`\ufeff${csvOf(SHEET, "\t", "\r\n")}`, "utf16le")],
])("a spreadsheet saved with %s gives its cases, and names the column that it did not use", async (_, content) => {
  const { added, stdout } = await add({ "sheet.csv": content }, ["sheet.csv"]);
  expect(added).toEqual([
    { id: "a", prompt: 'Where is "it",\nplease?', expect: { calls: [{ tool: "lookup", args: { id: "007" } }] } },
    { id: "b", prompt: "Money back; café", expect: { calls: ["lookup", "refund"] } },
    { id: "hello", prompt: "Hello", expect: { calls: [] } },
  ]);
  expect(stdout).toContain('not used: "Reviewed by"');
});

test.each([
  ["prompt,answer\nHi,search", /sheet.csv:1 +no column holds the expected tools.*"answer"/],
  ['prompt,tool\n"Two\nlines",search\nHi,serch', /sheet.csv:4 .*serch.*Did you mean search/s],
  ["prompt,tool,args\nHi,search,id=1", /sheet.csv:2 .*not a JSON object/],
  ["prompt,tool\nHi, you,search", /sheet.csv:2 .*3 cells/],
  ['prompt,tool\n"Hi,search', /sheet.csv:2 .*not valid CSV/],
])("a mistake in %j is shown at its line, and nothing is added", async (content, message) => {
  const { status, stderr, added } = await add({ "sheet.csv": content }, ["sheet.csv"]);
  expect([status, stderr, added]).toEqual([2, expect.stringMatching(message), []]);
});

test("an ADK eval set gives a case for each conversation, with its turns and its tools' answers", async () => {
  const said = (text) => ({ role: "user", parts: [{ text }] });
  const events = [
    { content: { parts: [{ function_call: { name: "refund", args: { id: "7" } } }] } },
    { content: { parts: [{ function_response: { name: "refund", response: { done: true } } }] } },
  ];
  const conversation = [
    { user_content: said("Find 7"), intermediate_data: { tool_uses: [{ name: "lookup", args: { id: "7" } }] } },
    { userContent: said("Refund it"), intermediateData: { invocationEvents: events } },
  ];
  const set = { eval_set_id: "s", eval_cases: [{ eval_id: "seven", conversation }, { eval_id: "simulated" }] };
  const { added, stdout } = await add({ "shop.evalset.json": set }, ["shop.evalset.json"]);
  expect(added).toEqual([
    {
      id: "seven",
      prompt: "Find 7",
      mocks: { refund: { result: { done: true } } },
      expect: { calls: [{ tool: "lookup", args: { id: "7" } }] },
      then: [{ prompt: "Refund it", expect: { calls: [{ tool: "refund", args: { id: "7" } }] } }],
    },
  ]);
  expect(stdout).toContain("Left out 1 case with no written conversation");
});

test("ADK's older test files are read too", async () => {
  const turns = [{ query: "Find 7", expected_tool_use: [{ tool_name: "lookup", tool_input: { id: "7" } }] }];
  expect((await add({ "find.test.json": turns }, ["find.test.json"])).added).toEqual([
    { id: "find", prompt: "Find 7", expect: { calls: [{ tool: "lookup", args: { id: "7" } }] } },
  ]);
});

test("ids, names and dates are pinned, and the model's own words are not", async () => {
  const order = "0b9f3c1e-5a7d-4e2b-9c8a-1f2e3d4c5b6a";
  const kept = { order, name: "Ada Byron", at: "2027-03-01 09:30", amount: 4 };
  const run = runOf(
    "I am Ada Byron",
    ["search", "refund"],
    { ...kept, why: "The lamp is broken" },
    JSON.stringify({ order, created_at: "then", token: "t" }),
  );
  const { added } = await add({ "a.jsonl": jsonLines([run]) }, ["a.jsonl"]);
  expect(added[0].expect.calls[1].args).toEqual(kept);
  expect(added[0].mocks.search).toEqual({ result: { order, created_at: "then" } });
});

test("a long result is written once, in a file that a report does not need", async () => {
  const long = JSON.stringify({ text: "word ".repeat(60) });
  const runs = [runOf("a", ["search"], {}, long), runOf("b", ["search", "search"], {}, long)];
  const { added, repo } = await add({ "a.jsonl": jsonLines(runs) }, ["--all", "a.jsonl"]);
  const files = readdirSync(repo.path("cases/results"));
  expect(added.map(({ mocks }) => mocks.search.file)).toEqual([`results/${files}`, `results/${files}`]);

  const server = await model(({ results }) => (results.length === 0 ? "search" : { reply: "Done." }));
  const { report } = await repo.run([], { env: { ...KEYS, OPENAI_BASE_URL: server.url } });
  expect([server.requests.at(-1).results, report.suite.cases[0].source.mocks.search]).toEqual([
    [long],
    { result: JSON.parse(long) },
  ]);
});

test.each([
  ["Error: no seat left", true],
  ['{"error": {"code": 4}}', true],
  ['{"success": false}', true],
  ['{"error": null, "errors": []}', undefined],
  ["Errors in the log: 0", undefined],
])("a result of %s makes review %s", async (result, review) => {
  const { added } = await add({ "a.jsonl": jsonLines([runOf("a", ["search"], {}, result)]) }, ["--all", "a.jsonl"]);
  expect(added[0].review).toBe(review);
});

test.each([
  [["meta.score>=0.5"], ["search", "lookup"]],
  [["meta.score=1"], ["search"]],
  [["thumb!=up"], ["lookup"]],
  [["thumb=up", "meta.score<1"], ["refund"]],
  [["votes<1"], ["lookup"]],
  [["thumbs=up"], []],
])("--where %j picks %j", async (conditions, paths) => {
  const runs = [
    { ...runOf("a", ["search"]), meta: { score: 1 }, thumb: "up" },
    { ...runOf("b", ["lookup"]), meta: { score: "0.5" }, votes: "0", thumb: "down" },
    { ...runOf("c", ["refund"]), meta: { score: 0 }, thumb: "up" },
    runOf("d", ["cancel"]),
  ];
  const { added, status } = await add({ "a.jsonl": jsonLines(runs) }, [
    "--all",
    "a.jsonl",
    ...conditions.flatMap((one) => ["--where", one]),
  ]);
  expect([pathsOf(added), status]).toEqual([paths, paths.length > 0 ? 0 : 2]);
});

test("--try leaves critical only what the agent steadily passes", async () => {
  let asked = 0;
  const server = await model(({ prompt, results }) =>
    results.length > 0 || (prompt === "lookup" && asked++ === 2) ? { reply: "Done." } : prompt,
  );
  const repo = project({
    [SUITE]: shop(server, {}, { cases: [] }),
    "a.jsonl": jsonLines(["search", "lookup"].map((name) => runOf(name, [name]))),
  });
  await repo.cli(["add", "--all", "--try", "a.jsonl"]);
  expect(parse(repo.read(SUITE)).cases.map(({ id, review }) => [id, review])).toEqual([
    ["search", undefined],
    ["lookup", true],
  ]);
});

test("a fine-tuning file gives the agent, and cases that end where its rows do", async () => {
  const row = (name, args) => ({
    tools: [{ type: "function", function: tool(name, undefined, { id: TEXT }) }],
    messages: [{ role: "system", content: "Shop." }, ...runOf(name, [name], args).messages.slice(0, 2)],
  });
  const repo = project({ "train.jsonl": jsonLines([row("search", { id: "1" }), row("lookup", '{"id":"2"}')]) });
  await repo.cli(["init", "train.jsonl", "--empty"]);
  await repo.cli(["add", "--all", "train.jsonl"]);
  expect(parse(repo.read(SUITE)).agent).toMatchObject({ system: "Shop.", tools: [{}, {}] });
  expect(parse(repo.read("cases/added.yaml"))[1]).toEqual({
    id: "lookup",
    prompt: "lookup",
    turns: 1,
    expect: { calls: [{ tool: "lookup", args: { id: "2" } }] },
  });
});
