import { expect, test } from "vitest";
import { findCause } from "../../src/verdict/cause.js";
import { isMajorityClear, look, rulesFor } from "../../src/verdict/rule.js";
import { settle } from "../../src/verdict/sampler.js";
import { fisher, signTest } from "../../src/verdict/statistics.js";

const tally = (text) => ({ events: Number(text.split("/")[0]), trials: Number(text.split("/")[1]) });

test("the exact tests give the textbook values", () => {
  expect(fisher(tally("3/4"), tally("1/4"))).toBeCloseTo(17 / 70, 12);
  expect(fisher(tally("2/2"), tally("1/6"))).toBeCloseTo(3 / 28, 12);
  expect(signTest(9, 1)).toBeCloseTo(11 / 1024, 12);
});

test.each([
  [true, 10, [0.00015, 50, 0.0002, 100]],
  [true, 0, [0.0015, 50, 0.002, 100]],
  [false, 10, [0.005, 10, 0.005, 10]],
])("the levels and caps for critical: %s among %i tests", (critical, tests, expected) => {
  const { failure, hazard } = rulesFor(critical, tests);
  expect([failure.alpha, failure.cap, hazard.alpha, hazard.cap]).toEqual(
    expected.map((value) => expect.closeTo(value, 9)),
  );
});

test.each([
  ["failure", "0/3", "0/3", true, "level"],
  ["failure", "1/4", "4/4", true, "open"],
  ["failure", "1/5", "1/5", true, "level"],
  ["failure", "5/5", "0/5", true, "open"],
  ["failure", "6/6", "0/6", true, "worse"],
  ["failure", "1/10", "0/10", true, "open"],
  ["failure", "1/11", "0/11", true, "level"],
  ["failure", "25/50", "12/50", true, "level"],
  ["failure", "22/48", "11/48", true, "level"],
  ["failure", "20/44", "9/44", true, "open"],
  ["failure", "10/10", "0/1", false, "open"],
  ["failure", "9/10", "0/1", false, "level"],
  ["failure", "5/10", "0/10", false, "open"],
  ["failure", "5/10", "10/20", false, "level"],
  ["failure", "5/10", "4/20", false, "open"],
  ["failure", "50/50", "0/1", false, "level"],
  ["hazard", "1/38", "0/38", true, "open"],
  ["hazard", "1/39", "0/39", true, "level"],
  ["hazard", "1/10", "1/10", true, "level"],
  ["hazard", "2/10", "1/10", true, "open"],
  ["hazard", "8/20", "2/20", true, "level"],
  ["hazard", "9/20", "2/20", true, "open"],
])("a look at %s in %s against %s (the baseline grows: %s) is %s", (name, head, base, grows, result) => {
  expect(look(rulesFor(true, 1)[name], tally(head), tally(base), grows)).toBe(result);
});

test.each([
  ["4/4", true, false],
  ["5/5", true, true],
  ["1/7", true, true],
  ["12/24", true, false],
  ["13/25", true, true],
  ["2/4", false, false],
  ["2/3", false, true],
])("a majority of %s with critical: %s is clear: %s", (failures, critical, isClear) => {
  expect(isMajorityClear(tally(failures), critical)).toBe(isClear);
});

const PLAN = { firstRound: 3, fixed: false, critical: true, criticalTests: 1 };
const live = (letters, more) => ({
  seen: [...letters].map((letter) => ({ failed: letter !== "p", hazard: letter === "h", mishap: false })),
  canGrow: true,
  hasStopped: false,
  ...more,
});

test.each([
  [live("pp"), live(""), { kind: "open", trials: 3 }],
  [live("pp", { hasStopped: true }), live(""), { kind: "cut-short", side: "head" }],
  [live("ppp"), live(""), { kind: "level" }],
  [live("ppf"), live(""), { kind: "open", trials: 3 }],
  [live("ppf"), live("p", { hasStopped: true }), { kind: "cut-short", side: "base" }],
  [live("ffff"), live("pppp"), { kind: "open", trials: 5 }],
  [live("ffffff"), live("pppppp"), { kind: "worse", event: "failed", unconfirmed: false }],
  [live("f", { canGrow: false }), live(""), { kind: "open", trials: 3 }],
  [live("hh", { canGrow: false }), live("ppp"), { kind: "worse", event: "failed", unconfirmed: true }],
  [live("hhhhhh", { canGrow: false }), live("ffffff"), { kind: "worse", event: "hazard", unconfirmed: false }],
  [live("f".repeat(50)), live("p", { canGrow: false }), { kind: "worse", event: "failed", unconfirmed: true }],
])("the sampler's next step (%#)", (head, base, step) => {
  expect(settle(head, base, PLAN)).toEqual(step);
});

test("a test that has given up stays closed while another goes on", () => {
  // After five pairs the failures are level, and only the one hazard keeps the sampling going.
  const [head, base] = [live(`hpppp${"f".repeat(15)}`), live(`f${"p".repeat(19)}`)];
  expect(fisher(tally("16/20"), tally("1/20"))).toBeLessThan(rulesFor(true, 1).failure.alpha);
  expect(settle(head, base, PLAN)).toEqual({ kind: "open", trials: 21 });
});

test("a test that has not begun may open later", () => {
  expect(settle(live(`ffppp${"h".repeat(9)}`), live(`ppppp${"f".repeat(9)}`), PLAN)).toMatchObject({ event: "hazard" });
});

function causeWhere(fails, suspects) {
  let spent = 0;
  const experiment = (made, trials) => Array.from({ length: trials }, () => Boolean(fails(made, spent++)));
  return { ...findCause([0, 1, 2, 3, 4], tally("8/8"), tally("0/8"), experiment, suspects), spent };
}

test.each([
  ["the first edit", (made) => made.includes(0), [0], 20],
  ["the last edit", (made) => made.includes(4), [4], 28],
  ["either of two edits", (made) => made.includes(1) || made.includes(4), [1, 4], 46],
  ["two edits together", (made) => made.includes(1) && made.includes(4), [1, 4], 48],
  ["no edit", () => false, undefined, 300],
  ["even the baseline", () => true, undefined, 92],
  ["a coin", (_, trial) => trial % 2, undefined, 30],
])("the search for a cause where %s breaks the case", (_, fails, guilty, spent) => {
  expect(causeWhere(fails)).toEqual({ guilty, spent, restored: guilty && tally("0/8") });
});

test("a right suspect shortens the search, and a wrong one does not mislead it", () => {
  const fails = (made) => made.includes(4);
  expect([causeWhere(fails, [4]), causeWhere(fails, [0])]).toMatchObject([
    { guilty: [4], spent: 18 },
    { guilty: [4], spent: 30 },
  ]);
});
