import { expect, test } from "vitest";
import { SharedValues } from "../../../src/logs/requests/pool.js";

const heldAs = (...values) => {
  const pool = new SharedValues();
  return values.map((tools) => pool.fields({ tools }).tools);
};

test("a value that comes again is held once, even with another between", () => {
  const [first, second, , fourth] = heldAs([{ a: [1] }], [{ a: [1] }], [{ a: [2] }], [{ a: [1] }]);
  expect(second).toBe(first);
  expect(fourth).toBe(first);
});

test.each([
  ["a value deep inside", { a: { b: [1] } }, { a: { b: [2] } }],
  ["the order of keys", { a: 1, b: 1 }, { b: 1, a: 1 }],
  ["a further key", { a: 1 }, { a: 1, b: 1 }],
  ["a further item", [1], [1, 2]],
  ["being a list", [], {}],
  ["being a mapping", {}, []],
  ["a type", { a: 1 }, { a: "1" }],
])("a value that differs from the last in %s stays itself", (_, last, next) => {
  expect(heldAs(last, next)[1]).toBe(next);
});
