import { describe, expect, test } from "vitest";
import { blockersIn } from "../../../src/core/break.js";
import { editName } from "../../../src/core/edit.js";
import { accept } from "../../../src/summary/accept.js";
import { mergeLosses } from "../../../src/verdict/results/losses.js";
import { conclude } from "../../../src/verdict/results/results.js";
import { caseOf, MODEL, runWith, toolNamed } from "../../support/in-process.js";
import { seededRandom } from "../../support/stand-in-model.js";

const BASE = { ...MODEL, system: "old", tools: [toolNamed("a"), toolNamed("b"), toolNamed("c")] };
const REWORDED = BASE.tools.with(2, toolNamed("c", { description: "New." }));

/** `rate` gives the change's pass rate for a case's number and a definition. The baseline always passes, or has `before`. */
function compare({ rate, before = () => 1, definition = BASE, caseWith, cases = 30, ...terms }) {
  const random = seededRandom(5);
  const suite = { cases: Array.from({ length: cases }, (_, n) => caseOf(String(n), caseWith?.(n))) };
  const playing = (rateOf) => (prompt, defined) => (random() < rateOf(Number(prompt), defined) ? "p" : "f");
  return runWith({
    head: { suite, plays: playing(rate), inputs: "new", definition, offered: definition.tools },
    base: { suite, plays: playing(before), inputs: "old", definition: BASE, offered: BASE.tools },
    ...terms,
  });
}

test("a tenth lost everywhere blocks as one loss, with its size, its failing cases and its cause", async () => {
  const { losses, results } = await compare({
    definition: { ...BASE, system: "new", params: { seed: 1 } },
    rate: (_, { system }) => (system === "new" ? 0.9 : 1),
  });
  const [{ id, size, interval, failing, causes }] = losses;
  expect([losses.length, id, causes.map(editName)]).toEqual([1, "loss:suite", ["system"]]);
  expect([interval[0] <= 0.1, interval[0] < size, size < interval[1], 0.1 < interval[1]]).toEqual(Array(4).fill(true));
  expect(
    results
      .filter(({ loss }) => loss === id)
      .map((result) => [result.id, result.blocks])
      .sort(),
  ).toEqual(failing.map((name) => [name, true]).sort());
});

test("the fix of a loss counts only the cases that it was tried on", async () => {
  const { evidence } = await compare({
    cases: 300,
    definition: { ...BASE, system: "new" },
    rate: (_, { system }) => (system === "new" ? 0.93 : 1),
  });
  const hasFixTrial = ({ variants = {} }) =>
    Object.entries(variants).some(([key, { graded }]) => key.startsWith('["fix"') && graded.length > 0);
  const tried = evidence.probes.filter(hasFixTrial);
  const { broken, near } = conclude(evidence).fix;
  expect([broken.cases + near.cases, tried.length < 300]).toEqual([tried.length, true]);
});

test("a loss among cases that cannot block does not block", async () => {
  const { losses, results } = await compare({
    rate: (n) => (n > 0 ? 0.85 : 1),
    caseWith: (n) => ({ critical: n === 0 }),
  });
  expect([losses, results.filter(({ blocks }) => blocks)]).toEqual([[], []]);
});

test("one case's collapse is that case's, and no gain elsewhere excuses it", async () => {
  const { losses, results } = await compare({ rate: (n) => (n === 0 ? 0 : 1), before: (n) => (n === 0 ? 1 : 0.5) });
  expect([losses, results.filter(({ blocks }) => blocks)]).toMatchObject([[], [{ id: "0", status: "regressed" }]]);
});

test("a tag's loss is found among many cases that are unharmed", async () => {
  const { losses } = await compare({
    cases: 200,
    caseWith: (n) => ({ tags: `t${n % 10}` }),
    rate: (n) => (n % 10 === 3 ? 0.88 : 1),
  });
  expect(losses).toMatchObject([{ id: "loss:tag:t3", kind: "tag", name: "t3" }]);
});

test("the cases that expect, forbid or call an edited tool are near it, and get more trials", async () => {
  const expectations = [{ calls: [{ tool: ["a", "c"] }] }, { never: "c" }];
  const caseWith = (n) => n < 2 && { expect: expectations[n] };
  const edited = (tools) => compare({ cases: 3, caseWith, rate: () => 1, definition: { ...BASE, tools } });
  const brief = ({ results }) => results.map(({ near, head }) => `${near ?? "-"} ${head.trials}`);
  expect(brief(await edited(REWORDED))).toEqual(["tools.c.description 10", "tools.c.description 10", "- 3"]);
  expect(brief(await edited(BASE.tools.with(0, toolNamed("a", { description: "New." }))))[1]).toBe(
    "tools.a.description 10",
  );
});

test.each([
  ["quick", 1],
  ["normal", 3],
  ["thorough", 8],
])("with effort %s a steady case has %i trials", async (effort, trials) => {
  expect((await compare({ cases: 2, rate: () => 1, effort })).log).toHaveLength(2 * trials);
});

test("the sides of a pair take turns, so a bad minute hits both", async () => {
  let calls = 0;
  const rate = () => Number(++calls > 40);
  const { losses, results } = await compare({ cases: 8, rate, before: rate });
  expect([losses, results.filter(({ blocks }) => blocks)]).toEqual([[], []]);
});

const loss = (id, failing, more) => ({ id, failing, causes: [], cases: 5, pairs: 100, worse: 12, better: 2, ...more });

test("the shards' parts of one loss are added up", () => {
  const merged = mergeLosses([loss("loss:suite", ["a"]), loss("loss:suite", ["b"], { worse: 22, causes: ["system"] })]);
  expect(merged).toMatchObject([{ cases: 10, pairs: 200, size: 0.15, failing: ["a", "b"], causes: ["system"] }]);
});

describe("accepting", () => {
  const blocking = (id, more) => ({
    id,
    blocks: true,
    tags: ["t"],
    findings: [],
    head: { trials: 9 },
    sides: { head: {} },
    ...more,
  });
  const report = (...others) => ({
    losses: [loss("loss:tag:t", ["a", "b"])],
    cases: [blocking("a", { loss: "loss:tag:t" }), blocking("b", { loss: "loss:tag:t" }), ...others],
  });
  const collapsed = blocking("c", { status: "regressed", sides: { head: { failsMost: true } } });

  test.each([
    [["loss:tag:t"], "pass"],
    [["loss:suite"], "pass"],
    [["a", "b"], "pass"],
    [["a"], "blocked"],
    [["loss:tag:other"], "blocked"],
  ])("%j gives %s", (ids, verdict) => {
    expect(accept(report(), ids, {}).verdict).toBe(verdict);
  });

  test("a loss covers a member's thin regression, and not its collapse", () => {
    const verdictWith = (other) => accept(report(other), ["loss:tag:t"], {}).verdict;
    expect([verdictWith(blocking("c", { status: "regressed" })), verdictWith(collapsed)]).toEqual(["pass", "blocked"]);
  });

  test("needs the losses, and the cases that block by themselves", () => {
    expect(blockersIn(report(collapsed)).map(({ id }) => id)).toEqual(["loss:tag:t", "c"]);
  });
});
