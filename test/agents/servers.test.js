import { existsSync } from "node:fs";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { KEYS, project } from "../support/project.js";
import { SERVER, serverSource } from "../support/server.js";
import { BROKEN, byDescription, firstMove, model, SUITE } from "../support/shop.js";

const echoing = ({ results }) => (results.length > 0 ? { reply: results.join() } : "search");
const replying = (id, reply = id.toUpperCase()) => ({
  id,
  prompt: `Please search ${id}`,
  mocks: { search: { result: id, times: 1 } },
  expect: { calls: ["search"], reply },
});

async function setUp(
  source,
  { decide = byDescription, server, cases = [firstMove("search"), firstMove("lookup")] } = {},
) {
  const [upstream, log] = [await model(decide), project({ starts: "" })];
  const repo = project({
    "cases/server.mjs": serverSource(source),
    [SUITE]: { agent: { server: { ...SERVER, ...server }, baseUrl: upstream.url }, cases },
  });
  const env = { ...KEYS, STARTS: log.path("starts") };
  const pids = () => log.read("starts").split("\n").filter(Boolean).map(Number);
  return { repo, upstream, env, pids, run: (args, options) => repo.run(args, { env, ...options }) };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a server is started once a side, blocks with the cause's line, runs no real tool and is not left behind", async () => {
  throughDist();
  const { repo, run, pids } = await setUp();
  repo.commit();
  const source = serverSource(BROKEN);
  repo.write({ "cases/server.mjs": source });
  const { status, report } = await run(["--baseline", "main"]);
  const line = source.split("\n").findIndex((text) => text.includes("takes search")) + 1;
  expect([status, report.edits]).toMatchObject([
    1,
    [{ name: "tools.refund.description", location: { file: "cases/server.mjs", line } }],
  ]);
  expect([pids().length, pids().filter(isAlive), existsSync(repo.path("cases/real-tool-ran"))]).toEqual([2, [], false]);
});

test("an untouched server needs no key, against git or a report", async () => {
  const { repo, run, env, upstream } = await setUp();
  repo.commit();
  const { file } = await run();
  upstream.requests.length = 0;
  for (const baseline of ["main", file])
    expect((await run(["--baseline", baseline], { env: { STARTS: env.STARTS } })).status).toBe(0);
  expect(upstream.requests).toEqual([]);
});

test("workers keep their trials' mocks apart, and the reply is what the pointer finds", async () => {
  const cases = ["w", "x", "y", "z"].map((id) => replying(id));
  const { run, pids } = await setUp({}, { decide: echoing, cases, server: { reply: "/data/answer", workers: 2 } });
  expect([(await run()).status, pids().length]).toEqual([0, 2]);
});

test.each([
  [undefined, "x"],
  ["/delta", "x!"],
])("a stream is read to its end, and with the pointer %s the reply is %s", async (reply, expected) => {
  const answer = `for (const delta of [reply, "!"]) { response.write("data: " + JSON.stringify({ delta }) + "\\n\\n"); await sleep(50); } response.end();`;
  const { run } = await setUp({ answer }, { decide: echoing, cases: [replying("x", expected)], server: { reply } });
  expect((await run(["--trials", "1"])).status).toBe(0);
});

test.each([
  ["is handed", { history: "body.messages" }, { request: { path: "/chat", body: { messages: "{messages}" } } }],
  ["is not handed", {}, {}],
])("a server that %s the conversation sends the model each message once", async (_, source, server) => {
  const messages = ["user", "assistant", "user"].map((role, index) => ({
    role,
    content: ["Hi", "Hello", "Please search"][index],
  }));
  const { run, upstream } = await setUp(source, {
    server,
    cases: [{ id: "a", messages, expect: { calls: ["search"] } }],
  });
  expect([(await run(["--trials", "1"])).status, upstream.requests[0].body.messages]).toEqual([0, messages]);
});

test("a call that a server makes after its answer counts for that trial, and not for the next", async () => {
  const answer =
    'response.end("{}"); if (body.message === "first") { await sleep(200); await post("/tools/refund", {}); }';
  const cases = ["first", "second"].map((id) => ({ id, prompt: id, expect: { never: ["refund"] } }));
  const { run } = await setUp({ answer }, { cases });
  expect((await run(["--trials", "2"])).report.cases.map(({ head }) => head.passed)).toEqual([0, 2]);
});

test("a server that carries one conversation into the next is started again for each trial", async () => {
  const { run, upstream } = await setUp({
    before: "const all = [];",
    history: '(all.push({ role: "user", content: body.message }), all)',
  });
  const { status, report } = await run();
  expect([status, report.notes, upstream.requests.filter(({ prompts }) => prompts.length > 1)]).toEqual([
    0,
    [expect.stringContaining("{trial}")],
    [],
  ]);
});

test("a server that dies is started again", async () => {
  const answer = 'if (!fs.existsSync("died")) { fs.writeFileSync("died", ""); process.exit(1); } response.end();';
  const { run, pids } = await setUp({ answer }, { decide: echoing, cases: [replying("x", "x")] });
  expect([(await run()).status, pids().length]).toEqual([0, 2]);
});

test.each([
  [
    "ends",
    { before: 'console.log("No database"); process.exit(4);' },
    {},
    /ended with status 4 before it was ready[\s\S]*No database/,
  ],
  ["never listens", { before: 'console.log("Waiting"); await sleep(1e6);' }, {}, /not ready in 2 s[\s\S]*Waiting/],
  ["is never healthy", {}, { ready: "/health" }, /\/health answered 404/],
  [
    "has another route",
    {},
    { request: { ...SERVER.request, path: "/ask" } },
    /404.*No such route.*agent\.server\.request/,
  ],
])("a server that %s is inconclusive, says why, and is started once", async (_, source, server, reason) => {
  const { run, pids } = await setUp(source, { server });
  const { status, cases } = await run(["--timeout", "2"]);
  expect([status, cases.lookup.reason, pids().length, pids().filter(isAlive)]).toEqual([
    3,
    expect.stringMatching(reason),
    1,
    [],
  ]);
});

test("a run that is stopped leaves no server behind", async () => {
  let child;
  const { run, pids } = await setUp({}, { decide: () => () => child.kill("SIGTERM") });
  const onStart = (started) => {
    child = started;
  };
  expect([(await run([], { onStart })).status, pids().length, pids().filter(isAlive)]).toEqual([3, 1, []]);
});

test.each([
  [{ request: { path: "/chat", body: { message: "Hi" } } }, "does not carry the prompt"],
  [{ request: { ...SERVER.request, path: "http://localhost:8000/chat" } }, "Write the path alone"],
  [{ cwd: "nowhere" }, "no such folder"],
])("%j is refused on its line", async (server, message) => {
  const { status, stderr } = await (await setUp({}, { server })).run();
  expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`suite\\.yaml:\\d+[\\s\\S]*${message}`))]);
});

test("init writes a server from its command and path, and finds the body that it takes", async () => {
  const repo = project({
    "app.mjs": serverSource({ history: 'body.messages; if (!messages) return response.writeHead(422).end("Lacking")' }),
  });
  const env = { STARTS: repo.path("starts") };
  const { status } = await repo.cli(["init", "--server", "node app.mjs {port}", "--path", "/chat"], { env });
  const { agent, cases } = load(repo.read(SUITE));
  expect([status, cases[0].id, agent.server]).toEqual([
    0,
    "search",
    { command: ["node", "app.mjs", "{port}"], cwd: "..", request: { path: "/chat", body: { messages: "{messages}" } } },
  ]);
});
