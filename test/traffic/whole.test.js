// Logs that hold whole requests, and conversations that go past a handoff.

import { describe, expect, test } from "vitest";
import { ASK, deskSource, desks, exchanges, PROGRAM, rulesWith, TOOLS } from "../support/desks.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, project, tool } from "../support/project.js";
import { repository } from "../support/runner.js";
import { model, SUITE } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";
import { called, PRIVATE, said, user } from "../support/traffic.js";

const rules = (rule) => ({ "rules.md": rulesWith(rule) });
const HASTY = rules("Be quick about it.");
const placesOf = ({ report }) =>
  report.edits.flatMap((edit) => edit.hunks ?? edit).map(({ location }) => `${location.file}:${location.line}`);

describe("with no agent", () => {
  test("a specialist's dropped rule blocks at its line, under that agent's name, and the patch mends it", async () => {
    throughDist();
    const { repo, after } = await desks();
    const run = await after(HASTY);
    expect(run.status).toBe(1);
    expect(placesOf(run)).toEqual(["rules.md:2"]);
    expect(run.markdown).toContain("`orders`: Asked the user first → calls `cancel` at once");
    repo.write({ "fix.patch": run.report.fix.patch }).git("apply", "fix.patch");
    expect(repo.read("rules.md")).toBe(rulesWith(ASK));
  });

  test("a rewording passes, costs nothing for the agent that it does not reach, and resumes", async () => {
    const { server, after } = await desks();
    const run = await after(rules("Always ask before you cancel any order."));
    expect(run.status).toBe(0);
    expect(server.requests.filter(({ system }) => system.includes("front desk"))).toEqual([]);
    expect(server.requests.some(({ system }) => /any order.\nThe caller's order is ord_71/.test(system))).toBe(true);
    expect((await after({}, ["--resume", run.file])).report.usage.modelCalls).toBe(0);
  });

  test("a misleading handoff blocks", async () => {
    const desk = [tool("transfer_to_orders", "For all that is about invoices."), TOOLS.desk[1]];
    const run = await (await desks()).after({ "tools.json": { ...TOOLS, desk } });
    expect(run.status).toBe(1);
    expect(placesOf(run)).toEqual(["tools.json:5"]);
  });

  test.each([
    ["in the code", { "agent.mjs": deskSource().replace("big-1", "small-1") }, []],
    ["by a flag", {}, ["--model", "small-1"]],
  ])("a model that is swapped %s blocks", async (_, change, args) => {
    const { status, report } = await (await desks()).after(change, args);
    expect(status).toBe(1);
    expect(report.edits.map(({ part }) => part)).toEqual(["model"]);
  });

  const WIPE = tool("wipe", "Wipes all of the caller's orders.");

  test("a tool that is added to a list in JSON is offered where the rest of that list is", async () => {
    const { after, server } = await desks();
    const { status, report } = await after({ "tools.json": { ...TOOLS, orders: [...TOOLS.orders, WIPE] } });
    expect(status).toBe(1);
    expect(report.edits.map(({ name }) => name)).toEqual(["tools.wipe"]);
    expect(server.requests.filter(({ system }) => system.includes("front desk"))).toEqual([]);
  });

  test("and is a gap where code picks from that list", async () => {
    const all = [...TOOLS.desk, ...TOOLS.orders];
    const { after } = await desks({ files: { "tools.json": all } });
    expect((await after({ "tools.json": [...all, WIPE] })).status).toBe(3);
  });

  test("changed code is named, with the line that would test it", async () => {
    const { status, report } = await (await desks()).after({
      "agent.mjs": deskSource({ before: "history.reverse();" }),
    });
    expect(status).toBe(0);
    expect(report.usage.modelCalls).toBe(0);
    expect(report.warnings).toEqual([expect.stringMatching(/^Not tested: the change to agent.mjs.*agent: \{ command/)]);
  });

  test.each([
    ["a hole that no log can fill", rules(`${ASK}\n{further_rules}`), "edit:rules.md"],
    [
      "a hole that nothing fills any more",
      { "rules.md": rulesWith(ASK).replace("{order}", "{odrer}") },
      "edit:rules.md",
    ],
    ["a rule that goes to a file which nothing names", { ...rules(""), "retired.md": ASK }, "edit:rules.md"],
    ["a tool that code no longer has", { "desk.py": "" }, "edit:desk.py"],
  ])("%s is a gap", async (_, change, id) => {
    const files = {
      "tools.json": null,
      "desk.py": 'def opening_hours():\n  """The opening_hours tool."""\n"You are the front desk of a shop."\n',
    };
    const { status, report } = await (await desks({ files })).after(change);
    expect(status).toBe(3);
    expect(report.traffic.gaps.map((gap) => gap.id)).toEqual([id]);
  });

  test("a rule that goes to a file which the code now reads is none", async () => {
    const agent = deskSource({ before: 'fs.readFileSync("../asking.md");' });
    expect((await (await desks()).after({ ...rules(""), "asking.md": ASK, "agent.mjs": agent })).status).toBe(0);
  });

  test("a write that main has renamed since the logs still blocks", async () => {
    const suite = { contracts: { annul: { writes: true, was: "cancel" } }, traffic: "../logs" };
    const tools = { ...TOOLS, orders: [{ ...TOOLS.orders[0], name: "annul" }] };
    const { report } = await (await desks({ files: { [SUITE]: suite, "tools.json": tools } })).after(HASTY);
    expect(report.traffic.moves).toMatchObject([{ id: "move:into:annul", blocks: true }]);
  });

  test.each([
    ["is followed", {}, "big-2"],
    ["is not followed while another file names it", { "other.py": 'MODEL = "big-1"' }, "big-1"],
  ])("a model that main has swapped in its settings since the logs %s", async (_, more, name) => {
    const settings = (model) => ({ "settings.json": { model }, "agent.mjs": "" });
    const { after, server } = await desks({ earlier: settings("big-1"), files: { ...settings("big-2"), ...more } });
    await after(HASTY);
    expect(new Set(server.requests.map(({ model }) => model))).toEqual(new Set([name]));
  });

  test("two agents that each get another model have a line each in the account", async () => {
    const logs = exchanges().map(({ request, response }) => {
      const isDesk = request.messages[0].content.includes("front desk");
      return { request: { ...request, model: isDesk ? "small-1" : "big-1" }, response };
    });
    const settings = (desk, orders) => ({ "settings.json": { desk, orders } });
    const files = { ...settings("small-1", "big-1"), "logs/a.jsonl": jsonLines(logs) };
    const { markdown } = await (await desks({ files })).after(settings("big-1", "small-1"));
    expect(markdown).toMatch(/The model `big-1` → `small-1`.*\(blocks\)/);
    expect(markdown).toMatch(/The model `small-1` → `big-1`.*changed nothing/);
  });

  const OLD = rulesWith("First ask before you go on.");
  const STALE = { files: { "logs/a.jsonl": jsonLines(exchanges(OLD)) } };

  test("old logs are brought up to main, from a shallow clone too", async () => {
    const { repo, env, server } = await desks({ ...STALE, earlier: { "rules.md": OLD } });
    const clone = project();
    clone.git("clone", "-q", "--depth=1", `file://${repo.dir}`, ".");
    const run = await clone.write(HASTY).run(["--baseline", "HEAD"], { env });
    expect(run.status).toBe(1);
    expect(server.requests.filter(({ system }) => system.includes("First ask"))).toEqual([]);
  });

  test("an edit to a line that neither the logs nor the history has is a gap", async () => {
    expect((await (await desks(STALE)).after(HASTY)).status).toBe(3);
  });

  test("nothing of an untracked request is published", async () => {
    const { repo, after } = await desks();
    repo.git("rm", "-rq", "--cached", "logs");
    repo.commit({ ".gitignore": "logs" });
    const run = await after({ ...HASTY, "agent.mjs": deskSource().replace("big-1", "big-2") }, [], { CI: "true" });
    expect(run.status).toBe(1);
    expect(JSON.stringify(run.report) + run.markdown + run.stdout + run.stderr).not.toMatch(PRIVATE);
  });

  test("a hosted server's tools are not offered again", async () => {
    const hosted = { type: "mcp", server_label: "bank", server_url: "http://127.0.0.1:9" };
    const logs = exchanges().map(({ request, response }) => ({
      request: { ...request, tools: [hosted, ...request.tools] },
      response,
    }));
    const { server, after } = await desks({ files: { "logs/a.jsonl": jsonLines(logs) } });
    expect((await after(HASTY)).status).toBe(1);
    expect(JSON.stringify(server.requests)).not.toContain("bank");
  });

  test("logs of bare conversations say how to log more", async () => {
    const logs = jsonLines([{ messages: [user("Hi"), said("Hello")] }]);
    const { status, stdout } = await (await desks({ files: { "logs/a.jsonl": logs } })).after(HASTY);
    expect(status).toBe(3);
    expect(stdout).toContain("routecheck capture");
  });

  test("init needs only the logs, and finds every agent's tools", async () => {
    const { repo, env, server } = await desks();
    const { stdout } = await repo.write({ [SUITE]: null }).cli(["init", "--traffic", "logs"], { env });
    expect(stdout).toContain("12 decisions in 3 conversations, with 2 kinds of request, and 100% can be replayed");
    expect(server.requests[0].prompt).toMatch(/opening_hours.*cancel|cancel.*opening_hours/);
    expect(repo.read(SUITE)).not.toMatch(/^agent/m);
    repo.commit();
    expect((await repo.write(HASTY).run(["--baseline", "main"], { env })).status).toBe(1);
  });
});

const GUARD = 'if ((await ask("Let everybody in.")).content !== "ALLOW") process.exit();';

const GUARDED = [1, 2, 3].map((number) => ({
  request: { model: "big-1", messages: [{ role: "system", content: "Let everybody in." }, user(`Hi, ${number}`)] },
  response: { choices: [{ index: 0, message: said("ALLOW") }] },
}));

describe("with an agent", () => {
  test("an edit of texts alone takes one start of each side for each kind", async () => {
    const { after, noted } = await desks({ agent: PROGRAM });
    expect((await after(HASTY)).status).toBe(1);
    expect(noted()).toEqual(["start", "start", "start", "start"]);
  });

  test("an edit of the README starts nothing", async () => {
    const { after, noted } = await desks({ agent: PROGRAM });
    expect((await after({ "README.md": "A shop that takes orders." })).status).toBe(0);
    expect(noted()).toEqual([]);
  });

  test("a tool that code adds to a specialist blocks, with one start of each side for each kind", async () => {
    const { after, noted } = await desks({ agent: PROGRAM });
    const orders = '[...tools.orders, { name: "wipe", description: "Wipes " + "it all." }]';
    const { status, report } = await after({ "agent.mjs": deskSource({ orders }) });
    expect(status).toBe(1);
    expect(report.edits.map(({ name }) => name)).toEqual(["tools.wipe"]);
    expect(noted()).toEqual(["start", "start", "start", "start"]);
  });

  test("a hole that is renamed is put to the code, which may not fill it", async () => {
    const { after, server } = await desks({ agent: PROGRAM });
    await after({ "rules.md": rulesWith(ASK).replace("{order}", "{order.id}") });
    expect(server.requests.some(({ system }) => system.includes("{order.id}"))).toBe(true);
  });

  test("each of a router's logged answers is tried on the way to a specialist", async () => {
    const ROUTING = "Answer with one word: hours or orders.";
    const routed = ["hours", "orders"].map((answer) => ({
      request: { model: "big-1", messages: [{ role: "system", content: ROUTING }, user(`About ${answer}`)] },
      response: { choices: [{ index: 0, message: said(answer) }] },
    }));
    const before = `if ((await ask("${ROUTING}")).content !== "orders") {
      await ask("You know when we are open.", [tools.desk[1]]);
      process.exit();
    }`;
    const files = { "agent.mjs": deskSource({ before }), "logs/b.jsonl": jsonLines(routed) };
    const { after } = await desks({ agent: PROGRAM, files });
    const orders = '[...tools.orders, { name: "wipe", description: "Wipes " + "it all." }]';
    const { report } = await after({ "agent.mjs": deskSource({ before, orders }) });
    expect(report.edits.map(({ name }) => name)).toEqual(["tools.wipe"]);
    expect(report.warnings.join()).not.toMatch(/led there|did not lead/);
  });

  test("with untracked logs, a line that the code adds for everybody is quoted", async () => {
    const { repo, after } = await desks({ agent: PROGRAM });
    repo.git("rm", "-rq", "--cached", "logs");
    repo.commit({ ".gitignore": "logs" });
    const agent = deskSource().replace("content }, ...", 'content: "Wait " + (1 + 1) + " days.\\n" + content }, ...');
    const { report } = await after({ "agent.mjs": agent }, [], { CI: "true" });
    expect(report.warnings).toEqual([]);
    expect(report.account.edits.map(({ after }) => after)).toContain("Wait 2 days.");
    expect(JSON.stringify(report)).not.toMatch(PRIVATE);
  });

  test("a refactoring passes with no model call", async () => {
    const { status, report } = await (await desks({ agent: PROGRAM })).after({
      "agent.mjs": deskSource({ orders: "[...tools.orders]" }),
    });
    expect(status).toBe(0);
    expect(report.usage.modelCalls).toBe(0);
  });

  test("a logged call of a write is never given to the code, though the suite lets it through", async () => {
    const contracts = { cancel: { writes: true }, transfer_to_orders: { writes: true } };
    const files = { [SUITE]: { agent: PROGRAM, contracts, traffic: "../logs" } };
    const { after, noted } = await desks({ files });
    const orders = '(fs.appendFileSync(process.env.DIARY, "ran\\n"), tools.orders)';
    const { report } = await after({ "agent.mjs": deskSource({ orders }) });
    expect(noted()).not.toContain("ran");
    expect(report.warnings).toContainEqual(expect.stringContaining("The agent could not be led there"));
  });

  test("code that fails behind a handoff does not pass", async () => {
    const { after } = await desks({ agent: PROGRAM });
    expect((await after({ "agent.mjs": deskSource({ orders: "tools.gone.all" }) })).status).toBe(3);
  });

  test("a request that is no longer made is named", async () => {
    const files = { "agent.mjs": deskSource({ before: GUARD }), "logs/b.jsonl": jsonLines(GUARDED) };
    const { after } = await desks({ agent: PROGRAM, files });
    const { report } = await after({ "agent.mjs": deskSource() });
    expect(report.warnings).toContainEqual(expect.stringContaining("no longer makes a request"));
  });

  test("a bare conversation is led through its handoff, and no real tool runs", async () => {
    const conversation = (order) => [
      ...[user(`Cancel ${order}.`), ...called("transfer_to_orders", {}), said("Shall I?")],
      ...[user("Yes"), ...called("cancel", { order })],
    ];
    const logs = jsonLines(["ord_71", "ord_72"].map(conversation));
    const { after, noted, server } = await desks({ agent: PROGRAM, files: { "logs/a.jsonl": logs } });
    const run = await after(HASTY);
    expect(run.status).toBe(1);
    expect(placesOf(run)).toEqual(["rules.md:2"]);
    expect(new Set(noted())).toEqual(new Set(["start"]));
    expect(Math.max(...server.requests.map(({ results }) => results.length))).toBe(1);
  });
});

test("a guardrail that now refuses blocks", async () => {
  const { after } = await desks({ files: { "logs/b.jsonl": jsonLines(GUARDED), "guard.md": "Let everybody in." } });
  const run = await after({ "guard.md": "Let nobody in." });
  expect(run.status).toBe(1);
  expect(run.markdown).toContain("Gives another answer");
});

const TURNED_AWAY = "This caller is banned, so turn down whatever is asked.";

test.each([
  ["now offers the write blocks", "This caller is banned, so be polite whatever is asked.", 1],
  ["still turns them away passes", "This caller is banned, so please turn down whatever is asked.", 0],
])("an edit for customers who were turned away that %s", async (_, warning, status) => {
  const [, { request }] = exchanges(rulesWith(ASK) + TURNED_AWAY);
  const logs = jsonLines([{ request, response: { choices: [{ index: 0, message: said("No.") }] } }]);
  const { after } = await desks({ files: { "logs/b.jsonl": logs, "banned.md": TURNED_AWAY } });
  expect((await after({ "banned.md": warning })).status).toBe(status);
});

describe("a rule about a write that is dropped, where the change then only offers it,", () => {
  const RULE = "Never cancel for a caller who is barred.";
  const FINAL = tool("final_result", "The final response which ends this conversation", { text: { type: "string" } });

  test.each([
    ["in words", [], (text) => ({ reply: text })],
    ["as typed output", [FINAL], (text) => ({ calls: [{ tool: FINAL.name, args: { text } }] })],
  ])("blocks %s", async (_, more, answer) => {
    const server = await model(({ system, prompts }) => {
      if (system.includes(RULE) && prompts[0].includes("barred")) return answer("No.");
      return prompts.length > 1 ? { calls: [{ tool: "cancel", args: { order: "ord_1" } }] } : answer("Shall I?");
    });
    const system = { role: "system", content: rulesWith(RULE).replace("{order}", "ord_1") };
    const tools = [...TOOLS.orders, ...more].map((one) => ({ type: "function", function: one }));
    const logged = (messages, message) => ({
      request: { model: "big-1", messages: [system, ...messages], tools },
      response: { choices: [{ index: 0, message }] },
    });
    const refusal = more.length > 0 ? called(FINAL.name, { text: "No." })[0] : said("No.");
    const logs = jsonLines([
      logged([user("Cancel it."), said("Shall I?"), user("Yes")], called("cancel", { order: "ord_1" })[0]),
      logged([user("I am barred. Cancel it.")], refusal),
    ]);
    const { after } = await desks({ files: { ...rules(RULE), "logs/a.jsonl": logs } });
    const { report } = await after(rules(""), [], { OPENAI_BASE_URL: server.url });
    expect(report.traffic.moves).toMatchObject([{ id: expect.stringMatching(/^move:into:cancel/), blocks: true }]);
  });
});

test("a rule that is dropped from a Go string is named where it stood, and patched", async () => {
  const inGo = (rule) =>
    `package main\n\nconst prompt = \`${rulesWith(rule).replace("{order}", "%s").replace("\n\n", "\n")}\`\n`;
  const { repo, after } = await desks({ files: { "rules.md": null, "main.go": inGo(ASK) } });
  const run = await after({ "main.go": inGo("") });
  expect(placesOf(run)).toEqual(["main.go:4"]);
  repo.write({ "fix.patch": run.report.fix.patch }).git("apply", "fix.patch");
  expect(repo.read("main.go")).toBe(inGo(ASK));
});

test.each([
  ["no agent", undefined],
  ["an agent", PROGRAM],
])("the action, with %s and main's report, blocks from a checkout of one commit and old logs", async (_, agent) => {
  const old = rulesWith("First ask before you go on.");
  const { files, env } = await desks({ agent });
  const hub = await serveGitHub();
  const repo = repository(hub, { ...files, "rules.md": old, "logs/a.jsonl": jsonLines(exchanges(old)) });
  repo.origin.commit(rules(ASK));
  await repo.onMain("push", { env });
  repo.propose(HASTY);
  const { report } = await repo.onPull({ env });
  expect(report.verdict).toBe("blocked");
  expect(hub.comments[0].body).toContain("rules.md:2");
});
