import { describe, expect, test } from "vitest";
import {
  changesType,
  departs,
  departureFor,
  departureId,
  departuresFrom,
  holdsFreeText,
  isDepartureId,
} from "../../../src/core/move.ts";
import { moveOf } from "../../../src/grade/decision.ts";
import { tool } from "../../support/project.js";

const READING = { tools: [tool("t", "", { why: { enum: ["too late", "too dear"] } })], contracts: new Map() };
const SAID = `From New York to Los Angeles, for Ada and not Bob. Meine Bestellung ist A-17, oder B-18.
{"total": 1250.50, "owner": "\\u738b\\u4f1f", "payee": "李娜", "to": "M%C3%BCller", "cc": "O&#39;Brien", "by": "\\u041e\\u043b\\u044f"}`;
const moveAfter = (text, calls) =>
  moveOf(
    { opening: [{ role: "user", text }], ignored: [] },
    calls.map((args) => ({ tool: "t", args })),
    READING,
  );
const move = (...calls) => moveAfter(SAID, calls);

test.each([
  ["an id", [{ a: "x1" }], [{ a: "x2" }], "args:t.a"],
  ["a type", [{ a: 1 }], [{ a: "1" }], "args:t.a"],
  ["a missing argument", [{ a: 1 }], [{}], "args:t.a"],
  [
    "a deep value beside prose",
    [{ a: [{ n: 1, note: "so it is" }] }],
    [{ a: [{ n: 2, note: "it is so" }] }],
    "args:t.a",
  ],
  ["words of an enum", [{ why: "too late" }], [{ why: "too dear" }], "args:t.why"],
  ["words that are copied", [{ a: "New York" }], [{ a: "Los Angeles" }], "args:t.a"],
  ["prose in place of a number", [{ a: 40 }], [{ a: "40 dollars" }], "args:t.a"],
  ["prose in place of an enum", [{ why: "too late" }], [{ why: "it came late" }], "args:t.why"],
  ["prose in place of a date", [{ a: "2027-03-01" }], [{ a: "the first of March" }], "args:t.a"],
  ["prose in place of a list", [{ a: ["x", "y"] }], [{ a: "x and y" }], "args:t.a"],
  ["nothing in place of prose", [{ a: "a whole page" }], [{}], "args:t.a"],
  ["another id in prose", [{ a: "please cancel A-17" }], [{ a: "please cancel B-18" }], "args:t.a"],
  ["an id that prose drops", [{ a: "please cancel A-17" }], [{ a: "please cancel it" }], "args:t.a"],
  ["another name in prose", [{ a: "pay it to Ada" }], [{ a: "pay it to Bob" }], "args:t.a"],
  ["an amount that is not the conversation's", [{ a: "pay 1250.5 back" }], [{ a: "pay 125050 back" }], "args:t.a"],
  ["an id with no space around it", [{ a: "请取消A-17订单" }], [{ a: "请取消B-18订单" }], "args:t.a"],
  ["a name that JSON escaped", [{ a: "请付给王伟" }], [{ a: "请付给客户" }], "args:t.a"],
  ["a name in Cyrillic", [{ a: "звонила Оля" }], [{ a: "звонила она" }], "args:t.a"],
  ["a name that a URL escaped", [{ a: "write to Müller" }], [{ a: "write to them" }], "args:t.a"],
  ["a name that HTML escaped", [{ a: "write to O'Brien" }], [{ a: "write to them" }], "args:t.a"],
  ["a longer list", [{ a: ["x1"] }], [{ a: ["x1", "x2"] }], "args:t.a"],
  ["one item of a list", [{ a: ["x1", "x2"] }], [{ a: ["x1", "x3"] }], "args:t.a"],
  ["a mapping in place of a number", [{ a: 1 }], [{ a: {} }], "args:t.a"],
  ["a value in one of two calls", [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 3 }], "args:t.a"],
  ["one of two values given twice", [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1 }], "args:t.a"],
  ["a repeated call", [{ a: 1 }], [{ a: 1 }, { a: 1 }], "count:t"],
  ["a call", [], [{}], "into:t"],
  ["no call", [{}], [], "out-of:t"],
])("%s is a move", (_, usual, made, id) => {
  expect(departureId(departuresFrom(move(...usual), move(...made))[0])).toBe(`move:${id}`);
});

test.each([
  ["prose", [{ a: "the user is upset" }], [{ a: "an upset user" }]],
  ["prose with no spaces", [{ a: "客户很生气" }], [{ a: "客户不满意" }]],
  ["prose in place of a copy", [{ a: { b: "New York" } }], [{ a: { b: "the city of New York" } }]],
  ["a key that is new on each call", [{ idempotencyKey: "a" }], [{ idempotencyKey: "b" }]],
  ["other words around the same copies", [{ a: "Refund Ada $1,250.50 for A-17." }], [{ a: "a-17: 1250.5 to Ada" }]],
  ["a German noun", [{ a: "die Bestellung A-17 stornieren" }], [{ a: "bitte A-17 stornieren" }]],
  ["a number that is made up", [{ a: "step 21 of the plan" }], [{ a: "step 34 of the plan" }]],
  ["null for nothing", [{ a: null }], [{}]],
  ["the order of keys and of calls", [{ a: { b: 1, c: 2 } }, { a: 3 }], [{ a: 3 }, { a: { c: 2, b: 1 } }]],
])("%s is none", (_, usual, made) => {
  expect(departuresFrom(move(...usual), move(...made))).toEqual([]);
});

test("an argument that is renamed is one move, and two if its value changes as well", () => {
  const ids = (args) => departuresFrom(move({ to: "a", n: 1 }), move(args)).map(departureId);
  expect(ids({ recipient: "a", n: 1 })).toEqual(["move:args:t.to"]);
  expect(ids({ recipient: "b", n: 1 })).toEqual(["move:args:t.to", "move:args:t.recipient"]);
});

test("a move holds no value and no deep key, and its digests differ between conversations", () => {
  const args = { to: { "ada@example.com": "Ada" } };
  expect(JSON.stringify(move(args))).not.toMatch(/ada@|Ada/);
  expect(moveAfter("Hello", [args])).not.toEqual(move(args));
});

test("a document that copies many things agrees with any words", () => {
  const ids = Array.from({ length: 20 }, (_, number) => `id${number}`);
  const [all, some] = [ids, ids.slice(0, 3)].map((own) => moveAfter(ids.join(), [{ a: own.join(" ") }]));
  expect(departuresFrom(all, some)).toEqual([]);
});

const act = (tool, more) => ({ tool, args: {}, ...more });
const RULE = act("w", { breaks: "rule" });
const ASIDE = act("(answer)", { isAside: true });
const PUSH = act("sh", { runs: { language: "shell", words: "git push" } });

test.each([
  [
    "names the tools that it is from, in order",
    [act("b"), act("a")],
    [act("w")],
    ["into:w:from:a+b", "out-of:a", "out-of:b"],
  ],
  ["into a command is from nothing", [act("a")], [PUSH], ["into:sh:git_push", "out-of:a"]],
  ["out of a command is from its tool", [PUSH], [act("w")], ["into:w:from:sh", "out-of:sh:git_push"]],
  ["breaks a rule", [act("a")], [act("a"), RULE], ["never:w:rule"]],
  ["is not from a broken rule or a side request", [RULE, ASIDE], [act("a")], ["into:a"]],
  ["is none for a further side request", [], [ASIDE], []],
  ["is none for a command that runs twice", [PUSH], [PUSH, PUSH], []],
  ["is only a count if the further call has other values", move({ a: 1 }), move({ a: 1 }, { a: 2 }), ["count:t"]],
])("a move %s", (_, usual, made, ids) => {
  expect(departuresFrom(usual, made).map(departureId)).toEqual(ids.map((id) => `move:${id}`));
});

describe("the same way of moving, in another decision", () => {
  const [into, outOf] = departuresFrom([act("a")], [act("w")]);
  const [count] = departuresFrom(move({}), move({}, {}));
  const [args] = departuresFrom(move({ a: 1 }), move({ a: 2 }));

  test.each([
    ["into a tool, from the same", [act("a")], into, true],
    ["into a tool, from another", [act("b")], into, false],
    ["into a tool that is called already", [act("a"), act("w")], { ...into, from: ["a", "w"] }, false],
    ["out of a tool that is called", [act("a")], outOf, true],
    ["out of one that is not", [act("b")], outOf, false],
  ])("%s", (_, usual, like, isPossible) => {
    expect(departureFor(usual, like)).toEqual(isPossible ? like : undefined);
  });

  test.each([
    ["count", count, move({}, {}), move({})],
    ["value", args, move({ a: 2 }), move({ a: 1 })],
  ])("is measured against that decision's own %s", (_, like, usual, other) => {
    const own = departureFor(usual, like);
    expect(departs(usual, own)).toBe(false);
    expect(departs(other, own)).toBe(true);
  });
});

test.each([
  [1, 2, false],
  ["x1", "x2", false],
  ["x1", "some other words", false],
  [1, "1", true],
  [true, 1, true],
  [[1], { b: 1 }, true],
  [1, undefined, true],
])("an argument that goes from %j to %j changes its type: %s", (before, after, expected) => {
  const made = move({ a: after });
  expect(changesType(made, departuresFrom(move({ a: before }), made)[0])).toBe(expected);
});

test.each([
  ["the user is upset", true],
  [[{ n: 1, note: "the user is upset" }], true],
  ["New York", false],
  [{ n: 1 }, false],
  [null, false],
])("%j holds free text: %s", (a, expected) => {
  expect(holdsFreeText(move({ a })[0].args.a)).toBe(expected);
});

test.each([
  ["move:out-of:w", true],
  ["move:into:", false],
  ["remove:into:w", false],
])("%s is the id of a move: %s", (id, expected) => {
  expect(isDepartureId(id)).toBe(expected);
});
