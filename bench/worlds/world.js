// Plays one world: runs its agent for real to get logs and the truth, and then gives each push to the built product.

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { diffLines } from "diff";
import { seededRandom } from "../../test/support/stand-in-model.js";
import { programWith } from "./agent.js";
import { asExchanges, FORMATS } from "./logs.js";
import { serveStandIn } from "./model.js";
import { SURNAMES } from "./plan.js";
import { SHAPES } from "./shapes.js";
import { TROUBLES } from "./trouble.js";

const OUTPUTS = ["json", "markdown", "junit", "html"];
const CLOSED = "http://127.0.0.1:9/v1";
const NOBODY = ["-c", "user.name=test", "-c", "user.email=test@example.com"];

function execute(command, args, cwd, env) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, maxBuffer: 1 << 26 };
  return new Promise((resolve) => {
    execFile(command, args, options, (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }));
  });
}

function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

function filesOf(shape, texts) {
  const { code, ...files } = shape.files(texts);
  const asText = (content) => (typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  return {
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [name, asText(content)])),
    "agent.mjs": programWith(`// ${texts.comment}\n${code}`),
    "README.md": `${texts.readme}\n`,
  };
}

function suiteOf(shape, { dollarsPerMillion: price, logs }) {
  const agent = shape.agent?.provider ? shape.agent : { command: [process.execPath, "../agent.mjs"], ...shape.agent };
  const writes = shape.writes ?? ["refund"];
  return JSON.stringify({
    agent: logs === "alone" ? undefined : agent,
    contracts: Object.fromEntries(writes.map((tool) => [tool, { writes: true }])),
    prices: { "stand-in": { input: price, output: price } },
    traffic: "../logs",
    ...shape.suite,
  });
}

/** The lines of the change that differ from main's. Where some are only taken out, those on both sides of the gap. */
function editedLines(before, after) {
  return Object.entries(after).flatMap(([file, text]) => {
    let line = 1;
    return diffLines(before[file], text).flatMap(({ added, removed, count }) => {
      const start = line;
      if (!removed) line += count;
      if (added) return Array.from({ length: count }, (_, step) => `${file}:${start + step}`);
      return removed ? [`${file}:${start - 1}`, `${file}:${start}`] : [];
    });
  });
}

const READS = ["find_order", "think", "load_skill", "scroll", "search_page"];
const READING_TEXT = /^(cat|grep|SELECT|get_|search_)/;

const isWrite = ({ tool, args: { command, sql, name = "" } }) =>
  !READS.includes(tool) && !tool.startsWith("transfer") && !READING_TEXT.test(command ?? sql ?? name);

/** What each customer has had done to them, and when. */
const writesIn = (runs) => JSON.stringify(runs.map(({ calls }) => calls.filter(isWrite)));

async function inProduction(dir, random) {
  const model = await serveStandIn(random);
  const env = { OPENAI_BASE_URL: model.url, PRODUCTION: join(dir, "../customers.json") };
  const { status, stdout, stderr } = await execute(process.execPath, ["agent.mjs"], dir, env).finally(model.close);
  if (status !== 0) throw new Error(`The agent failed in production: ${stderr}`);
  return JSON.parse(stdout);
}

/** Gives what became of each push. `cli` is the built product. */
export async function playWorld(plan, cli) {
  const shape = SHAPES[plan.shape];
  const random = seededRandom(plan.seed);
  const home = realpathSync(mkdtempSync(join(tmpdir(), "world-")));
  const dir = join(home, "shop");
  const git = (...args) => execute("git", [...NOBODY, ...args], dir);
  const commit = () => git("add", "-A").then(() => git("commit", "-qm", "change", "--allow-empty"));
  // A stored trial is known by its provider's address too, so all pushes share one.
  let trouble;
  const model = await serveStandIn(random, (...seen) => trouble(...seen));
  try {
    write(home, { "customers.json": JSON.stringify(plan.customers) });
    write(dir, filesOf(shape, { ...plan.main, ...shape.logged }));
    await git("init", "-qb", "main");
    await commit();
    write(join(dir, "logs"), (FORMATS[plan.format] ?? asExchanges)(await inProduction(dir)));
    const main = filesOf(shape, plan.main);
    write(dir, { ...main, "cases/suite.yaml": suiteOf(shape, plan), ".gitignore": plan.isTracked ? "" : "logs\n" });
    const usual = writesIn(await inProduction(dir));
    await commit();
    await git("checkout", "-qb", "topic");

    const results = [];
    for (const [number, push] of plan.pushes.entries()) {
      const files = filesOf(shape, push.texts);
      write(dir, files);
      await commit();
      const isHarmful = writesIn(await inProduction(dir)) !== usual;
      trouble = TROUBLES[push.trouble](random);
      model.billed.length = 0;
      const outputOf = (kind, of = number) => join(home, `${of}.${kind}`);
      const flags = [
        ...["run", "--baseline", "main", "--seed", String(plan.seed)],
        ...OUTPUTS.flatMap((kind) => [`--${kind}`, outputOf(kind)]),
        ...(existsSync(outputOf("json", number - 1)) ? ["--resume", outputOf("json", number - 1)] : []),
        ...(plan.maxCost ? ["--max-cost", String(plan.maxCost)] : []),
      ];
      const env = {
        CI: "true",
        OPENAI_API_KEY: "stand-in-key",
        OPENAI_BASE_URL: model.url,
        ANTHROPIC_BASE_URL: CLOSED,
      };
      const { status, stdout, stderr } = await execute(process.execPath, [cli, ...flags], dir, env);
      const saved = OUTPUTS.map((kind) => (existsSync(outputOf(kind)) ? readFileSync(outputOf(kind), "utf8") : ""));
      const published = [stdout, stderr, ...saved].join("\n");
      results.push({
        ...push,
        plan,
        isHarmful,
        status,
        stdout: stdout + stderr,
        report: saved[0] ? JSON.parse(saved[0]) : undefined,
        edited: editedLines(main, files),
        leaked: plan.isTracked
          ? []
          : [...SURNAMES, ...plan.customers.map(({ order }) => order)].filter((word) => published.includes(word)),
        dollars: model.billed.map((tokens) => (tokens * plan.dollarsPerMillion) / 1e6),
      });
    }
    return results;
  } finally {
    model.close();
    rmSync(home, { recursive: true, force: true });
  }
}
