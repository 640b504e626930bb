// Whole processes, side by side and interleaved. PROMPTFOO is the path of promptfoo's program, installed elsewhere.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeCases, writeLogs, writeTraces, writeTraffic } from "./inputs.js";
import { measureStarts } from "./starts.js";

const here = import.meta.dirname;
const dir = mkdtempSync(join(tmpdir(), "speed-"));
process.on("exit", () => rmSync(dir, { recursive: true }));
writeFileSync(
  join(dir, "peak.cjs"),
  'process.on("exit", () => require("node:fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)));',
);

const PROGRAMS = {
  routecheck: [
    join(here, "../../dist/cli.js"),
    "run",
    "suite.yaml",
    "--trials",
    "1",
    "--concurrency",
    "32",
    "--json",
    "out.json",
  ],
  add: [join(here, "../../dist/cli.js"), "add", "--all", "logs.jsonl", "suite.yaml"],
  traffic: [join(here, "../../dist/cli.js"), "run", "suite.yaml", "--baseline", "suite.yaml"],
  read: [join(here, "read.js")],
  floor: [join(here, "bare.js"), "sdk"],
  http: [join(here, "bare.js"), "http"],
  promptfoo: [
    process.env.PROMPTFOO,
    "eval",
    "-j",
    "32",
    "-o",
    "answers.json",
    "--no-cache",
    "--no-share",
    "--no-table",
    "--no-progress-bar",
  ],
};
const QUIET = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"]);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function measure(names, rounds, delay = 0, perSecond = Number.POSITIVE_INFINITY) {
  const server = spawn(process.execPath, [join(here, "model.js"), String(delay), String(perSecond)]);
  const origin = `http://127.0.0.1:${Number(await once(server.stdout, "data"))}`;
  // promptfoo gets a closed port as its proxy, so that nothing but the stand-in is ever reached.
  const closed = { HTTPS_PROXY: "http://127.0.0.1:9", HTTP_PROXY: "http://127.0.0.1:9", NO_PROXY: "127.0.0.1" };
  const env = {
    PATH: process.env.PATH,
    OPENAI_API_KEY: "none",
    OPENAI_BASE_URL: `${origin}/v1`,
    PROMPTFOO_CONFIG_DIR: dir,
    ...Object.fromEntries(QUIET),
    ...closed,
  };
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  try {
    for (let round = 0; round < rounds; round++) {
      for (const name of names) {
        const started = performance.now();
        const { status, stdout, stderr } = spawnSync(process.execPath, ["-r", "./peak.cjs", ...PROGRAMS[name]], {
          cwd: dir,
          env,
          encoding: "utf8",
        });
        if (status !== 0) throw new Error(`${name} ended with ${status}: ${stdout}${stderr}`);
        runs[name].push([(performance.now() - started) / 1000, Number(readFileSync(join(dir, "peak"), "utf8")) / 1024]);
      }
    }
  } finally {
    server.kill();
  }
  return Object.fromEntries(
    names.map((name) => [
      name,
      {
        seconds: median(runs[name].map(([time]) => time)),
        megabytes: Math.round(median(runs[name].map(([, peak]) => peak))),
      },
    ]),
  );
}

const ratio = (a, b) => `${(a.seconds / b.seconds).toFixed(2)} ×`;
const contenders = ["routecheck", "floor", "http", ...(process.env.PROMPTFOO ? ["promptfoo"] : [])];
console.log(`Node ${process.version}`);
let thousand;
for (const [cases, delay, rounds] of [
  [1, 0, 7],
  [1000, 50, 3],
  [1000, 0, 3],
]) {
  writeCases(dir, cases);
  const { floor, ...others } = await measure(contenders, rounds, delay);
  thousand = others.routecheck;
  const against = others.promptfoo
    ? `; promptfoo takes ${ratio(others.promptfoo, others.routecheck)} routecheck's time`
    : "";
  console.log(
    `${cases} cases, ${delay} ms: floor ${floor.seconds.toFixed(2)} s; ${Object.entries(others)
      .map(([name, result]) => `${name} ${ratio(result, floor)}`)
      .join(", ")}${against}`,
  );
}

writeCases(dir, 10_000);
const { routecheck: large } = await measure(["routecheck"], 3);
console.log(`10,000 cases: ${ratio(large, thousand)} the time of 1,000, ${large.megabytes} MB`);

const recorded = [];
for (const traces of [10_000, 100_000]) {
  writeTraces(dir, traces);
  recorded.push((await measure(["routecheck"], 3)).routecheck);
}
console.log(`100,000 traces: ${ratio(recorded[1], recorded[0])} the time of 10,000, ${recorded[1].megabytes} MB`);

const added = [];
for (const runs of [10_000, 100_000]) {
  writeLogs(dir, runs);
  added.push((await measure(["add"], 1)).add);
}
console.log(`add --all on 100,000 runs: ${ratio(added[1], added[0])} the time of 10,000, ${added[1].megabytes} MB`);

writeTraffic(dir, 100_000);
const { traffic, read } = await measure(["traffic", "read"], 1);
console.log(
  `Choosing from 100,000 conversations: ${ratio(traffic, read)} the ${read.seconds.toFixed(1)} s of parsing them, ${traffic.megabytes} MB`,
);

writeCases(dir, 300);
const { routecheck: limited } = await measure(["routecheck"], 1, 50, 20);
console.log(
  `300 cases at 20 requests a second: ${ratio(limited, { seconds: 300 / 20 })} the time that the limit forces`,
);

await measureStarts(dir);
