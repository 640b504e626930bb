import { existsSync } from "node:fs";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { agentSource, PRELUDE } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project } from "../support/project.js";
import { model, SUITE, toolsWith } from "../support/shop.js";
import { called, LOGS, said, TOOLS, user } from "../support/traffic.js";

const WORKFLOW = ".github/workflows/routing.yml";

test("in a subfolder, the workflow is written at the root, with paths from there", async () => {
  throughDist();
  const repo = project();
  repo.commit({ "bot/tools.mjs": `export default ${JSON.stringify(toolsWith())};`, "bot/requirements.txt": "openai" });
  const { stdout } = await repo.cli(["init", "tools.mjs"], { cwd: repo.path("bot") });
  const { steps } = load(repo.read(WORKFLOW)).jobs.routing;
  expect(steps.at(-1).with).toEqual({ suite: "bot/cases/suite.yaml" });
  expect(steps.at(-2)["working-directory"]).toBe("bot");
  expect(existsSync(repo.path("bot/.github"))).toBe(false);
  expect(stdout).toMatch(/Wrote \.\.\/\.github.*run: routecheck run\n/s);
});

test.each([
  [{ OPENAI_BASE_URL: "http://127.0.0.1:9/v1" }, "openai"],
  [{ OPENAI_BASE_URL: "", OPENAI_API_BASE: "http://127.0.0.1:9/v1" }, "openai"],
  [{ OPENAI_BASE_URL: "" }, "openai-responses"],
])("with %j the provider is %s", async (env, provider) => {
  const folder = project({ "tools.json": toolsWith() });
  await folder.cli(["init", "tools.json", "--empty"], { env: { ...KEYS, ...env } });
  expect(load(folder.read(SUITE)).agent.provider).toBe(provider);
});

test.each([
  ["in a variable", [], ["OPENAI_API_KEY", "OPENAI_BASE_URL"]],
  ["in the suite", ["--base-url", "http://127.0.0.1:9/v1"], ["OPENAI_API_KEY"]],
])("a model's address that is %s reaches the workflow", async (_, flags, names) => {
  const folder = project({ "tools.json": toolsWith() });
  const env = { ...KEYS, OPENAI_BASE_URL: "http://127.0.0.1:9/private/v1" };
  await folder.cli(["init", "tools.json", "--empty", ...flags], { env });
  const passed = load(folder.read(WORKFLOW)).jobs.routing.steps.at(-1).env;
  expect(passed).toEqual(Object.fromEntries(names.map((name) => [name, `\${{ secrets.${name} }}`])));
});

const GOOD = { messages: [user("Hi"), said("Hello")] };
const NONE = "None of the logs can be replayed, so every run would be inconclusive.";

test.each([
  [
    [{ messages: [{ role: "visitor", content: "Hi" }] }],
    /^None.* at logs\/a:1: a message has the unknown role "visitor"/m,
  ],
  [[{ messages: [user("Hi"), ...called("gone", {})] }], `${NONE} Left out: 1 decision that no longer fit the tools`],
  [[], `${NONE} They hold no record.`],
  [
    [GOOD, GOOD, { messages: [] }],
    /2 conversations, and 100% can be.*\nLeft out: 1 record that could not be read, the first at logs\/a:3/,
  ],
])("init reads the logs, and says what they give (%#)", async (records, words) => {
  const server = await model(() => ({ reply: "[]" }));
  const folder = project({ "tools.json": toolsWith(), "logs/a": jsonLines(records) });
  const { stdout } = await folder.cli(["init", "tools.json", "--traffic", "logs", "--base-url", server.url]);
  expect(stdout).toMatch(words);
  expect(stdout).toContain("git does not track the logs");
});

test("the model of an agent behind a router is asked which tools write", async () => {
  const server = await model(() => ({ reply: '["cancel"]' }));
  const before = `const format = { type: "json_schema", json_schema: { name: "route", schema: { type: "object", properties: { next: { enum: ["orders"] } } } } };
const routed = await (await post("/v1/chat/completions", { model: "m", messages: [{ role: "user", content: prompt }], response_format: format })).json();
if (JSON.parse(routed.choices[0].message.content).next !== "orders") process.exit(1);`;
  const source = agentSource({ tools: JSON.stringify(TOOLS), prelude: PRELUDE + before });
  const folder = project({ "agent.mjs": source, "logs/a.jsonl": LOGS });
  const env = { ...KEYS, OPENAI_BASE_URL: server.url };
  const { stdout } = await folder.cli(["init", "--command", "node agent.mjs", "--traffic", "logs"], { env });
  expect(stdout).toContain("for you to review: cancel.");
});
