// What a report keeps of each trial's path and conversation, and how a long trial is shown in the comment.

import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project } from "../support/project.js";
import { firstMove, model, SUITE, shop } from "../support/shop.js";

const recorded = (cases, records) =>
  project({ [SUITE]: { agent: { traces: "t.jsonl" }, cases }, "cases/t.jsonl": jsonLines(records) });

const chat = (id, words, tool, result = "ok") => ({
  case: id,
  messages: [
    { role: "user", content: words },
    { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name: tool, arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: result },
    { role: "assistant", content: "Done." },
  ],
});
const leadersOf = ({ sides, samples }) =>
  sides.head.paths.map(({ sample, trace }) => trace ?? samples.flatMap(({ traces }) => traces)[sample]);

test("each distinct path is counted, and holds the only copy of its conversation", async () => {
  const long = "r".repeat(2000);
  const runs = [0, 1, 2].map((n) => chat("search", `asked ${n}`, "search", long));
  const { cases, report } = await recorded([firstMove("search")], [...runs, chat("search", "odd", "refund")]).run();
  expect(cases.search.sides.head.paths).toMatchObject([
    { trials: 1, passed: false, findings: [{ dimension: "selection", steps: [1] }] },
    { trials: 3, passed: true, findings: [] },
  ]);
  expect(leadersOf(cases.search)[1].transcript).toEqual({
    said: [
      { role: "user", text: "asked 0", step: 0 },
      { role: "assistant", text: "Done.", step: 1 },
    ],
    results: [{ step: 1, text: long }],
  });
  expect(JSON.stringify(report).split(long)).toHaveLength(2);
  expect(cases.search.history).toMatchObject([
    { trials: 4, passed: 3, failed: [{ dimension: "selection", trials: 1 }] },
  ]);
});

test("a failure late in a long log keeps its conversation", async () => {
  const runs = Array.from({ length: 200 }, (_, n) => chat("search", `asked ${n}`, n === 150 ? "refund" : "search"));
  const { cases } = await recorded([firstMove("search")], runs).run();
  expect(leadersOf(cases.search).map(({ transcript }) => transcript.said[0].text)).toEqual(["asked 150", "asked 0"]);
});

test("a live trial keeps every user turn between its calls", async () => {
  const server = await model(({ prompts, results }) =>
    results.length < prompts.length
      ? { reply: "One moment.", calls: [{ tool: ["search", "lookup"][results.length] }] }
      : { reply: `Answer ${results.length}` },
  );
  const cases = [firstMove("search", { then: [{ prompt: "And my order?", expect: { calls: ["lookup"] } }] })];
  const run = await project({ [SUITE]: shop(server, {}, { cases }) }).run();
  expect(leadersOf(run.cases.search)[0].transcript.said).toMatchObject([
    { role: "user", text: "Please search", step: 0 },
    { role: "assistant", text: "One moment.", step: 0 },
    { role: "assistant", text: "Answer 1", step: 1 },
    { role: "user", text: "And my order?", step: 1 },
    { role: "assistant", text: "One moment.", step: 1 },
    { role: "assistant", text: "Answer 2", step: 2 },
  ]);
});

test("a secret in a conversation is masked in the report and the page, and the report still serves as a baseline", async () => {
  throughDist();
  const secret = "hunter2-hunter2";
  const folder = recorded([firstMove("search")], [chat("search", `It is ${secret}`, "search", secret.padEnd(400))]);
  const env = { ...KEYS, DB_PASSWORD: secret };
  const { report, file } = await folder.run(["--html", "r.html"], { env });
  for (const text of [JSON.stringify(report), folder.read("r.html")])
    expect([text.includes(secret), text.includes("It is [masked:DB_PASSWORD]")]).toEqual([false, true]);
  expect((await folder.run(["--baseline", file])).cases.search.base).toEqual({ trials: 1, passed: 1 });
});

test("in a long trial, every output names and numbers the step at fault, and not a lookup that is allowed", async () => {
  const steps = [..."abcd", "pay", ..."efg"].map((tool) => ({ tool, args: tool === "pay" ? { sum: 9 } : {} }));
  const cases = [{ id: "c", expect: { order: "set", calls: [{ tool: "pay", args: { sum: 5 } }] } }];
  const folder = recorded(cases, [{ case: "c", steps }]);
  const { stdout, markdown, report } = await folder.run(["--html", "r.html"]);
  for (const text of [stdout, markdown, folder.read("r.html"), JSON.stringify(report)])
    expect(text).toContain("It first goes wrong at call 5: pay has a wrong argument.");
  expect(markdown).toContain(
    ["@@ - expected   + now @@", "  4. d {}", '- pay {"sum":5}', '+ 5. pay {"sum":9}', "  6. e {}", "```"].join("\n"),
  );
});

test("with minimal privacy the step at fault is still named", async () => {
  const suite = {
    agent: { traces: "t.jsonl" },
    privacy: "minimal",
    cases: [{ id: "c", expect: { calls: ["a", "b"] } }],
  };
  const folder = project({
    [SUITE]: suite,
    "cases/t.jsonl": jsonLines([{ case: "c", steps: [{ tool: "a" }, { tool: "x" }] }]),
  });
  expect((await folder.run()).cases.c.hints).toEqual(["It first goes wrong at call 2: x in place of b."]);
});
