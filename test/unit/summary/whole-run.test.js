import { describe, expect, test } from "vitest";
import { accept } from "../../../src/summary/accept.js";
import { compareModels } from "../../../src/summary/compare-models.js";
import { mergeReports } from "../../../src/summary/merge.js";
import { spreadWarnings } from "../../../src/summary/spread.js";
import { withSummary } from "../../../src/summary/summary.js";
import { firstChoices, firstToolsOf } from "../../../src/verdict/results/first-choices.js";
import { exitStatusOf, verdictOf } from "../../../src/verdict/verdict.js";
import { caseOf, suiteOf, toolNamed } from "../../support/in-process.js";

const mostly = (selection) => ({ selection, structure: "skip", value: "skip", sequence: "skip", outcome: "skip" });
const result = (id, more) => ({
  id,
  status: "passed",
  critical: true,
  blocks: false,
  head: { trials: 3, passed: 3 },
  base: { trials: 3, passed: 3 },
  tags: [],
  samples: [],
  history: [],
  sides: { head: { failsMost: false, mostly: mostly("pass") } },
  ...more,
});
const FAILING = {
  status: "failing",
  head: { trials: 3, passed: 0 },
  sides: { head: { failsMost: true, mostly: mostly("fail") } },
};
const UNGRADED = { status: "error", undecided: true, head: { trials: 0, passed: 0 } };
const usage = (size, costUsd) => ({
  modelCalls: size,
  inputTokens: 2 * size,
  outputTokens: 3 * size,
  cachedInputTokens: 4 * size,
  costUsd,
});
const report = (cases, more) => ({
  failOn: "critical",
  durationMs: 1,
  usage: usage(1, 1),
  notes: [],
  warnings: [],
  edits: [],
  losses: [],
  usedFiles: null,
  suite: { agent: {}, shared: {}, cases: ["a", "b", "c"].map((id) => ({ source: { id } })) },
  cases,
  ...more,
});

const trafficWith = (more) => ({ compared: 0, untouched: 0, moves: [], gaps: [], ...more });

test.each([
  [[{}], {}, "pass"],
  [[{}, { blocks: true }], {}, "blocked"],
  [[{ blocks: true, accepted: true }], {}, "pass"],
  [[{ blocks: true }, UNGRADED], {}, "blocked"],
  [[{}, UNGRADED], {}, "inconclusive"],
  [[{}, { ...UNGRADED, critical: false }], {}, "pass"],
  [[{ ...UNGRADED, critical: false }], {}, "inconclusive"],
  [[{ ...UNGRADED, critical: false }], { shard: {} }, "pass"],
  [[{ status: "unchanged", head: { trials: 0 } }], {}, "pass"],
  [[{ blocks: true, accepted: true, head: { trials: 0 } }], {}, "pass"],
  [[UNGRADED], { acceptance: { inconclusive: true } }, "pass"],
  [[UNGRADED], { acceptance: {} }, "inconclusive"],
  [[{ blocks: true }], { incomplete: "" }, "inconclusive"],
  [[{ blocks: true }], { incomplete: "", acceptance: { inconclusive: true } }, "blocked"],
  [[], { traffic: trafficWith({}) }, "pass"],
  [[], { traffic: trafficWith({ problem: "" }) }, "inconclusive"],
  [[], { traffic: trafficWith({ gaps: [{}] }) }, "inconclusive"],
  [[], { traffic: trafficWith({ gaps: [{ isKnown: true }] }) }, "pass"],
  [[], { traffic: trafficWith({ gaps: [{}], moves: [{ blocks: true }] }) }, "blocked"],
  [[], { traffic: trafficWith({ moves: [{ blocks: false }] }) }, "pass"],
  [[{ ...UNGRADED, critical: false }], { traffic: trafficWith({}) }, "inconclusive"],
  [[{ ...UNGRADED, critical: false }], { traffic: trafficWith({ compared: 1 }) }, "pass"],
  [[{ ...UNGRADED, critical: false }], { traffic: trafficWith({ untouched: 1 }) }, "pass"],
])("the cases %j with %j give %s", (cases, more, verdict) => {
  expect(verdictOf({ cases: cases.map((fields) => result("a", fields)), losses: [], ...more })).toBe(verdict);
});

test("only a case that blocks and is named can be accepted", () => {
  const blocked = report([result("a", { blocks: true }), result("b", { blocks: true }), result("c")]);
  const { cases, verdict, acceptance } = accept(blocked, ["a", "c"], { by: "x" });
  expect([cases.map(({ accepted }) => accepted), verdict, acceptance]).toEqual([
    [true, undefined, undefined],
    "blocked",
    { by: "x" },
  ]);
  expect(accept(blocked, ["a", "b"], {}).verdict).toBe("pass");
});

test("the exit status follows the verdict, unless nothing may fail", () => {
  const statuses = (failOn) => ["pass", "blocked", "inconclusive"].map((verdict) => exitStatusOf({ verdict, failOn }));
  expect([statuses("critical"), statuses("never")]).toEqual([
    [0, 1, 3],
    [0, 0, 0],
  ]);
});

const rounds = (worse, better, level = 0) =>
  [
    [worse, 1, 0],
    [better, 0, 1],
    [level, 1, 1],
  ].flatMap(([times, head, base]) =>
    Array.from({ length: times }, (_, n) =>
      result(`${head}${base}${n}`, { samples: [{ firstRound: { head, base } }, {}] }),
    ),
  );
test.each([
  [rounds(7, 0, 20), "7 did worse than the baseline in the first round and 0 did better"],
  [rounds(10, 1), "10 did worse than the baseline in the first round and 1 did better"],
  [rounds(6, 0, 3), undefined],
  [rounds(7, 1), undefined],
  [rounds(7, 0).map((item) => ({ ...item, status: "regressed" })), undefined],
  [[...rounds(7, 0), result("x", { base: null })], undefined],
  [
    [...rounds(7, 0), result("x", { base: null, change: "new" }), result("y", { ...FAILING, base: null })],
    "7 did worse",
  ],
])("a thinly spread loss (%#)", (cases, warning) => {
  expect(spreadWarnings(cases)).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

describe("shards", () => {
  const shard = (index, ids, more) =>
    report(
      ids.map((id) => result(id)),
      { shard: { index, total: 2 }, commit: "1", ...more },
    );

  test("merge into the whole, in the suite's order", () => {
    const first = { notes: ["n"], warnings: ["w"], edits: [{ name: "model" }], masked: [{ name: "A" }] };
    const second = {
      notes: ["n", "m"],
      edits: [{ name: "system" }, { name: "model" }],
      masked: [{ name: "A" }, { name: "B" }],
      durationMs: 5,
      usage: usage(2, 0.5),
    };
    expect(mergeReports([shard(2, ["gone", "b"], first), shard(1, ["c", "a"], second)])).toMatchObject({
      verdict: "pass",
      shard: undefined,
      incomplete: undefined,
      durationMs: 5,
      usage: usage(3, 1.5),
      notes: ["n", "m"],
      warnings: ["w"],
      edits: [{ name: "model" }, { name: "system" }],
      masked: [{ name: "A" }, { name: "B" }],
      cases: ["a", "b", "c", "gone"].map((id) => ({ id })),
    });
    expect(mergeReports([report(rounds(7, 0))])).toMatchObject({ verdict: "pass", warnings: [expect.any(String)] });
  });

  test("may list their tools in any order", () => {
    const listing = (names) => ({
      suite: { ...report([]).suite, agent: { tools: names.map((name) => toolNamed(name)) } },
    });
    expect(mergeReports([shard(1, ["a"], listing(["x", "y"])), shard(2, ["b"], listing(["y", "x"]))]).verdict).toBe(
      "pass",
    );
  });

  const DIFFERENT = "The reports are of different suites, commits or baselines.";
  const suiteWith = (more) => ({ suite: { ...report([]).suite, ...more } });
  test.each([
    [{ commit: "2" }, DIFFERENT],
    [{ baseline: { commit: "2" } }, DIFFERENT],
    [{ failOn: "any" }, DIFFERENT],
    [{ failOn: "never" }, undefined],
    [suiteWith({ cases: [] }), DIFFERENT],
    [suiteWith({ cases: ["a", "b", "x"].map((id) => ({ source: { id } })) }), DIFFERENT],
    [suiteWith({ cases: ["a", "b", "c"].map((id) => ({ source: { id }, tools: [toolNamed("t")] })) }), DIFFERENT],
    [suiteWith({ shared: { mocks: {} } }), DIFFERENT],
    [suiteWith({ agent: { tools: [toolNamed("t")] } }), DIFFERENT],
    [{ incomplete: "Stopped." }, "Stopped."],
    [{ shard: { index: 2, total: 3 } }, "The reports split the suite in different ways (2 and 3 shards)."],
    [{ shard: { index: 1, total: 2 } }, "Shard 1/2 is repeated (2 reports). Shard 2/2 is missing."],
  ])("a second shard with %j", (more, incomplete) => {
    const merged = mergeReports([shard(1, ["a"]), shard(2, ["b"], more)]);
    expect([merged.incomplete, merged.verdict]).toEqual([incomplete, incomplete ? "inconclusive" : "pass"]);
  });
});

describe("the summary", () => {
  const choice = (called, trials) => ({ expected: "a", called, trials });

  test("counts each graded case once, and keeps holdout cases apart", () => {
    const cases = [
      result("a", { tags: ["x", "y"], choices: [choice("a", 3)] }),
      result("b", {
        ...FAILING,
        tags: ["x"],
        head: { trials: 8, passed: 2 },
        choices: [choice("a", 2), choice("b", 6)],
      }),
      result("half", { tags: ["y"], status: "flaky", head: { trials: 4, passed: 2 } }),
      result("other", { reused: true }),
      result("error", { ...UNGRADED, tags: ["x"] }),
      result("removed", { change: "removed", tags: ["x"], reused: true }),
      result("h1", { holdout: true, tags: ["x"], choices: [choice("b", 3)] }),
      result("h2", { ...FAILING, holdout: true }),
    ];
    const suite = { shared: { costs: { reviewUsd: 3, otherUsd: 16, baselineUsd: 50 } } };
    expect(withSummary(report(cases, { suite })).summary).toEqual({
      firstChoiceAccuracy: 0.625,
      confusion: [
        { expected: "a", called: "a", cases: 1.25 },
        { expected: "a", called: "b", cases: 0.75 },
      ],
      tags: [
        { tag: "x", cases: 2, passed: 1 },
        { tag: "y", cases: 2, passed: 2 },
      ],
      holdout: { cases: 2, passed: 1, gap: 0.25 },
      cost: { totalUsd: 20, acceptedRuns: 10, perAcceptedRunUsd: 2, savedUsd: 30 },
    });
  });

  test.each([
    [
      [result("a", FAILING)],
      {},
      { firstChoiceAccuracy: null, holdout: undefined, cost: { totalUsd: 1, perAcceptedRunUsd: null, savedUsd: null } },
    ],
    [
      [result("a", { holdout: true })],
      { usage: usage(1, null), suite: { shared: { costs: { baselineUsd: 1 } } } },
      { holdout: { gap: null }, cost: { totalUsd: null, perAcceptedRunUsd: null, savedUsd: null } },
    ],
  ])("gives null for what cannot be known (%#)", (cases, more, summary) => {
    expect(withSummary(report(cases, more)).summary).toMatchObject(summary);
  });
});

test.each([
  [{ first: "x", calls: ["a"] }, ["x"]],
  [{ never: "x" }, undefined],
  [{ calls: ["a"], order: "set" }, undefined],
  [{ calls: ["a"], order: "subsequence" }, undefined],
  [{ calls: [] }, ["(no call)"]],
  [{ calls: ["a", "b"] }, ["a"]],
  [{ calls: ["a", "b"], order: "any" }, ["a", "b"]],
  [{ calls: [{ tool: "a", optional: true }, { anyOrder: ["b", "c"] }, "d"] }, ["a", "b", "c"]],
  [{ calls: [{ tool: "a", optional: true }] }, ["a", "(no call)"]],
])("the right first tools of %j are %j", (expectation, tools) => {
  expect(firstToolsOf(suiteOf({ cases: [caseOf("c", { expect: expectation })] }).cases[0].expect)).toEqual(tools);
});

test("a first turn is wrong if any of its calls is", () => {
  const trial = (...turns) => ({
    trace: {
      exchanges: [{ calls: turns.flatMap((tools, index) => [...tools].map((tool) => ({ tool, turn: index + 1 }))) }],
    },
  });
  expect(firstChoices([trial("b", "z"), trial("zay"), trial(), trial("ba"), trial("y")], ["a", "b"])).toEqual([
    { expected: "b", called: "b", trials: 1 },
    { expected: "a", called: "y", trials: 2 },
    { expected: "a", called: "(no call)", trials: 1 },
    { expected: "a", called: "a", trials: 1 },
  ]);
  expect(firstChoices([trial("a")], undefined)).toBeUndefined();
});

describe("models are compared", () => {
  const FIELDS = { p: {}, f: FAILING, e: UNGRADED };
  const compare = (...models) =>
    compareModels(
      models.map((letters) => ({
        model: letters,
        report: report([...letters].map((letter) => result("c", FIELDS[letter]))),
      })),
    );
  const near = (...values) => values.map((value) => expect.closeTo(value, 3));

  test("by Wilson's interval, and on the cases that both were graded on", () => {
    const [first, second] = compare("ppppppppffee", "ffpppppppfpe");
    expect(first).toMatchObject({ model: "ppppppppffee", ungraded: 2, medianLatencyMs: null, usage: usage(1, 1) });
    expect(first.rates).toEqual(
      ["selection", "overall"].map((measure) => ({ measure, passed: 8, cases: 10, interval: near(0.4902, 0.9433) })),
    );
    expect(second.rates[1]).toMatchObject({
      passed: 8,
      cases: 11,
      difference: { value: -0.1, interval: near(-0.4066, 0.24), withinNoise: true },
    });
  });

  test.each([
    ["fffff", "ppppp", true],
    ["ffffff", "pppppp", false],
    ["pppppp", "ffffff", false],
    ["e", "p", undefined],
  ])("%s against %s is within noise: %s", (first, second, withinNoise) => {
    expect(compare(first, second)[1].rates[0].difference?.withinNoise).toBe(withinNoise);
  });

  test("by their median latency", () => {
    const samples = [{ traces: [100, 9, undefined, 20].map((durationMs) => ({ durationMs })) }];
    expect(compareModels([{ model: "m", report: report([result("a", { samples })]) }])[0].medianLatencyMs).toBe(20);
  });
});

test("a shard that was let through as inconclusive does not excuse the others", () => {
  const first = report([result("a")], { shard: { index: 1, total: 2 }, acceptance: { inconclusive: true } });
  const second = report([result("b", UNGRADED)], { shard: { index: 2, total: 2 } });
  expect(mergeReports([first, second]).verdict).toBe("inconclusive");
});
