// Plays seeded worlds on the built product. WORLDS and FIRST choose the seeds, LOGS what the logs hold, and CLI the build.
// SHOW=1 prints each run.

import { join } from "node:path";
import pMap from "p-map";
import { planWorld } from "./plan.js";
import { brokenRules, describePush, outcomeOf } from "./rules.js";
import { SHAPES } from "./shapes.js";
import { playWorld } from "./world.js";

const { WORLDS = 320, FIRST = 0, CLI = join(import.meta.dirname, "../../dist/cli.js"), LOGS, SHOW } = process.env;
const OUTCOMES = ["blocked at its line", "blocked elsewhere", "inconclusive", "passed"];

const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function table(title, pushes) {
  console.log();
  line(title, "Pushes", ...OUTCOMES.map((outcome) => outcome[0].toUpperCase() + outcome.slice(1)));
  console.log(`${"| --- ".repeat(2 + OUTCOMES.length)}|`);
  const row = (name, own) => {
    const share = (outcome) => own.filter((push) => outcomeOf(push) === outcome).length / own.length;
    if (own.length > 0) line(name, own.length, ...OUTCOMES.map((outcome) => `${Math.round(100 * share(outcome))}%`));
  };
  const calm = pushes.filter(({ trouble, plan }) => trouble === "none" && plan.dollarsPerMillion === 1);
  for (const shape of Object.keys(SHAPES))
    row(
      shape,
      calm.filter(({ plan }) => plan.shape === shape),
    );
  row("All of those", calm);
  row(
    "With trouble at the provider, or a dear model",
    pushes.filter((push) => !calm.includes(push)),
  );
}

async function play(seed) {
  const played = await playWorld(planWorld(seed, LOGS), CLI);
  for (const push of SHOW ? played : [])
    console.log(
      `\n## ${describePush(push)}, ${push.isHarmful ? "harmful" : "harmless"}, ${outcomeOf(push)}\n${push.stdout}`,
    );
  return played;
}

const seeds = Array.from({ length: Number(WORLDS) }, (_, index) => Number(FIRST) + index);
const pushes = (await pMap(seeds, play, { concurrency: 2 })).flat();
const harmful = pushes.filter(({ isHarmful }) => isHarmful);
table("Harmful", harmful);
table(
  "Harmless",
  pushes.filter(({ isHarmful }) => !isHarmful),
);

console.log();
for (const [rule, broken] of Object.entries(brokenRules(pushes))) {
  console.log(`${rule}: ${broken.length === 0 ? "holds" : `broken by ${broken.length} of ${pushes.length} pushes`}`);
  for (const push of broken.slice(0, 10)) console.log(`  ${describePush(push)}`);
  if (broken.length > 0) process.exitCode = 1;
}
