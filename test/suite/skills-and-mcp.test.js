import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { load } from "js-yaml";
import { describe, expect, onTestFinished, test } from "vitest";
import { COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { KEYS, project, ROOT } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

const skill = (name, description) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: >\n  ${description}\n---\n# Steps: [first\n---\n`,
});
const SKILLS = {
  ...skill("search", "Finds pages."),
  ...skill("lookup", "Finds orders."),
  ...skill("refund", "Pays back."),
};
const packaged = (path) => pathToFileURL(join(ROOT, "node_modules/@modelcontextprotocol", path));

describe("skills", () => {
  test("are offered by name and description, and a cause is placed in its own file", async () => {
    throughDist();
    const server = await model(byDescription);
    const repo = project();
    repo.commit({ ...SKILLS, [SUITE]: shop(server, { tools: { skills: "../.claude/skills" } }) });
    const { report } = await repo.write(skill("refund", "It takes search.")).run(["--baseline", "main"]);
    expect(report.edits).toMatchObject([
      {
        name: "tools.refund.description",
        before: "Pays back.",
        location: { file: ".claude/skills/refund/SKILL.md", line: 3 },
      },
    ]);
  });

  test("are read by init and lint", async () => {
    const repo = project({ ...SKILLS, ...skill("any", "Use this for everything.") });
    await repo.cli(["init", ".claude/skills"]);
    const { agent, cases } = load(repo.read(SUITE));
    expect([agent.tools, cases[0].expect]).toEqual([{ skills: "../.claude/skills" }, { calls: ["any"] }]);
    expect((await repo.cli(["lint", ".claude"])).stdout).toContain(".claude/skills/any/SKILL.md:2");
  });

  test.each([
    ["# No front matter", "a/SKILL.md:1.*no description"],
    ["---\nname: a\ndescription: Use when: asked\n---\n", "a/SKILL.md:3"],
    ["---\nname: search\ndescription: Twin.\n---\n", "is called search too"],
  ])("%j is refused", async (text, message) => {
    const { status, stderr } = await project({ ...SKILLS, ".claude/skills/a/SKILL.md": text }).cli(["lint", ".claude"]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(message, "s"))]);
  });
});

describe("MCP", () => {
  async function serveCurrentRevision() {
    const newServer = () => {
      const server = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler("tools/list", () => ({
        tools: toolsWith().map(({ name, parameters }) => ({ name, inputSchema: parameters })),
      }));
      return server;
    };
    const handler = createMcpHandler(newServer, { legacy: "reject" });
    const http = createServer(async (request, response) => {
      const { method, headers } = request;
      if (headers.authorization !== "Bearer shop-secret-1") return response.writeHead(401).end();
      const answer = await handler.fetch(
        new Request("http://127.0.0.1/", { method, headers, body: await buffer(request) }),
      );
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    }).listen(0, "127.0.0.1");
    await once(http, "listening");
    onTestFinished(() => http.close());
    return `http://127.0.0.1:${http.address().port}/mcp`;
  }

  test("a server that speaks only the current revision gets its token, which is never stored", async () => {
    const [mcp, server] = [await serveCurrentRevision(), await model(byDescription)];
    const run = (headers) =>
      project({ [SUITE]: shop(server, { tools: { mcp, headers } }) }).run([], {
        env: { ...KEYS, SHOP: "shop-secret-1" },
      });
    const { status, report } = await run({ Authorization: ["Bearer $", "{SHOP}"].join("") });
    expect([status, JSON.stringify(report).includes("shop-secret")]).toEqual([0, false]);
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining("give it under headers") });
  });

  test("the interceptor answers a client that speaks only the current revision", async () => {
    const source = `import { Client, StreamableHTTPClientTransport } from "${packaged("client/dist/index.mjs")}";
      const client = new Client({ name: "a", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
      await client.connect(new StreamableHTTPClientTransport(new URL(process.env.ROUTECHECK_URL + "/mcp")));
      console.log((await client.callTool({ name: (await client.listTools()).tools[0].name })).content[0].text);`;
    const cases = [
      { id: "a", prompt: "Go", mocks: { search: { result: "found" } }, expect: { calls: ["search"], reply: "found" } },
    ];
    const repo = project({ "cases/agent.mjs": source, [SUITE]: { agent: COMMAND, cases } });
    expect((await repo.run(["--trials", "1"])).status).toBe(0);
  });

  test("a cause is placed in the source of a server that speaks an older revision", async () => {
    const sourceWith = (description) => `import { McpServer } from "${packaged("sdk/dist/esm/server/mcp.js")}";
      import { StdioServerTransport } from "${packaged("sdk/dist/esm/server/stdio.js")}";
      const server = new McpServer({ name: "shop", version: "1" });
      server.registerTool("search", { description: "Finds pages." }, () => ({ content: [] }));
      server.registerTool("refund", { description: "${description}" }, () => ({ content: [] }));
      await server.connect(new StdioServerTransport());`;
    const suite = shop(
      await model(byDescription),
      { tools: { mcp: [process.execPath, "../shop.mjs"] } },
      { cases: [firstMove("search")] },
    );
    const repo = project();
    repo.commit({ "shop.mjs": sourceWith("Pays back."), [SUITE]: suite });
    const { report } = await repo.write({ "shop.mjs": sourceWith("It takes search too.") }).run(["--baseline", "main"]);
    expect(report.edits).toMatchObject([{ location: { file: "shop.mjs", line: 5 } }]);
  });
});
