import { describe, expect, test } from "vitest";
import { betOn } from "../../../src/verdict/statistics/bet.js";
import { ALONE, confirmCases } from "../../../src/verdict/statistics/confirm.js";
import { fisher, signTest } from "../../../src/verdict/statistics/exact-tests.js";
import { falseBlocksFor } from "../../../src/verdict/statistics/false-blocks.js";
import { NO_TRIALS } from "../../../src/verdict/statistics/observation.js";
import { CASE_KEEPS, screen } from "../../../src/verdict/statistics/screen.js";
import { isMajorityClear, settleAgainst } from "../../../src/verdict/statistics/unpaired.js";

const tally = (text) => ({ events: Number(text.split("/")[0]), trials: Number(text.split("/")[1]) });

test("the exact tests give the textbook values", () => {
  expect(fisher(tally("3/4"), tally("1/4"))).toBeCloseTo(17 / 70, 12);
  expect(fisher(tally("2/2"), tally("1/6"))).toBeCloseTo(3 / 28, 12);
  expect(signTest(9, 1)).toBeCloseTo(11 / 1024, 12);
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

const PLAN = { effort: "normal", firstRound: 3, fixed: false, critical: true, criticalTests: 1 };
const seen = (letters) =>
  [...letters].map((letter) => ({ failed: letter !== "p", hazard: letter === "h", mishap: false }));
const screening = (head, base, history = "0/0", more = {}) => ({
  head: seen(head),
  base: seen(base),
  history: { failed: tally(history), hazard: NO_TRIALS, mishap: NO_TRIALS },
  isNear: false,
  plan: PLAN,
  ...more,
});
const open = (of, trials) => ({ kind: "open", [of]: trials });
const CLEARED = { kind: "screened", suspects: [] };

test.each([
  ["has a first round", screening("p", ""), open("head", 3)],
  ["that passes it is cleared", screening("ppp", ""), CLEARED],
  ["near an edit has a longer one", screening("ppp", "", "0/0", { isNear: true }), open("head", 10)],
  [
    "that cannot block has not",
    screening("ppp", "", "0/0", { isNear: true, plan: { ...PLAN, critical: false } }),
    CLEARED,
  ],
  ["that fails once is tried on the baseline", screening("ppf", ""), open("base", 2)],
  ["that is known to be noisy costs nothing more", screening("ppf", "", "12/30"), CLEARED],
  ["that always failed is still tried on the baseline", screening("fff", "", "30/30"), open("base", 2)],
  ["that fails there too is cleared", screening("fff", "ff", "30/30"), CLEARED],
  ["that passes there is a suspect", screening("fff", "pppp", "30/30"), { kind: "screened", suspects: ["failed"] }],
])("a case %s", (_, given, step) => {
  expect(screen(given)).toEqual(step);
});

describe("fresh pairs", () => {
  const pairsOf = (head, base) => seen(head).map((ours, index) => ({ head: ours, base: seen(base)[index] }));
  const suspect = (head, base, history = "0/60") => ({
    ...screening("f".repeat(40), "p".repeat(40), history),
    suspects: ["failed"],
    groups: [],
    paired: { [ALONE]: { pairs: pairsOf(head, base) } },
  });
  const proved = (suspects, shards = 1) => confirmCases(suspects, falseBlocksFor(shards, false).case).worse.size;

  test("are all that convicts, however sure the screen is", () => {
    expect([0, 8, 9].map((pairs) => proved([suspect("f".repeat(pairs), "p".repeat(pairs))]))).toEqual([0, 0, 1]);
  });

  test("must show more where other suspects or shards share the error rate", () => {
    const nine = suspect("f".repeat(9), "p".repeat(9));
    expect([proved([nine, suspect("", "")]), proved([nine], 3)]).toEqual([0, 0]);
  });

  test.each([0.1, 0.5, 0.9])("leave the purse at 1 on average where both sides fail %d of the time", (rate) => {
    const before = { head: tally("3/3"), base: tally("0/3"), history: tally("0/30") };
    const runs = (length) => (length === 0 ? [""] : runs(length - 1).flatMap((run) => [`${run}p`, `${run}f`]));
    const chanceOf = (run) => [...run].reduce((chance, letter) => chance * (letter === "f" ? rate : 1 - rate), 1);
    let mean = 0;
    for (const head of runs(4))
      for (const base of runs(4))
        mean += chanceOf(head + base) * Math.exp(betOn(pairsOf(head, base), "failed", before, CASE_KEEPS).logPurse);
    expect(mean).toBeCloseTo(1, 9);
  });
});

const live = (letters, more) => ({ seen: seen(letters), canGrow: true, hasStopped: false, ...more });

test.each([
  [live("ppp"), "fff", { kind: "level" }],
  [live("fff"), "ppp", { kind: "open", trials: 10 }],
  [live("fff", { hasStopped: true }), "ppp", { kind: "cut-short", side: "head" }],
  [live("f".repeat(10)), "p".repeat(10), { kind: "worse", event: "failed" }],
  [live("hh", { canGrow: false }), "ppp", { kind: "worse", event: "failed", confirmAt: 6 }],
  [live("hhhhhh", { canGrow: false }), "ffffff", { kind: "worse", event: "hazard" }],
  [live("fp", { canGrow: false }), "ppp", { kind: "level" }],
])("the next step against trials that cannot be added to (%#)", (head, base, step) => {
  expect(settleAgainst(head, seen(base), PLAN)).toEqual(step);
});
