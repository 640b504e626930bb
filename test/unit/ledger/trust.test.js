import { expect, test } from "vitest";
import { earlierRows, mayStand, trustIn } from "../../../src/ledger/trust.js";

const SAME = { hasSameCode: true, hasSameSettings: true };

test.each([
  [{}, "loose", true],
  [{ dependsOnCode: true }, "loose", true],
  [{ hasSameCode: false }, "exact", true],
  [{ hasSameCode: false, dependsOnCode: true }, "guide", false],
  [{ hasSameSettings: false }, "guide", false],
  [{ wantsFresh: true }, "guide", false],
  [{ isOld: true }, "guide", false],
  [{ isDamaged: true }, "none", false],
  [{ isDamaged: true, wantsFresh: true }, "none", false],
])("stored trials with %j are trusted as %s", (changed, trust, stands) => {
  expect(trustIn({ ...SAME, ...changed })).toBe(trust);
  expect(mayStand({ ...SAME, ...changed })).toBe(stands);
});

const THEN = { commit: "c1", baseCommit: "m1" };
const row = (side, more) => ({
  key: "k",
  looseKey: "l",
  side,
  date: "2030-01-08",
  traces: [],
  isOfCode: true,
  ...more,
});
const kept = (rows, now) =>
  earlierRows(rows, {
    then: THEN,
    now: { ...THEN, ...now },
    hasSameSettings: true,
    hasSameFiles: now.hasSameFiles,
    isDamaged: (traces) => traces.length > 0,
    time: Date.parse("2030-01-10"),
  });

test.each([
  ["nothing has changed", {}, ["head", "base", "either"]],
  ["main has moved on", { baseCommit: "m2" }, ["head", "either"]],
  ["the change has a new commit, and its files are not known", { commit: "c2" }, ["base"]],
  ["it has a new commit with the same files", { commit: "c2", hasSameFiles: true }, ["head", "base", "either"]],
  ["its files have changed", { hasSameFiles: false }, ["base"]],
  [
    "its files have changed, and the baseline is a suite file beside it",
    { hasSameFiles: false, baseCommit: undefined },
    [],
  ],
])("the trials of code in an earlier run, where %s", (_, now, sides) => {
  const rows = ["head", "base", "either"].map((side) => row(side));
  expect(kept(rows, now).map(({ side }) => side)).toEqual(sides);
});

test("a working tree that is no commit says nothing of the code", () => {
  const unknown = { then: {}, now: {}, hasSameSettings: true, isDamaged: () => false, time: Date.parse("2030-01-10") };
  expect(earlierRows([row("head")], unknown)).toEqual([]);
});

test.each([
  ["six days old", { date: "2030-01-04" }, 1],
  ["a week old", { date: "2030-01-03" }, 0],
  ["damaged", { traces: [{}] }, 0],
])("an earlier row that is %s", (_, more, rows) => {
  expect(kept([row("head", more)], {})).toHaveLength(rows);
});

test.each([
  [true, "l"],
  [false, undefined],
])(
  "a row that rests on its request alone has its loose key only with the same files (%s)",
  (hasSameFiles, looseKey) => {
    expect(kept([row("head", { isOfCode: undefined })], { hasSameFiles })).toMatchObject([{ key: "k", looseKey }]);
  },
);
