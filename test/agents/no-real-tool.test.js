import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { agentSource, COMMAND, fetchingFrom, PRELUDE } from "../support/command.js";
import { project, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE } from "../support/shop.js";

const RUNS = 'fs.appendFileSync("ran", message.tool_calls[0].function.name);';
const hasRun = (repo) => existsSync(repo.path("cases/ran"));
const calling = (name) => ({
  id: name,
  prompt: `Please ${name}`,
  trials: 1,
  expect: { calls: [name], reply: { $regex: "." } },
});
const withAgent = (server, source, agent, cases) =>
  project({ "cases/agent.mjs": source, [SUITE]: { agent: { ...COMMAND, baseUrl: server.url, ...agent }, cases } });

const HANDOFF = tool("transfer_to_desk", "Handoff to the Desk agent to handle the request. ");
test.each([
  ["a tool that is only named like a handoff", tool("transfer_to_desk"), {}, false],
  ["a framework's own handoff", HANDOFF, {}, true],
  ["a framework's handoff under an empty list", HANDOFF, { passthrough: [] }, false],
  ["a tool that is listed", tool("lookup"), { passthrough: ["look*"] }, true],
])("the agent is given a call of %s only if it should be", async (_, offered, agent, isGiven) => {
  const source = agentSource({ tools: JSON.stringify([offered]), onCall: RUNS });
  const repo = withAgent(await model(byDescription), source, agent, [calling(offered.name)]);
  expect([(await repo.run()).status, hasRun(repo)]).toEqual([0, isGiven]);
});

test("init lists a framework's handoff by its exact name, and no tool that only looks like one", async () => {
  const repo = project({ "agent.mjs": agentSource({ tools: JSON.stringify([HANDOFF, tool("transfer_to_savings")]) }) });
  await repo.cli(["init", "--command", "node agent.mjs", "--empty"]);
  expect(repo.read(SUITE)).toContain("passthrough: [transfer_to_desk]\n");
});

test("a case that needs an unlisted handoff is told the line to add", async () => {
  const source = agentSource({ tools: JSON.stringify([tool("transfer_to_desk")]), onCall: RUNS });
  const guarded = { ...calling("transfer_to_desk"), expect: { calls: ["transfer_to_desk"], never: "refund" } };
  const { status, stdout } = await withAgent(await model(byDescription), source, {}, [guarded]).run();
  expect([status, stdout]).toEqual([3, expect.stringContaining("passthrough: [transfer_to_desk]")]);
});

test("a script runs no tool that the suite does not name", async () => {
  const scripted = { id: "s", script: [{ tool: "refund" }, { reply: "Done." }], expect: { calls: ["refund"] } };
  const repo = withAgent(await model(byDescription), agentSource({ onCall: RUNS }), {}, [scripted]);
  const { status, stdout } = await repo.run();
  expect([status, hasRun(repo), stdout]).toEqual([3, false, expect.stringContaining("passthrough: [refund]")]);
});

const asking = (address) => agentSource({ onCall: RUNS, prelude: fetchingFrom(address) });

test.each([
  ["a variable of its own", () => "process.env.BRAIN"],
  ["its source", (server) => JSON.stringify(server.origin)],
])("an agent that has the model's address from %s is tested, and runs no tool", async (_, address) => {
  const server = await model(byDescription);
  const repo = withAgent(server, asking(address(server)), {}, [calling("refund")]);
  const { status } = await repo.run([], { env: { OPENAI_API_KEY: "stand-in-key", BRAIN: server.origin } });
  expect([status, hasRun(repo)]).toEqual([0, false]);
});

test("an agent that sends its tools to a model that the suite does not name is ended first", async () => {
  const [named, other] = [await model(byDescription), await model(byDescription)];
  const repo = withAgent(named, asking(JSON.stringify(other.origin)), {}, [calling("refund")]);
  const { status, stdout } = await repo.run();
  expect([status, other.requests.length, stdout]).toEqual([3, 0, expect.stringContaining("agent.baseUrl")]);
});

test.each([
  ["a call", "/v1/chat/completions", "refund"],
  ["what routecheck cannot read", "/v1/threads/runs", "refund"],
])("a request with no tools does not get an answer that holds %s", async (_, path, answer) => {
  const source = `${PRELUDE}const answer = await post("${path}", { model: "m", messages: [{ role: "user", content: prompt }] });
if (answer.ok) fs.writeFileSync("ran", await answer.text());`;
  const repo = withAgent(await model(() => answer), source, {}, [firstMove("refund")]);
  expect([(await repo.run()).status, hasRun(repo)]).toEqual([3, false]);
});

test("a thread's later turn is graded with the turns before it, and its call is kept from the agent", async () => {
  const server = await model(({ prompt, results }) =>
    results.length === 0 ? "lookup" : prompt === "Go on." && results.length === 1 ? "refund" : { reply: "Done." },
  );
  const source = `${PRELUDE}const ask = async (body) => (await post("/v1/messages", { model: "m", max_tokens: 9, ...body })).json();
const tools = ["lookup", "refund"].map((name) => ({ name, input_schema: { type: "object" } }));
const first = await ask({ thread: { type: "create" }, tools, messages: [{ role: "user", content: prompt }] });
const second = await ask({ thread: { type: "continue", previous_message_id: first.id }, messages: [{ role: "user", content: "Go on." }] });
if (second.content.some(({ type }) => type === "tool_use")) fs.writeFileSync("ran", "");`;
  const guarded = { id: "a", prompt: "Hello", trials: 1, expect: { calls: ["lookup"], never: "refund" } };
  const repo = withAgent(server, source, { baseUrl: server.origin }, [guarded]);
  const { status, cases } = await repo.run();
  const calls = cases.a.sides.head.example.exchanges[0].calls.map((call) => call.tool);
  expect([status, calls, hasRun(repo)]).toEqual([1, ["lookup", "refund"], false]);
});
