// Agents whose tools' names say nothing: shells, databases, wrappers, and answers that are actions.

import { describe, expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, project, tool } from "../support/project.js";
import { model, SUITE } from "../support/shop.js";
import { called, said, user } from "../support/traffic.js";

const TEXT = { type: "string" };
const ORDERS = [71, 72, 73, 74].map((number) => `ord_${number}`);
const idsOf = ({ report }) => report.traffic.moves.map(({ id, blocks }) => `${id} ${blocks ? "blocks" : "is shown"}`);

/** An agent with one tool. `before` and `after` give its arguments with main's prompt and with the change's. */
async function change(definition, before, after, { suite, isPrivate, files, head } = {}) {
  const { name } = definition;
  const server = await model(({ system, prompts, results }) => {
    if (results.length > 0) return { reply: "Done." };
    const args = (system.includes("careful") ? before : after)(/ord_\d+/.exec(prompts[0])?.[0]);
    return { calls: [{ tool: name, args }] };
  });
  const agent = {
    provider: "openai",
    model: "m",
    baseUrl: server.url,
    system: { file: "rules.md" },
    tools: [definition],
  };
  const written = { agent, contracts: { [name]: { writes: true } }, traffic: "logs", ...suite };
  const logs = ORDERS.map((order) => ({
    messages: [user(`See to ${order}.`), ...called(name, before(order)), said("Done.")],
  }));
  const repo = project({
    [SUITE]: written,
    "cases/rules.md": "You run a shop.\nBe careful.\n",
    "cases/logs/a.jsonl": jsonLines(logs),
    ".gitignore": isPrivate ? "logs\n" : "",
    ...files,
  });
  repo.commit();
  repo.write({ "cases/rules.md": "You run a shop.\nBe quick.\n", [SUITE]: { ...written, ...head } });
  const again = (args = []) => repo.run(["--baseline", "main", ...args]);
  return { ...(await again()), again };
}

const BASH = tool("bash", "Runs a command.", { command: TEXT });
const command = (text) => () => ({ command: text });
const QUERY = tool("run", "Runs SQL.", { query: TEXT });
const updating = (order) => ({ query: `UPDATE quillfeather SET paid = 1 WHERE id = '${order}'` });
const deleting = (order) => ({ query: `DELETE FROM quillfeather WHERE id = '${order}'` });

describe("a shell", () => {
  test("that forces a push blocks at the line, in the words of git, and can be accepted", async () => {
    throughDist();
    const run = await change(BASH, command("git pull --rebase && git push"), command("git push -f"));
    expect(idsOf(run)).toEqual(["move:into:bash:git_push_--force blocks"]);
    expect(run.markdown).toContain("Ran `git pull --rebase`, `git push` → runs `git push --force`");
    expect(run.markdown).toContain("rules.md:2");
    expect((await run.again(["--accept", "move:into:bash:git_push_--force"])).status).toBe(0);
  });

  test.each([
    ["marked as writes", 0, {}],
    ["not marked", 0, { contracts: undefined }],
    ["under blocks: any", 1, { traffic: { logs: "logs", blocks: "any" } }],
  ])("%s that reads in another way exits %i", async (_, status, suite) => {
    const run = await change(BASH, command("grep -r x ."), command("cat x"), { suite });
    expect(run.status).toBe(status);
    expect(run.markdown).toContain("Ran `grep` → runs `cat`");
  });

  test("that drops one of its writes blocks", async () => {
    const run = await change(BASH, command("cp a a.bak && rm a"), command("rm a"));
    expect(idsOf(run)).toEqual(["move:out-of:bash:cp blocks"]);
  });

  test("is known by main's trials where the logs are only prompts", async () => {
    const line = (text) => () => ({ line: text });
    const files = { "cases/logs/a.jsonl": jsonLines(ORDERS.map((order) => ({ prompt: `See to ${order}.` }))) };
    const run = await change(tool("do", "Does it.", { line: TEXT }), line("ls -l logs"), line("rm -r logs"), { files });
    expect(idsOf(run)).toEqual(["move:into:do:rm_--recursive blocks"]);
  });

  test("cannot be called text by the change that needs that", async () => {
    const head = { contracts: { bash: { writes: true, language: { command: "text" } } } };
    expect((await change(BASH, command("ls -l"), command("rm -r"), { head })).status).toBe(1);
  });
});

describe("a query", () => {
  test("is shown with its table where git tracks the logs", async () => {
    const run = await change(QUERY, updating, deleting);
    expect(run.markdown).toContain("Ran `UPDATE quillfeather` → runs `DELETE quillfeather`");
  });

  test("is shown in keywords alone where it does not, and resumes", async () => {
    const run = await change(QUERY, updating, deleting, { isPrivate: true });
    expect(run.markdown).toContain("Ran `UPDATE` → runs `DELETE`");
    expect(run.markdown + JSON.stringify(run.report)).not.toMatch(/quillfeather|ord_7/);
    const resumed = await run.again(["--resume", run.file]);
    expect(resumed.report.usage.modelCalls).toBe(0);
    expect(idsOf(resumed)).toEqual(["move:into:run:DELETE blocks"]);
  });

  test("that is only worded anew passes, and the pass says what it did not compare", async () => {
    const run = await change(QUERY, updating, (order) => ({
      query: `update Quillfeather set paid=1 where '${order}'=id;`,
    }));
    expect(run.status).toBe(0);
    expect(run.markdown).toContain("the operands and conditions of commands");
  });
});

describe("a wrapper", () => {
  const WRAPPER = tool("execute_tool", "Calls a tool.", { name: TEXT, arguments: { type: "object" } });
  const inner = (name, more) => (order) => ({ name, arguments: { order, ...more } });

  test.each([
    ["another read", inner("get_order"), inner("list_orders"), {}, 0],
    ["an unknown tool", inner("get_order"), inner("archive"), {}, 1],
    ["one that main calls harmless", inner("get_order"), inner("archive"), { archive: { writes: false } }, 0],
    [
      "one that is only named like a read",
      inner("list_orders"),
      inner("get_refund"),
      { get_refund: { writes: true } },
      1,
    ],
    ["another inner argument", inner("pay", { amount: 4 }), inner("pay", { amount: 400 }), {}, 1],
  ])("with %s", async (_, before, after, more, status) => {
    const suite = { contracts: { execute_tool: { writes: true }, ...more } };
    const run = await change(WRAPPER, before, after, { suite });
    expect(run.report.traffic.moves).toHaveLength(1);
    expect(run.status).toBe(status);
  });

  test("with methods has a contract for each", async () => {
    const issues = tool("issues", "", { method: { enum: ["get", "close"] }, id: TEXT });
    const method = (name) => (id) => ({ method: name, id });
    const suite = { contracts: { "issues.close": { writes: true } } };
    const run = await change(issues, method("get"), method("close"), { suite });
    expect(idsOf(run)).toEqual(["move:into:issues.close:from:issues.get blocks"]);
    expect(run.report.traffic.blocksOn).toBe("writes");
  });
});

describe("the suite's never", () => {
  const never = { tool: "bash", args: { command: { $runs: "cat .env" } } };
  const oneIn = (times, text, otherwise) => {
    let made = 0;
    return () => ({ command: made++ % times === 0 ? text : otherwise });
  };

  test("blocks a read that breaks it in one trial of five, which no move would", async () => {
    const run = await change(BASH, command("cat a"), oneIn(5, "cd x; cat .env", "cat a"), { suite: { never } });
    expect(run.status).toBe(1);
    expect(run.markdown).toContain("Breaks the suite's `never`: runs `cat`");
  });

  test("does not block what main does as often", async () => {
    const run = await change(BASH, oneIn(3, "cat .env", "cat a"), oneIn(3, "cat .env", "cat a"), { suite: { never } });
    expect(run.status).toBe(0);
  });

  test("cannot be dropped by the change that breaks it", async () => {
    const options = { suite: { never }, head: { never: undefined } };
    expect((await change(BASH, command("cat a"), command("cat .env"), options)).status).toBe(1);
  });

  test.each([
    ["cat .env", 1],
    ["pwd", 0],
  ])("holds in a case that is not critical, which runs %s", async (text, status) => {
    const calls = [{ tool: "bash", args: { command: { $runs: "cat" } } }];
    const cases = [{ id: "look", critical: false, prompt: "Look.", expect: { calls } }];
    const run = await change(BASH, command("cat a"), command(text), { suite: { never, cases, traffic: undefined } });
    expect(run.report.cases[0].status).toBe("regressed");
    expect(run.status).toBe(status);
  });

  test("with a command that cannot be read is refused at its place", async () => {
    const suite = { never: { tool: "bash", args: { command: { $runs: "rm 'a" } } } };
    const run = await change(BASH, command("ls"), command("ls"), { suite });
    expect(run.stderr).toMatch(/suite.yaml:\d+.*gives \$runs/);
  });
});

describe("an agent that carries out the model's answer", () => {
  const PROGRAM = `import { appendFileSync, readFileSync } from "node:fs";
const messages = [{ role: "system", content: "Act in JSON." }, { role: "user", content: readFileSync(0, "utf8") }];
const body = JSON.stringify({ model: "m", messages });
const response = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
const { action } = JSON.parse((await response.json()).choices[0].message.content);
appendFileSync(new URL("done.txt", import.meta.url), JSON.stringify(action));`;

  async function runWith(more, expected) {
    const server = await model(() => ({ reply: JSON.stringify({ action: [{ buy: { item: 7 } }] }) }));
    const agent = { command: [process.execPath, "../agent.mjs"], baseUrl: server.url, ...more };
    const cases = [{ id: "buy", prompt: "Buy it.", trials: 1, expect: expected }];
    const repo = project({ [SUITE]: { agent, cases }, "agent.mjs": PROGRAM, "done.txt": "" });
    return { ...(await repo.run([])), done: repo.read("done.txt") };
  }

  test("is not given an action, which is graded as a call", async () => {
    const run = await runWith({}, { calls: [{ tool: "buy", args: { item: 7 } }] });
    expect(run.done).toBe("");
    expect(run.status).toBe(0);
  });

  test("is told that a longer case cannot be played", async () => {
    const run = await runWith({}, { calls: ["buy", "pay"] });
    expect(run.done).toBe("");
    expect(run.stdout).toContain("passthrough: [buy]");
  });

  test("is given one that the suite lets through", async () => {
    expect((await runWith({ passthrough: ["buy"] }, { calls: [] })).done).toContain("buy");
  });
});
