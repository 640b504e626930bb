import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { agentSource, COMMAND, PRELUDE } from "../support/command.js";
import { KEYS, project } from "../support/project.js";
import { repository } from "../support/runner.js";
import { SERVER, serverSource } from "../support/server.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { HASTY, LOGS, loggedShop, PRIVATE, TOOLS } from "../support/traffic.js";
import { unzipped } from "../support/zip.js";

const UNTRACKED = { ".gitignore": "logs/" };
const OUTPUTS = ["json", "markdown", "junit", "html"];

/** The outputs of a run that quote a customer. */
async function quotedIn(repo, env) {
  const out = project();
  const files = OUTPUTS.flatMap((flag) => [`--${flag}`, out.path(flag)]);
  const run = await repo.cli(["run", "--baseline", "main", ...files], { env: { ...KEYS, ...env } });
  const texts = {
    terminal: run.stdout + run.stderr,
    ...Object.fromEntries(OUTPUTS.map((flag) => [flag, out.read(flag)])),
  };
  return { ...run, texts, quoted: Object.keys(texts).filter((name) => PRIVATE.test(texts[name])) };
}

test.each([
  ["tracked logs are quoted", {}, {}, { CI: "true" }, ["terminal", "json", "markdown", "junit", "html"]],
  ["others only in the terminal and on the page", UNTRACKED, {}, {}, ["terminal", "html"]],
  ["and not even there in CI", UNTRACKED, {}, { CI: "true" }, []],
  ["or under privacy: minimal", {}, { privacy: "minimal" }, {}, []],
])("%s", async (_, more, keys, env, expected) => {
  const { files, suite } = await loggedShop();
  const repo = project({ ...files, ...suite(keys), ...more });
  repo.commit();
  const { status, quoted, texts } = await quotedIn(repo.write({ "cases/rules.md": HASTY }), env);
  expect([status, quoted]).toEqual([1, expected]);
  expect(texts.markdown).toMatch(/cases\/logs\/a.jsonl:\d, turn 2/);
});

async function inCode(agent, source) {
  const { server, files, suite } = await loggedShop();
  const repo = project({ ...files, ...suite({ agent: { ...agent, baseUrl: server.url } }), ...UNTRACKED, ...source });
  repo.commit();
  return repo;
}

const RULES_IN_CODE = 'fs.readFileSync("rules.md", "utf8")';

test("a command is blocked at its line, with no tool run and no word of what its code puts in the prompt", async () => {
  const system = `${RULES_IN_CODE} + "The customer said: " + prompt`;
  const source = agentSource({ tools: JSON.stringify(TOOLS), system, onCall: 'fs.writeFileSync("ran", "");' });
  const repo = await inCode({ ...COMMAND, loop: "agent" }, { "cases/agent.mjs": source });
  const { status, quoted, stdout } = await quotedIn(repo.write({ "cases/rules.md": HASTY }), { CI: "true" });
  expect([status, quoted, existsSync(repo.path("cases/ran"))]).toEqual([1, [], false]);
  expect(stdout).toMatch(/cases\/rules.md:2\n *- Ask before you cancel/);
});

test("a resumed run still names the line, though no request of the earlier one was kept", async () => {
  const guard = 'await post("/v1/chat/completions", { model: "m", messages: [{ role: "user", content: "Hello" }] });';
  const source = agentSource({ tools: JSON.stringify(TOOLS), system: RULES_IN_CODE, prelude: PRELUDE + guard });
  const repo = await inCode(COMMAND, { "cases/agent.mjs": source });
  const env = { ...KEYS, CI: "true" };
  const first = await repo.write({ "cases/rules.md": HASTY }).run(["--baseline", "main"], { env });
  const again = await repo.run(["--baseline", "main", "--resume", first.file], { env });
  expect(again.stdout).toMatch(/Cause:.*cases\/rules.md:2/);
  expect(again.report.usage.modelCalls).toBeLessThan(first.report.usage.modelCalls);
  expect(PRIVATE.test(JSON.stringify(again.report))).toBe(false);
});

test("a crash that prints a customer's words is told without them", async () => {
  const source = (crash) => agentSource({ tools: JSON.stringify(TOOLS), system: `${crash}${RULES_IN_CODE}` });
  const repo = await inCode(COMMAND, { "cases/agent.mjs": source("") });
  repo.write({
    "cases/agent.mjs": source("(/ord_71/.test(prompt) && JSON.parse(prompt)) || console.error(prompt) || "),
  });
  const [inCi, atHome] = [await quotedIn(repo, { CI: "true" }), await quotedIn(repo, {})];
  expect([inCi.status, inCi.quoted, atHome.texts.terminal]).toEqual([3, [], expect.stringContaining("I am Ada")]);
  expect(atHome.texts.json + atHome.texts.markdown + inCi.stdout).not.toContain("I am Ada");
});

test("a server is blocked too", async () => {
  const history = `[{ role: "system", content: ${RULES_IN_CODE} }, { role: "user", content: body.message }]`;
  const repo = await inCode({ server: SERVER }, { "cases/server.mjs": serverSource({ tools: TOOLS, history }) });
  const env = { CI: "true", STARTS: project().path("starts") };
  expect((await quotedIn(repo, env)).stdout).toContain("the agent is untouched");
  const { status, quoted, stdout } = await quotedIn(repo.write({ "cases/rules.md": HASTY }), env);
  expect([status, quoted, stdout]).toEqual([1, [], expect.stringContaining("calls cancel at once")]);
});

test("the action publishes no word of downloaded logs, takes the label, and pays once", async () => {
  const [hub, { server, files }] = await Promise.all([serveGitHub(), loggedShop()]);
  const { "cases/logs/a.jsonl": _, ...tracked } = files;
  const repo = repository(hub, tracked);
  const fetching = { prepare: (checkout) => checkout.write({ "cases/logs/a.jsonl": LOGS }) };
  expect([(await repo.onMain("push", fetching)).status, server.requests.length]).toEqual([0, 0]);

  repo.propose({ "cases/rules.md": HASTY });
  const { status, stdout, summary } = await repo.onPull(fetching);
  const stored = (await Promise.all(hub.artifacts.map(({ zip }) => unzipped(zip)))).flatMap(Object.values);
  expect([status, hub.comments[0].body]).toEqual([1, expect.stringContaining("+ cancel(order, refund, note)")]);
  expect(JSON.stringify([stdout, summary, stored, hub.comments, hub.checks])).not.toMatch(PRIVATE);

  server.requests.length = 0;
  expect((await repo.onPull({ ...repo.label(), ...fetching })).status).toBe(0);
  repo.propose({ "README.md": "Hello" });
  expect([(await repo.onPull(fetching)).status, server.requests.length]).toEqual([0, 0]);
  repo.propose({ "cases/rules.md": `${HASTY}No refunds.` });
  expect((await repo.onPull(fetching)).status).toBe(1);

  repo.origin.git("merge", "-q", "topic");
  server.requests.length = 0;
  expect([(await repo.onMain("push", fetching)).status, server.requests.length]).toEqual([0, 0]);
});
