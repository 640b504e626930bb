import { expect, test } from "vitest";
import { trendLines } from "../../../src/report/words/outlook.js";
import { trendsOf } from "../../../src/summary/trends.js";

/** A digit is the passes of a run of four trials. */
const caseOf = (digits, more) => ({
  id: "c",
  history: [...digits].map((passed, run) => ({ commit: `abc${1000 + run}`, trials: 4, passed: Number(passed) })),
  ...more,
});

function named(item) {
  const { sliding, risen, flaky } = trendsOf([item]);
  return Object.entries({ sliding, risen, flaky }).flatMap(([kind, [found] = []]) =>
    found ? [kind, found.run ?? []].flat().join(" at ") : [],
  );
}

test.each([
  ["an early fall", "444444232223222322232223222322", ["sliding at 6"]],
  ["a late fall", "444344444444434444444444442121", ["sliding at 26"]],
  ["a slow fall", "444443443434334333323323232222", [expect.stringContaining("sliding")]],
  ["a rise", "212122121212444434444444344444", ["risen at 12"]],
  ["a fall too short of proof to name", "444423222322232223222322232223", []],
  ["a steady flake", "342433424334243342433424334243", ["flaky"]],
  ["one bad run at the end", "444444444444444444444444444440", []],
  ["a fall that was repaired", "444444444444444444440000444444", []],
  ["a rise and then a fall", "000000000044444444444444400000", ["sliding at 25"]],
  ["a case that always fails", "000000", []],
])("%s", (_, digits, expected) => {
  expect(named(caseOf(digits))).toEqual(expected);
});

test("a removed case has no trend", () => {
  expect(trendsOf([caseOf("4444400000", { change: "removed" })])).toBeUndefined();
});

test("the commit of a fall is named", () => {
  expect(trendLines(trendsOf([caseOf("4444400000")]))).toEqual(["Sliding: c (100% to 0% around abc1005)."]);
});
