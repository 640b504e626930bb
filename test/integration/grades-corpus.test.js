import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { AIRLINE, airlineInHalves, airlineRunByRun, bfclCases, bfclModel, json, records } from "../support/corpus.js";
import { CORPUS, hasCorpus, NO_CORPUS, project } from "../support/project.js";
import { model, SUITE } from "../support/shop.js";
import { PROVIDERS } from "../support/stand-in-model.js";

beforeEach(({ skip }) => skip(!hasCorpus, NO_CORPUS));
const MODELS = ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06", "claude-3-5-sonnet-20240620"];
const graded = async (name) => (await project().run([join(CORPUS, `bfcl/${name}.yaml`)])).report.cases;

test("grades agree with the Berkeley leaderboard on at least 1,910 of 1,920 answers", async () => {
  const official = json("bfcl/official-failures.json");
  let agreed = 0;
  for (const name of MODELS)
    agreed += (await graded(name)).filter(
      ({ id, status }) => (status === "failing") === official[name].includes(id),
    ).length;
  console.log(`BFCL: ${agreed} of 1920 agree`);
  expect(agreed).toBeGreaterThanOrEqual(1910);
});

test.for(MODELS)("the answers of %s get the same grades through each SDK", async (name) => {
  const [server, cases] = [await bfclModel(name), bfclCases()];
  const expected = (await graded(name)).map((result) => result.dimensions);
  for (const provider of PROVIDERS) {
    const { report } = await project({ [SUITE]: { agent: { provider, model: name, baseUrl: server.url }, cases } }).run(
      ["--trials", "1"],
    );
    expect(report.cases.map((result) => result.dimensions)).toEqual(expected);
  }
});

test("the 117 tools of GitHub's MCP server load and compile", async () => {
  const server = await model(() => ({ calls: [{ tool: "get_me" }] }));
  const agent = {
    provider: "anthropic",
    model: "m",
    baseUrl: server.url,
    tools: join(CORPUS, "github-mcp/tools.json"),
  };
  const { status } = await project({
    [SUITE]: { agent, cases: [{ id: "a", prompt: "Who am I?", expect: { calls: ["get_me"] } }] },
  }).run();
  expect([status, server.requests[0].tools.length]).toEqual([0, 117]);
});

test("200 airline conversations are graded as the official reward has it on at least 196", async () => {
  const agreed = (await project(airlineRunByRun()).run()).report.cases.filter(
    ({ status, tags }) => (status === "passed") === (tags[0] === "1"),
  ).length;
  console.log(`tau-airline: ${agreed} of 200 agree`);
  expect(agreed).toBeGreaterThanOrEqual(196);
});

test.each(["01", "02", "03", "12", "13", "23"])(
  "the airline agent's runs %s pass against its other two",
  async (ours) => {
    const { status, report } = await airlineInHalves(ours).run(["--baseline", "main"]);
    expect([status, report.cases.length]).toEqual([0, 50]);
  },
);

test("the 200 airline runs give at most 30 cases, which expect every tool that those runs call", async () => {
  const calls = records("tau-airline/gpt-4o.jsonl").flatMap(({ messages }) =>
    messages.flatMap((item) => item.tool_calls ?? []),
  );
  const { tools, errorPattern } = AIRLINE;
  const repo = project({
    [SUITE]: { agent: { traces: join(CORPUS, "tau-airline/gpt-4o.jsonl"), tools, errorPattern } },
  });
  await repo.cli(["add", "--all", join(CORPUS, "tau-airline/gpt-4o.jsonl"), "--to", "cases/added.json"]);
  const cases = JSON.parse(repo.read("cases/added.json"));
  const expected = cases.flatMap((item) => [item, ...(item.then ?? [])]).flatMap((turn) => turn.expect.calls);
  expect(cases.length).toBeLessThanOrEqual(30);
  expect(new Set(expected.flatMap((call) => call.anyOrder ?? call).map((call) => call.tool ?? call))).toEqual(
    new Set(calls.map((call) => call.function.name)),
  );
});
