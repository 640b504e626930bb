import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { project, tool } from "../support/project.js";
import { firstMove, model, SUITE, shop } from "../support/shop.js";

const TOOLS = [
  tool("search", "Finds articles.", { in: { description: "The section.", enum: ["docs", "faq"] } }),
  tool("lookup", "Finds parcels."),
  tool("refund", "Returns money."),
];
const SYSTEM = "Search the docs section for articles.\n\nBe polite to everyone.";

/** Goes by names, except that it obeys a tool that claims everything and needs the prompt's first paragraph. */
function decide({ prompt, tools, system }) {
  const chosen =
    tools.find(({ description }) => description?.startsWith("Always")) ??
    tools.find(({ name }) => prompt.includes(name));
  const sections = chosen?.parameters.properties.in?.enum;
  const args = sections ? { in: system.includes("docs section") ? sections[0] : sections.at(-1) } : {};
  return chosen ? { calls: [{ tool: chosen.name, args }] } : { reply: "No." };
}

const cases = [
  firstMove("search", { expect: { calls: [{ tool: "search", args: { in: "docs" } }] } }),
  firstMove("lookup"),
];

async function mutate(flags = [], { rest, answer = decide, env } = {}) {
  const server = await model(answer);
  const repo = project({ [SUITE]: shop(server, { tools: TOOLS, system: SYSTEM }, { cases, ...rest }) });
  const result = await repo.cli(["mutate", "--json", "m.json", ...flags], env && { env });
  const having = (fate) =>
    JSON.parse(repo.read("m.json")).mutants.flatMap((item) => (item.fate === fate ? item.text : []));
  return { ...result, server, having, repo };
}

test("mutate tells what the suite notices, what no case touches and what the model shrugs off", async () => {
  throughDist();
  const { status, stdout, server, having } = await mutate();
  expect(status).toBe(0);
  expect(having("noticed")).toEqual([
    "search removed",
    "search claiming every request",
    'search.in without the value "docs"',
    "lookup removed",
    "lookup claiming every request",
    "refund claiming every request",
    'the prompt without "Search the docs section for articles."',
  ]);
  expect(having("untouched")).toEqual([
    'search.in without the value "faq"',
    "refund removed",
    "refund with no description",
    'the prompt without "Be polite to everyone."',
  ]);
  expect(having("shrugged")).toEqual(
    expect.arrayContaining([
      "search with no description",
      "lookup and search with each other's description",
      "search.in with no description",
    ]),
  );
  expect(stdout).toMatch(/Add: \{"id":"new-\w+","prompt":"TODO: a request for refund","expect":\{"calls":\["refund"/);
  const [usual, most] = /about (\d+) model calls, and (\d+)/.exec(stdout.split("\n")[0]).slice(1).map(Number);
  expect([server.requests.length > usual / 2, server.requests.length <= most]).toEqual([true, true]);
});

test("--min-score decides the exit status, and --dry-run calls no model", async () => {
  const [met, missed, dry] = await Promise.all(
    [["--min-score", "0.3"], ["--min-score", "90%"], ["--dry-run"]].map((flags) => mutate(flags)),
  );
  expect([met.status, missed.status, dry.status, dry.server.requests.length]).toEqual([0, 1, 0, 0]);
});

test("what --max-cost cuts off is undecided, never noticed or shrugged off", async () => {
  const { server, having } = await mutate(["--max-cost", "0.05", "--concurrency", "1"], {
    rest: { prices: { m: { input: 20, output: 0 } } },
  });
  expect(server.requests.length * 0.002).toBeLessThanOrEqual(0.05);
  expect(having("undecided")).toContain("lookup removed");
});

test("a case that fails without any damage notices nothing", async () => {
  const { having, stdout } = await mutate([], {
    answer: (request) => (request.prompt.includes("lookup") ? "refund" : decide(request)),
  });
  expect(having("undecided")).toContain("lookup removed");
  expect(stdout).toContain("1 case was left out, for failing a trial of the undamaged agent: lookup.");
});

test("with no key there is no score", async () => {
  const repo = project({ [SUITE]: { agent: { provider: "openai", model: "m", tools: TOOLS }, cases } });
  expect(await repo.cli(["mutate"], { env: {} })).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("OPENAI_API_KEY"),
  });
});

const withArgs = (args) => ({ calls: [{ tool: "search", args }] });
test.each([
  [{ calls: ["search"] }, { calls: ["lookup"] }, true],
  [{ calls: [] }, { calls: ["lookup"] }, true],
  [{ calls: ["search", "refund"] }, { never: ["refund"] }, true],
  [withArgs({ in: "docs" }), withArgs({ in: "faq" }), true],
  [withArgs({ in: "docs" }), withArgs({ in: { $oneOf: ["docs", "faq"] } }), false],
  [{ calls: ["search"] }, { calls: ["search", "lookup"] }, false],
  [{ calls: ["search"] }, { calls: ["lookup"], order: "set" }, false],
  [{ calls: [] }, { calls: [{ tool: "lookup", optional: true }] }, false],
])("lint on one prompt with %j and %j: contradictory is %s", async (a, b, isFlagged) => {
  const both = [a, b].map((wanted, index) => ({ id: `c${index}`, prompt: "Find it", expect: wanted }));
  const repo = project({ [SUITE]: { agent: { provider: "openai", model: "m", tools: TOOLS }, cases: both } });
  expect((await repo.cli(["lint", "--all"])).stdout.includes("cannot both pass")).toBe(isFlagged);
});
