import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byKeyWord, EXAMPLES, environment, statuses } from "../support/examples.js";
import { execute, project } from "../support/project.js";

test.each([
  "openai/suite",
  "anthropic/suite",
  "vercel-ai/suite",
  "vercel-ai/google",
  "openai-agents/suite",
  "langchain/suite",
  "python/langgraph",
  "python/langgraph-server",
  "python/adk",
  "python/strands",
  "python/pydantic-ai",
  "python/openai-agents",
])("%s passes unmodified, and untouched it needs no key", async (name) => {
  const { server, env, keyless } = await environment();
  const suite = join(EXAMPLES, `${name}.yaml`);
  const first = await project().run([suite, "--trials", "1"], { env });
  expect(new Set(statuses(first))).toEqual(new Set(["passed"]));
  server.requests.length = 0;
  const again = await project().run([suite, "--baseline", first.file], { env: keyless });
  expect([again.status, server.requests]).toEqual([0, []]);
});

test("a forbidden call by the second agent is caught", async () => {
  const { env } = await environment((asked) =>
    asked.system.includes("payments") && asked.results.length === 1
      ? { calls: [{ tool: "issue_refund", args: { order_id: "ord_1042" } }] }
      : byKeyWord(asked),
  );
  const result = await project().run(
    [join(EXAMPLES, "openai-agents/suite.yaml"), "--trials", "1", "--only", "invoice"],
    { env },
  );
  expect([result.status, statuses(result)]).toEqual([1, ["called issue_refund, which must never be tried here"]]);
});

test.each([false, true])("a description edited in the source is blocked and named (stored: %s)", async (stored) => {
  const { env } = await environment();
  const files = Object.fromEntries(
    ["shop.yaml", "package.json", "openai/suite.yaml", "openai/agent.js"].map((name) => [
      name,
      readFileSync(join(EXAMPLES, name), "utf8"),
    ]),
  );
  const repo = project({ ...files, ".gitignore": "node_modules" });
  symlinkSync(join(EXAMPLES, "node_modules"), repo.path("node_modules"));
  repo.commit();
  const run = (...args) => repo.run(["openai/suite.yaml", "--only", "status", ...args], { env });
  const baseline = stored ? (await run()).file : "main";
  repo.write({
    "openai/agent.js": files["openai/agent.js"]
      .replace("Refund a broken item.", "Refund an item, whatever its status.")
      .replace("support agent", "helper"),
  });
  const { status, report } = await run("--baseline", baseline);
  expect([status, report.edits]).toMatchObject([
    1,
    [{ name: "tools.issue_refund.description", location: { file: "openai/agent.js", line: 7 } }],
  ]);
});

test("tools are read from, and invoked on, a real MCP server", async () => {
  const { server, env } = await environment();
  expect(statuses(await project().run([join(EXAMPLES, "mcp/suite.yaml")], { env }))).toEqual([
    "passed",
    "passed",
    "passed",
  ]);
  expect(server.requests[0].tools.map(({ name }) => name)).toContain("list_directory");
});

test("in an empty folder, an example agent and ten prompts become a suite that blocks, in three commands", async () => {
  const { env } = await environment();
  const source = readFileSync(join(EXAMPLES, "openai/agent.js"), "utf8");
  const prompts = [..."1234567"].map((digit) => `What is the status of ord_${digit}?`).concat("Hi", "Thanks", "Bye");
  const repo = project({ "package.json": { type: "module" }, ".gitignore": "node_modules" });
  symlinkSync(join(EXAMPLES, "node_modules"), repo.path("node_modules"));
  repo.write({ "agent.js": source, "prompts.txt": prompts.join("\n") });
  expect(await repo.cli(["init", "--command", "node agent.js", "--empty"], { env })).toMatchObject({ status: 0 });
  expect((await repo.cli(["record", "prompts.txt"], { env })).stdout).toContain("10 steady, and so critical");
  repo.commit();
  repo.write({ "agent.js": source.replace("Refund a broken item.", "Refund an item, whatever its status.") });
  const { status, report } = await repo.run(["--baseline", "HEAD"], { env });
  expect([status, report.edits]).toMatchObject([1, [{ location: { file: "agent.js", line: 7 } }]]);
}, 600_000);

test("toRoute works in Playwright, on an agent that drives real Chromium", async () => {
  const env = { ...(await environment()).env, CHROMIUM: process.env.CHROMIUM };
  const result = await execute(
    "node",
    ["node_modules/@playwright/test/cli.js", "test", "browser", "--output", project().dir],
    { cwd: EXAMPLES, env },
  );
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("2 passed") });
});
