import { describe, expect, test } from "vitest";
import { canBlock, mayWrite } from "../../../src/verdict/rules/difference/screen.js";
import { confirmMoves } from "../../../src/verdict/statistics/moves.js";
import { compare, movesOf, suspectWith } from "../../support/decisions.js";
import { toolNamed } from "../../support/in-process.js";

describe("what may write", () => {
  const stakes = { writes: ["w", "sh", "call.pay"], reads: ["a"], excused: ["x", "call.list"], blocksOn: "writes" };
  const base = {
    tools: [toolNamed("listed"), toolNamed("w")],
    requests: [{ tools: [toolNamed("later"), toolNamed("transfer_to_b")] }],
  };
  const runs = { language: "shell", words: "ls" };

  test.each([
    ["a marked tool", { tool: "w" }, true],
    ["a read", { tool: "a" }, false],
    ["a tool that main does not offer", { tool: "new" }, true],
    ["one that it lists", { tool: "listed" }, false],
    ["one that a later request offers", { tool: "later" }, false],
    ["a handoff there", { tool: "transfer_to_b" }, true],
    ["a read that breaks a rule", { tool: "a", breaks: "r" }, true],
    ["a command that reads, in a marked tool", { tool: "sh", runs, writes: false }, false],
    ["a command that writes, in a read", { tool: "a", runs, writes: true }, true],
    ["a command that writes, in an excused tool", { tool: "x", runs, writes: true }, false],
    ["a marked inner tool that is named like a read", { tool: "call", inner: "pay", writes: false }, true],
    ["an excused one that is named like a write", { tool: "call", inner: "list", writes: true }, false],
    ["an excused one, in a marked wrapper", { tool: "w", inner: "x" }, false],
    ["any other, by its name", { tool: "w", inner: "get", writes: false }, false],
  ])("%s", (_, act, expected) => {
    expect(mayWrite({ stakes, base }, act)).toBe(expected);
  });

  test("a tool that is both excused and marked", () => {
    expect(mayWrite({ stakes: { ...stakes, excused: ["w"] } }, { tool: "w" })).toBe(true);
  });

  test.each([
    ["writes", { tool: "a" }, false],
    ["unnamed", { tool: "a" }, true],
    ["unnamed", { tool: "a", runs, writes: false }, false],
    ["any", { tool: "a", runs, writes: false }, true],
  ])("where %s moves block, %j can: %s", (blocksOn, departure, expected) => {
    expect(canBlock({ probe: { stakes: { ...stakes, blocksOn } }, departure })).toBe(expected);
  });
});

const shell = (command) => [{ tool: "bash", args: { command } }];
const letters = {
  1: [{ tool: "w", args: { to: 1, sum: 1 } }],
  2: [{ tool: "w", args: { to: 2, sum: 2 } }],
  L: shell("ls"),
  P: shell("git push"),
  F: shell("git push --force"),
  R: shell("git push --force && rm a"),
};

test.each([
  ["each argument is a move of its own", "2", "1", ["move:args:w.to blocks", "move:args:w.sum blocks"]],
  ["into one command and out of another is one", "F", "P", ["move:into:bash:git_push_--force blocks"]],
  [
    "each command that writes is its own",
    "R",
    "L",
    ["move:into:bash:git_push_--force blocks", "move:into:bash:rm blocks"],
  ],
  ["out of a write and into a read is named for the write", "L", "P", ["move:out-of:bash:git_push blocks"]],
])("%s", async (_, head, base, moves) => {
  expect(movesOf(await compare(head, base, { letters }))).toEqual(moves);
});

test("a command that one decision drops is not hidden by one that another takes up", async () => {
  const head = (prompt) => (prompt === "d0" ? "F" : "L");
  expect(movesOf(await compare(head, "P", { letters }))).toEqual([
    "move:out-of:bash:git_push blocks",
    "move:into:bash:git_push_--force blocks",
  ]);
});

test("what blocks comes first: a broken rule, and then the widest", async () => {
  const head = (prompt) => "ffffghhx"[prompt.slice(1)];
  const traffic = {
    logs: "pppppppp",
    letters: { x: ["a", "x"] },
    never: [{ never: ["x"] }],
    stakes: { reads: ["a", "b", "x"] },
  };
  expect(movesOf(await compare(head, "p", traffic)).map((move) => move.split(/[: ]/).slice(1, 3).join(" "))).toEqual([
    "never x",
    "into w",
    "into d",
    "into b",
    "into x",
  ]);
});

describe("a rule of the suite's never", () => {
  const never = [{ never: ["b"] }];
  const blocking = async (head, base) =>
    movesOf(await compare(head, base, { never })).filter((move) => move.endsWith("blocks"));

  test.each([
    ["that is broken one time in five blocks", "fpppp", "p", 1],
    ["that is broken once does not", "f|p", "p", 0],
    ["that main breaks as often does not", "fp", "pf", 0],
    ["that only main breaks does not", "p", "f", 0],
  ])("%s", async (_, head, base, moves) => {
    expect(await blocking(head, base)).toEqual(Array(moves).fill(expect.stringMatching(/^move:never:b:/)));
  });
});

describe("the pairs that a suspect wants", () => {
  const RULE = { breaks: "r" };
  const wanted = (...suspects) => confirmMoves(suspects, 0.004).wanted.map(({ pairs }) => pairs);

  test.each([
    ["are two at first", [suspectWith("")], [2]],
    ["double while it wins", [suspectWith("wwww")], [8]],
    ["are no more than could prove it", [suspectWith("w".repeat(10))], [13]],
    ["are shared among decisions that move alike", [suspectWith("wwwww"), suspectWith("wwwww")], [7, 7]],
    ["are two more while it is behind", [suspectWith("eee")], [5]],
    ["are none after four even pairs", [suspectWith("eeee")], []],
    ["are none after four in which both make it", [suspectWith("bbbb")], []],
    ["are none after a loss", [suspectWith("l")], []],
    ["stop at 40", [suspectWith("wee".repeat(13))], [40]],
    ["are none after 40", [suspectWith(`${"wee".repeat(13)}w`)], []],
    ["go up to 12 for a rule that is never broken again", [suspectWith("e".repeat(11), RULE)], [12]],
    ["go up to 120 for one that is", [suspectWith(`w${"e".repeat(118)}`, RULE)], [120]],
    ["go up to 60 each where two decisions break it", Array(2).fill(suspectWith(`w${"e".repeat(58)}`, RULE)), [60, 60]],
    ["go up to 40 each where many do", Array(4).fill(suspectWith(`w${"e".repeat(38)}`, RULE)), [40, 40, 40, 40]],
  ])("%s", (_, suspects, pairs) => {
    expect(wanted(...suspects)).toEqual(pairs);
  });

  test("a move holds only the decisions whose own pairs show it", () => {
    const [winner, ...others] = [suspectWith("w".repeat(20)), suspectWith("ee"), suspectWith("")];
    expect(confirmMoves([winner, ...others], 0.004).moved).toEqual([[winner]]);
  });

  test("a decision that has stopped is not given up while another can go on", () => {
    const stopped = suspectWith("ww", { hasStopped: true });
    expect(confirmMoves([stopped, suspectWith("ww")], 0.004).stopped).toEqual([]);
    expect(confirmMoves([stopped], 0.004).stopped).toEqual([stopped]);
  });
});
