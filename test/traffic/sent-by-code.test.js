// A diff says what is written. Where the suite names the agent, what its code sends has the last word.

import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { PRELUDE } from "../support/command.js";
import { ASK, deskSource, desks, exchanges, PROGRAM, rulesWith } from "../support/desks.js";
import { jsonLines, KEYS, project } from "../support/project.js";
import { model, SUITE } from "../support/shop.js";
import { said, user } from "../support/traffic.js";

const rules = (rule) => ({ "rules.md": rulesWith(rule) });
const placesOf = ({ report }) =>
  report.edits.flatMap((edit) => edit.hunks ?? edit).map(({ location }) => `${location?.file}:${location?.line}`);

/** The desks' agent, whose specialist's prompt has been through `code`. */
const agentWith = (code) => ({ "agent.mjs": deskSource().replace('"unknown")', () => `"unknown")${code}`) });

describe("a comment that the code takes out", () => {
  const STRIPPING = { agent: PROGRAM, files: agentWith('.replace(/<!--.*?-->\\n/g, "")') };

  test("blocks where it swallows a rule", async () => {
    const run = await (await desks(STRIPPING)).after(rules(`<!-- ${ASK} -->`));
    expect(run.status).toBe(1);
    expect(placesOf(run)).toEqual(["rules.md:2"]);
  });

  test("is put to no model", async () => {
    const { status, report } = await (await desks(STRIPPING)).after(
      rules(`${ASK}\n<!-- Should we turn down more? -->`),
    );
    expect(status).toBe(0);
    expect(report.usage.modelCalls).toBe(0);
  });
});

test("with no agent, a rule that comes out of a comment which the logs lack is a gap", async () => {
  const RULE = "Always turn down a caller who swears.";
  const { after } = await desks({ files: rules(`${ASK}\n<!-- ${RULE} -->`) });
  const { report } = await after(rules(`${ASK}\n${RULE}`));
  expect(report.traffic.gaps.map(({ id }) => id)).toEqual(["edit:rules.md"]);
});

test("an edit of a text that is newer than the logs is put to the code, and does not pass for no edit", async () => {
  const more = "Answer in the language that the caller uses.\n";
  const files = { ...agentWith(' + fs.readFileSync("../more.md", "utf8")'), "more.md": more };
  const { after, server } = await desks({ agent: PROGRAM, files });
  const { status } = await after({ "more.md": `${more}Always turn down a caller who swears.\n` });
  expect(server.requests.some(({ system }) => system.includes("who swears"))).toBe(true);
  // The code does not know the caller's order, so neither side gets to the write.
  expect(status).toBe(3);
});

test("code that fills a line otherwise is a gap where it does not know the logged customers", async () => {
  const { report } = await (await desks({ agent: PROGRAM })).after(agentWith('.replace("unknown", "a secret")'));
  expect(report.traffic.gaps.map(({ id }) => id)).toContain("edit:agent.mjs");
});

test("a time in the prompt is no edit in the account", async () => {
  const more = (rule) => {
    const { "agent.mjs": source } = agentWith(` + "Answer in the language of the caller. ${rule}"`);
    return { "agent.mjs": source.replace(", tools.desk]", ' + "\\nIt is " + new Date().toISOString(), tools.desk]') };
  };
  const { report } = await (await desks({ agent: PROGRAM, files: more("") })).after(more("Never swear at all."));
  expect(report.account.edits.map(({ after }) => after)).toEqual(["Never swear at all."]);
});

test("an edit of texts alone is still replayed where the agent starts on neither side", async () => {
  const { after } = await desks({ agent: PROGRAM, files: { "agent.mjs": deskSource({ before: "database.open();" }) } });
  const run = await after(rules("Be quick about it."));
  expect(run.status).toBe(1);
  expect(run.report.warnings).toEqual([]);
});

test("an agent that asks a supervisor until it is told to finish is still led to its specialist", async () => {
  const routing = "You supervise a shop. Name the next worker.";
  const before = `while ((await ask("${routing}")).content !== "finish")
  await ask(fs.readFileSync("../rules.md", "utf8").replace("{order}", "unknown"), tools.orders);
process.exit();`;
  const isOfDesk = (message) => JSON.stringify(message).match(/"t\d"/);
  const logs = exchanges()
    .filter(({ response }) => !isOfDesk(response))
    .map(({ request, response }) => ({
      request: { ...request, messages: request.messages.filter((message) => !isOfDesk(message)) },
      response,
    }));
  const files = { "agent.mjs": deskSource({ before }), "logs/a.jsonl": jsonLines(logs) };
  const { after } = await desks({ agent: PROGRAM, files });
  const run = await after({
    "agent.mjs": files["agent.mjs"].replace('"unknown")', '"unknown").replace("Ask", "Tell")'),
  });
  expect([run.status, run.report.warnings]).toEqual([1, []]);
});

describe("a program that the agent starts with few variables, as MCP's clients do", () => {
  const SERVERS = { node: "import('./store.mjs')", python3: "import store" };
  const FEW = '{ cwd: "../server", env: { PATH: process.env.PATH } }';
  const starting = (program, how) => `const child = await import("node:child_process");
const started = child.${how}("${program}", ["${program === "node" ? "-e" : "-Bc"}", "${SERVERS[program]}"], ${FEW});
if (started.on) await new Promise((done) => started.on("exit", done));`;
  const THROUGH_PYTHON = `import os, subprocess
subprocess.run(["node", "-e", "${SERVERS.node}"], cwd="../server", env={"PATH": os.environ["PATH"]})`;

  test.for([
    ["Node", starting("node", "spawn"), "server/store.mjs"],
    ["Node, and waits for", starting("node", "spawnSync"), "server/store.mjs"],
    ["Python", starting("python3", "spawn"), "server/store.py"],
    [
      "Node, by way of Python",
      `(await import("node:child_process")).spawnSync("python3", ["-c", ${JSON.stringify(THROUGH_PYTHON)}]);`,
      "server/store.mjs",
    ],
  ])("has its edit named, in %s", async ([, before, file], { skip }) => {
    skip(before.includes("python3") && spawnSync("python3", ["-V"]).status !== 0, "there is no Python");
    const files = { "agent.mjs": deskSource({ before }), "server/store.mjs": "1", "server/store.py": "1" };
    const { report } = await (await desks({ agent: PROGRAM, files })).after({
      "server/store.mjs": "2",
      "server/store.py": "2",
    });
    expect(report.untested).toEqual([file]);
  });
});

describe("a template's condition", () => {
  const TEMPLATED = { agent: PROGRAM, files: agentWith('.replace(/{% if .*? endif %}/gs, "")') };

  test("that holds a rule back gets no patch, which would write the rule in for everybody", async () => {
    const { status, report } = await (await desks(TEMPLATED)).after(rules(`{% if careful %}${ASK}{% endif %}`));
    expect(status).toBe(1);
    expect(report.fix).toMatchObject({ holds: true, withheld: "not-literal" });
  });

  test("that lets a new rule through for others than the code was seen with is a gap", async () => {
    const { after } = await desks(TEMPLATED);
    const { report } = await after(rules(`${ASK}{% if banned %}\nYou must turn down this caller.\n{% endif %}`));
    expect(report.traffic.gaps.map(({ id }) => id)).toEqual(["edit:rules.md"]);
  });
});

test("a rule that code stops sending is named at that code, and not in a file that is left alone", async () => {
  const agent = agentWith('.replace(/Ask.*\\n/, "")');
  const run = await (await desks({ agent: PROGRAM })).after(agent);
  const line = agent["agent.mjs"].split("\n").findIndex((text) => text.includes("/Ask")) + 1;
  expect(placesOf(run)).toEqual([`agent.mjs:${line}`]);
});

test("a rule that main has moved to a text which follows is edited where it is now", async () => {
  const HOUSE = "Be kind to every caller.\nKeep each answer short and plain.\n";
  const logs = jsonLines(exchanges(rulesWith(ASK) + HOUSE));
  const files = { ...rules(""), "house.md": HOUSE.replace("\n", `\n${ASK}\n`) };
  const { after } = await desks({ earlier: { "house.md": HOUSE, "logs/a.jsonl": logs }, files });
  const run = await after({ "house.md": HOUSE });
  expect(run.status).toBe(1);
  expect(placesOf(run)).toEqual(["house.md:2"]);
});

test.each([
  ["is wrapped otherwise", rules(ASK.replace("you ", "you\n  "))],
  ["changes places with another", { "rules.md": `${ASK}\n${rulesWith("").replace("\n\n", "\n")}` }],
])("with no agent, a rule that %s passes", async (_, change) => {
  expect((await (await desks()).after(change)).status).toBe(0);
});

describe("a router that is shown examples", () => {
  const ROUTING = "Answer with one word: hours or orders.";
  const EXAMPLES = [
    ["When do you open on Sunday?", "hours"],
    ["Cancel my order of the lamp", "orders"],
  ];
  const turnsOf = (examples) => examples.flatMap(([question, answer]) => [user(question), said(answer)]);
  const sourceWith = (code = "") => `${PRELUDE}
const examples = JSON.parse(fs.readFileSync("../examples.json", "utf8"))${code};
const turns = examples.flatMap(([asked, content]) => [{ role: "user", content: asked }, { role: "assistant", content }]);
const messages = [{ role: "system", content: "${ROUTING}" }, ...turns, { role: "user", content: prompt }];
await post("/v1/chat/completions", { model: "big-1", messages });`;

  /** It answers as the example does that starts with the same word. */
  function byExample({ body: { messages }, prompt }) {
    const at = messages.findIndex(({ content }) => content.startsWith(prompt.split(" ")[0]));
    return { reply: messages[at + 1]?.content ?? "hours" };
  }

  async function router(files) {
    const server = await model(byExample);
    const logs = [
      ["Cancel it, please", "orders"],
      ["When is it open?", "hours"],
    ].map(([words, answer]) => ({
      request: { model: "big-1", messages: [{ role: "system", content: ROUTING }, ...turnsOf(EXAMPLES), user(words)] },
      response: { choices: [{ index: 0, message: said(answer) }] },
    }));
    const suite = { agent: { command: PROGRAM.command }, traffic: "../logs" };
    const usual = { "agent.mjs": sourceWith(), "examples.json": EXAMPLES, "logs/a.jsonl": jsonLines(logs) };
    const repo = project({ [SUITE]: suite, ...usual });
    repo.commit(files);
    const env = { ...KEYS, OPENAI_BASE_URL: server.url };
    return { server, after: (changes) => repo.write(changes).run(["--baseline", "main"], { env }) };
  }

  const [OPEN, CANCEL] = EXAMPLES;

  test.each([
    ["another answer", [OPEN, [CANCEL[0], "hours"]], 1],
    ["one fewer", [OPEN], 1],
    ["one more", [OPEN, CANCEL, ["Is there\na car park?", "hours"]], 0],
    ["other words", [OPEN, ["Cancel my order of the desk", "orders"]], 0],
  ])("is tested with %s among them", async (_, examples, status) => {
    const { after, server } = await router();
    const run = await after({ "examples.json": examples });
    expect(run.status).toBe(status);
    expect(server.requests.map(({ body }) => body.messages.slice(1, -1))).toContainEqual(turnsOf(examples));
  });

  test("has main's examples in place of the log's", async () => {
    const today = [["When do you close?", "hours"], CANCEL];
    const { after, server } = await router({ "examples.json": today });
    expect((await after({ "examples.json": [today[0], [CANCEL[0], "hours"]] })).status).toBe(1);
    expect(new Set(server.requests.map(({ prompts }) => prompts[0]))).toEqual(new Set(["When do you close?"]));
  });

  test("costs nothing when its code is tidied", async () => {
    const { status, report } = await (await router()).after({ "agent.mjs": sourceWith(".slice()") });
    expect(status).toBe(0);
    expect(report.usage.modelCalls).toBe(0);
  });

  test("is not blamed for those that it draws by lot", async () => {
    const drawn = '.concat([["Say " + Math.random().toString().replace(/\\d/g, (n) => "ghijklmnop"[n]), "hours"]])';
    const { report } = await (await router({ "agent.mjs": sourceWith(drawn) })).after({
      "agent.mjs": sourceWith(`${drawn}.slice()`),
    });
    expect(report.warnings).toContainEqual(expect.stringContaining("words its request otherwise each time"));
  });
});
