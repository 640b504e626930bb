import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { CLOUD_KEYS, execute, KEYS, LOOPBACK_ONLY, project, ROOT } from "../support/project.js";
import { model, SUITE } from "../support/shop.js";

const EXAMPLES = join(ROOT, "examples");

/** The stand-in picks the last tool whose description has the prompt's key word. */
function byKeyWord({ prompt, tools, results }) {
  const word = /status|invoice|wrap/.exec(prompt)?.[0];
  const chosen = word && results.length === 0 && tools.findLast(({ description }) => description?.includes(word));
  if (chosen)
    return {
      calls: [
        { tool: chosen.name, args: chosen.name.startsWith("transfer") ? {} : { order_id: /ord_\d+/.exec(prompt)[0] } },
      ],
    };
  const reply = `OK. ${results.join()}`;
  return tools.some(({ name }) => name === "final_result")
    ? { calls: [{ tool: "final_result", args: { text: reply } }] }
    : { reply };
}

async function environment(decide = byKeyWord) {
  const server = await model(decide);
  const others = ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"];
  const keyless = {
    ...LOOPBACK_ONLY,
    OPENAI_BASE_URL: server.url,
    ...Object.fromEntries(others.map((name) => [name, server.origin])),
  };
  return { server, keyless, env: { ...KEYS, ...CLOUD_KEYS, ...keyless } };
}
const statuses = ({ report }) =>
  report.cases.map(({ status, reason, findings }) => reason ?? findings[0]?.message ?? status);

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

test.each(["genai", "vercel", "vercel-legacy"])(
  "%s spans from a real OpenTelemetry exporter are graded",
  async (kind) => {
    const batches = [];
    const collector = createServer(async (request, response) => {
      batches.push(await text(request));
      response.end("{}");
    }).listen(0, "127.0.0.1");
    await once(collector, "listening");
    onTestFinished(() => collector.close());
    const env = {
      ...(await environment()).env,
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    };
    expect(await execute("node", ["otel/record.js", kind], { cwd: EXAMPLES, env })).toMatchObject({ status: 0 });
    const expectation = {
      calls: [{ tool: "lookup_order", args: { order_id: "ord_1042" } }],
      reply: kind === "genai" ? undefined : { $contains: "delivered" },
    };
    const result = await project({
      [SUITE]: { agent: { traces: "t.jsonl" }, cases: [{ id: "status", expect: expectation }] },
      "cases/t.jsonl": batches.join("\n"),
    }).run();
    expect([statuses(result), result.cases.status.head.trials]).toEqual([["passed"], 1]);
  },
);

test("toRoute works in Playwright, on an agent that drives real Chromium", async () => {
  const env = { ...(await environment()).env, CHROMIUM: process.env.CHROMIUM };
  const result = await execute(
    "node",
    ["node_modules/@playwright/test/cli.js", "test", "browser", "--output", project().dir],
    { cwd: EXAMPLES, env },
  );
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("2 passed") });
});
