import { expect, test } from "vitest";
import { TrafficRules } from "../../../src/traffic/stakes.ts";
import { suiteOf, toolNamed } from "../../support/in-process.js";

const WRITES = { cancel: { writes: true } };
const annotated = (name, annotations) => toolNamed(name, { extra: { annotations } });
const survey = (called = [], behind = {}) => ({
  called: new Set(called),
  lost: new Map(),
  handoffs: new Set(),
  wrapped: new Set(),
  behind: new Map(Object.entries(behind).map(([tool, later]) => [tool, new Set(later)])),
});

function side({ tools = ["lookup", "cancel"], ...keys } = {}) {
  const suite = suiteOf({ cases: [], traffic: "logs", contracts: WRITES, ...keys });
  return { suite, tools: tools.map((tool) => (typeof tool === "string" ? toolNamed(tool) : tool)) };
}

const rulesOf = (base, head = base) => new TrafficRules(side(head), side(base), new Map());
const adding = (tool, keys) => ({ tools: ["lookup", "cancel", tool], ...keys });

test.each([
  ["nothing declares it", adding("fresh"), false],
  ["its annotations say that it destroys", adding(annotated("fresh", { destructiveHint: true })), false],
  ["a pattern under ignore covers it", adding("fresh", { ignore: ["*"] }), false],
  ["its annotations say that it only reads", adding(annotated("fresh", { readOnlyHint: true })), true],
  ["its contract says so", adding("fresh", { contracts: { ...WRITES, fresh: { writes: false } } }), true],
  ["ignore names it", adding("fresh", { ignore: ["fresh"] }), true],
])("a tool that the change adds is known to read or not, where %s", (_, head, isRead) => {
  expect(rulesOf({}, head).stakes(survey()).reads.includes("fresh")).toBe(isRead);
});

test("a change cannot declare main's write a read, or start to ignore a tool", () => {
  const rules = rulesOf({}, { contracts: { cancel: { writes: false } }, ignore: ["cancel", "lookup"] });
  expect(rules.stakes(survey()).writes).toEqual(["cancel"]);
  expect(rules.ignored).toEqual([]);
});

test("ignore never covers a write, a handoff or a tool that would really run", () => {
  const agent = { kind: "command", run: ["agent"], loop: "harness", passthrough: ["search"] };
  const tools = ["lookup", "cancel", "search", "transfer_to_sales"];
  expect(rulesOf({ agent, tools, ignore: ["*"] }).ignored).toEqual(["lookup"]);
});

test("a mark holds for its tool under a host's prefix", () => {
  const stakes = rulesOf({ tools: ["mcp__shop__cancel", "lookup"] }).stakes(survey(["mcp__shop__cancel", "lookup"]));
  expect(stakes).toMatchObject({ reads: ["lookup"], toReach: ["mcp__shop__cancel"], blocksOn: "writes" });
});

test("every move blocks where one mark names no tool", () => {
  const rules = rulesOf({ contracts: { ...WRITES, pay_back: { writes: true } } });
  expect(rules.strays(survey())).toEqual(["pay_back"]);
  expect(rules.stakes(survey(["lookup"]))).toMatchObject({ blocksOn: "unnamed", toReach: ["lookup"] });
});

test("a handoff is as serious as the writes behind it, and one that no log follows may have any", () => {
  const tools = ["transfer_to_billing", "transfer_to_faq", "transfer_to_sales"];
  const logged = survey(["cancel"], { transfer_to_billing: ["cancel"], transfer_to_faq: ["search"] });
  expect(rulesOf({ tools }).stakes(logged).reads).toEqual(["transfer_to_faq"]);
});
