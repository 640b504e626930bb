import { describe, expect, test } from "vitest";
import { grade, toRoute } from "../../../src/library/index.js";
import { tool } from "../../support/project.js";

expect.extend({ toRoute });
const failed = ({ dimensions }) =>
  Object.keys(dimensions)
    .filter((name) => dimensions[name] === "fail")
    .join();
/** "a b+c" is a turn with a, then a turn with b and c together. "a!" failed, "a?" is pending, "a1" has {x: 1}. */
const steps = (text) =>
  text
    .split(" ")
    .filter(Boolean)
    .flatMap((turn, index) =>
      turn.split("+").map((call) => ({
        tool: call[0],
        turn: index + 1,
        args: /\d/.test(call) ? { x: Number(call[1]) } : {},
        status: { "!": "failed", "?": "pending" }[call.at(-1)],
      })),
    );
const withX = (name, x, more) => ({ tool: name, args: { x }, ...more });
const CONTRACTS = { w: { writes: true }, r: { requires: "a" } };

test.each([
  ["", { calls: [] }, ""],
  ["a", { calls: [] }, "selection"],
  ["", { calls: ["a"] }, "selection"],
  ["b2", { calls: [withX("a", 1)] }, "selection"],
  ["b", { calls: [{ tool: ["a", "b"] }] }, ""],
  ["a a", { calls: ["a"] }, "sequence"],
  ["a", { calls: ["a", "b"] }, "sequence"],
  ["b a", { calls: ["a", "b"] }, "sequence"],
  ["a+b", { calls: ["a", "b"] }, "sequence"],
  ["a+b", { calls: ["a", "b"], order: "ANY" }, ""],
  ["a2 a1", { calls: [withX("a", 1), withX("a", 2)] }, "sequence"],
  ["a1 a2", { calls: ["a", withX("a", 1)], order: "any" }, ""],
  ["a1 a3", { calls: [withX("a", 1), withX("a", 2)] }, "value"],
  ["b a c b", { calls: ["a", "b"], order: "subsequence" }, ""],
  ["b c a", { calls: ["a", "b"], order: "subsequence" }, "sequence"],
  ["b c a", { calls: ["a", "b"], order: "set" }, ""],
  ["a w", { calls: ["a"], order: "set" }, "selection"],
  ["w w", { calls: ["w"], order: "set" }, "sequence"],
  ["a c+b d", { calls: ["a", { anyOrder: ["b", "c"] }, "d"] }, ""],
  ["a b", { calls: [{ together: ["a", "b"] }] }, "sequence"],
  ["a b a+b", { calls: [{ together: ["a", "b"] }], order: "set" }, ""],
  ["b", { calls: [{ tool: "a", optional: true }, "b"] }, ""],
  ["a2 b", { calls: [withX("a", 1, { optional: true }), "b"] }, "value"],
  ["a! a", { calls: ["a"] }, "sequence"],
  ["a! a", { calls: ["a"], failedAttempts: 1 }, ""],
  ["b! a", { calls: ["a"], failedAttempts: 1 }, "selection"],
  ["a?", { calls: ["a"] }, "sequence"],
  ["a r", { calls: ["a", "r"] }, ""],
  ["a+r", { calls: ["a", "r"], order: "any" }, "sequence"],
  ["a! r", { never: "w", failedAttempts: 1 }, "sequence"],
  ["a b", { never: ["b"] }, "selection"],
  ["b a", { first: "a" }, "selection"],
  ["a a a", { counts: { a: { $lte: 2 } } }, "sequence"],
  ["b", { anyOf: [{ calls: ["a"] }, { calls: ["b"] }] }, ""],
  ["b", { never: "b", anyOf: [{ never: "c" }, { calls: ["b"] }] }, "selection"],
])("the calls %j against %j fail %j", (calls, expectation, dimensions) => {
  expect(failed(grade(steps(calls), expectation, undefined, CONTRACTS))).toBe(dimensions);
});

test.each([
  [5, [5.0], ["5", null, undefined]],
  [null, [null], [undefined]],
  ["é", ["e\u0301"], ["e"]],
  [{ a: { b: 1 } }, [{ a: { b: 1, c: 2 } }], [{ a: { b: 2 } }]],
  [
    [1, 2],
    [[1, 2]],
    [
      [2, 1],
      [1, 2, 3],
    ],
  ],
  [{ $oneOf: [1, { $gt: 5 }] }, [1, 6], [5, "6"]],
  [{ $gte: 1, $lt: 3 }, [1], [3]],
  [{ $regex: "(?i)^ab" }, ["ABc"], ["cab"]],
  [{ $contains: "b" }, ["abc", ["b"]], [["abc"], "a"]],
  [{ $loose: "New-York, −1.5" }, ["new york -1.5", "NEW YORK: -1.5."], ["new york 1.5", "new york -15"]],
  [{ $approx: [1, 0.1] }, [1.1, 0.9], [1.11]],
  [{ $instant: "2026-03-02T09:00:00Z" }, ["2026-03-02T10:00+01:00"], ["2026-03-02T09:00:00", "2026-02-30T09:00:00Z"]],
  [
    { $unordered: [{ $gt: 0 }, 1] },
    [[1, 2]],
    [
      [2, 2],
      [1, 2, 3],
    ],
  ],
  [{ $absent: true }, [undefined], [null]],
  [{ $optional: 1 }, [undefined, 1], [2]],
  [
    [1, { $optional: 2 }],
    [[1], [1, 2]],
    [[], [1, 3], [1, 2, 3]],
  ],
  [[1, { $not: 2 }], [[1, 3]], [[1]]],
  [{ $ref: "a", $filter: "b" }, [{ $ref: "a", $filter: "b" }], [{ $ref: "a" }]],
  [{ $literal: { $gt: 1 } }, [{ $gt: 1 }], [2]],
  [9007199254740993n, [9007199254740993n], [9007199254740992n]],
])("%o holds for the first values and not for the others", (matcher, good, bad) => {
  const holds = (x) => grade([{ tool: "a", args: { x } }], { calls: [withX("a", matcher)] }).passed;
  expect([...good, ...bad].map(holds)).toEqual([...good.map(() => true), ...bad.map(() => false)]);
});

describe("arguments", () => {
  const structure = (parameters, args) =>
    failed(grade([{ tool: "a", args }], { calls: ["a"] }, [{ name: "a", parameters }]));

  test.each([
    [undefined, {}, { x: 1 }],
    [{ properties: { x: { type: "integer", optional: true, format: "odd" } } }, { x: 1 }, { x: 1, y: 2 }],
    [{ properties: { x: { pattern: "(?P<n>a)" } } }, { x: "a" }, { x: "b" }],
    [{ additionalProperties: true }, { y: 2 }, "{broken"],
    [
      { $schema: "http://json-schema.org/draft-07/schema#", properties: { x: { items: [{ type: "string" }] } } },
      { x: ["a", 1] },
      { x: [1] },
    ],
    [
      {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        $ref: "#/$defs/a",
        $defs: { a: { properties: { x: { prefixItems: [{ const: 1 }] } } } },
      },
      { x: [1] },
      { x: [2] },
    ],
    [{ properties: { x: { type: "string", nullable: true, format: "date" } } }, { x: null }, { x: "Friday" }],
    [{ properties: { x: { minimum: 1, exclusiveMinimum: true, required: true } } }, { x: 2 }, { x: 1 }],
    [
      JSON.parse('{"properties":{"__proto__":{"type":"string"}},"additionalProperties":false}'),
      '{"__proto__":"a"}',
      '{"__proto__":1}',
    ],
  ])("the schema %j takes %j and not %j", (parameters, good, bad) => {
    expect([structure(parameters, good), structure(parameters, bad)]).toEqual(["", "structure"]);
  });

  test("a schema tells integers beyond 2^53 apart", () => {
    const [a, b] = [2n ** 53n, 2n ** 53n + 1n];
    for (const [x, good, bad] of [
      [{ const: b }, b, a],
      [{ $ref: "#/$defs/id" }, b, a],
      [{ maximum: a }, a, b],
      [{ uniqueItems: true }, [a, b], [b, b]],
    ]) {
      const parameters = { properties: { x }, $defs: { id: { type: "integer", enum: [b] } } };
      expect([structure(parameters, { x: good }), structure(parameters, { x: bad })]).toEqual(["", "structure"]);
    }
  });

  test("a finding gives the path, the value and what was expected", () => {
    const { findings } = grade([{ tool: "a", args: { items: [{ sku: "B" }] } }], {
      calls: [{ tool: "a", args: { items: [{ sku: "A" }] } }],
    });
    expect(findings).toMatchObject([
      { dimension: "value", path: "items[0].sku", message: 'a: items[0].sku is "B", expected "A"' },
    ]);
  });

  test("values are not graded where the structure is broken", () => {
    const { dimensions } = grade([{ tool: "a", args: { x: "1" } }], { calls: [withX("a", 1)] }, [
      tool("a", "", { x: { type: "number" } }),
    ]);
    expect(dimensions).toEqual({
      selection: "pass",
      structure: "fail",
      value: "skip",
      sequence: "skip",
      outcome: "skip",
    });
  });

  test("null stands for absent only for a strict tool", () => {
    const passes = (strict) =>
      grade([{ tool: "a", args: { x: 1, y: null } }], { calls: [withX("a", 1, { match: "exact" })] }, [
        { ...tool("a", "", { x: {}, y: {} }), strict },
      ]).passed;
    expect([passes(true), passes(false)]).toEqual([true, false]);
  });

  test("match: schema takes args as a JSON Schema, and __proto__ is an argument like any other", () => {
    const bySchema = { calls: [{ tool: "a", match: "schema", args: { properties: { x: { maximum: 1 } } } }] };
    expect(steps("a1")).toRoute(bySchema);
    expect(steps("a2")).not.toRoute(bySchema);
    const proto = { calls: [{ tool: "a", args: JSON.parse('{"__proto__":{}}') }] };
    expect([{ tool: "a", args: '{"__proto__":{}}' }]).toRoute(proto);
    expect(steps("a")).not.toRoute(proto);
  });
});

test.each([
  [{ a: "secret" }, true],
  [{ $contains: "secret" }, true],
  [{ $not: { a: "secret" } }, false],
  [{ $oneOf: [{ $not: { $contains: "secret" } }] }, false],
  [{ $not: { $contains: "other" } }, true],
])("a reply of JSON text against %j passes: %s", (reply, passes) => {
  expect(grade({ steps: [], reply: '{"a":"secret"}' }, { reply }).passed).toBe(passes);
});

test("a tool that was not offered is never an allowed extra, and a fallback does not hide it", () => {
  const { findings } = grade(steps("z a"), { calls: ["a"], order: "set" }, [tool("a")]);
  expect(findings[0].message).toBe(
    "called z, which was not offered; expected a; falling back to a hides this wrong first choice",
  );
});

test("50 calls of one tool are paired in any order, which trying every order could never finish", () => {
  const numbers = Array.from({ length: 50 }, (_, x) => x);
  const calls = numbers.map((x) => withX("a", { $gte: x }));
  expect(numbers.toReversed().map((x) => withX("a", x))).toRoute({ calls, order: "any" });
  expect(
    failed(
      grade(
        numbers.toReversed().map((x) => withX("a", x)),
        { calls },
      ),
    ),
  ).toBe("sequence");
});
