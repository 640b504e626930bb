import { expect, test } from "vitest";
import { simulate, simulateCauses, worstSuite } from "../bench/verdict-model.js";
import { seededRandom } from "./support/stand-in-model.js";

test.each([1, 50, 500])("false blocks stay under one in a hundred for %i cases, whatever their pass rates", (cases) => {
  expect(worstSuite(cases)).toBeLessThan(0.01);
});

test.each([
  [{ change: [0.99, 0] }, 0.99],
  [{ change: [0.99, 0.2] }, 0.98],
  [{ change: [0.99, 0.5] }, 0.8],
  [{ change: [0.8, 0.1] }, 0.95],
  [{ change: [1, 0.8], firstRound: 20, isHazard: true }, 0.9],
])("%j is caught in at least %d of pull requests", (row, least) => {
  expect(simulate({ pulls: 1000, ...row }, seededRandom(2)).rates[0]).toBeGreaterThanOrEqual(least);
});

test("an unchanged suite takes under five trials a case", () => {
  expect(simulate({ pulls: 300 }, seededRandom(3)).trialsPerCase).toBeLessThan(5);
});

test.each([
  [0.99, 0],
  [0.99, 0.5],
  [0.8, 0.1],
])("the one guilty edit among 8 is named for %d → %d", (...change) => {
  const { right, wrong } = simulateCauses({ runs: 500, change }, seededRandom(4));
  expect([right >= 0.95, wrong <= 0.01]).toEqual([true, true]);
});
