import { describe, expect, test } from "vitest";
import { TrafficRules } from "../../../src/traffic/stakes.ts";
import { caseOf, suiteOf, toolNamed } from "../../support/in-process.js";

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

const WIPES = annotated("wipe", { readOnlyHint: false });

test.each([
  ["main's tool says that it writes", adding(WIPES), undefined, true],
  ["only the change's does", adding("wipe"), adding(WIPES), true],
  [
    "main's contract says that it does not",
    adding(WIPES, { contracts: { wipe: { writes: false } } }),
    undefined,
    false,
  ],
  ["only the change's contract does", adding(WIPES), adding(WIPES, { contracts: { wipe: { writes: false } } }), true],
])("annotations mark a write where %s", (_, base, head, isMarked) => {
  expect(rulesOf(base, head).isMarked("wipe")).toBe(isMarked);
});

test("only main's contracts and annotations excuse a tool", () => {
  const readOnly = (name) => annotated(name, { readOnlyHint: true });
  const base = { tools: ["lookup", "cancel", readOnly("list"), WIPES], contracts: { lookup: { writes: false } } };
  const head = { tools: [readOnly("cancel")], contracts: { wipe: { writes: false } } };
  expect(rulesOf(base, head).stakes(survey()).excused).toEqual(["lookup", "list"]);
});

test("the tools that the change adds and does not declare are named", () => {
  const tools = ["lookup", "cancel", "fresh", "reads", "writes"];
  const contracts = { reads: { writes: false }, writes: { writes: true } };
  expect(rulesOf({}, { tools, contracts }).added).toEqual(["fresh"]);
});

test("calls are read by main's contracts, the change's for its new tools, and the rules of both", () => {
  const base = { contracts: { cancel: { writes: true } }, never: ["wipe", "drop"] };
  const contracts = { cancel: { writes: false }, lookup: { writes: false }, fresh: { writes: true } };
  const { reading } = rulesOf(base, adding("fresh", { contracts, never: ["drop", "pay"] }));
  expect([...reading.contracts].map(([tool, { writes }]) => `${tool} ${writes}`)).toEqual([
    "fresh true",
    "cancel true",
  ]);
  expect(reading.never.flatMap(({ never }) => never)).toEqual(["wipe", "drop", "pay"]);
  expect(reading.tools.map(({ name }) => name)).toContain("fresh");
});

test("where the tools are known only from the logs, ignore goes by its names", () => {
  expect(rulesOf({ tools: [], ignore: ["think"] }).ignored).toEqual(["think"]);
});

const code = (passthrough) => ({ kind: "command", run: ["agent"], loop: "harness", passthrough });

test("a tool that only the change lets run is not ignored", () => {
  const keys = { ignore: ["lookup"] };
  expect(rulesOf({ ...keys, agent: code() }, { ...keys, agent: code(["lookup"]) }).ignored).toEqual([]);
});

describe("a handoff", () => {
  const NAME = "transfer_to_sales";
  const FRAMEWORKS = toolNamed(NAME, { description: "Handoff to the Sales agent to handle the request." });

  test.each([
    ["is no ordinary tool", "lookup", adding(FRAMEWORKS, { agent: code() }), undefined],
    ["of a framework leads on through code", NAME, adding(FRAMEWORKS, { agent: code() }), "follows"],
    ["of a framework ends what a model can be asked", NAME, adding(FRAMEWORKS), "ends"],
    ["of a framework ends it where nothing may run", NAME, adding(FRAMEWORKS, { agent: code([]) }), "ends"],
    [
      "that is marked as a write is never run",
      NAME,
      adding(FRAMEWORKS, { agent: code(), contracts: { [NAME]: { writes: true } } }),
      "ends",
    ],
    ["by name alone may be none", NAME, adding(NAME, { agent: code() }), "may-end"],
    ["that the suite lists leads on", NAME, adding(NAME, { agent: code([NAME]) }), "follows"],
    ["that the first agent lacks is a later agent's", NAME, { agent: code() }, "follows"],
    ["is not followed while no tools are known", NAME, { agent: code(), tools: [] }, "may-end"],
  ])("%s", (_, tool, base, expected) => {
    expect(rulesOf(base).handoffOf(tool)).toBe(expected);
  });

  test.each([
    ["a write that the first agent lacks", ["pay"], [], true],
    ["a write that it has", ["cancel"], [], false],
    ["a write of another kind of request", ["cancel"], ["route"], true],
    ["reads", ["lookup"], ["route"], false],
  ])("with a name of its own, before %s", (_, later, handoffs, isWrite) => {
    const rules = rulesOf(adding("route", { agent: code(["route"]), contracts: { ...WRITES, pay: { writes: true } } }));
    const logged = { ...survey(["pay"], { route: later }), handoffs: new Set(handoffs) };
    expect(rules.stakes(logged).writes.includes("route")).toBe(isWrite);
  });

  test("may lead to a marked write that no log shows", () => {
    const rules = rulesOf(adding(NAME, { contracts: { ...WRITES, pay: { writes: true } } }));
    expect(rules.stakes(survey([], { [NAME]: ["lookup"] }))).toMatchObject({ blocksOn: "writes", reads: ["lookup"] });
  });

  test.each([
    ["that is followed", code([NAME]), ["later"]],
    ["that is not", code(), []],
  ])("%s has these of the tools behind it tested", (_, agent, toReach) => {
    const rules = rulesOf(adding(NAME, { agent, contracts: {} }));
    expect(rules.stakes(survey(["later", "made_up"], { [NAME]: ["later"] })).toReach).toEqual(toReach);
  });
});

test.each([
  ["main asks for any", { traffic: { logs: "logs", blocks: "any" } }, {}, "any"],
  ["the change does", {}, { traffic: { logs: "logs", blocks: "any" } }, "any"],
  ["the change drops its traffic", {}, { traffic: undefined }, "writes"],
  ["only the change marks a write", { contracts: {} }, {}, "unnamed"],
  [
    "no mark names a tool, handoffs or not",
    adding("transfer_to_x", { contracts: { pay: { writes: true } } }),
    {},
    "unnamed",
  ],
])("which moves block, where %s", (_, base, head, blocksOn) => {
  expect(rulesOf(base, head).blocksOn(survey())).toBe(blocksOn);
});

test("behind a wrapper only a near miss is a stray mark, and only marked tools need a test", () => {
  const rules = rulesOf({
    contracts: { cancle: { writes: true }, pay_back: { writes: true }, wipe: { writes: true } },
  });
  const logged = { ...survey(["wipe", "list"]), wrapped: new Set(["wipe", "list"]) };
  expect(rules.strays(logged)).toEqual(["cancle"]);
  expect(rules.stakes(logged).toReach).toEqual(["wipe"]);
});

test("a mark may name a tool that only a case has", () => {
  const cases = [caseOf("c", { tools: [toolNamed("pay")] })];
  expect(rulesOf({ cases, contracts: { pay: { writes: true } } }).strays(survey())).toEqual([]);
});

test.each([
  ["some are marked", {}, { isWrite: false, tools: 2 }],
  ["none is marked or known", { contracts: {}, tools: [] }, { isWrite: true, tools: undefined }],
])("for reading the logs, where %s", (_, base, expected) => {
  const { isWrite, tools } = rulesOf(base).forReading;
  expect({ isWrite: isWrite("lookup"), tools: tools?.length }).toEqual(expected);
  expect(isWrite("cancel")).toBe(true);
});

test("while no tools are known, every logged tool is taken for real", () => {
  expect(rulesOf({ tools: [] }).stakes(survey(["cancel"])).toReach).toEqual(["cancel"]);
});
