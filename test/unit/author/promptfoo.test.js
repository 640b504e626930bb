import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importCases } from "../../../src/author/add/import.js";
import { secretsOf } from "../../../src/system/secrets.js";

async function imported(config, others = {}) {
  const dir = mkdtempSync(join(tmpdir(), "routecheck-promptfoo-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, content] of Object.entries({ "promptfooconfig.yaml": config, ...others }))
    writeFileSync(join(dir, name), JSON.stringify(content));
  const { items, notes } = await importCases(join(dir, "promptfooconfig.yaml"), secretsOf({}, dir));
  return { cases: items.map(({ source }) => source), notes };
}

const asserting = (assert) => ({ prompts: ["Cancel {{ id }}"], tests: [{ vars: { id: 7 }, assert }] });
const used = (value) => ({ type: "trajectory:tool-used", value });
const sequence = (value) => ({ type: "trajectory:tool-sequence", value });
const argsMatch = (value) => ({
  type: "trajectory:tool-args-match",
  value: { name: "b", args: { id: "{{id}}" }, ...value },
});
const code = (value) => ({ type: "javascript", value });
const B = { tool: "b", args: { id: "7" } };

test.each([
  [[used(["a", "b"]), { type: "is-valid-openai-tools-call" }], { calls: ["a", "b"], order: "set" }],
  [[used({ name: "a", min: 2 })], { counts: { a: { $gte: 2 } } }],
  [[{ type: "not-trajectory:tool-used", value: "drop_*" }], { never: ["drop_*"] }],
  [[argsMatch(), sequence(["a", "b"])], { calls: ["a", B], order: "subsequence" }],
  [
    [sequence({ mode: "exact", steps: ["a", "b"] }), argsMatch({ mode: "exact" })],
    { calls: ["a", { ...B, match: "exact" }] },
  ],
  [[{ type: "assert-set", assert: [{ type: "tool-call-f1", value: "a, b" }] }], { calls: ["a", "b"], order: "any" }],
  [
    [code("output[0].function.name === 'b'"), code("JSON.parse(output[0].function.arguments).id === '7'")],
    { calls: [B], order: "set", first: "b" },
  ],
])("promptfoo's assertions become an expectation, %#", async (assert, wanted) => {
  expect(await imported(asserting(assert))).toEqual({ cases: [{ prompt: "Cancel 7", expect: wanted }], notes: [] });
});

test.each([
  [{ type: "llm-rubric", value: "polite" }, "llm-rubric"],
  [used("search_*"), "search_*"],
  [used("b"), "b outside"],
  [{ type: "tool-call-f1", value: ["a"], threshold: 0.5 }, "tool-call-f1"],
  [argsMatch({ mode: "exact", ignore: "page" }), "tool-args-match"],
  [code("output[0].function.name === 'b' || true"), "javascript"],
])("an assertion that is not carried over is listed, %#", async (assertion, named) => {
  expect(await imported(asserting([sequence(["a"]), assertion]))).toEqual({
    cases: [{ prompt: "Cancel 7", expect: { calls: ["a"], order: "subsequence" } }],
    notes: [expect.stringContaining(named)],
  });
});

test("tests and prompts come from files, with the default test and each value of a list", async () => {
  const { cases, notes } = await imported(
    {
      prompts: ["file://chat.json"],
      defaultTest: { assert: [used("a")] },
      tests: ["file://more.yaml", "file://sheet.csv"],
    },
    {
      "chat.json": [
        { role: "system", content: "Be kind." },
        { role: "user", content: "{{q}}" },
      ],
      "more.yaml": [{ description: "Says hi", vars: { q: ["Hi", "Hello"] } }, { vars: {} }],
    },
  );
  expect(cases.map(({ id, prompt, expect: { calls } }) => [id, prompt, calls])).toEqual([
    ["says-hi", "Hi", ["a"]],
    ["says-hi", "Hello", ["a"]],
  ]);
  expect(notes.join()).toMatch(/system message.*sheet\.csv.*plain variables/);
});
