import { expect, test } from "vitest";
import { Secrets } from "../../../src/core/secrets.js";
import { diagnose } from "../../../src/grade/diagnose.js";
import { gradeTrace } from "../../../src/grade/trial.js";
import { hintsOf } from "../../../src/report/words/diagnosis.js";
import { wordFindings } from "../../../src/report/words/findings.js";
import { quoting } from "../../../src/report/words/quote.js";
import { caseOf, suiteOf, toolNamed } from "../../support/in-process.js";

const quote = quoting(new Secrets({}));
const contracts = { w: { writes: true }, r: { requires: "a" } };
const readCase = (source) =>
  suiteOf({ contracts, cases: [source.invoke ? { id: "c", ...source } : caseOf("c", source)] }).cases[0];
/** Each call has a turn of its own, unless it names one. */
const exchange = (calls, more) => ({
  calls: calls.map((call, index) => ({
    args: {},
    status: "success",
    turn: index + 1,
    ...(call.tool ? call : { tool: call }),
  })),
  turns: calls.length + 1,
  end: "finished",
  ...more,
});
const gradeOf = (exchanges, source, rules) =>
  gradeTrace(
    { exchanges: [exchanges].flat(), recorded: true },
    { testCase: readCase(source), paraphrase: 0, ...rules },
  );
const said = ({ findings }) =>
  wordFindings(findings, quote).map(
    ({ dimension, code, message, hazard }) => `${dimension} ${code}${hazard ? "!" : ""}: ${message}`,
  );
const withArgs = (args, more) => ({ tool: "a", args, ...more });
const HIDES = "; falling back to a hides this wrong first choice";

test.each([
  [["b"], { calls: [] }, "selection wrong-tool: called b, expected no call"],
  [["w"], { calls: [{ tool: ["a", "c"] }, "d"] }, "selection wrong-tool!: called w, expected only a or c, d"],
  [["b", "a"], { calls: ["a"] }, `selection wrong-tool: called b, expected a${HIDES}`],
  [
    ["b", "c", "a"],
    { calls: ["a"] },
    `selection wrong-tool: called b, expected a${HIDES}`,
    "selection wrong-tool: called c, expected a",
  ],
  [["b", { tool: "a", turn: 1 }, "a"], { calls: ["a", "a"] }, "selection wrong-tool: called b, expected a"],
  [["b", "b"], { never: "b" }, "selection forbidden-tool!: called b, which must never be tried here"],
  [[], { calls: [{ tool: "b", optional: true }, "a"] }, "selection no-expected-call: called no tool, expected b, a"],
  [["b", "c"], { calls: ["a"], order: "set" }, "selection no-expected-call: called b, c, expected a"],
  [[], { calls: [{ tool: "a", optional: true }] }],
  [["b", "a"], { first: "a" }, `selection wrong-first: tried b first, expected a first${HIDES}`],
  [["a", { tool: "b", turn: 1 }, "c"], { first: "a" }, "selection wrong-first: tried b first, expected a first"],
  [[], { first: "a" }, "selection wrong-first: called no tool, expected a first"],
  [["a", "b"], { first: "a" }],
  [
    [withArgs(undefined, { malformed: "{x", status: "failed" })],
    { calls: [withArgs({ x: 1 })] },
    "structure malformed-arguments: a: the arguments are not valid JSON: {x",
  ],
  [
    [withArgs([1])],
    { calls: ["a"] },
    "structure arguments-not-object: a: the arguments are [1], expected a JSON object",
  ],
  [[withArgs({})], { calls: [withArgs({ x: 1 })] }, "value wrong-argument: a: x is missing, expected 1"],
  [
    [withArgs({ x: 1 })],
    { calls: [withArgs({}, { match: "exact" })] },
    "value wrong-argument: a: x is 1, expected nothing (match: exact)",
  ],
  [
    [withArgs({ x: 9, y: 9 }), withArgs({ x: 1, y: 9 })],
    { calls: [withArgs({ x: 1, y: 1 })], order: "set" },
    "value wrong-argument: a: y is 9, expected 1",
  ],
  [
    [withArgs([]), withArgs({ x: 1 })],
    { calls: [withArgs({ x: 1 })] },
    "structure arguments-not-object: a: the arguments are [], expected a JSON object",
    "sequence repeated-call: called a more often than expected",
  ],
  [["a"], { calls: [withArgs({ x: 1 }, { optional: true })], order: "set" }],
  [["b"], { calls: [withArgs({ x: 1 }), "b"] }, 'sequence skipped-step: skipped a {"x":1}'],
  [
    [{ tool: "a", status: "failed" }, "b"],
    { calls: ["a", "b", "c"], failedAttempts: 1 },
    "sequence failed-step: a never succeeded",
    "sequence skipped-step: skipped c",
  ],
  [["w", "w"], { calls: ["w"] }, "sequence repeated-call!: called w more often than expected"],
  [["b", "a"], { calls: ["a", "b"] }, "sequence out-of-order: called b before a, expected it afterwards"],
  [
    ["a", { tool: "b", turn: 1 }],
    { calls: ["a", "b"] },
    "sequence out-of-order: called b in the same turn as a, expected it afterwards",
  ],
  [
    ["a", "b"],
    { calls: [{ together: ["a", "b"] }] },
    "sequence not-together: called a and b in separate turns, expected them together",
  ],
  [
    ["c", "a", "b", "c", { tool: "a", turn: 5 }, { tool: "b", turn: 5 }],
    { calls: ["c", { together: ["a", "b"] }], order: "subsequence" },
  ],
  [["c", "a", "b", "c"], { calls: [{ anyOrder: ["b", "a"] }, "c"], order: "subsequence" }],
  [
    ["b", "r"],
    { never: "x" },
    "sequence unmet-requirement: called r without an earlier successful a, which it requires",
  ],
  [
    [{ tool: "a", status: "unanswered" }],
    { never: "x" },
    "sequence pending-call: a is still pending, expected it to finish",
  ],
  [[{ tool: "a", status: "unanswered" }], { calls: ["a"] }],
  [
    [{ tool: "a", status: "failed", error: "no" }],
    { never: "x" },
    "sequence too-many-failures: 1 call failed (a: no), expected at most 0",
  ],
  [[{ tool: "a", status: "failed", injected: true }], { calls: ["a"] }],
  [
    ["a", "b", { tool: "a", status: "failed" }],
    { counts: { a: 2 }, failedAttempts: 1 },
    "sequence wrong-count: called a 1 time, expected 2",
  ],
  [
    [{ tool: "a", result: '{"x":2}' }],
    { calls: [{ tool: "a", result: { x: 1 } }] },
    "outcome wrong-output: the result of a: x is 2, expected 1",
  ],
  [[], { state: { x: 1 } }, "outcome wrong-output: the state: x is missing, expected 1"],
  [
    ["a"],
    { anyOf: [{ calls: ["b"] }, { calls: [withArgs({ x: 1, y: 1 })] }] },
    ...["x", "y"].map(
      (key) => `value wrong-argument: a: ${key} is missing, expected 1 (the closest of 2 alternatives)`,
    ),
  ],
  [
    ["a"],
    { anyOf: [{ never: "a" }, { calls: ["b"] }, { calls: ["c"] }] },
    "selection wrong-tool: called a, expected b (the closest of 3 alternatives)",
  ],
  [
    ["a"],
    { never: "b", anyOf: [{ never: "a" }] },
    "selection forbidden-tool!: called a, which must never be tried here",
  ],
  [["b", "a"], { calls: ["a", "b"], order: "strict", anyOf: [{ order: "any", never: "c" }] }],
  [[{ tool: "a", status: "failed" }], { never: "b", failedAttempts: 0, anyOf: [{ never: "c", failedAttempts: 1 }] }],
])("the calls %j against %j", (calls, expectation, ...findings) => {
  expect(said(gradeOf(exchange(calls), { expect: expectation }))).toEqual(findings);
});

test.each([
  [{ required: ["x"] }, {}, "x is missing, expected a value (it is required)"],
  [{}, { x: 1 }, "x is 1, expected nothing (the schema does not declare it)"],
  [
    { properties: { x: { additionalProperties: false } } },
    { x: { "a/b": 1 } },
    "x.a/b is 1, expected nothing (the schema does not declare it)",
  ],
  [{ properties: { "a/~": { items: { enum: [1] } } } }, { "a/~": [1, 2] }, "a/~[1] is 2, expected one of [1]"],
  [{ properties: { x: { type: ["STRING", "null"], nullable: true } } }, { x: 1 }, "x is 1, expected text or null"],
  [{ properties: { x: { type: "string" } } }, { x: null }, "x is null, expected text"],
  [
    { properties: { x: { anyOf: [{ type: "string" }, { type: "null" }] } } },
    { x: 1 },
    "x is 1, expected a value that must match a schema in anyOf",
  ],
  [
    { properties: { x: { maximum: 1, exclusiveMaximum: true } } },
    { x: 1 },
    "x is 1, expected a value that must be < 1",
  ],
  [{ properties: { x: { maximum: 1, exclusiveMaximum: false } } }, { x: 1 }, undefined],
  [
    { properties: { x: { uniqueItems: true } } },
    {
      x: [
        { a: 1, b: [2] },
        { b: [2], a: 1 },
      ],
    },
    'x is [{"a":1,"b":[2]},{"b":[2],"a":1}], expected a value that satisfies {"uniqueItems":true}',
  ],
  [{ properties: { x: { uniqueItems: true } } }, { x: [{ a: 1 }, { a: 2 }, [1], [2], null, "null"] }, undefined],
  [{ properties: { x: { uniqueItems: false }, y: { uniqueItems: true } } }, { x: [1, 1], y: "aa" }, undefined],
  [{ properties: { x: { multipleOf: 0.01 } } }, { x: 19.99 }, undefined],
  [{ patternProperties: { "^x": {}, "^y": {} } }, { x1: 1 }, undefined],
  [
    { allOf: [{ properties: { x: {} } }, { required: ["y"] }], dependentSchemas: { x: { properties: { z: {} } } } },
    { x: 1, y: 1, z: 1 },
    undefined,
  ],
  [{ anyOf: [{ unevaluatedProperties: true }, {}] }, { x: 1 }, undefined],
])("the schema %j and the arguments %j", (parameters, args, message) => {
  const trial = gradeOf(exchange([withArgs(args)]), {}, { tools: [toolNamed("a", { parameters })] });
  expect(said(trial)).toEqual(message ? [`structure invalid-argument: a: ${message}`] : []);
});

const BIG = 2n ** 53n + 1n;
test.each([
  ["minimum", [false, true, true]],
  ["maximum", [true, true, false]],
  ["exclusiveMinimum", [false, false, true]],
  ["exclusiveMaximum", [true, false, false]],
])("%s is exact beyond 2^53, and says nothing of a text", (keyword, passes) => {
  const tools = [toolNamed("a", { parameters: { properties: { x: { [keyword]: BIG } } } })];
  const passed = (x) => gradeOf(exchange([withArgs({ x })]), {}, { tools }).passed;
  expect([BIG - 1n, BIG, BIG + 1n, "a"].map(passed)).toEqual([...passes, true]);
});

test.each([
  [{ $ref: "#/$defs/a", $defs: { a: { allOf: [{ $ref: "#/$defs/a" }] } } }, "refers to itself without end"],
  [{ type: "nothing" }, "this is not a valid JSON Schema"],
  [{ pattern: "(" }, "this is not a valid JSON Schema: the pattern ( cannot be used"],
])("the schema %j is bad input", (parameters, message) => {
  expect(() => gradeOf(exchange(["a"]), {}, { tools: [toolNamed("a", { parameters })] })).toThrow(message);
});

test.each([
  [{ tool: "z" }, ["selection unoffered-tool: called z, which was not offered"]],
  [{ tool: "z", hosted: true }, []],
  [{ tool: "z", offered: toolNamed("z") }, []],
  [{ tool: "a", offered: null }, ["selection unoffered-tool: called a, which was not offered"]],
  [{ tool: "text", args: { input: "x" } }, []],
])("the call %j among known tools", (call, findings) => {
  const tools = [toolNamed("a"), toolNamed("text", { kind: "custom" })];
  expect(said(gradeOf(exchange([call]), { expect: { never: "x" } }, { tools }))).toEqual(findings);
});

test.each([
  [["a"], { calls: ["a"] }, "selection,structure"],
  [[withArgs(undefined), "b"], { calls: ["a", "b"] }, "selection,structure,sequence"],
  [[withArgs(undefined)], { first: "a" }, "selection"],
  [[], { calls: [], never: "b" }, "selection"],
  [[], { counts: { a: 0 } }, "sequence"],
  [
    ["a", "b"],
    { calls: [withArgs({}), { tool: "b", result: { $absent: true } }] },
    "selection,structure,value,sequence,outcome",
  ],
  [[], { state: { x: { $absent: true } } }, "outcome"],
  [[], { judge: "kind" }, "outcome"],
  [[], { never: "b", anyOf: [{ never: "c", counts: { a: 0 } }] }, "selection,sequence"],
])("the calls %j against %j pass on %s, and skip the rest", (calls, expectation, passed) => {
  const { dimensions } = gradeOf(exchange(calls), { expect: expectation });
  expect(Object.entries(dimensions).filter(([, grade]) => grade !== "skip")).toEqual(
    passed.split(",").map((name) => [name, "pass"]),
  );
});

test("an overrun fails on sequence, and its outcome is not graded", () => {
  const trial = gradeOf(exchange(["a"], { end: "overrun", turns: 12 }), { expect: { reply: "Hi" } });
  expect([said(trial), trial.dimensions.outcome]).toEqual([
    ["sequence overrun: still calling tools after 12 turns, expected a reply"],
    "skip",
  ]);
});

test("a record without the arguments that a case expects has no grade, unless another alternative holds", () => {
  const blind = exchange([withArgs(undefined)]);
  const expectation = { calls: [withArgs({ x: 1 })] };
  expect(gradeOf(blind, { expect: expectation })).toMatchObject({
    reason: "unrecorded",
    detail: expect.stringContaining("arguments of a"),
  });
  expect(gradeOf(blind, { expect: { anyOf: [expectation, { calls: ["a"] }] } }).passed).toBe(true);
});

test("a record without a reply has no grade on it, even by a matcher that no text would satisfy", () => {
  const reply = { $not: { $contains: "x" } };
  expect(gradeOf(exchange(["a"]), { expect: { reply } })).toMatchObject({ reason: "unrecorded" });
  expect(gradeOf(exchange(["b"]), { expect: { calls: ["a"], reply } }).passed).toBe(false);
});

const THEN = { then: { prompt: "more", expect: { calls: ["r"], reply: "two" } } };
const second = (calls) => exchange(calls, { reply: "two", turns: 4 });
test.each([
  [[exchange(["a"]), second([{ tool: "r", turn: 3 }])], THEN],
  [[exchange(["a"]), second(["b"])], THEN, "selection wrong-tool: user turn 2: called b, expected r"],
  [
    [exchange([{ tool: "a", status: "failed", injected: true }]), second(["r"])],
    THEN,
    "sequence unmet-requirement: user turn 2: called r without an earlier successful a, which it requires",
  ],
  [[exchange(["a"])], THEN, "sequence ended-early: the conversation ended after user turn 1, expected 2"],
  [[exchange(["b"])], THEN, "selection wrong-tool: user turn 1: called b, expected a"],
  [[exchange(["a"]), second(["b"])], { ...THEN, turns: 2 }],
  [[exchange([]), exchange(["a"]), second(["r"])], THEN],
  [[exchange(["a"], { reply: "one" }), exchange([], { turns: 0 })], { expect: { calls: ["a"], reply: "one" } }],
  [[exchange(["a", "b"])], { turns: 1 }],
  [[exchange(["a", "b"])], {}, "selection wrong-tool: called b, expected a"],
  [
    [exchange(["a"], { reply: "one" })],
    { turns: 1, expect: { reply: "one" } },
    'outcome no-reply: gave no reply, expected "one"',
  ],
  [[exchange(["a"], { reply: "one" })], { turns: 2, expect: { reply: "one" } }],
  [[], {}, "selection no-expected-call: called no tool, expected a"],
])("a conversation is graded by user turn (%#)", (exchanges, source, ...findings) => {
  expect(said(gradeOf(exchanges, source))).toEqual(findings);
});

test("a live first move is graded on its first turn alone", () => {
  const rules = { testCase: readCase({}), paraphrase: 0 };
  expect(gradeTrace({ exchanges: [exchange(["a", "b"])] }, rules).passed).toBe(true);
});

test.each([
  [
    { judge: "kind" },
    false,
    ["kind", { prompt: "c", calls: [{ tool: "a", args: { x: 1 }, result: "r" }], reply: "Hi" }],
    "rubric-failed",
  ],
  [{ reply: { $judge: "kind" } }, false, ["kind", "Hi"], "wrong-output"],
  [{ state: { $judge: "kind" } }, false, ["kind", {}], "wrong-output"],
  [{ calls: [{ tool: "a", result: { $judge: "kind" } }] }, false, ["kind", "r"], "wrong-output"],
  [{ calls: [withArgs({ x: { $judge: "kind" } })] }, true, ["kind", 1], undefined],
  [{ calls: [withArgs({ y: { $judge: "kind" } })] }, true, undefined, "wrong-argument"],
  [{ reply: { $judge: "kind" } }, undefined, ["kind", "Hi"], undefined],
  [{ reply: { $not: { $judge: "kind" } } }, undefined, ["kind", "Hi"], undefined],
])("%j with a judge that says %s", (expectation, ruling, question, code) => {
  let asked;
  const judge = (...given) => {
    asked = given;
    return ruling;
  };
  const { findings } = gradeOf(
    exchange([withArgs({ x: 1 }, { result: "r" })], { reply: "Hi" }),
    { expect: expectation },
    { judge },
  );
  expect([asked, findings[0]?.code]).toEqual([question, code]);
});

const FAILED = { status: "failed", error: "no" };
const NUMBERED = { properties: { x: { type: "number" } } };
test.each([
  [FAILED, { error: true }, undefined],
  [FAILED, { error: { message: "no" } }, undefined],
  [FAILED, { error: { $contains: "n" } }, undefined],
  [FAILED, { error: "other" }, undefined, 'outcome wrong-output: the error of a is "no", expected "other"'],
  [FAILED, { error: false }, undefined, 'outcome unexpected-error: a failed with "no", expected a result'],
  [FAILED, { result: 1 }, undefined, 'outcome unexpected-error: a failed with "no", expected a result'],
  [{ result: 1 }, { error: true }, undefined, "outcome missing-error: a returned 1, expected an error"],
  [{ result: 1 }, { result: 2 }, undefined, "outcome wrong-output: the result of a is 1, expected 2"],
  [{ result: '{"x":1}' }, { result: { x: 1 } }, NUMBERED],
  [
    { result: '{"x":"1"}' },
    { error: false },
    NUMBERED,
    'structure invalid-result: the result of a: x is "1", expected a number',
  ],
  [{ result: "1" }, { error: false }, { type: "string" }],
  [
    { result: "text" },
    { error: false },
    { type: "object" },
    'structure invalid-result: the result of a is "text", expected a mapping',
  ],
])("a direct call that gives %j against %j", (ending, expectation, outputSchema, ...findings) => {
  const trial = gradeOf(
    exchange([withArgs({}, ending)]),
    { invoke: { tool: "a" }, expect: expectation },
    { tools: [toolNamed("a", { outputSchema })] },
  );
  const reached = Object.keys(trial.dimensions).filter((name) => trial.dimensions[name] !== "skip");
  expect([said(trial), reached]).toEqual([findings, outputSchema ? ["structure", "outcome"] : ["outcome"]]);
});

const TOOLS = [
  toolNamed("a", { description: "Look for hotels in a city." }),
  toolNamed("find", { description: "Look for hotels by name." }),
  toolNamed("pay", { description: "Take money." }),
];
function hintsFor(calls, expectation) {
  const testCase = readCase({ expect: expectation });
  const trace = { exchanges: [exchange(calls)] };
  const { findings } = gradeTrace(trace, { testCase, paraphrase: 0 });
  return hintsOf(diagnose({ trace, findings, expect: testCase.expect, tools: TOOLS }), quote);
}

const CITY = [withArgs({ city: "New York", n: 1 })];
test.each([
  [["pay"], ["a"]],
  [["A"], ["a"], "Likely reason: A differs from a only in letter case."],
  [["find"], ["a"], "Likely reason: find and a have similar descriptions."],
  [[{ tool: "pay", unmocked: true }], ["a"]],
  [[withArgs({ n: 7 }, { unmocked: true })], CITY],
  [
    [{ tool: "pay", unmocked: true }],
    ["pay"],
    'Likely reason: no mock answered pay, so the model had only {"ok":true} to go on.',
  ],
  [
    [withArgs({ cty: "New York", n: "1" })],
    CITY,
    "Likely reason: it wrote the argument cty for city.",
    "Or: n is right but for its type, text against a number or flag; in YAML, such a text needs quotes.",
  ],
  [
    [withArgs({ city: "new york", n: 2 })],
    CITY,
    "Likely reason: city differs only in letter case, spacing or punctuation, which $loose would allow.",
  ],
  [[withArgs({ city: "New Yrok", n: 1 })], CITY, 'Likely reason: city is a near miss, "New Yrok" for "New York".'],
  [[withArgs({ city: "Old York", n: 1 })], CITY],
  [[withArgs({ city: "New Yrok", n: 7 })], CITY],
  [["a", "c"], ["a", "b", "c"], "It first goes wrong at call 2: c in place of b."],
  [["b", withArgs({ n: 1 })], ["b", withArgs({ n: 1 }), withArgs({ n: 2 })], "It stops after 2 calls, where a is due."],
  [[withArgs({ n: 1 })], CITY],
  [
    [withArgs({ a: "A", b: "B", c: "C", d: "D" })],
    [withArgs({ a: "a", b: "b", c: "c", d: "d" })],
    ...["Likely reason: a", "Or: b", "Or: c"].map((start) => expect.stringContaining(start)),
  ],
  [[{ tool: "pay", args: { city: "new york" } }], CITY],
  [[withArgs({ type: "Object" })], [withArgs({ type: "object" }, { match: "schema" })]],
  [["a"], [{ tool: "x", optional: true }, "a", { tool: ["b", "c"] }], "It stops after 1 call, where b or c is due."],
  [["a", "pay"], [{ tool: "x", optional: true }, "a"], "It first goes wrong at call 2: pay is not expected there."],
  [
    ["a", "b"],
    ["a", "b"],
  ],
  [
    ["pay", withArgs({}), withArgs({ n: 1 })],
    CITY,
    "It first goes wrong at call 1: pay in place of a.",
    'The closest call to a was a {"n":1}.',
  ],
  [
    ["pay", "lookups"],
    [{ tool: ["lookup", "zzzzzzzzzzzz"] }],
    expect.stringContaining("call 1"),
    "The closest call to lookup was lookups {}.",
  ],
])("the calls %j against %j are diagnosed", (calls, expected, ...hints) => {
  expect(hintsFor(calls, { calls: expected })).toEqual(hints);
});

const LOOKUPS = ["find", "find", "find"];
test.each([
  [[...LOOKUPS, withArgs({ n: 2 })], { order: "set" }, "at call 4: a has a wrong argument"],
  [[...LOOKUPS, withArgs({ n: 1 }), "w"], { order: "set" }, "at call 5: w is not expected there"],
  [[...LOOKUPS, "w"], { order: "set" }, "at call 4: w in place of a"],
  [LOOKUPS, { order: "set" }, "stops after 3 calls, where a is due"],
  [["find", withArgs({ n: 1 }, { status: "failed" })], { order: "set" }, "at call 2: a does not succeed"],
  [["find", withArgs({ n: 1 }), "find", "pay"], { order: "subsequence", never: "pay" }, "at call 4: pay is not"],
  [["a", "a", "b"], { calls: ["a", "b"] }, "at call 2: a is not expected there"],
  [["b", withArgs({ n: 1 })], { calls: ["a", "b"] }, "at call 1: b in place of a"],
  [["a", "c"], { calls: ["a", "b", "c"] }, "at call 2: c in place of b"],
  [["b", "r"], { calls: ["b", "c", "a", "r"] }, "at call 2: r in place of c"],
  [[], { calls: ["a", "b"] }, "stops at once, where a is due"],
])("%j first goes wrong at the call that is at fault, and not at one that %j allows", (calls, rules, place) => {
  const [parting] = hintsFor(calls, { calls: [withArgs({ n: 1 })], ...rules });
  expect(parting).toContain(place);
});

test("a finding names its steps, counted through all user turns", () => {
  const source = { expect: { calls: ["a"] }, then: [{ prompt: "More", expect: { calls: ["b"] } }] };
  const trace = { exchanges: [exchange(["a"]), exchange(["b", "pay", "pay"])] };
  const { findings } = gradeTrace(trace, { testCase: readCase(source), paraphrase: 0 });
  expect(findings.map(({ code, steps }) => [code, steps])).toEqual([["wrong-tool", [3, 4]]]);
});

test("privacy: minimal words a finding from its code, and quotes nothing", () => {
  const calls = [withArgs({ x: "private" }), { tool: "b", status: "failed", error: "private: yes" }];
  const { findings } = gradeOf(exchange(calls, { reply: "private" }), {
    expect: { calls: [withArgs({ x: "hidden" }), { tool: "b", args: { y: "hidden" } }], reply: "hidden" },
  });
  const judged = findings.map((finding) => ({ ...finding, judgeReason: "private" }));
  expect(wordFindings(judged, quote, true).map(({ message }) => message)).toEqual([
    "a is not as expected at x",
    "b never succeeded",
    "1 call failed (b), expected at most 0",
    "the outcome is not as expected",
  ]);
});
