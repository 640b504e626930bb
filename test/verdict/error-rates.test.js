import { expect, test } from "vitest";
import { MIXES, MOVE_ROWS, simulateMoves } from "../../bench/moves-model.js";
import { simulate, simulateCauses } from "../../bench/verdict-model.js";
import { ROWS } from "../../bench/verdict-rows.js";
import { guiltyHunks, RULES } from "../support/rules.js";
import { seededRandom } from "../support/stand-in-model.js";

// The benchmark runs many more pull requests. These few show a rate that is off by more than two standard errors.
const PULLS = 100;
const slackAt = (rate) => 2 * Math.sqrt((rate * (1 - rate)) / PULLS);
const outcome = (row) => simulate({ pulls: PULLS, ...row }, seededRandom(2));
const rowsWith = (key) => Object.entries(ROWS).filter(([, row]) => row[key] && !row.cases);

test.each(rowsWith("most"))("%s: seldom blocked", (_, row) => {
  expect(outcome(row).blocked).toBeLessThanOrEqual(row.most + slackAt(row.most));
});

test.each(rowsWith("least"))("%s: caught", (_, row) => {
  const [least] = [row.least].flat();
  expect(outcome(row).blocked).toBeGreaterThanOrEqual(least - slackAt(least));
});

test.each([
  ["normal", 0, 6.3],
  ["normal", 30, 5.1],
  ["quick", 0, 2.7],
])("with effort %s and %i stored trials, an unchanged case takes at most %d", (effort, stored, most) => {
  expect(outcome({ effort, stored, pulls: 400 }).trialsPerCase).toBeLessThanOrEqual(most);
});

test.each([
  [0.99, 0],
  [0.99, 0.5],
  [0.8, 0.1],
])("the one guilty edit among 8 is named for %d → %d", (...change) => {
  const { right, wrong } = simulateCauses({ runs: 500, change }, seededRandom(4));
  expect([right >= 0.95, wrong <= 0.01]).toEqual([true, true]);
});

test.each([
  [0.95, 0.2],
  [0.9, 0.3],
])(
  "from %d to %d, the guilty hunk of 8 is found in 19 runs of 20, and another in at most 1 of 100",
  async (...rates) => {
    const seen = { runs: 0, right: 0, wrong: 0 };
    for (let seed = 0; seed < 400; seed++) {
      const guilty = RULES[seed % 8];
      const hunks = await guiltyHunks(seed, (system) => system.includes(`${guilty} is new`), rates);
      if (!hunks) continue;
      seen.runs++;
      seen.right += Number(hunks.join() === guilty);
      seen.wrong += Number(hunks.some((rule) => rule !== guilty));
    }
    expect(seen.runs).toBeGreaterThan(300);
    expect(seen.right / seen.runs).toBeGreaterThanOrEqual(0.95);
    expect(seen.wrong / seen.runs).toBeLessThanOrEqual(0.01);
  },
);

const movesIn = (row) =>
  Object.values(MIXES).map((mix) => simulateMoves({ pulls: PULLS, mix, ...row }, seededRandom(2)));

test.each(Object.entries(MOVE_ROWS).filter(([, row]) => row.most || row.least))("traffic. %s", (_, row) => {
  const { most = 1, least = 0, calls = [] } = row;
  for (const [mix, { reported, callsPerDecision }] of movesIn(row).entries()) {
    expect(reported).toBeLessThanOrEqual(most + slackAt(most));
    expect(reported).toBeGreaterThanOrEqual(least - slackAt(least));
    expect(callsPerDecision).toBeLessThanOrEqual(1.02 * (calls[mix] ?? 4));
  }
});
