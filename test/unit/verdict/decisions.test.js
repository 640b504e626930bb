import { describe, expect, test } from "vitest";
import { editName } from "../../../src/core/edit.js";
import { Ledger } from "../../../src/ledger/ledger.js";
import { lackOfAnswers, lackOfRecords, lackOfWrites } from "../../../src/verdict/results/lacks.js";
import { shareOf } from "../../../src/verdict/results/traffic.js";
import { stepsBeforeWrites } from "../../../src/verdict/rules/difference/reach.js";
import { screenDecision } from "../../../src/verdict/rules/difference/screen.js";
import { falseBlocksFor } from "../../../src/verdict/statistics/false-blocks.js";
import { confirmMoves } from "../../../src/verdict/statistics/moves.js";
import { compare, fatesOf, movesOf, suspectWith } from "../../support/decisions.js";
import { MODEL, runWith, toolNamed } from "../../support/in-process.js";

test.each([
  ["does the same", "p", "p", []],
  ["slips once", "h|p", "p", []],
  ["slips twice, and never again", "hh|p", "p", []],
  ["wavers as main does", "ph", "hp", []],
  ["takes another read", "f", "p", ["move:into:b:from:a is shown"]],
  ["writes in place of a read", "h", "p", ["move:into:w:from:a blocks"]],
  ["writes in place of a reply", "h", "s", ["move:into:w blocks"]],
  ["reads in place of a write", "p", "h", ["move:out-of:w blocks"]],
  ["writes twice", "t", "h", ["move:count:w blocks"]],
  ["calls a tool that main does not offer", "g", "p", ["move:into:d:from:a blocks"]],
  ["writes three times in four", "hhhp", "p", ["move:into:w:from:a blocks"]],
  ["writes where main once strayed", "h", "f|s", ["move:into:w blocks"]],
])("a change that %s", async (_, head, base, moves) => {
  expect(movesOf(await compare(head, base))).toEqual(moves);
});

test("a move among reads blocks if the suite asks for that", async () => {
  expect(movesOf(await compare("f", "p", { stakes: { blocksOn: "any" } }))).toEqual(["move:into:b:from:a blocks"]);
});

test("a change that goes back to what the log did is still compared with main", async () => {
  expect(movesOf(await compare("h", "p", { logs: "hhh" }))).toEqual(["move:into:w:from:a blocks"]);
});

test.each([
  ["is alike", "p", "p", "p", ["base d0", "head d0"]],
  ["has a slip of the change", "h|p", "p", "p", ["base d0", "head d0", "head d0", "head d0"]],
  ["has a slip of main, as the log shows", "p", "h|p", "p", ["base d0", "base d0", "head d0"]],
  [
    "has a move that main makes at its third try",
    "h",
    "pp|h",
    "p",
    ["base d0", "base d0", "base d0", "head d0", "head d0"],
  ],
  ["has a slip of the change among reads", "f|p", "p", "p", ["base d0", "head d0", "head d0"]],
  ["has a slip of main among reads", "p", "f|p", "p", ["base d0", "head d0"]],
])("the trials of a decision that %s", async (_, head, base, logs, trials) => {
  expect((await compare(head, base, { logs })).log.sort()).toEqual(trials);
});

test("a move holds the decisions that moved, and counts among those of their sort", async () => {
  const head = (prompt) => (prompt === "d1" ? "h" : "p");
  const [move] = (await compare(head, "p", { logs: "ppps" })).traffic.moves;
  expect(move).toMatchObject({ among: 3, dimension: "selection", decisions: [{ id: "d1", made: { base: 0 } }] });
  const survey = { sorts: new Map([["call a", { decisions: 30, conversations: 20 }]]), conversations: 40 };
  expect(shareOf(move.rates, survey)).toBe(0.25);
});

describe("the chance of a false block", () => {
  const suspect = (tool, wins) => suspectWith("w".repeat(wins), { tool });
  const moved = (...suspects) => confirmMoves(suspects, falseBlocksFor(1, true).move).moved.length;

  test.each([
    ["12 pairs do not prove a move", [suspect("w", 12)], 0],
    ["13 do", [suspect("w", 13)], 1],
    ["13 do not where a second way of moving shares it", [suspect("w", 13), suspect("x", 0)], 0],
    ["14 do then", [suspect("w", 14), suspect("x", 0)], 1],
    ["decisions that move alike add up", [suspect("w", 7), suspect("w", 7)], 1],
  ])("%s", (_, suspects, proved) => {
    expect(moved(...suspects)).toBe(proved);
  });

  test.each([
    [1, false],
    [1, true],
    [4, false],
    [4, true],
  ])("is 0.8%% for a whole run in %d shards (with traffic: %s)", (shards, hasTraffic) => {
    const chances = falseBlocksFor(shards, hasTraffic);
    expect(shards * (chances.case + chances.loss) + chances.move).toBeCloseTo(0.008, 6);
  });
});

test.each([
  ["both are rejected", "r", "r", "refused"],
  ["only the change is rejected", "r", "p", "undecided"],
  ["only main is rejected", "p", "r", "undecided"],
  ["the provider is down", "o", "o", "undecided"],
  ["it goes down in the screen", "h|o", "p", "undecided"],
  ["it goes down for the change in the pairs of a write", "hhh|o", "p", "undecided"],
  ["it goes down for main in those", "h", "pp|o", "undecided"],
  ["it goes down in the pairs of a read", "fff|o", "p", "suspect"],
])("the fate of a decision where %s", async (_, head, base, fate) => {
  expect(fatesOf(await compare(head, base))).toBe(fate);
});

test.each([
  ["the change", "o", "p", "ungraded"],
  ["main", "p", "o", "baseline-ungraded"],
  ["the change, in the pairs", "hhh|o", "p", "ungraded"],
  ["main, in the pairs", "h", "ppp|o", "baseline-ungraded"],
  ["main, in the screen", "h", "p|r", "baseline-ungraded"],
  ["both, for good", "r", "r", "ungraded"],
])("a decision that has no trial of %s says whose it lacks", async (_, head, base, code) => {
  expect((await compare(head, base)).traffic.obstacle.code).toBe(code);
});

test.each([
  ["had to try again is refused", "u", "c|p", "refused"],
  ["had no trouble is undecided", "u", "p", "undecided"],
  ["had to try again is undecided if the change was rejected", "r", "c|p", "undecided"],
])("a conversation that the change never gets through, and on which main %s", async (_, head, base, fate) => {
  expect(fatesOf(await compare(head, base))).toBe(fate);
});

test.each([
  ["starts", "no-key", "started"],
  ["does not start", "crash", "undecided"],
])("with no baseline, an agent that %s", (_, reason, fate) => {
  const head = { graded: [], ungraded: [{ reason }] };
  expect(screenDecision({ kind: "decision", head }).kind).toBe(fate);
});

test.each([
  ["is one program with main", { head: {}, base: {} }, { isSameProgram: true }, "untouched"],
  ["has main's inputs", { head: { inputs: "x" }, base: { inputs: "x" } }, {}, "untouched"],
  ["has no baseline", { head: {} }, {}, "started"],
])("no trial is run for an agent that %s", async (_, arms, traffic, fate) => {
  const run = await runWith({ ...arms, traffic: { logs: "pp", ...traffic } });
  expect(fatesOf(run)).toBe(fate);
  expect(run.log).toEqual([]);
});

test("equal inputs do not spare an agent whose code has a part in them, and has changed", async () => {
  const arm = { inputs: "x", dependsOnCode: true };
  const run = await runWith({ head: arm, base: { ...arm, hasSameCode: false }, traffic: { logs: "p" } });
  expect(fatesOf(run)).toBe("alike");
});

describe("a logged write", () => {
  const stakes = { toReach: ["w"] };
  const lacksOf = ({ traffic }, lost = new Map()) => lackOfWrites(traffic, stakes, { lost });

  test.each([
    ["that main makes", "h", []],
    ["that main makes only now and then", "sss|h", []],
    ["that main never makes", "p", [{ kind: "write-unreached", tool: "w", trials: 12, instead: ["a"] }]],
    ["that is refused", "r", [{ kind: "write-refused", tool: "w" }]],
  ])("%s", async (_, plays, lacks) => {
    expect(lacksOf(await compare(plays, plays, { logs: "h", stakes }))).toEqual(lacks);
  });

  test("that has no decision is named with why it was left out", async () => {
    const leftOut = { why: "other-agent" };
    const lacks = lacksOf(await compare("p", "p", { stakes }), new Map([["w", leftOut]]));
    expect(lacks).toEqual([{ kind: "write-left-out", tool: "w", leftOut }]);
  });

  test.each([
    ["is not asked for again once main has made it", "hp", "h", ["base d0", "base d1"]],
    ["is asked for in its own decisions only", "hp", "ss|h", ["base d0", "base d0", "base d0", "base d0", "base d1"]],
  ])("%s", async (_, logs, plays, trials) => {
    const base = (prompt) => (prompt === "d0" ? plays : "p");
    const { log } = await compare(base, base, { logs, stakes });
    expect(log.filter((line) => line.startsWith("base")).sort()).toEqual(trials);
  });

  test("is not asked for again where the provider is down", async () => {
    const { log } = await compare("p", "p|o", { logs: "h", stakes });
    expect(log).toHaveLength(3);
  });

  test.each([
    ["a read that no log has", "f", {}, ["b"]],
    ["a read that the logs have", "p", {}, []],
    ["a tool that may write", "g", {}, []],
    ["a read, where it is not known which tools write", "f", { blocksOn: "unnamed" }, []],
    ["a read, and at times the write", "fh", {}, []],
    ["a read, where the write need not be reached", "f", { toReach: [] }, []],
  ])("in whose place main calls %s has these steps before it", async (_, plays, more, steps) => {
    const { evidence } = await compare(plays, plays, { logs: "h", stakes: { ...stakes, ...more } });
    expect(stepsBeforeWrites(evidence.probes, new Set(["a", "w"]))).toEqual(steps);
  });

  test("that is refused in its decisions is not put down to those that were left out", async () => {
    const lacks = lacksOf(await compare("r", "r", { logs: "h", stakes }), new Map([["w", {}]]));
    expect(lacks).toEqual([{ kind: "write-refused", tool: "w" }]);
  });

  test("needs no trial where both arms send the same", async () => {
    expect(lacksOf(await compare("p", "p", { logs: "h", stakes, isSameProgram: true }))).toEqual([]);
  });
});

test.each([
  ["one in ten", "p".repeat(10), ["d0"], false],
  ["two in ten", "p".repeat(10), ["d0", "d1"], true],
  ["all of one sort", `s${"p".repeat(19)}`, ["d0"], true],
])("refusing %s of the decisions is a gap: %s", async (_, logs, refused, isGap) => {
  const plays = (prompt) => (refused.includes(prompt) ? "r" : "p");
  expect(lackOfAnswers((await compare(plays, plays, { logs })).traffic).length > 0).toBe(isGap);
});

test("that gap names the sorts of which no decision is left", async () => {
  const plays = (prompt) => (prompt === "d0" ? "r" : "p");
  expect(lackOfAnswers((await compare(plays, plays, { logs: "spp" })).traffic)).toEqual([
    { kind: "refused", refused: 1, chosen: 3, whole: [{ turn: "reply" }] },
  ]);
});

test.each([
  ["many, and no decision writes", 3, ["a"], 1],
  ["many, and a decision writes", 3, ["a", "w"], 0],
  ["few", 2, ["a"], 0],
])("records that cannot be read are %s", (_, count, called, gaps) => {
  const survey = {
    leftOut: [
      { why: "incomplete", count: 9 },
      { why: "unreadable", count },
    ],
    called: new Set(called),
    conversations: 18,
  };
  expect(lackOfRecords(["w"], survey)).toHaveLength(gaps);
});

test.each([
  ["many, and no log calls the write", 3, ["a"], ["old"], ["outdated"]],
  ["many, and a decision writes", 3, ["a", "w"], ["old"], []],
  ["many, and the write is among them, which is a gap of its own", 3, ["a"], ["old", "w"], []],
  ["few", 2, ["a"], ["old"], []],
])("turns that call a tool which main lacks are %s", (_, count, called, lost, gaps) => {
  const survey = {
    leftOut: [{ why: "other-tools", count }],
    called: new Set(called),
    lost: new Map(lost.map((tool) => [tool, {}])),
    turns: 20,
  };
  expect(lackOfRecords(["w"], survey).map(({ kind }) => kind)).toEqual(gaps);
});

test.each([
  ["always", "cp", "p", true],
  ["once", "c|p", "p", false],
  ["as often as main", "cp", "cp", false],
])("a change that has to be tried again %s", async (_, head, base, isProved) => {
  expect((await compare(head, base)).traffic.mishaps !== undefined).toBe(isProved);
});

test.each([
  ["in one decision, 20", (prompt) => (prompt === "d0" ? "c|p" : "p"), "p", 20],
  ["in two, 10 each", (prompt) => (prompt === "d2" ? "p" : "c|p"), "p", 20],
  [
    "as often as main's, none",
    (prompt) => (prompt === "d0" ? "c|p" : "p"),
    (prompt) => (prompt === "d1" ? "c|p" : "p"),
    0,
  ],
])("the further pairs for a first try that crashed %s", async (_, head, base, pairs) => {
  const { evidence } = await compare(head, base);
  expect(evidence.probes.flatMap((probe) => probe.pairs?.mishaps?.head.graded ?? [])).toHaveLength(pairs);
});

test.each([
  ["main gets through them", "p", "undecided"],
  ["main has to try again too", "pc|p", "alike"],
  ["main does not get through either", "p|c", "alike"],
])("a change that crashes for good in those pairs, where %s", async (_, base, fate) => {
  expect(fatesOf(await compare("cp|c", base, { logs: "p" }))).toBe(fate);
});

test.each([
  ["a call", "p", true],
  ["a reply", "s", false],
])("replies that are always cut short count where main makes %s", async (_, plays, isProved) => {
  const head = { plays, trace: { wasCut: true } };
  const { traffic } = await runWith({ head, base: { plays }, traffic: { logs: "ppp" } });
  expect(traffic.mishaps !== undefined).toBe(isProved);
});

describe("a further model", () => {
  const onlyOn = (letter) => (_, __, model) => (model ? letter : "p");
  const withModel = (head, base, blocks) => compare(head, base, { further: [{ model: "n", blocks }] });

  test.each([
    [true, "move:into:w:from:a@n blocks"],
    [false, "move:into:w:from:a@n is shown"],
  ])("has moves of its own (it blocks: %s)", async (blocks, move) => {
    expect(movesOf(await withModel(onlyOn("h"), "p", blocks))).toEqual([move]);
  });

  test("has no part in the mishaps if it cannot block", async () => {
    expect((await withModel(onlyOn("cp"), "p", false)).traffic.mishaps).toBeUndefined();
  });

  test("does not reach a write for the agent's own model", async () => {
    const plays = onlyOn("h");
    const { log } = await compare(plays, plays, {
      logs: "h",
      stakes: { toReach: ["w"] },
      further: [{ model: "n", blocks: true }],
    });
    expect(log.filter((line) => line.startsWith("base"))).toHaveLength(12 + 1);
  });

  test("is compared with itself, and is counted apart", async () => {
    const { traffic } = await withModel(onlyOn("h"), onlyOn("h"), true);
    expect(traffic).toMatchObject({ moves: [], compared: 3, models: [{ model: "n", compared: 3 }] });
  });

  test.each([
    [true, 3],
    [false, 0],
  ])("that is down leaves decisions open only if it can block (%s)", async (blocks, undecided) => {
    expect((await withModel(onlyOn("o"), "p", blocks)).traffic.undecided).toBe(undecided);
  });
});

describe("a move that blocks", () => {
  const BASE = { ...MODEL, system: "Ask first.\nBe brief.", tools: [toolNamed("a"), toolNamed("w")] };
  const HEAD = { ...BASE, system: "Hurry.\nBe brief.\nSmile.", params: { seed: 1 } };
  const plays = (_, { system }) => (system.includes("Ask") ? "s" : "h");
  const run = (ledger) =>
    runWith({
      head: { definition: HEAD, inputs: "new", plays },
      base: { definition: BASE, inputs: "old", plays },
      traffic: { logs: "sss" },
      ledger,
    });

  test("has its cause, its guilty line and a fix, as a case has", async () => {
    const { traffic, hunks, fix } = await run();
    expect(traffic.moves[0].causes.map(editName)).toEqual(["system"]);
    expect(hunks.map(({ after }) => after.trim())).toEqual(["Hurry."]);
    expect(fix.holds).toBe(true);
  });

  test("is found again in an earlier run's trials, with none bought", async () => {
    const first = await run();
    const again = await run(new Ledger(new Map(["d0", "d1", "d2"].map((id) => [id, first.ledger.rowsOf(id)]))));
    expect(again.log).toEqual([]);
    expect(movesOf(again)).toEqual(["move:into:w blocks"]);
  });
});
