import { seededRandom } from "../test/support/stand-in-model.js";
import { amongThese, COMMAND_ROWS, realDecisionsIn } from "./commands-model.js";
import { MIXES, MOVE_ROWS, simulateMoves } from "./moves-model.js";
import { simulate, simulateCauses } from "./verdict-model.js";
import { ROWS } from "./verdict-rows.js";

const PULLS = Number(process.env.PULLS ?? 1000);
const percent = (share) => `${Number((100 * share).toFixed(1))}%`;
const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function table(...heads) {
  console.log();
  line(...heads);
  console.log(`${"|---".repeat(heads.length)}|`);
}

const outcome = (row, terms) => simulate({ pulls: PULLS, ...row, ...terms }, seededRandom(1));

table("200 decisions", "Reported, mild", "Harsh", "Calls a decision, mild", "Harsh");
for (const [name, row] of Object.entries(MOVE_ROWS)) {
  const runs = Object.values(MIXES).map((mix) => simulateMoves({ pulls: PULLS, mix, ...row }, seededRandom(1)));
  line(name, ...runs.map(({ reported }) => percent(reported)), ...runs.map((run) => run.callsPerDecision.toFixed(2)));
}

const real = realDecisionsIn(process.env.COMMAND_LOGS);
if (real.length > 0) table("Blocked, and calls a decision", ...real.map(([name, { length }]) => `${name} (${length})`));
else console.log("\nSkipped: real commands. Set COMMAND_LOGS to a folder of public logs, as docs/evidence.md says.");
for (const [name, row] of real.length > 0 ? Object.entries(COMMAND_ROWS) : []) {
  const runs = real.map(([, decisions]) =>
    simulateMoves({ pulls: PULLS, ...row, ...amongThese(decisions) }, seededRandom(1)),
  );
  line(name, ...runs.map(({ reported, callsPerDecision }) => `${percent(reported)}, ${callsPerDecision.toFixed(1)}`));
}

table("Blocked", "No history", "With history", "In 3 shards");
for (const [name, row] of Object.entries(ROWS))
  line(name, ...[{}, { stored: 30 }, { shards: 3 }].map((terms) => percent(outcome(row, terms).blocked)));

for (const name of ["No change, mild", "No change, all at 0.5", "One near case, 0.99 → 0.8"])
  line(
    `${name}, cut off and resumed five times`,
    ...[{}, { stored: 30 }, { shards: 3 }].map((terms) =>
      percent(outcome(ROWS[name], { ...terms, resumed: 5 }).blocked),
    ),
  );

const BY_EFFORT = [
  "No change, mild",
  "One other case, 0.99 → 0",
  "Every case keeps 90% of its pass rate",
  "Every case keeps 95%",
];
table("Effort", "Trials a case: no history", "With history", ...BY_EFFORT);
for (const effort of ["quick", "normal", "thorough"])
  line(
    effort,
    ...[0, 30].map((stored) => outcome({ effort, stored }).trialsPerCase.toFixed(1)),
    ...BY_EFFORT.map((name) => percent(outcome(ROWS[name], { effort }).blocked)),
  );

table("One guilty edit", "Among", "Right", "Wrong", "Trials");
for (const [change, edits] of [
  [[0.99, 0], 8],
  [[0.99, 0.2], 8],
  [[0.99, 0.5], 8],
  [[0.8, 0.1], 8],
  [[0.99, 0], 64],
]) {
  const { right, wrong, trials } = simulateCauses({ runs: 4 * PULLS, edits, change }, seededRandom(1));
  line(change.join(" → "), edits, percent(right), percent(wrong), trials.toFixed(0));
}
