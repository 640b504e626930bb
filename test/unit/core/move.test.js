import { expect, test } from "vitest";
import { departureId, departuresFrom } from "../../../src/core/move.ts";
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
