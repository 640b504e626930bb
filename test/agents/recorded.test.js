import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, project, tool } from "../support/project.js";
import { SUITE } from "../support/shop.js";

const TWO = { calls: [{ tool: "a", args: { x: 1 } }, "b"], reply: "Done." };
const runOf = (records, expectation = TWO, rest = {}, args = []) =>
  project({
    [SUITE]: {
      agent: { traces: "*.jsonl", errorPattern: "^Error" },
      cases: [{ id: "c", prompt: "private prompt", expect: expectation }],
      ...rest,
    },
    "cases/t.jsonl": typeof records === "string" ? records : jsonLines(records),
  }).run(args);

const LOGS = {
  chat: (name, result) => [
    { role: "assistant", tool_calls: [{ id: "1", function: { name, arguments: '{"x":1}' } }] },
    { role: "tool", tool_call_id: "1", content: result },
  ],
  responses: (name, result) => [
    { type: "reasoning" },
    { type: "function_call", call_id: "1", name, arguments: '{"x":1}' },
    { type: "function_call_output", call_id: "1", output: result },
  ],
  anthropic: (name, result) => [
    { role: "assistant", content: [{ type: "tool_use", id: "1", name, input: { x: 1 } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: result }] },
  ],
};

test.each(Object.keys(LOGS))("a %s log is read with its repeated ids, failures and pending calls", async (shape) => {
  const [turn, reply] = [LOGS[shape], { role: "assistant", content: "Done." }];
  const logs = [
    [...turn("a", "ok"), ...turn("b", "ok"), reply],
    [...turn("a", "Error: no"), ...turn("b", "ok"), reply],
    [...turn("a", "ok"), ...turn("b", "ok").slice(0, -1)],
  ];
  const { cases } = await runOf(logs.map((messages) => ({ case: "c", messages })));
  expect(cases.c.head).toEqual({ trials: 3, passed: 1 });
  expect(cases.c.findings.map(({ message }) => message)).toEqual(
    expect.arrayContaining([expect.stringContaining("a: Error: no"), expect.stringContaining("b is still pending")]),
  );
});

test("a record for an unknown case is listed apart, a case with none is an error, and each source is hashed", async () => {
  throughDist();
  const text = jsonLines([{ case: "other", steps: [] }]);
  const { status, report } = await runOf(text);
  expect([status, report]).toMatchObject([
    3,
    {
      cases: [{ status: "error" }],
      unknownRecords: [{ case: "other" }],
      sources: [{ sha256: createHash("sha256").update(text).digest("hex") }],
    },
  ]);
});

test("a step without arguments skips structure and value, and cannot answer for expected ones", async () => {
  const records = [{ case: "c", steps: [{ tool: "a" }] }];
  expect((await runOf(records, { calls: ["a"] })).cases.c).toMatchObject({
    status: "passed",
    dimensions: { structure: "skip", value: "skip" },
  });
  expect((await runOf(records, { calls: [TWO.calls[0]] })).cases.c.status).toBe("error");
});

test("a record is graded against the tools that it carries", async () => {
  expect(
    (await runOf([{ case: "c", tools: [tool("a")], steps: [{ tool: "a", args: { x: 1 } }] }], { calls: ["a"] })).cases.c
      .dimensions.structure,
  ).toBe("fail");
});

test("cost is summed, and unknown if a step lacks it", async () => {
  const cost = async (second) =>
    (
      await runOf(
        [
          {
            case: "c",
            steps: [
              { tool: "a", costUsd: 1 },
              { tool: "b", costUsd: second },
            ],
          },
        ],
        { calls: ["a"] },
      )
    ).report.usage.costUsd;
  expect([await cost(0.5), await cost(undefined)]).toEqual([1.5, null]);
});

test.each([
  ["{oops", "not a JSON record"],
  ['{"steps":[]}', "names no case"],
  ['{"case":"c"}', "neither steps nor messages"],
  ['{"case":"c","steps":[{"tool":"a","stauts":"failed"}]}', "Did you mean status?"],
])("the bad line %s is named by number", async (line, message) => {
  const { status, stderr } = await runOf(`{"case":"c","steps":[]}\n\n${line}\n`);
  expect([status, stderr.includes("cases/t.jsonl:3 "), stderr]).toEqual([2, true, expect.stringContaining(message)]);
});

test("privacy: minimal refuses content, and keeps text out of the report and the comment", async () => {
  const minimal = (step) => runOf([{ case: "c", steps: [step] }], { calls: ["a"] }, { privacy: "minimal" });
  const refused = await minimal({ tool: "a", args: { card: "private" } });
  const kept = await minimal({ tool: "a", status: "failed", error: "a private error" });
  expect([refused.status, kept.status]).toEqual([2, 1]);
  const { file } = await minimal({ tool: "a" });
  expect(
    (await runOf([{ case: "c", steps: ["b"] }], { calls: ["a"] }, { privacy: "minimal" }, ["--baseline", file])).cases.c
      .status,
  ).toBe("regressed");
  expect(refused.stderr + kept.stdout + kept.markdown + JSON.stringify(kept.report)).not.toContain("private");
});

test("a critical case that is removed is not said to have no record", async () => {
  const suiteOf = (...ids) => ({
    [SUITE]: { agent: { traces: "t.jsonl" }, cases: ids.map((id) => ({ id, expect: { calls: ["a"] } })) },
  });
  const repo = project({ "cases/t.jsonl": jsonLines(["x", "y"].map((id) => ({ case: id, steps: [{ tool: "a" }] }))) });
  repo.commit(suiteOf("x", "y"));
  const { cases } = await repo.write(suiteOf("x")).run(["--baseline", "main"]);
  expect(cases.y).toMatchObject({ status: "weakened", reason: expect.stringContaining("that the suite still has") });
});
