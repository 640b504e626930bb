import { rulesFor } from "../src/verdict/rule.ts";
import { seededRandom } from "../test/support/stand-in-model.js";
import { exactFalseAlarm, HARSH, simulate, simulateCauses, worstSuite } from "./verdict-model.js";

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const ROWS = {
  "No change, mild": {},
  "No change, harsh": { mix: HARSH },
  "No change, mild, 500 cases": { cases: 500 },
  "No change, all at 0.5": { mix: () => 0.5 },
  "0.99 → 0": { change: [0.99, 0] },
  "0.99 → 0.2": { change: [0.99, 0.2] },
  "0.99 → 0.5": { change: [0.99, 0.5] },
  "0.8 → 0.1": { change: [0.8, 0.1] },
  "0.99 → 0.8": { change: [0.99, 0.8] },
  "An unwanted write in 1 of 5, `trials: 20`": { change: [1, 0.8], firstRound: 20, isHazard: true },
};

console.log(
  "| Blocked | routecheck | One trial | Three retries | Majority of five | Trials per case |\n|---|---|---|---|---|---|",
);
for (const [name, row] of Object.entries(ROWS)) {
  const { rates, trialsPerCase } = simulate({ pulls: 4000, ...row }, seededRandom(1));
  console.log(`| ${name} | ${rates.map(percent).join(" | ")} | ${row.change ? "" : trialsPerCase.toFixed(2)} |`);
}
console.log(
  `\nExactly, 50 cases all at 0.5: ${percent(1 - (1 - exactFalseAlarm(rulesFor(true, 50).failure, 0.5)) ** 50)}`,
);
for (const cases of [1, 10, 50, 500, 5000])
  console.log(`Worst case for ${cases} cases, both tests: ${percent(worstSuite(cases))}`);

console.log("\n| One guilty edit | Among | Right | Wrong | Trials |\n|---|---|---|---|---|");
for (const [change, edits] of [
  [[0.99, 0], 8],
  [[0.99, 0.2], 8],
  [[0.99, 0.5], 8],
  [[0.8, 0.1], 8],
  [[0.99, 0], 64],
]) {
  const { right, wrong, trials } = simulateCauses({ runs: 4000, edits, change }, seededRandom(1));
  console.log(`| ${change.join(" → ")} | ${edits} | ${percent(right)} | ${percent(wrong)} | ${trials.toFixed(0)} |`);
}
