// Tries the verdict on a model that really is noisy: five comparisons in which only a header differs, then a harmful edit.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, routecheck } from "./model.js";

const MAIN = join(import.meta.dirname, "noisy.yaml");
const CHANGES = [
  ...[1, 2, 3, 4, 5].map((run) => ["pass", "x-run: main", `x-run: ${run}`]),
  ["blocked", "Get the weather forecast.", "Play a song or any music that the user wants to hear."],
];

let surprises = 0;
for (const [verdict, before, after] of CHANGES) {
  const changed = join(folder, "changed.yaml");
  writeFileSync(changed, readFileSync(MAIN, "utf8").replace(before, after));
  const report = routecheck(changed, "change", {}, "--baseline", MAIN);
  const scores = report.cases.map(({ id, head }) => `${id} ${head.passed}/${head.trials}`).join(", ");
  surprises += Number(report.verdict !== verdict);
  console.log(`== ${after}: ${report.verdict}, ${report.usage.modelCalls} calls; ${scores}`);
}
process.exit(surprises > 0 ? 1 : 0);
