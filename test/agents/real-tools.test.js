import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/project.js";
import { booksWhatIsListed, LISTING, roomServer } from "../support/rooms.js";
import { byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

const BOOK = {
  id: "book",
  prompt: "Book a room",
  expect: { calls: ["rooms", { tool: "book", args: { room: "R-12" } }] },
};
const FIRST = { id: "first", prompt: "What is free?", expect: { calls: ["rooms"] } };

async function rooms(passthrough = ["rooms"], cases = [BOOK, FIRST]) {
  const server = await model(booksWhatIsListed);
  const repo = project();
  const agent = { tools: { mcp: [process.execPath, "../server.mjs"] }, passthrough };
  repo.commit({ "server.mjs": roomServer(), [SUITE]: shop(server, agent, { cases }) });
  return { server, repo };
}

test.each(["main", "a report"])("a result that loses an id is the cause, against %s", async (baseline) => {
  const { repo, server } = await rooms();
  const against = ["--baseline", baseline === "main" ? "main" : (await repo.run()).file];
  const before = server.requests.length;
  expect([(await repo.run(against)).status, server.requests.length]).toEqual([0, before]);

  repo.write({ "server.mjs": roomServer({ listing: "1 room is free.", description: "Gives the free rooms." }) });
  const { report, cases, markdown } = await repo.run(against);
  expect([report.verdict, cases.book.causes, cases.first.status]).toEqual([
    "blocked",
    ["tools.rooms.result"],
    "passed",
  ]);
  expect(report.edits).toMatchObject([{ after: "1 room is free.", location: { file: "server.mjs", line: 9 } }]);
  expect(markdown).toContain("the new result of `rooms`");
  expect(existsSync(repo.path("booked"))).toBe(false);
});

test.each([
  [["*"], {}, false],
  [["*", "book"], {}, true],
  [["*", "book"], { mocks: { book: { result: "Mocked." } } }, false],
  [["*", "book"], { expect: { never: "book" } }, false],
  [["*", "book"], { expect: { never: { tool: "book", args: { room: "R-12" } } } }, false],
])("with passthrough %j and %j, that a writing tool really runs is %s", async (passthrough, more, runs) => {
  const { repo } = await rooms(passthrough, [{ ...BOOK, ...more }]);
  const { cases } = await repo.run(["--trials", "1"]);
  expect(cases.book.samples[0].traces[0].exchanges[0].calls.map(({ tool }) => tool)).toEqual(["rooms", "book"]);
  expect(existsSync(repo.path("booked"))).toBe(runs);
});

test("a server that dies in a call leaves the case without a grade", async () => {
  const { repo } = await rooms();
  const dying = roomServer().replace('"rooms" ? listing', '"rooms" ? process.exit(1)');
  const { status, cases } = await repo.write({ "server.mjs": dying }).run();
  expect([status, cases.book.reason]).toEqual([3, expect.stringContaining("The MCP server failed")]);
});

test("a server with the older SSE transport gives its tools, and gets the suite's headers", async () => {
  let stream;
  const results = {
    initialize: {
      protocolVersion: "2024-11-05",
      capabilities: { tools: {} },
      serverInfo: { name: "old", version: "1" },
    },
    "tools/list": { tools: [{ name: "search", inputSchema: { type: "object" } }] },
  };
  const old = createServer(async (request, response) => {
    if (request.headers["x-key"] !== "open") return response.writeHead(401).end();
    if (request.method === "GET") {
      stream = response.writeHead(200, { "content-type": "text/event-stream" });
      return stream.write("event: endpoint\ndata: /messages\n\n");
    }
    if (request.url !== "/messages") return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (id !== undefined) stream.write(`data: ${JSON.stringify({ jsonrpc: "2.0", id, result: results[method] })}\n\n`);
    response.writeHead(202).end();
  }).listen(0, "127.0.0.1");
  await once(old, "listening");
  onTestFinished(() => old.close());
  const tools = { mcp: `http://127.0.0.1:${old.address().port}/sse`, headers: { "x-key": "open" } };
  const suite = shop(await model(byDescription), { tools }, { cases: [firstMove("search")] });
  expect((await project({ [SUITE]: suite }).run()).cases.search.status).toBe("passed");
});

test("init offers passthrough for what is read-only, and record then saves its results as mocks", async () => {
  const server = await model(booksWhatIsListed);
  const repo = project({ "server.mjs": roomServer(), "prompts.txt": "Book a room" });
  await repo.cli(["init", "--mcp", "node server.mjs", "--empty", "--base-url", server.url]);
  const written = repo.read(SUITE);
  expect([parse(written).agent.passthrough, parse(written).contracts]).toEqual([undefined, { book: { writes: true } }]);

  await repo
    .write({ [SUITE]: written.replace("# passthrough", "passthrough") })
    .cli(["record", "prompts.txt", "--mocks"]);
  expect(parse(repo.read("cases/recorded.yaml"))).toMatchObject([
    { mocks: { rooms: { result: LISTING } }, expect: BOOK.expect },
  ]);
  expect((await repo.write({ [SUITE]: written }).run()).status).toBe(0);
});

test.each([
  [".env", "DB=redis://:heron-road-7@db.example"],
  ["local.txt", "heron-road-7"],
])("record saves no secret that a real tool took from %s", async (file, content) => {
  const server = await model(booksWhatIsListed);
  const source = roomServer().replace(/const listing = .*/, `const listing = "R-12 " + fs.readFileSync("../${file}");`);
  const agent = { tools: { mcp: ["node", "server.mjs"] }, passthrough: ["rooms"] };
  const repo = project({ [file]: content, ".gitignore": file, "cases/server.mjs": source, "prompts.txt": "Book" });
  repo.commit({ [SUITE]: shop(server, agent, { cases: [] }) });
  await repo.cli(["record", "prompts.txt", "--mocks"]);
  expect(repo.read(SUITE)).toMatch(/R-12 (DB=)?\[left out\]"/);
});
