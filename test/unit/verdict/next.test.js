import { describe, expect, test } from "vitest";
import { applyEdit, editName, reverseEdit } from "../../../src/core/edit.js";
import { editsBetween } from "../../../src/edits/between.js";
import { editTexts } from "../../../src/edits/texts.js";
import { nextTrials } from "../../../src/verdict/next.js";
import { planRun } from "../../../src/verdict/probes/of-cases.js";
import { conclude } from "../../../src/verdict/results/results.js";
import { caseOf, MODEL, runWith, suiteOf, toolNamed } from "../../support/in-process.js";

function start(cases, mostOpen, baseCases) {
  const suite = suiteOf({ cases });
  const baseline = baseCases && { suite: suiteOf({ cases: baseCases }), samples: new Map() };
  return planRun(suite, baseline, { mostOpen });
}
const flagged = (...flags) => flags.map((critical, index) => caseOf(`c${index}`, { critical }));

test("the plan is plain data, which trials leave as it was", async () => {
  const { plan, evidence } = await runWith({ head: { plays: "f" }, base: {} });
  expect(structuredClone(plan)).toEqual(plan);
  expect([plan, evidence].map(({ probes }) => "head" in probes[0])).toEqual([false, true]);
});

test("the seed decides which side of each pair goes first", async () => {
  const orderWith = async (seed) => (await runWith({ head: { plays: "f" }, base: {}, seed })).log.join();
  expect(await orderWith(7)).toBe(await orderWith(7));
  expect(await orderWith(7)).not.toBe(await orderWith(8));
});

test("the first trials wanted are the change's first round of each paraphrase", () => {
  const evidence = start([caseOf("c", { prompt: ["x", "y"] })]);
  expect(nextTrials(evidence)).toEqual(evidence.probes.map((probe) => ({ probe, of: "head", trials: 3 })));
  expect(() => conclude(evidence)).toThrow("still needs trials");
});

test.each([
  [flagged(false, true, true, true), undefined, undefined, [1, 2, 3, 0]],
  [flagged(false, true, true, true), 2, undefined, [1, 2]],
  [flagged(false, true), 2, undefined, [1]],
  [flagged(false, false, false), 2, undefined, [0, 1]],
  [flagged(false, false), 2, flagged(false, true), [1]],
])("what can block comes first, and a budget keeps few cases open (%#)", (cases, mostOpen, baseCases, order) => {
  const wanted = nextTrials(start(cases, mostOpen, baseCases)).map(({ probe }) => probe.scene.id);
  expect([...new Set(wanted)]).toEqual(order.map((index) => `c${index}`));
});

const A = toolNamed("a", { description: "A." });
const B = toolNamed("b", { parameters: { type: "object" } });
const BASE = { ...MODEL, system: "old", tools: [A, B] };

describe("an edit", () => {
  test.each([
    [
      { model: "n", baseUrl: "http://x", headersDigest: "1234567890" },
      "model",
      "openai: m",
      "openai: n\nat http://x\nheaders 12345678",
    ],
    [{ provider: "p.js", code: "abcdefghij" }, "model", "openai: m", "module: m\ncode abcdefgh"],
    [{ params: { seed: 1 } }, "params", "{}", '{\n  "seed": 1\n}'],
    [{ system: "new" }, "system", "old", "new"],
    [{ system: undefined }, "system", "old", ""],
    [{ frame: {} }, "system", "", "{}"],
    [{ tools: [B, A] }, "toolOrder", "a\nb", "b\na"],
    [{ tools: [B] }, "tools.a", "a: A.", ""],
    [{ tools: [A, toolNamed("c"), B] }, "tools.c", "", "c: "],
    [{ tools: [{ ...A, description: undefined }, B] }, "tools.a.description", "A.", ""],
    [{ tools: [A, { ...B, description: "B." }] }, "tools.b.description", "", "B."],
    [{ tools: [{ ...A, strict: true }, B] }, "tools.a.schema", "{}", '{\n  "strict": true\n}'],
    [{ tools: [{ ...A, extra: { x: 1 } }, B] }, "tools.a.schema", "{}", '{\n  "x": 1\n}'],
    [{ tools: [{ ...A, kind: "custom" }, B] }, "tools.a.schema", "{}", '{\n  "kind": "custom"\n}'],
  ])("%j is named %s, and can be applied and undone", (change, name, before, after) => {
    const head = { ...BASE, ...change };
    const edits = editsBetween(BASE, head);
    expect(edits.map((edit) => [editName(edit), editTexts(edit)])).toEqual([[name, { before, after }]]);
    expect([applyEdit(BASE, edits[0]), applyEdit(head, reverseEdit(edits[0]))]).toEqual([head, BASE]);
    expect(structuredClone(edits)).toEqual(edits);
  });

  test("is not made of what the model is never sent", () => {
    const listed = (extra) => ({ ...BASE, tools: [{ ...A, shape: "mcp", extra }] });
    expect(editsBetween(listed({ title: "x" }), { ...listed({ title: "y" }), apiKeyEnv: "OTHER" })).toEqual([]);
  });
});

describe("a cause", () => {
  const HEAD = { ...BASE, system: "new", params: { seed: 1 }, tools: [{ ...A, description: "Other." }, B] };
  const bySystem = (_, { system }) => (system === "new" ? "f" : "p");
  const explained = async (head, more) => {
    const { results, log } = await runWith({
      head: { definition: HEAD, plays: bySystem, ...head },
      base: { definition: BASE, suite: head.suite },
      ...more,
    });
    return { causes: results.map(({ causes }) => causes.map(editName).join()), experiment: results[0].experiment, log };
  };

  test("is found by undoing edits, and confirmed", async () => {
    expect(await explained({})).toMatchObject({ causes: ["system"], experiment: { trials: 8, passed: 8 } });
  });

  test("needs no experiment where there is one edit, only 3 varied pairs and 8 trials of the fix", async () => {
    const { log, ...found } = await explained({ definition: { ...BASE, system: "new" } });
    expect([found, log.length]).toEqual([{ causes: ["system"], experiment: undefined }, 23 + 6 + 8]);
  });

  test.each([
    ["with fixed trials", {}, { trials: 2 }, undefined],
    ["where nothing differs", { definition: BASE, plays: "f" }, {}, undefined],
    ["for an agent with no definition", { definition: undefined, plays: "f" }, {}, undefined],
    ["where variants cannot be sampled", { plays: (_, defined) => (defined === HEAD ? "f" : "o") }, {}, "unsettled"],
    ["where every variant fails", { plays: "f" }, {}, "unsettled"],
  ])("is not named %s", async (_, head, more, experiment) => {
    expect(await explained(head, more)).toMatchObject({ causes: [""], experiment });
  });

  test("that is the model is undone by the baseline's agent", async () => {
    const { causes, log } = await explained({ definition: { ...HEAD, model: "n" }, plays: "f" });
    expect([causes, log.at(-1)]).toEqual([["model"], "base c"]);
  });

  test("is looked for in what blocks first, and is then the next case's first suspect", async () => {
    const many = { ...HEAD, tools: [...HEAD.tools, ..."cdefghijklmn".split("").map((name) => toolNamed(name))] };
    const plays = (_, { tools }) => (tools.some(({ name }) => name === "n") ? "f" : "p");
    const suite = { cases: [caseOf("minor", { critical: false }), caseOf("major", { critical: true })] };
    const { causes, log } = await explained({ definition: many, plays, suite });
    const afterPairs = log.slice(log.findLastIndex((entry) => entry.startsWith("base")) + 2);
    const experiments = (id) => afterPairs.filter((entry) => entry === `head ${id}`).length;
    expect([causes, afterPairs[0], experiments("minor") < experiments("major")]).toEqual([
      ["tools.n", "tools.n"],
      "head major",
      true,
    ]);
  });

  test("is not a renamed tool, and a lone edit beside a rename is put to the test", async () => {
    const suite = { contracts: { z: { was: "b" } } };
    const renamed = { ...BASE, system: "new", tools: [A, { ...B, name: "z" }] };
    const { result } = await runWith({
      head: { definition: renamed, plays: bySystem, suite },
      base: { definition: BASE, suite: { contracts: {} } },
    });
    expect([result.causes.map(editName), result.experiment]).toEqual([["system"], { trials: 8, passed: 8 }]);
  });

  test("is given up on after 2,000 model calls", async () => {
    const suite = { cases: Array.from({ length: 130 }, (_, n) => caseOf(`c${n}`)) };
    // Cases that fail alike would share one search, so these also fail in a second way.
    const plays = (_, { system }) => (system !== "new" ? "p" : "fh");
    const { causes } = await explained({ suite, plays });
    expect([causes[0], causes.at(-1)]).toEqual(["system", ""]);
  });
});
