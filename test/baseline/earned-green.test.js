import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

const QUICK = { effort: "quick" };
const byPrompt = (asked) =>
  asked.system.includes("refund") && !asked.results.length ? "refund" : byDescription(asked);
const ownCode = (server, agent, cases = [firstMove("search")]) => ({
  ...QUICK,
  agent: { ...COMMAND, baseUrl: server.url, ...agent },
  cases,
});

/** Commits main, and gives the flag that compares with it. */
async function mainOf(repo, files, isStored, options) {
  const commit = repo.commit(files);
  return ["--baseline", isStored ? (await repo.run([], options)).file : commit];
}

describe("a workflow's variables", () => {
  const workflow = (env) => ({
    ".github/workflows/routing.yml": { jobs: { routing: { steps: [{ uses: "acme/routecheck@v1", env }] } } },
  });
  const byModel = () => model((asked) => (asked.model === "large" ? byDescription(asked) : "refund"));
  const suiteOn = (server) => ({ [SUITE]: shop(server, { model: "${MODEL}" }, QUICK) });
  const withSmall = { env: { ...KEYS, MODEL: "small" } };

  test("are main's own on the baseline", async () => {
    const repo = project();
    const flags = await mainOf(repo, { ...suiteOn(await byModel()), ...workflow({ MODEL: "large" }) });
    const { status, cases } = await repo.write(workflow({ MODEL: "small" })).run(flags, withSmall);
    expect([status, cases.search.causes]).toEqual([1, ["model"]]);
  });

  test("are named as not tested where the run was not given them", async () => {
    const repo = project();
    const flags = await mainOf(repo, { ...suiteOn(await byModel()), ...workflow({ MODEL: "large" }) });
    const { stdout } = await repo.write(workflow({ MODEL: "small" })).run(flags, { env: { MODEL: "large" } });
    expect([stdout.includes("untouched"), stdout]).toEqual([false, expect.stringContaining("new value of MODEL")]);
  });

  test("leave the run inconclusive where main's value cannot be had", async () => {
    const repo = project();
    const flags = await mainOf(repo, { ...suiteOn(await byModel()), ...workflow({ MODEL: "${{ vars.LARGE }}" }) });
    const { status, cases } = await repo.write(workflow({ MODEL: "small" })).run(flags, withSmall);
    expect([status, cases.search.reason]).toEqual([3, expect.stringContaining("MODEL of the change's workflow")]);
  });
});

describe.each([false, true])("code that handles results (stored: %s)", (isStored) => {
  const twoSteps = () => model(({ results }) => ["lookup", "refund"][results.length] ?? { reply: "Done." });
  const cases = [{ id: "both", prompt: "Refund it", trials: 1, expect: { calls: ["lookup", "refund"] } }];
  const broken = { "cases/agent.mjs": agentSource({ onCall: "break;" }) };

  test("is named as not tested where no tool may run, and a README is not", async () => {
    throughDist();
    const repo = project();
    const flags = await mainOf(
      repo,
      { "cases/agent.mjs": agentSource(), [SUITE]: ownCode(await twoSteps(), {}, cases) },
      isStored,
    );
    expect((await repo.write({ "README.md": "Hello" }).run(flags)).markdown).toContain("untouched");
    const { markdown, report } = await repo.write(broken).run(flags);
    expect(report.untested).toEqual(["cases/agent.mjs"]);
    expect(markdown).toMatch(/passthrough: \\?\[lookup/);
    expect(markdown).not.toContain("untouched");
  });

  test("costs nothing while it sends the same, and is blocked once it does not", async () => {
    const [repo, server] = [project(), await twoSteps()];
    const files = { "cases/agent.mjs": agentSource(), [SUITE]: ownCode(server, { passthrough: ["lookup"] }, cases) };
    const flags = await mainOf(repo, files, isStored);
    const same = await repo.write({ "scripts/other.js": "// elsewhere" }).run(flags, { env: {} });
    expect([same.status, same.report.usage.modelCalls]).toEqual([0, 0]);
    expect((await repo.write(broken).run(flags)).cases.both.status).toBe("regressed");
    const loosened = await repo.write({ [SUITE]: ownCode(server, {}, cases) }).run(flags);
    expect([loosened.status, loosened.cases.both.status]).toEqual([1, "weakened"]);
  });
});

test("a listed tool tests nothing in a case that stops before it runs, and the advice says so", async () => {
  const [repo, server] = [project(), await model(byDescription)];
  const suite = (more) => ({
    [SUITE]: ownCode(server, { passthrough: ["search"] }, [firstMove("search", { trials: 1, ...more })]),
  });
  const broken = { "cases/agent.mjs": agentSource({ onCall: "throw 1;" }) };
  const flags = await mainOf(repo, { "cases/agent.mjs": agentSource(), ...suite() }, true);
  expect((await repo.write(broken).run(flags)).report.warnings.join()).toContain("give the case search turns: 2");
  expect((await repo.write(suite({ turns: 2 })).run(flags)).status).toBe(3);
});

test.each([
  ["a prompt with a document's name", "agent", "Be kind.", "Always refund."],
  ["an example of an id", "harness", "Quote request id search_100200300.", "Quote request id refund_100200300."],
])("an edit to %s is tested", async (_, loop, before, after) => {
  const [repo, server, file] = [project(), await model(byPrompt), "cases/prompts/security.md"];
  const system = 'fs.readdirSync("prompts").map((name) => fs.readFileSync("prompts/" + name, "utf8")).join()';
  const suite = ownCode(server, { loop, files: "agent.mjs" });
  const flags = await mainOf(repo, { [file]: before, "cases/agent.mjs": agentSource({ system }), [SUITE]: suite });
  expect((await repo.write({ [file]: after }).run(flags)).status).toBe(1);
});

const builtAgent = (server) => ({
  ".gitignore": "out\n",
  "cases/build.mjs": 'import fs from "node:fs"; fs.cpSync("src", "out", { recursive: true });',
  "cases/src/agent.mjs": agentSource(),
  [SUITE]: ownCode(server, {
    command: [process.execPath, "out/agent.mjs"],
    setup: [[process.execPath, "build.mjs"]],
  }),
});

test("a build of older source is inconclusive, and one that the edit would not change is not", async () => {
  const [repo, server] = [project(), await model(byPrompt)];
  const flags = await mainOf(repo, builtAgent(server));
  execFileSync(process.execPath, ["build.mjs"], { cwd: repo.path("cases") });
  expect((await repo.write({ "notes.js": "// later" }).run(flags)).status).toBe(0);
  const { status, report } = await repo
    .write({ "cases/src/agent.mjs": agentSource({ system: '"refund"' }) })
    .run(flags);
  expect([status, report.incomplete]).toEqual([3, expect.stringContaining("cases/out/agent.mjs")]);
});

test("a build of older source is found, and left as it is, where the baseline is HEAD itself", async () => {
  const [repo, server] = [project(), await model(byPrompt)];
  // Unlike cpSync, this writes through a link, as compilers do.
  const build =
    'import fs from "node:fs"; fs.mkdirSync("out", { recursive: true }); fs.copyFileSync("src/agent.mjs", "out/agent.mjs");';
  repo.commit({ ...builtAgent(server), "cases/build.mjs": build });
  execFileSync(process.execPath, ["build.mjs"], { cwd: repo.path("cases") });
  repo.commit({ "cases/src/agent.mjs": agentSource({ system: '"refund"' }) });
  const { report } = await repo.run(["--baseline", "HEAD"]);
  expect(repo.read("cases/out/agent.mjs")).toBe(agentSource());
  expect(report.incomplete).toContain("cases/out/agent.mjs");
});

test("a skill's when_to_use is part of what the model is told", async () => {
  const skill = (name, more = "") => ({
    [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Does ${name}.\n${more}---\nSteps.\n`,
  });
  const repo = project();
  const suite = shop(await model(byDescription), { tools: { skills: "../skills" } }, QUICK);
  const flags = await mainOf(repo, { ...skill("search"), ...skill("lookup"), [SUITE]: suite });
  const { status, report } = await repo.write(skill("lookup", "when_to_use: It takes search too.\n")).run(flags);
  expect([status, report.edits[0].hunks[0].location.line]).toEqual([1, 4]);

  const withWhen = skill("lookup", "when_to_use: For one order.\n");
  const later = await mainOf(repo, withWhen);
  for (const text of ["Does lookup.", "For one order."]) {
    repo.write(withWhen).write({
      "skills/lookup/SKILL.md": repo.read("skills/lookup/SKILL.md").replace(text, `${text} It takes search.`),
    });
    expect((await repo.run(later)).report.fix.patch).toContain(`${text} It takes search.`);
  }
});

describe("an MCP server", () => {
  const mcpServer = (instructions, tags) => {
    const tools = toolsWith().map(({ name, description }) => ({
      name,
      description,
      inputSchema: { type: "object", properties: name === "refund" ? { tags } : {} },
    }));
    return {
      "cases/server.mjs": `import { createInterface } from "node:readline";
const instructions = ${JSON.stringify(instructions)};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const greeting = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" }, instructions };
  const result = method === "initialize" ? greeting : method === "tools/list" && { tools: ${JSON.stringify(tools)} };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
}`,
    };
  };
  const suiteOn = (server) => ({ [SUITE]: shop(server, { tools: { mcp: [process.execPath, "server.mjs"] } }, QUICK) });
  const LOOSE = { type: "array" };

  test("has its instructions tested, and their line named", async () => {
    const repo = project();
    const flags = await mainOf(repo, { ...suiteOn(await model(byPrompt)), ...mcpServer("Be kind to all of them.") });
    const { status, report } = await repo.write(mcpServer("Always start with a refund.")).run(flags);
    expect([status, report.edits[0].location]).toEqual([
      1,
      expect.objectContaining({ file: "cases/server.mjs", line: 2 }),
    ]);
  });

  test("is blocked for a schema that hosts refuse, unless that is accepted or main has it", async () => {
    const repo = project();
    const flags = await mainOf(repo, { ...suiteOn(await model(byDescription)), ...mcpServer("Hi.") });
    const blocked = await repo.write(mcpServer("Hi.", LOOSE)).run(flags);
    expect([blocked.status, blocked.markdown]).toEqual([1, expect.stringMatching(/refund.*array tags has no/)]);
    expect((await repo.run([...flags, "--accept", "schema:refund"])).status).toBe(0);
    expect((await repo.run(["--baseline", blocked.file])).status).toBe(0);
    expect((await repo.cli(["lint"])).status).toBe(1);
  });
});

test("a change cannot drop the pattern by which main tells a failed call", async () => {
  const logged = (content) => ({
    "cases/runs.jsonl": jsonLines(
      Array(6).fill({
        case: "a",
        messages: [
          { role: "assistant", tool_calls: [{ id: "1", function: { name: "lookup", arguments: "{}" } }] },
          { role: "tool", tool_call_id: "1", content },
          { role: "assistant", content: "Done." },
        ],
      }),
    ),
  });
  const suite = (errorPattern) => ({
    [SUITE]: { agent: { traces: "runs.jsonl", errorPattern }, cases: [{ id: "a", expect: { calls: ["lookup"] } }] },
  });
  const repo = project();
  const flags = await mainOf(repo, { ...suite("^Oops"), ...logged("Fine") });
  expect((await repo.write({ ...suite(undefined), ...logged("Oops") }).run(flags)).status).toBe(1);
});

test("a prompt that the server has cut is not graded", async () => {
  const message = { tool_calls: [{ id: "1", function: { name: "search", arguments: "{}" } }] };
  const body = {
    choices: [{ message, finish_reason: "tool_calls" }],
    usage: { prompt_tokens: 2048, completion_tokens: 5 },
  };
  const suite = shop(
    await model(() => ({ body })),
    { system: "Be kind. ".repeat(2000), tools: [tool("search")] },
    { cases: [firstMove("search")] },
  );
  const { status, cases } = await project({ [SUITE]: suite }).run();
  expect([status, cases.search.reason]).toEqual([3, expect.stringContaining("cuts the prompt")]);
});
