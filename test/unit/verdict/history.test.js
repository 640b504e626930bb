import { describe, expect, test } from "vitest";
import { trendsOf } from "../../../src/summary/trends.js";
import { passRateOf } from "../../../src/verdict/results/history.js";
import { brief, caseOf, runWith, tracesOf } from "../../support/in-process.js";

/** Such as "3/3 1/3 !0/3", the oldest first. The mark is for a run whose inputs had changed. */
const runs = (text) =>
  text.split(" ").map((run) => {
    const [passed, trials] = run.replace("!", "").split("/").map(Number);
    return { passed, trials, inputsChanged: run.startsWith("!") || undefined };
  });
const times = (count, text) => Array(count).fill(text).join(" ");

describe("a live case", () => {
  const against = (plays, base, history, kept) =>
    runWith({
      head: { plays },
      base: {
        plays: base,
        histories: { c: runs(history) },
        samples: { c: [{ inputs: "old", traces: tracesOf(kept) }] },
      },
    });
  const NOISY = times(5, "1/3 2/3");

  test("that is known to be noisy costs nothing extra, unless its inputs have changed since", async () => {
    const trials = async (history) => (await against("pfp", "p", history, "ppp")).log.length;
    expect([await trials(`${NOISY} 3/3`), (await trials(`${NOISY} !3/3`)) > 3]).toEqual([3, true]);
  });

  test("is not acquitted of a collapse by a history of failing", async () => {
    expect((await against("f", "p", times(30, "0/3"), "fff")).result.status).toBe("regressed");
  });

  test("is not convicted by a history of passing", async () => {
    expect((await against("f", "f", times(30, "3/3"), "ppp")).result.blocks).toBe(false);
  });
});

test("a pass rate counts the trials since the inputs last changed", () => {
  expect(passRateOf(runs("0/9 !4/5 4/5"))).toEqual({
    trials: 10,
    rate: 0.8,
    interval: [expect.closeTo(0.49, 2), expect.closeTo(0.943, 2)],
  });
});

test("cases that slide or have long been flaky are named, and a holdout case is not", () => {
  const slid = `${times(10, "3/3")} ${times(10, "!2/3")}`;
  const cases = [
    { id: "steady", history: runs(times(20, "3/3")) },
    { id: "once", history: runs(`2/3 ${times(18, "3/3")} 2/3`) },
    { id: "flaky", history: runs(times(10, "3/3 1/3")) },
    { id: "slid", history: runs(slid) },
    { id: "hidden", history: runs(slid), holdout: true },
  ];
  expect(trendsOf(cases)).toEqual({
    sliding: [{ id: "slid", from: 1, to: expect.closeTo(2 / 3), run: 10 }],
    risen: [],
    flaky: [{ id: "flaky", rate: 2 / 3 }],
    suite: undefined,
  });
});

test("losses too small to show in any case add up to a slide of the suite", () => {
  const cases = Array.from({ length: 10 }, (_, id) => ({ id, history: runs("5/5 5/5 5/5 4/5") }));
  expect(trendsOf(cases)).toEqual({ sliding: [], risen: [], flaky: [], suite: { from: 1, to: expect.closeTo(0.9) } });
});

describe("a recorded case that flips", () => {
  const suite = { agent: { kind: "traces" }, cases: [caseOf("c")] };
  const against = async (records, kept, history) => {
    const samples = { c: [{ traces: tracesOf(kept, { recorded: true }) }] };
    return (await runWith({ head: { suite, records }, base: { suite, samples, histories: { c: runs(history) } } }))
      .result;
  };

  test.each([
    ["1/1", true],
    ["1/1 1/1 1/1 1/1", true],
    ["1/1 0/1 1/1 1/1", false],
    ["1/1 0/1 !1/1 1/1", true],
    ["0/1 0/1 0/1 1/1", true],
  ])("after %s blocks: %s", async (history, blocks) => {
    const result = await against("f", "p", history);
    expect([result.blocks, result.withinNoise, result.confirmAt]).toEqual(
      blocks ? [true, undefined, 6] : [false, true, undefined],
    );
  });

  test("is not excused by noise once there are recordings enough to prove it", async () => {
    expect(brief(await against("ffffff", "pppppp", "3/6 6/6"))).toBe("regressed 0/6 6/6");
  });
});
