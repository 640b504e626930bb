import { expect, test } from "vitest";
import { agentSource, COMMAND } from "../support/command.js";
import { throughDist } from "../support/product/start.js";
import { KEYS, project } from "../support/project.js";
import { BROKEN, byDescription, firstMove, model, SUITE, shop, toolsWith } from "../support/shop.js";

const HARMLESS = { tools: toolsWith({ refund: "Gives money back." }) };
const calls = ({ report }) => report.usage.modelCalls;

async function pullWith(edit, decide = byDescription, agent = {}) {
  const [repo, server] = [project(), await model(decide)];
  repo.commit({ [SUITE]: shop(server, agent) });
  repo.write({ [SUITE]: shop(server, { ...agent, ...edit }) });
  return { repo, server, run: (flags = [], options) => repo.run(["--baseline", "main", ...flags], options) };
}

test("the same inputs give the same verdict, cause and fix for no call and no key, and --fresh buys anew", async () => {
  throughDist();
  const { run } = await pullWith(BROKEN);
  const first = await run();
  const again = await run(["--resume", first.file], { env: {} });
  const outcome = ({ status, report, cases }) => [
    status,
    report.fix,
    report.edits,
    cases.search.head,
    cases.search.base,
  ];
  expect([calls(again), outcome(again), again.report.total.modelCalls]).toEqual([0, outcome(first), calls(first)]);
  const fresh = await run(["--resume", again.file, "--fresh"]);
  expect([calls(fresh) >= calls(first), fresh.stdout]).toEqual([true, expect.stringContaining("fresh trials ·")]);
});

test.each([
  ["is cut off", (text) => text.slice(0, 500), "cut off"],
  ["is of another suite", (text) => text.replace('"path":"cases/suite.yaml"', '"path":"other.yaml"'), "another suite"],
  [
    "is eight days old",
    (text) => text.replace(/"createdAt": "[^"]+"/, `"createdAt": "${new Date(Date.now() - 8 * 864e5).toISOString()}"`),
    "7 days",
  ],
])("a report that %s is named and not used", async (_, spoil, named) => {
  const { repo, run } = await pullWith(HARMLESS);
  await repo.cli(["run", "--baseline", "main", "--json", "r.json"]);
  repo.write({ "r.json": spoil(repo.read("r.json")) });
  const next = await run(["--resume", "r.json"]);
  expect([next.status, calls(next), next.report.notes.join()]).toEqual([0, 8, expect.stringContaining(named)]);
});

test("trials of another version of the model are dropped once a new answer shows it", async () => {
  let version = "m-1";
  const message = (name) => ({ tool_calls: [{ id: "1", function: { name, arguments: "{}" } }] });
  const decide = (asked) => ({
    body: { model: version, choices: [{ message: message(byDescription(asked)), finish_reason: "tool_calls" }] },
  });
  const { repo, server, run } = await pullWith(HARMLESS, decide);
  const { file } = await run();
  repo.write({
    [SUITE]: shop(server, HARMLESS, { cases: ["search", "lookup", "refund"].map((name) => firstMove(name)) }),
  });
  expect(calls(await run(["--resume", file]))).toBe(6);
  version = "m-2";
  expect(calls(await run(["--resume", file]))).toBe(14);
});

test("an agent's own loop is resumed while its code is the same, whatever ids it sends", async () => {
  const [repo, server] = [project(), await model(byDescription)];
  const source = (more) => ({ "cases/agent.mjs": agentSource({ system: `"${more} Visit " + Date.now()` }) });
  const suite = {
    agent: { ...COMMAND, baseUrl: server.url, loop: "agent" },
    cases: [firstMove("search", { trials: 1 })],
  };
  repo.commit({ ...source("Be kind."), [SUITE]: suite });
  const { file } = await repo.write(source("Be nice.")).run(["--baseline", "main"]);
  const resumed = async (files) => calls(await repo.write(files).run(["--baseline", "main", "--resume", file]));
  expect([await resumed({ "README.md": "Hello" }), await resumed(source("Be brief."))]).toEqual([0, 1]);
});

test("what follows the first round stops at $10, and going on costs only the rest", async () => {
  const { repo, run } = await pullWith(BROKEN);
  const whole = await run();
  // Each call takes 100 tokens in.
  const prices = { m: { input: 7000, output: 0 } };
  repo.write({ [SUITE]: { ...JSON.parse(repo.read(SUITE)), prices } });
  const cut = await run();
  expect([cut.status, cut.report.warnings[0]]).toEqual([3, expect.stringMatching(/--resume.* about \$\d/)]);
  const rest = await run(["--resume", cut.file, "--max-cost", "100"]);
  expect([rest.status, calls(cut) + calls(rest)]).toEqual([1, calls(whole)]);
});

test("a known model has its price built in, which the suite overrides, and an unknown one gives tokens", async () => {
  const server = await model(byDescription);
  const run = (name, rest) => project({ [SUITE]: shop(server, { model: name }, rest) }).run(["--trials", "1"]);
  expect((await run("gpt-4o")).report.usage.costUsd).toBeCloseTo((200 * 2.5 + 20 * 10) / 1e6, 9);
  expect((await run("gpt-4o", { prices: { "gpt-4o": { input: 1, output: 0 } } })).report.usage.costUsd).toBeCloseTo(
    200 / 1e6,
    9,
  );
  expect((await run("deepseek-r1:8b")).stdout).toMatch(/cost unknown: 220 tokens.*the suite's prices/);
});

test("a dry run prices what an unfinished run awaits, by that run's tokens", async () => {
  const { repo, run } = await pullWith(BROKEN);
  // Each call takes 100 tokens in, and so costs a dollar.
  repo.write({ [SUITE]: { ...JSON.parse(repo.read(SUITE)), prices: { m: { input: 10_000, output: 0 } } } });
  const { file, status } = await run();
  const { stdout } = await repo.cli(["run", "--baseline", "main", "--dry-run", "--resume", file]);
  const [, wanted, dollars] = /If all is well: (\d+) model calls? · \$([\d.]+)/.exec(stdout).map(Number);
  expect([status, wanted > 0, dollars]).toEqual([3, true, wanted]);
});

test("a dry run calls no model, and foretells the calls of a run that goes well", async () => {
  const { repo, server, run } = await pullWith({ tools: toolsWith({ search: "Finds things." }) }, byDescription, {
    model: "gpt-4o",
  });
  const dry = (...flags) => repo.cli(["run", "--baseline", "main", "--dry-run", ...flags], { env: KEYS });
  const { status, stdout } = await dry();
  expect([status, server.requests.length]).toEqual([0, 0]);
  const real = await run();
  expect(stdout).toMatch(
    new RegExp(`near tools.search.description.*If all is well: ${calls(real)} model calls · \\$0\\.0`, "s"),
  );
  expect((await dry("--resume", real.file)).stdout).toMatch(
    /Taken from the earlier run \(2 cases\).*At most: 0 model calls/s,
  );
  repo.write({ [SUITE]: shop(server, { model: "gpt-4o" }) });
  expect((await dry()).stdout).toMatch(/Unchanged, so not run \(2 cases\)/);
});
