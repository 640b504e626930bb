import { expect, test } from "vitest";
import { simulate, simulateCauses, worstSuite } from "../bench/verdict-model.js";
import { findCause } from "../src/verdict/cause.js";
import { fisher, signTest } from "../src/verdict/statistics.js";
import { seededRandom } from "./support/stand-in-model.js";

test("the exact tests give the textbook values", () => {
  expect(fisher({ trials: 4, events: 3 }, { trials: 4, events: 1 })).toBeCloseTo(17 / 70, 12);
  expect(signTest(9, 1)).toBeCloseTo(11 / 1024, 12);
});

test.each([1, 50, 500])("false blocks stay under one in a hundred for %i cases, whatever their pass rates", (cases) => {
  expect(worstSuite(cases)).toBeLessThan(0.01);
});

test.each([
  [{ change: [0.99, 0] }, 0.99],
  [{ change: [0.99, 0.2] }, 0.98],
  [{ change: [0.99, 0.5] }, 0.8],
  [{ change: [0.8, 0.1] }, 0.95],
  [{ change: [1, 0.8], firstRound: 20, isHazard: true }, 0.9],
])("%j is caught in at least %d of pull requests", async (row, least) => {
  expect((await simulate({ pulls: 1000, ...row }, seededRandom(2))).rates[0]).toBeGreaterThanOrEqual(least);
});

test("an unchanged suite takes under five trials a case", async () => {
  expect((await simulate({ pulls: 300 }, seededRandom(3))).trialsPerCase).toBeLessThan(5);
});

test.each([
  [0.99, 0],
  [0.99, 0.5],
  [0.8, 0.1],
])("the one guilty edit among 8 is named for %d → %d", async (...change) => {
  const { right, wrong } = await simulateCauses({ runs: 500, change }, seededRandom(4));
  expect([right >= 0.95, wrong <= 0.01]).toEqual([true, true]);
});

test.each([
  ["either of two edits", (made) => made.includes(1) || made.includes(4), [1, 4]],
  ["no edit", () => false, undefined],
  ["even the baseline", () => true, undefined],
])("where %s breaks the case, the cause is %j", async (_, fails, guilty) => {
  const cause = await findCause(
    [0, 1, 2, 3, 4],
    { trials: 8, events: 8 },
    { trials: 8, events: 0 },
    async (made, trials) => Array(trials).fill(fails(made)),
  );
  expect(cause?.guilty).toEqual(guilty);
});
