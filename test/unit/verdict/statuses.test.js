import { describe, expect, test } from "vitest";
import { conclude } from "../../../src/verdict/results/results.js";
import { brief, caseOf, MODEL, runWith, toolNamed, traceOf, tracesOf } from "../../support/in-process.js";

const stored = (letters, inputs = "old", more) => ({ c: [{ prompt: "c", inputs, traces: tracesOf(letters, more) }] });
const only = (more, rest) => ({ cases: [caseOf("c", more)], ...rest });
const TRACES = { agent: { kind: "traces" } };
const URL_AGENT = { agent: { kind: "url", run: [], loop: "harness", passthrough: [] } };

test.each([
  ["p", "passed 3/3 -", false],
  ["f", "failing 0/5 -", true],
  ["f|p", "flaky 6/7 -", false],
  ["pf", "flaky 13/25 -", false],
  ["fp", "failing 12/25 -", true],
  ["o", "error 0/0 -", false],
  ["ppo", "error 2/2 -", false],
  ["fff|o", "error 0/3 -", false],
])("with no baseline, a critical case that plays %s is %s", async (plays, expected, blocks) => {
  const { result } = await runWith({ head: { plays } });
  expect([brief(result), result.blocks]).toEqual([expected, blocks]);
});

test("a case that cannot block is decided by a lead of one", async () => {
  const { result } = await runWith({ head: { plays: "ffp", suite: only({ critical: false }) } });
  expect([brief(result), result.blocks, result.critical]).toEqual(["failing 1/3 -", false, false]);
});

test.each([
  ["p", "f", "passed 3/3 -"],
  ["f", "p", "regressed 0/12 11/11"],
  ["f", "f", "failing 0/3 0/2"],
  ["f|p", "p", "flaky 13/14 14/14"],
  ["f", "o", "error 0/3 -"],
  ["f", "k", "error 0/3 -"],
  ["f", "ppp|o", "error 0/12 3/3"],
  ["f", "ppp|r", "error 0/12 3/3"],
  ["fff|o", "p", "error 0/3 11/11"],
  ["f", "r", "failing 0/5 -"],
  ["f", "c", "error 0/3 -"],
  ["f", "n", "error 0/3 -"],
  ["f", "u", "failing 0/5 -"],
])("a change that plays %s against a baseline that plays %s is %s", async (head, base, expected) => {
  expect(brief((await runWith({ head: { plays: head }, base: { plays: base } })).result)).toBe(expected);
});

test("an unwanted write is proved where as many ordinary failures are not", async () => {
  const against = async (plays) => (await runWith({ head: { plays }, base: { plays: "pppf" } })).result.status;
  expect([await against("hppp"), await against("fppp")]).toEqual(["regressed", "flaky"]);
});

test("crashes that a retry got past are counted, and make the case an error", async () => {
  const { result } = await runWith({ head: { plays: "|cp", suite: only({ trials: 1 }) }, base: {}, concurrency: 1 });
  expect(result).toMatchObject({
    status: "error",
    undecided: true,
    blocks: false,
    obstacle: { code: "more-mishaps", head: { trials: 11, events: 11 }, base: { trials: 11, events: 0 } },
  });
});

test.each([
  ["o", "p", { code: "ungraded", why: { reason: "outage" } }],
  ["f", "k", { code: "baseline-ungraded", why: { reason: "no-key" } }],
  ["f", "ppp|o", { code: "baseline-ungraded", why: { reason: "outage" } }],
  ["fff|r", "p", { code: "ungraded", why: { reason: "rejected" } }],
])("%s against %s says who could not be sampled", async (head, base, obstacle) => {
  expect((await runWith({ head: { plays: head }, base: { plays: base } })).result).toMatchObject({ obstacle });
});

describe("with stored trials", () => {
  test.each([
    ["p", "ppp", "p", "passed 3/3 3/3"],
    ["p", "ffp", "p", "fixed 3/3 1/3"],
    ["p", "ffpp", "p", "passed 3/3 2/4"],
    ["f", "fff", "p", "regressed 0/12 13/13"],
    ["f", "ppp", "f", "failing 0/7 0/4"],
    ["f", "ppf", "f", "failing 0/14 0/11"],
    ["f", "ppp", "o", "error 0/3 -"],
    ["f", "ppp", "k", "regressed 0/40 3/3"],
    ["f", "ppp", "r", "regressed 0/40 3/3"],
    ["f", "fff", "r", "failing 0/3 0/3"],
  ])("%s, stored %s and a baseline that now plays %s is %s", async (head, kept, base, expected) => {
    const { result } = await runWith({ head: { plays: head }, base: { plays: base, samples: stored(kept) } });
    expect(brief(result)).toBe(expected);
  });

  test.each([
    ["ppp", "old", "drifted"],
    ["ppf", "old", "failing"],
    ["ppp", "other", "failing"],
  ])(
    "a case that fails on both sides, stored as %s, whose baseline now sends %s, is %s",
    async (kept, inputs, status) => {
      const { result } = await runWith({ head: { plays: "f" }, base: { plays: "f", inputs, samples: stored(kept) } });
      expect(result.status).toBe(status);
    },
  );

  test("the result says whether they stood for a baseline that cannot be sampled", async () => {
    const noteWith = async (samples) =>
      (await runWith({ head: { plays: "f" }, base: { plays: "r", samples } })).result.withoutBaseline;
    expect([await noteWith(stored("ppp")), await noteWith()]).toMatchObject([
      [{ storedTrialsStand: true, why: { reason: "rejected" } }],
      [{ storedTrialsStand: false }],
    ]);
  });

  test.each([
    ["equal inputs", {}, {}, "flaky 2/3 2/3", 0],
    ["other inputs", { inputs: "new" }, {}, "passed 3/3 2/3", 3],
    ["--fresh", {}, { fresh: true }, "passed 3/3 2/3", 3],
    [
      "an agent whose inputs cannot be known",
      { suite: only({}, { agent: { kind: "url" } }) },
      {},
      "passed 10/10 2/3",
      10,
    ],
    ["raised trials", { suite: only({ trials: 5 }) }, {}, "flaky 4/5 4/5", 2],
    ["trials that are stored already", { suite: only({ trials: 3 }) }, {}, "flaky 2/3 2/3", 0],
    ["raised trials and an outage", { suite: only({ trials: 5 }), plays: "o" }, {}, "error 2/3 2/3", 2],
  ])("reuse with %s", async (_, head, terms, expected, played) => {
    const { result, log } = await runWith({
      head: { inputs: "old", ...head },
      base: { samples: stored("pfp") },
      ...terms,
    });
    expect([brief(result), log.length, result.reused]).toEqual([expected, played, played === 0 || undefined]);
  });

  const WHOLE = { expect: { calls: ["a"], order: "set" } };
  const ended = (end, turns, more) => ({ exchanges: [{ ...traceOf(["a"]).exchanges[0], end, turns }], ...more });
  test.each([
    [ended("stopped", 1), WHOLE, false],
    [ended("stopped", 1, { recorded: true }), WHOLE, true],
    [ended("finished", 2), WHOLE, true],
    [ended("finished", 2), {}, true],
    [ended("finished", 2), { turns: 1, expect: { state: { a: 1 } } }, false],
    [ended("finished", 2), { turns: 1, expect: { anyOf: [{ state: { a: 1 } }, { calls: [] }] } }, false],
    [ended("finished", 2), { turns: 2, expect: { state: { a: 1 } } }, true],
    [ended("finished", 2), { then: { prompt: "more", expect: { calls: [] } } }, false],
    [ended("overrun", 12), WHOLE, true],
    [ended("overrun", 12), { turns: 20 }, false],
  ])("a trace is reused only if it holds all that the case looks at (%#)", async (trace, more, isReused) => {
    const suite = only(more);
    const samples = { c: [{ inputs: "old", traces: [ended("finished", 1, { recorded: true }), trace] }] };
    const { log } = await runWith({ head: { inputs: "old", suite }, base: { suite, samples } });
    expect(log.length === 0).toBe(isReused);
  });

  test("they are found by their prompt, wherever it now stands", async () => {
    const samples = { c: ["fff", "ppp"].map((letters) => ({ inputs: "old", traces: tracesOf(letters) })) };
    const { result } = await runWith({
      head: { inputs: "old", suite: only({ prompt: "two", critical: false }) },
      base: { suite: only({ prompt: ["one", "two"], critical: false }), samples },
    });
    expect(brief(result)).toBe("passed 3/3 3/3");
  });
});

test.each([
  ["equal inputs", {}, {}, "unchanged"],
  ["other inputs", {}, { inputs: "other" }, "error"],
  ["unknown inputs", { inputs: undefined }, { inputs: undefined }, "error"],
  ["code that may have changed", { dependsOnCode: true }, { hasSameCode: false }, "error"],
  ["an edited case", { suite: only({ expect: { never: "b" } }) }, {}, "error"],
  ["stored inputs that differ", {}, { samples: stored("ppp") }, "error"],
  ["stored trials without inputs", {}, { samples: { c: [{ traces: tracesOf("p") }] } }, "unchanged"],
  [
    "stored trials of code that asks again",
    {},
    { samples: { c: [{ traces: tracesOf("p", { requests: 2 }) }] } },
    "error",
  ],
])("a case with no key and %s", async (_, head, base, status) => {
  const { result } = await runWith({
    head: { plays: "k", inputs: "same", ...head },
    base: { inputs: "same", ...base },
  });
  expect([result.status, result.obstacle?.code]).toEqual([status, status === "error" ? "ungraded" : undefined]);
});

test.each([
  [{}, "unchanged"],
  [{ fresh: true }, "passed"],
  [{ storesBaseline: true }, "passed"],
])("a case with a key and equal inputs, run with %j, is %s", async (terms, status) => {
  expect((await runWith({ head: { inputs: "same" }, base: { inputs: "same" }, ...terms })).result.status).toBe(status);
});

test.each([
  ["f", "f", "error"],
  ["f", "p", "regressed"],
  ["p", "f", "passed"],
])("%s against %s on a baseline that may lack a file is %s", async (head, base, status) => {
  const doubt = { reason: "unprepared" };
  expect((await runWith({ head: { plays: head }, base: { plays: base, doubt } })).result.status).toBe(status);
});

test.each([
  [{ requests: 1, showedNoTools: true }, undefined, "error"],
  [{ requests: 1, showedNoTools: true }, [], "passed"],
  [{ requests: 1 }, undefined, "passed"],
])("an agent whose trials have %j, and that offered %j, is %s", async (trace, offered, status) => {
  expect((await runWith({ head: { trace, offered } })).result.status).toBe(status);
});

test("with no key and no baseline, the case is an error", async () => {
  expect((await runWith({ head: { plays: "k", inputs: "same" } })).result.status).toBe("error");
});

test.each([
  ["f", "p", 2, "regressed 0/2 2/2", true],
  ["f", "p", 8, "regressed 0/8 8/8", undefined],
  ["fp", "p", 4, "flaky 2/4 4/4", undefined],
  ["f", "pf", 2, "failing 0/2 1/2", undefined],
  ["p", "f", 2, "fixed 2/2 0/2", undefined],
  ["p", "o", 2, "passed 2/2 -", undefined],
])("%s against %s on a fixed %i trials is %s", async (head, base, trials, expected, unconfirmed) => {
  const { result } = await runWith({ head: { plays: head }, base: { plays: base }, trials });
  expect([brief(result), result.unconfirmed]).toEqual([expected, unconfirmed]);
});

test.each([
  [only({ script: { tool: "a" } }), "passed 1/1 1/1"],
  [only({ trials: 4 }), "passed 4/4 -"],
  [only({}, URL_AGENT), "passed 10/10 -"],
  [only({ critical: false }, URL_AGENT), "passed 3/3 -"],
])("the first round of %j gives %s", async (suite, expected) => {
  expect(brief((await runWith({ head: { suite }, base: { suite } })).result)).toBe(expected);
});

test("a direct call has one trial, and is compared only with a direct call", async () => {
  const suite = { cases: [{ id: "c", critical: false, invoke: { tool: "a" }, expect: { error: false } }] };
  const against = async (base) => brief((await runWith({ head: { suite }, base: { suite: base } })).result);
  expect([await against(suite), await against(only({ critical: false }))]).toEqual(["passed 1/1 1/1", "passed 1/1 -"]);
});

describe("recorded runs", () => {
  test.each([
    ["f", "p", "regressed 0/1 1/1"],
    ["p", "f", "fixed 1/1 0/1"],
    ["f", "pu", "regressed 0/1 1/1"],
    ["f", "u", "failing 0/1 -"],
    ["pu", "p", "error 1/1 -"],
    ["ffp", "p", "failing 1/3 1/1"],
  ])("%s against %s is %s", async (head, base, expected) => {
    const suite = only({ prompt: ["one", "two"] }, TRACES);
    const { result } = await runWith({ head: { suite, records: head }, base: { suite, records: base } });
    expect(brief(result)).toBe(expected);
  });

  test("a report's recordings are the baseline, whatever the prompt now is", async () => {
    const { result } = await runWith({
      head: { suite: only({ prompt: "new", critical: false }, TRACES), records: "f" },
      base: { suite: only({ critical: false }, TRACES), records: "f", samples: stored("pp") },
    });
    expect(brief(result)).toBe("regressed 0/1 2/2");
  });

  test.each([
    ["p", "weakened"],
    ["pf", "weakened"],
    ["f", "failing"],
    ["pfu", "failing"],
  ])("a removed case that has no record, and had %s, is %s", async (records, status) => {
    const { result } = await runWith({
      head: { suite: { ...TRACES, cases: [] }, records: "u" },
      base: { suite: TRACES, records },
    });
    const obstacle = status === "weakened" ? "guard-unrecorded" : undefined;
    expect([result.status, result.obstacle?.code, result.blocks, result.prompt]).toEqual([
      status,
      obstacle,
      status === "weakened",
      "c",
    ]);
  });

  test("a live case that is now read from recordings is weakened", async () => {
    const { result } = await runWith({ head: { suite: TRACES, records: "p" }, base: {} });
    expect(result).toMatchObject({ status: "weakened", blocks: true, obstacle: { code: "guard-no-longer-live" } });
  });
});

describe("the case as the baseline wrote it", () => {
  const edited = (byPrompt, critical = true) =>
    runWith({ head: { suite: only({ prompt: "new", critical }), plays: (prompt) => byPrompt[prompt] }, base: {} });

  test.each([
    [{ new: "p", c: "p" }, "passed", "new", false],
    [{ new: "p", c: "f" }, "weakened", "c", true],
    [{ new: "f", c: "f" }, "weakened", "c", true],
    [{ new: "f", c: "p" }, "regressed", "new", true],
    [{ new: "p", c: "o" }, "error", "c", false],
    [{ new: "f", c: "o" }, "regressed", "new", true],
    [{ new: "p", c: "u" }, "weakened", "new", true],
  ])("where the change plays %j, the case is %s", async (byPrompt, status, prompt, blocks) => {
    expect((await edited(byPrompt)).result).toMatchObject({ status, prompt, blocks, samples: [{ prompt: "new" }] });
  });

  test.each([
    ["p", false, undefined],
    ["o", true, true],
    ["u", true, undefined],
  ])("a demoted case whose guard plays %s is critical: %s", async (c, critical, undecided) => {
    expect((await edited({ new: "p", c }, false)).result).toMatchObject({ change: "demoted", critical, undecided });
  });

  test("it has the trials of a critical case, and they are the ones shown", async () => {
    expect(brief((await edited({ new: "p", c: "f" }, false)).result)).toBe("weakened 0/12 11/11");
  });
});

describe("a result", () => {
  const plays = (prompt) => ({ one: "p", two: "ffh", three: "fp" })[prompt];
  const suite = only({ prompt: ["one", "three", "two"], tags: "t", holdout: true });

  test("is shown by its worst paraphrase, with the commonest finding first", async () => {
    const { result } = await runWith({ head: { suite, plays, trace: { costUsd: 2 } }, base: { suite }, trials: 3 });
    expect(result).toMatchObject({
      id: "c",
      prompt: "two",
      tags: ["t"],
      holdout: true,
      head: { trials: 9, passed: 4 },
      costUsd: 18,
      durationMs: expect.any(Number),
      findings: [{ tool: "b" }, { tool: "w", hazard: true }],
      expected: [{ tools: ["a"] }],
      failed: { trace: traceOf(["b"]), findings: [{ steps: [1] }], expect: { slots: [{ tools: ["a"] }] } },
      choices: [
        { expected: "a", called: "a", trials: 4 },
        { expected: "a", called: "b", trials: 4 },
        { expected: "a", called: "w", trials: 1 },
      ],
      dimensions: { selection: "fail", structure: "pass", value: "skip" },
      sides: {
        head: {
          failsMost: true,
          mostly: { selection: "fail", structure: "pass", outcome: "skip" },
          example: traceOf(["b"]),
        },
        base: { failsMost: false, mostly: { selection: "pass" }, example: traceOf(["a"]) },
      },
      samples: [0, 2, 3].map((head) => ({ firstRound: { head, base: 0 } })),
    });
  });

  test("among equal statuses, is shown by the paraphrase that fails most", async () => {
    const flaky = (prompt) => ({ one: "fpppp", three: "fpfpp", two: "fpppp" })[prompt];
    expect((await runWith({ head: { suite, plays: flaky }, trials: 5 })).result.prompt).toBe("three");
  });

  test("at 2 of 4 is flaky, and fails most trials nowhere", async () => {
    const { result } = await runWith({ head: { plays: "pf" }, trials: 4 });
    expect(result).toMatchObject({
      status: "flaky",
      dimensions: { selection: "fail" },
      sides: { head: { failsMost: false, mostly: { selection: "pass" }, example: traceOf(["b"]) }, base: undefined },
    });
  });

  test("that passed carries no example, expectation or diagnosis", async () => {
    const { result } = await runWith({ base: {}, trials: 1 });
    const { sides, expected, failed, findings, unmocked, causes, withoutBaseline, tags } = result;
    expect([sides.head.example, sides.base.example, expected, failed]).toEqual(Array(4).fill(undefined));
    expect([findings, unmocked, causes, withoutBaseline, tags]).toEqual(Array(5).fill([]));
  });

  test("names the tools that no mock answered", async () => {
    const [exchange] = traceOf(["a", "b"]).exchanges;
    const trace = {
      exchanges: [{ ...exchange, calls: exchange.calls.with(1, { ...exchange.calls[1], unmocked: true }) }],
    };
    expect((await runWith({ head: { trace } })).result.unmocked).toEqual(["b"]);
  });

  const captured = { ...MODEL, tools: [toolNamed("a")], frame: { messages: [] } };
  test.each([
    [{}, "in", undefined],
    [{ plays: "ppo" }, undefined, undefined],
    [{ definition: { ...MODEL, tools: [] }, trace: { requests: 2 } }, "in", undefined],
    [{ definition: captured, trace: { requests: 1 } }, "in", captured],
    [{ definition: captured, trace: { requests: 2 } }, undefined, undefined],
  ])("keeps its inputs only where its trials may stand for later ones (%#)", async (head, inputs, definition) => {
    const { result } = await runWith({ head: { inputs: "in", ...head } });
    expect(result.samples).toMatchObject([{ inputs, captured: definition, firstRound: undefined }]);
  });

  test("is worked out from the evidence alone, which it leaves as it was", async () => {
    const { evidence, results, losses } = await runWith({ head: { plays: "f" }, base: {} });
    const before = structuredClone(evidence);
    const traffic = expect.objectContaining({ moves: [] });
    const concluded = { results, losses, all: results, hunks: [], callsToGo: 0, traffic };
    expect(conclude(structuredClone(evidence))).toEqual(concluded);
    expect(conclude(evidence)).toEqual(concluded);
    expect(evidence).toEqual(before);
  });
});
