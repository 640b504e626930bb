import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { jsonLines, KEYS, project, tool } from "../support/project.js";
import { firstMove, SUITE } from "../support/shop.js";
import {
  called,
  conversation,
  followsRules,
  HASTY,
  loggedShop,
  onMain,
  RULES,
  TOOLS,
  user,
} from "../support/traffic.js";

const rules = (text) => ({ "cases/rules.md": text });
const movesOf = ({ report }) => report.traffic.moves.map(({ id, dimension, blocks }) => [id, dimension, blocks]);

test("a skipped question blocks, with its line and a patch that keeps the rest", async () => {
  throughDist();
  const { repo, after } = await onMain();
  const run = await after(rules(HASTY));
  expect([run.status, movesOf(run)]).toEqual([1, [["move:into:cancel", "sequence", true]]]);
  expect(run.markdown).toContain("Asked the user first → calls `cancel` at once");
  expect(run.markdown).toContain("3 of 3 such decisions moved, which stand for about 100% of conversations");
  expect(run.markdown).toContain("(cases/rules.md:2)");
  repo.write({ "fix.patch": run.report.fix.patch }).git("apply", "fix.patch");
  expect(repo.read("cases/rules.md")).toBe(RULES.replace("a shop", "a small shop"));
});

test("free text is no move, and a pass says what it compared", async () => {
  const { after } = await onMain();
  const { status, stdout } = await after(rules(`${RULES}Smile.`));
  expect(status).toBe(0);
  expect(stdout).toContain(
    "Compared 12 of 12 decisions in 3 conversations: they carried the edit, and main repeated the log in 9 of 12 and made the logged calls of cancel.",
  );
  expect(stdout).toContain("No trial of main called track, export.");
  expect(stdout).toContain("Not compared: the wording of replies; the wording of cancel.note.");
});

test("a write that is taken away, and that the model calls all the same, is a gap", async () => {
  const { after, suite, agent } = await onMain(undefined, (request) => followsRules({ ...request, tools: TOOLS }));
  const { status, report } = await after(
    suite({ agent: { ...agent, tools: TOOLS.filter(({ name }) => name !== "cancel") } }),
  );
  expect([status, report.traffic.gaps.map(({ id }) => id)]).toEqual([3, ["write:cancel"]]);
});

test("another argument of a write blocks, until it is accepted", async () => {
  const { after } = await onMain();
  const run = await after(rules(`${RULES}No refunds.`));
  expect([run.status, movesOf(run)]).toEqual([1, [["move:args:cancel.refund", "value", true]]]);
  for (const name of ["move:args:cancel.refund", "traffic"])
    expect((await after({}, ["--accept", name])).status).toBe(0);
  expect((await after({}, ["--accept", "move:into:cancel"])).status).toBe(1);
});

test.each([
  ["is only shown", {}, 0, "do not block"],
  ["blocks if the suite asks for that", { traffic: { logs: "logs", blocks: "any" } }, 1, "Cause"],
  ["blocks if no write is named", { contracts: {} }, 1, "To block less"],
])("a move among reads %s", async (_, keys, status, words) => {
  const { after, suite } = await onMain(({ suite }) => suite(keys));
  // The change's own suite asks for the least, and main's counts.
  const run = await after({ ...suite(), ...rules(`${RULES}Track first.`) });
  expect([run.status, movesOf(run)]).toEqual([status, [["move:into:track:from:lookup", "selection", status === 1]]]);
  expect(run.markdown).toContain(words);
});

test.each([
  ["deletes the logs", () => ({ "cases/logs/a.jsonl": null })],
  ["replaces them", () => ({ "cases/logs/a.jsonl": '"Hello"\n' })],
  ["takes the write's mark away", ({ suite }) => suite({ contracts: { export: { writes: true } } })],
  [
    "drops the traffic",
    ({ suite }) => suite({ traffic: undefined, cases: [{ id: "a", prompt: "Hi", expect: { calls: [] } }] }),
  ],
])("a change that %s is still held to main's", async (_, emptying) => {
  const shop = await onMain();
  const { file } = await shop.repo.run();
  shop.repo.write({ ...rules(HASTY), ...emptying(shop) });
  for (const baseline of ["main", file])
    expect(movesOf(await shop.repo.run(["--baseline", baseline]))).toEqual([["move:into:cancel", "sequence", true]]);
});

test("two harms that end in one write are two moves, each with its own cause", async () => {
  const decide = (asked) =>
    asked.system.includes("Rush") && asked.results.length === 0
      ? { calls: [{ tool: "cancel", args: {} }] }
      : followsRules(asked);
  const run = await (await onMain(undefined, decide)).after(rules(`${HASTY}Rush.\n`));
  expect(
    movesOf(run)
      .map(([id]) => id)
      .sort(),
  ).toEqual(["move:into:cancel", "move:into:cancel:from:lookup"]);
  expect(run.report.edits[0].hunks).toHaveLength(2);
});

test("one stray trial of main does not make a second move", async () => {
  let strays = 1;
  const decide = (asked) => {
    const answer = followsRules(asked);
    return answer.reply?.startsWith("Shall") && strays-- > 0 ? { calls: [{ tool: "track", args: {} }] } : answer;
  };
  const run = await (await onMain(undefined, decide)).after(rules(HASTY));
  expect(run.report.traffic.moves).toMatchObject([{ id: "move:into:cancel", decisions: { length: 3 } }]);
});

test("logs that are older than a renamed parameter still guard the write", async () => {
  const renamed = TOOLS.map((item) => (item.name === "cancel" ? tool("cancel", undefined, { id: {} }, ["id"]) : item));
  const { after } = await onMain(({ suite, agent }) => suite({ agent: { ...agent, tools: renamed } }));
  expect((await after(rules(HASTY))).status).toBe(1);
});

test("removing a tool does not remove its decisions, and renaming it is no move", async () => {
  const { after, suite, agent } = await onMain();
  const without = TOOLS.filter(({ name }) => name !== "cancel");
  const removed = await after(suite({ agent: { ...agent, tools: without }, contracts: {} }));
  expect(movesOf(removed)).toEqual([["move:out-of:cancel", "selection", true]]);
  const tools = [...without, { ...TOOLS[2], name: "void" }];
  const renamed = await after(
    suite({ agent: { ...agent, tools }, contracts: { void: { writes: true, was: "cancel" } } }),
  );
  expect([renamed.status, renamed.report.traffic.compared]).toEqual([0, 12]);
});

test("a write that the log shows too is still compared with main", async () => {
  const hasty = {
    messages: [
      user("Cancel ord_1."),
      ...called("lookup", { order: "ord_1" }),
      ...called("cancel", { order: "ord_1", refund: true }),
    ],
  };
  const { after } = await onMain(() => ({ "cases/logs/a.jsonl": jsonLines([hasty]) }));
  expect((await after(rules(HASTY))).status).toBe(1);
});

test("an untouched agent needs no key, a dry run calls no model, and a resumed run buys nothing", async () => {
  const { after, server } = await onMain();
  expect((await after({ "README.md": "Hello" }, [], { env: {} })).stdout).toContain("the agent is untouched");
  expect((await after(rules(HASTY), ["--dry-run"])).stdout).toMatch(
    /12 decisions of the traffic.*well: 24 model calls/s,
  );
  expect(server.requests).toEqual([]);
  const first = await after({});
  const again = await after({}, ["--resume", first.file]);
  expect([again.report.usage.modelCalls, again.report.traffic.moves]).toEqual([0, first.report.traffic.moves]);
});

const failing = (status) => (asked) =>
  asked.prompts.length > 1 ? { status, body: { error: { message: "No." } } } : followsRules(asked);

test.each([
  ["no file matches", { "cases/logs/a.jsonl": null }, undefined, KEYS, "No file matches logs"],
  [
    "nothing fits the tools",
    { "cases/logs/a.jsonl": jsonLines([{ messages: [user("Hi"), ...called("gone", {})] }]) },
    undefined,
    KEYS,
    "no longer fit",
  ],
  ["every decision of a write is refused", {}, failing(400), KEYS, "The provider answered 400"],
  ["there is no key", {}, undefined, {}, "OPENAI_API_KEY is not set"],
  [
    "the provider refuses only the change",
    {},
    (asked) => (asked.system === RULES ? followsRules : failing(400))(asked),
    KEYS,
    "6 decisions could not be compared",
  ],
  [
    "the provider refuses only main",
    {},
    (asked) => (asked.system === RULES ? failing(400) : followsRules)(asked),
    KEYS,
    "baseline could not be sampled",
  ],
])("the run is inconclusive if %s", async (_, files, decide, env, words) => {
  const { repo, after } = await onMain(undefined, decide);
  repo.commit(files);
  const { status, stdout } = await after(rules(`${RULES}Smile.`), [], { env });
  expect([status, stdout]).toEqual([3, expect.stringContaining(words)]);
});

test("cases and traffic run together, apart with --only, and once over shards", async () => {
  const cases = [firstMove("lookup", { prompt: "See ord_1" }), firstMove("lookup", { id: "b", prompt: "See ord_2" })];
  const { repo, after } = await onMain(({ suite }) => suite({ cases }));
  const parts = ({ report, status }) => [status, report.cases.length, report.traffic?.moves.length];
  expect(parts(await after(rules(HASTY)))).toEqual([1, 2, 1]);
  expect(parts(await after({}, ["--only", "traffic"]))).toEqual([1, 0, 1]);
  expect(parts(await after({}, ["--only", "b"]))).toEqual([0, 1, undefined]);
  const shards = await Promise.all(["2/2", "1/2"].map((shard) => after({}, ["--shard", shard])));
  const merged = await repo.cli(["merge", ...shards.map(({ file }) => file)]);
  expect([merged.status, merged.stdout]).toEqual([1, expect.stringContaining("3 decisions moved")]);
});

test("the command that a move prints makes a case that guards it", async () => {
  const { repo, after } = await onMain();
  const command = /routecheck (add .*)/.exec((await after(rules(HASTY))).stdout)[1];
  expect((await repo.cli(command.split(" "))).status).toBe(0);
  const statuses = async (text) => (await repo.write(rules(text)).run()).report.cases.map(({ status }) => status);
  expect([await statuses(RULES), await statuses(HASTY)]).toEqual([["passed"], ["failing"]]);
});

test("init marks what annotations and the model call writes, and the suite then blocks", async () => {
  const { server, files } = await loggedShop((asked) =>
    asked.tools.length === 0 ? { reply: 'These: ["cancel", "invented"]' } : followsRules(asked),
  );
  const annotated = (name, readOnlyHint) => ({
    name,
    inputSchema: tool(name).parameters,
    annotations: { readOnlyHint },
  });
  const tools = [...TOOLS, annotated("wipe", false), annotated("peek", true)];
  const repo = project({ ...files, [SUITE]: "", "tools.json": tools }).write({ [SUITE]: null });
  const flags = [
    "--system",
    "cases/rules.md",
    "--model",
    "m",
    "--base-url",
    server.url,
    "--traffic",
    "cases/logs/*.jsonl",
  ];
  expect((await repo.cli(["init", "tools.json", ...flags])).stdout).toContain("for you to review: cancel, wipe.");
  repo.commit();
  expect((await repo.write(rules(HASTY)).run(["--baseline", "main"])).status).toBe(1);
});

test("simulate saves marked conversations where the suite reads them, under mocks, and overwrites nothing", async () => {
  const customer = ({ prompt }) => ({
    reply: prompt.includes("Cancelled.") ? "END" : prompt.includes("Shall I") ? "Yes" : "Cancel ord_5.",
  });
  const mocks = { lookup: { result: "On its way" } };
  const { repo, after } = await onMain(
    ({ suite }) => suite({ mocks, traffic: "more/*.jsonl" }),
    (asked) => (asked.tools.length === 0 ? customer : followsRules)(asked),
  );
  expect((await repo.cli(["simulate", "--conversations", "2"])).stdout).toContain("Wrote 2 simulated conversations");
  const [{ simulated, messages }] = repo.read("cases/more/simulated.jsonl").trim().split("\n").map(JSON.parse);
  const roles = ({ messages: all }) => all.map(({ role }) => role);
  expect([simulated, messages[2].content, roles({ messages })]).toEqual([true, "On its way", roles(conversation(5))]);
  expect((await repo.cli(["simulate"])).stderr).toContain("overwrites nothing");
  const { status, stdout } = await after(rules(HASTY));
  expect([status, stdout]).toEqual([1, expect.stringContaining("(all simulated)")]);
});

const hastyAs = (model) => (asked) => followsRules({ ...asked, system: asked.model === model ? HASTY : asked.system });

test("a further model takes the decisions too, and its move names it", async () => {
  const onlyHastyOnN = (asked) => followsRules({ ...asked, system: asked.model === "n" ? asked.system : RULES });
  const { after } = await onMain(({ suite }) => suite({ models: ["n"] }), onlyHastyOnN);
  const run = await after(rules(HASTY));
  expect(movesOf(run)).toEqual([["move:into:cancel@n", "sequence", true]]);
  expect(run.markdown).toContain("calls `cancel` at once, on `n`");
  expect(run.markdown).toContain("Compared 12 on `n` too.");
  expect((await after({}, ["--resume", run.file])).report.usage.modelCalls).toBe(0);
});

test("compare shows where each model moves against the first, whose trials it buys once", async () => {
  const { repo, server } = await onMain(undefined, hastyAs("n"));
  const { status, stdout } = await repo.cli(["compare", "--model", "m", "--model", "o", "--model", "n"]);
  expect(status).toBe(0);
  expect(stdout).toContain("Traffic on o: 0 of 12 decisions moved against m (24 model calls");
  expect(stdout).toMatch(
    /Traffic on n: 3 of 12 decisions moved against m.*\n- Asked the user first → calls cancel at once/,
  );
  const askedOf = (model) => server.requests.filter((asked) => asked.model === model).length;
  expect(askedOf("m")).toBeLessThan(askedOf("o") + askedOf("n"));
});
