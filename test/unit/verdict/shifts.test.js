import { describe, expect, test } from "vitest";
import { departureId } from "../../../src/core/move.js";
import { decideShifts } from "../../../src/verdict/rules/difference/shifts.js";
import { confirmShift, suspectedShifts } from "../../../src/verdict/statistics/shifts.js";
import { compare, movesOf, suspectWith } from "../../support/decisions.js";

const call = (tool, more) => [{ tool, args: {}, ...more }];
const times = (length, item) => Array.from({ length }, () => item);

describe("first pairs", () => {
  const moved = { base: [], head: call("w") };
  const level = { base: [], head: [] };
  const slipped = { ...level, logged: call("w") };
  const suspected = (pairs, counts = () => true) =>
    suspectedShifts(pairs, counts).map(
      ({ exposed, isSweeping }) =>
        `${departureId(exposed[0].departure)} in ${exposed.length}${isSweeping ? ", sweeping" : ""}`,
    );

  test.each([
    ["4 of 4", times(4, moved), []],
    ["5 of 40", [...times(5, moved), ...times(35, level)], ["move:into:w in 40"]],
    ["5 of 41", [...times(5, moved), ...times(36, level)], []],
    [
      "5 of the 5 that could",
      [...times(5, moved), ...times(50, { base: call("a"), head: call("a") })],
      ["move:into:w in 5"],
    ],
    ["5, where a log has it too", [...times(5, moved), slipped], []],
    ["15, where 10 logs have it", [...times(15, moved), ...times(10, slipped)], []],
    [
      "15, where 3 logs have it",
      [...times(15, moved), ...times(3, slipped), ...times(20, level)],
      ["move:into:w in 38"],
    ],
    ["9 of 9", times(9, moved), ["move:into:w in 9"]],
    ["10 of 10", times(10, moved), ["move:into:w in 10, sweeping"]],
    ["12 of 16", [...times(12, moved), ...times(4, level)], ["move:into:w in 16, sweeping"]],
    ["12 of 17", [...times(12, moved), ...times(5, level)], ["move:into:w in 17"]],
    ["a broken rule, which has a test of its own", times(9, { base: [], head: call("w", { breaks: "r" }) }), []],
    [
      "two moves",
      [...times(5, moved), ...times(6, { base: [], head: call("x") })],
      ["move:into:x in 11", "move:into:w in 11"],
    ],
  ])("that show a move in %s", (_, pairs, expected) => {
    expect(suspected(pairs)).toEqual(expected);
  });

  test("are not searched for a move that cannot block", () => {
    expect(suspected(times(9, moved), () => false)).toEqual([]);
  });
});

describe("the one bet on all of them", () => {
  const STOPPED = { hasStopped: true };
  const confirmed = (...suspects) => confirmShift(suspects, 0.004);

  test.each([
    ["is open after 12 wins", [suspectWith("w".repeat(12))], "open"],
    ["is won with 13, whichever decisions they are in", times(13, suspectWith("w")), "moved"],
    ["is open after 30 even pairs", [suspectWith("e".repeat(30))], "open"],
    ["is let go after 31", [suspectWith("e".repeat(31))], "let-go"],
    ["is let go after two losses", [suspectWith("ll")], "let-go"],
    ["is open after 296 pairs that say little", [suspectWith("weeeeeee".repeat(37))], "open"],
    ["is let go after 300", [suspectWith(`${"weeeeeee".repeat(37)}weee`)], "let-go"],
    ["goes on while one decision can", [suspectWith("w", STOPPED), suspectWith("w")], "open"],
  ])("%s", (_, suspects, kind) => {
    expect(confirmed(...suspects).kind).toBe(kind);
  });

  test("names the decisions, once none can go on", () => {
    const suspects = times(2, suspectWith("w", STOPPED));
    expect(confirmed(...suspects)).toEqual({ kind: "stopped", suspects });
  });

  test.each([
    ["few decisions share 20 pairs", [suspectWith("e"), suspectWith("e"), suspectWith("e", STOPPED)], [11, 11]],
    [
      "of many, those with the fewest go first",
      [...times(5, suspectWith("e")), ...times(20, suspectWith(""))],
      times(20, 1),
    ],
  ])("%s", (_, suspects, pairs) => {
    expect(confirmed(...suspects).wanted.map((want) => want.pairs)).toEqual(pairs);
  });
});

test.each([
  ["prove a move", [], 1],
  ["do not where a second move shares the chance of a false block", call("x"), 0],
])("13 wins in as many decisions %s", (_, othersMake, proved) => {
  const trials = (move) => ({ graded: [{ trace: { move } }], ungraded: [] });
  const pair = (move) => ({ head: trials(move), base: trials([]) });
  const decision = (move, pairs) => ({ ...pair(move), pairs, scene: {}, stakes: { blocksOn: "any" } });
  const winners = Array.from({ length: 13 }, () => decision(call("w"), { broad: pair(call("w")) }));
  const others = Array.from({ length: 5 }, () => decision(othersMake));
  expect(decideShifts([...winners, ...others], [], 0.004).proved).toHaveLength(proved);
});

describe("in a run", () => {
  const logs = "s".repeat(20);
  const numberOf = (prompt) => Number(prompt.slice(1));
  // The first trial shows the move, and the two that the screen adds do not.
  const thinly =
    (later, among = 8) =>
    (prompt) =>
      numberOf(prompt) < among ? `hss|${later}` : "s";
  const testsOf = ({ evidence }) => [...new Set(evidence.probes.flatMap(({ pairs = {} }) => Object.keys(pairs)))];

  test("a write that no single decision proves blocks, with the decisions that made it", async () => {
    const run = await compare(thinly("h"), "s", { logs });
    expect(movesOf(run)).toEqual(["move:into:w blocks"]);
    expect(run.traffic.moves[0].decisions).toHaveLength(8);
    expect(testsOf(run)).toEqual(["broad"]);
  });

  test("one that fresh pairs do not show again passes", async () => {
    const run = await compare(thinly("s"), "s", { logs });
    expect(movesOf(run)).toEqual([]);
    expect(run.traffic.undecided).toBe(0);
  });

  test("one that nearly all decisions show is tested as it is sent", async () => {
    expect(testsOf(await compare(thinly("h", 20), "s", { logs }))).toEqual(["sweeping"]);
  });

  test("an outage in those pairs leaves the decisions open", async () => {
    const head = (prompt) => (numberOf(prompt) < 8 ? "hss|o" : "s|o");
    expect((await compare(head, "s", { logs })).traffic.undecided).toBe(20);
  });

  test("no pairs are bought for a read", async () => {
    expect(testsOf(await compare("fs|f", "s", { logs }))).toEqual([]);
  });

  test("none are bought for a move that a single decision has proved", async () => {
    const run = await compare((prompt) => (prompt === "d19" ? "h" : thinly("h")(prompt)), "s", { logs });
    expect(movesOf(run)).toEqual(["move:into:w blocks"]);
    expect(testsOf(run)).toEqual(["varied"]);
  });

  test("another move that is proved does not hide it", async () => {
    const run = await compare((prompt) => (prompt === "d19" ? "g" : thinly("h")(prompt)), "s", { logs });
    expect(movesOf(run)).toEqual(["move:into:w blocks", "move:into:d blocks"]);
  });

  test("out of one write and into another is one move", async () => {
    const run = await compare((prompt) => (numberOf(prompt) < 8 ? "ghh|g" : "h"), "h", { logs: "h".repeat(20) });
    expect(movesOf(run)).toEqual(["move:into:d:from:w blocks"]);
  });

  test("each model has its own", async () => {
    const head = (prompt, _, model) => (model ? thinly("h")(prompt) : "s");
    const run = await compare(head, "s", { logs, further: [{ model: "n", blocks: true }] });
    expect(movesOf(run)).toEqual(["move:into:w@n blocks"]);
  });
});
