import { expect, test } from "vitest";
import { criticalTestsOf, oldNamesOf, planCases, select } from "../../../src/verdict/probes/line-up.js";
import { caseOf, MODEL, suiteOf, toolNamed } from "../../support/in-process.js";

const one = (more, rest) => ({ cases: [caseOf("c", more)], ...rest });
const MINOR = { critical: false };
const JUDGED = { expect: { judge: "kind" } };
const judge = (model) => ({ judge: { provider: "openai", model, params: {}, trusted: [] } });
const plansOf = (base, head, allCritical = false) =>
  planCases(suiteOf(head), base && suiteOf(base), new Map(), allCritical);

test.each([
  ["nothing", one(), one(), undefined, false],
  ["its tags", one(), one({ tags: "x" }), "edited", true],
  ["the order of its tags", one({ tags: ["x", "y"] }), one({ tags: ["y", "x"] }), undefined, false],
  ["being held out", one(), one({ holdout: true }), "edited", true],
  ["its id", one(), one({ id: "d", prompt: "c" }), undefined, false],
  ["more trials", one({ trials: 5 }), one({ trials: 6 }), undefined, false],
  ["as many trials", one({ trials: 5 }), one({ trials: 5 }), undefined, false],
  ["fewer trials", one({ trials: 20 }), one({ trials: 3 }), "edited", true],
  ["trials no longer given", one({ trials: 20 }), one(), "edited", true],
  ["its prompt", one(), one({ prompt: "other" }), "edited", true],
  ["the prompt of a minor case", one(MINOR), one({ ...MINOR, prompt: "other" }), "edited", false],
  ["the mocks", one(), one({}, { mocks: { a: { result: 1 } } }), "edited", true],
  ["its judge", one(JUDGED, judge("x")), one(JUDGED, judge("y")), "edited", true],
  ["no judge", one(JUDGED, judge("x")), one(JUDGED, judge("x")), undefined, false],
  ["a judge that it does not use", one({}, judge("x")), one({}, judge("y")), undefined, false],
  ["its criticality", one(), one(MINOR), "demoted", true],
  ["a promotion", one(MINOR), one(), undefined, false],
  ["a script", one(), one({ script: { tool: "a" } }), "demoted", true],
  ["a script that it had", one({ script: { tool: "a" } }), one({ script: { tool: "a" } }), undefined, false],
  ["recordings for an agent", one(), one({}, { agent: { kind: "traces" } }), "demoted", true],
  ["an agent for recordings", one({}, { agent: { kind: "traces" } }), one(), undefined, false],
  ["its removal", one(), { cases: [] }, "removed", true],
  ["its addition", { cases: [] }, one(), "new", false],
  ["no baseline", undefined, one(), undefined, false],
])("a case whose change is %s", (_, base, head, change, isGuarded) => {
  expect(plansOf(base, head).map((plan) => [plan.change, plan.guard !== undefined])).toEqual([[change, isGuarded]]);
});

test("a minor case may be removed unseen, unless every case counts as critical", () => {
  expect(plansOf(one(MINOR), { cases: [] })).toEqual([]);
  expect(plansOf(one(MINOR), { cases: [] }, true)).toMatchObject([{ change: "removed", critical: true }]);
  expect(plansOf(undefined, one(MINOR), true)).toMatchObject([{ critical: true, isUnedited: false }]);
});

test("the error rate is shared among the paraphrases that can block, guards included", () => {
  const base = { cases: [caseOf("gone", { prompt: ["x", "y"] })] };
  const head = { cases: [caseOf("a", { prompt: ["1", "2", "3"], critical: true }), caseOf("b", MINOR)] };
  expect(criticalTestsOf(plansOf(base, head))).toBe(5);
});

const having = (names, rest) => suiteOf({ agent: { ...MODEL, tools: names.map((name) => toolNamed(name)) }, ...rest });
const WAS = { contracts: { now: { was: "then" } } };
test.each([
  ["a real rename", having(["now"], WAS), having(["then"]), [["now", "then"]]],
  ["the old name still there", having(["now", "then"], WAS), having(["then"]), []],
  [
    "the old name among a case's tools",
    having(["now"], { ...WAS, ...one({ tools: [toolNamed("then")] }) }),
    having(["then"]),
    [],
  ],
  ["the new name there before", having(["now"], WAS), having(["then", "now"]), []],
  ["a rename that is merged already", suiteOf(WAS), suiteOf(WAS), []],
  ["no baseline", having(["now"], WAS), undefined, []],
])("`was` with %s", (_, head, base, names) => {
  expect([...oldNamesOf(head, base)]).toEqual(names);
});

const PLANS = plansOf(
  { cases: [caseOf("gone", { tags: "t" })] },
  { cases: [caseOf("a"), caseOf("b", { tags: "t" }), caseOf("c")] },
);
test.each([
  [[], undefined, "a,b,c,gone"],
  [["t"], undefined, "b,gone"],
  [["c", "a"], undefined, "a,c"],
  [[], { index: 1, total: 3 }, "a,gone"],
  [["t"], { index: 2, total: 2 }, "gone"],
])("--only %j and the shard %j select %s", (only, shard, ids) => {
  expect(
    select(PLANS, only, shard)
      .map(({ id }) => id)
      .join(),
  ).toBe(ids);
});

test("--only with a name that no case has is refused", () => {
  expect(() => select(PLANS, ["a", "gonne"])).toThrow("--only gonne matches no case.\nDid you mean gone?");
});
