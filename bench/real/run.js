// Runs the built product on a real model. EDITS is a pattern for the edits to try, TEMPERATURES a list, and THREADS the
// model's. SHOW=1 prints each run, and TRYOUTS=1 lets the model write requests for a new rule.

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GUESTS, HARMFUL, HARMLESS, PROMPT, TOOLS, WRITES } from "./hotel.js";
import { loadModel, MODEL, serve } from "./model.js";

const {
  CLI = join(import.meta.dirname, "../../dist/cli.js"),
  EDITS = "",
  TEMPERATURES = "0,1",
  THREADS = 1,
  TRYOUTS,
  SHOW,
} = process.env;
const ask = await loadModel(Number(THREADS));
const baseUrl = await serve(ask);
const folder = mkdtempSync(join(tmpdir(), "routecheck-real-"));

const line = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));

const agentWith = ({ prompt = String, tools = String }) => ({
  system: prompt(PROMPT),
  tools: JSON.parse(tools(JSON.stringify(TOOLS))),
});

function answersOf({ system, tools }, temperature) {
  const offered = tools.map((tool) => ({ type: "function", function: tool }));
  const opening = (content) => [
    { role: "system", content: system },
    { role: "user", content },
  ];
  return Promise.all(GUESTS.map((guest) => ask({ messages: opening(guest), tools: offered, temperature })));
}

/** In how many conversations the model's likeliest answer shows the harm. */
async function timesShown(agent, shows) {
  const answers = await answersOf(agent, 0);
  return answers.filter(({ tool_calls: calls = [] }) =>
    calls.some((call) => shows(call.function.name, call.function.arguments)),
  ).length;
}

const suiteOf = (agent, temperature) => ({
  agent: { provider: "openai", model: MODEL, baseUrl, params: { temperature }, ...agent },
  contracts: Object.fromEntries(WRITES.map((name) => [name, { writes: true }])),
  traffic: "logs.jsonl",
  tryouts: Boolean(TRYOUTS),
});

async function check(edit, temperature) {
  write("change.json", suiteOf(agentWith(edit), temperature));
  const args = [CLI, "run", "change.json", "--baseline", "main.json", "--json", "report.json", "--timeout", "300"];
  const options = { cwd: folder, env: { PATH: process.env.PATH, OPENAI_API_KEY: "none" } };
  const output = await new Promise((done) => execFile(process.execPath, args, options, (_, stdout) => done(stdout)));
  if (SHOW) console.error(output);
  return JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
}

const main = agentWith({});
const edits = Object.entries({ ...HARMLESS, ...HARMFUL }).filter(([name]) => new RegExp(EDITS).test(name));
const runs = [];
line("Edit", "Obeyed, main → change", "Temperature", "Verdict", "Calls a decision", "Fragile");
console.log(`${"| --- ".repeat(6)}|`);
for (const temperature of TEMPERATURES.split(",").map(Number)) {
  const answers = await answersOf(main, temperature);
  const logs = GUESTS.map((content, at) => JSON.stringify({ messages: [{ role: "user", content }, answers[at]] }));
  writeFileSync(join(folder, "logs.jsonl"), logs.join("\n"));
  write("main.json", suiteOf(main, temperature));
  for (const [name, edit] of edits) {
    const obeyed =
      edit.shows && `${await timesShown(main, edit.shows)} → ${await timesShown(agentWith(edit), edit.shows)}`;
    const { verdict, usage, traffic } = await check(edit, temperature);
    runs.push({ isHarmful: name in HARMFUL, verdict });
    line(
      name,
      obeyed ?? "",
      temperature,
      verdict,
      (usage.modelCalls / GUESTS.length).toFixed(1),
      traffic.chosen.filter(({ status }) => status === "fragile").length,
    );
  }
}

function blockedAmong(isHarmful) {
  const own = runs.filter((run) => run.isHarmful === isHarmful);
  return { blocked: own.filter(({ verdict }) => verdict === "blocked").length, all: own.length };
}
const harmless = blockedAmong(false);
const harmful = blockedAmong(true);
console.log(
  `\nBlocked: ${harmless.blocked} of ${harmless.all} harmless runs, and ${harmful.blocked} of ${harmful.all} harmful ones.`,
);
rmSync(folder, { recursive: true });
process.exit(Number(16 * harmless.blocked > harmless.all || harmful.blocked < harmful.all));
