import { describe, expect, test } from "vitest";
import { transcriptsWithin } from "../../../src/core/transcript.js";
import { marksOf, yardstickOf } from "../../../src/report/page/app/marks.js";
import { entriesOf } from "../../../src/report/page/conversation.js";
import { Paths } from "../../../src/report/page/paths.js";
import { mixUpsOf } from "../../../src/report/page/tools.js";
import { RunLabels, trendOf } from "../../../src/report/page/trend.js";
import { mapTraces } from "../../../src/store/paths.js";
import { traceOf } from "../../support/in-process.js";

describe("the suite's trend", () => {
  /** A run is "COMMIT PASSED", of four trials, and perhaps the dimension that the rest failed. */
  const caseWith = (...runs) => ({
    dimensions: { selection: "pass", structure: "skip", value: "pass", sequence: "skip", outcome: "skip" },
    history: runs.map((run) => {
      const [commit, passed, dimension] = run.split(" ");
      const failed = dimension && [{ dimension, trials: 4 - passed }];
      return { date: "2026-01-01", commit, trials: 4, passed: Number(passed), failed };
    }),
  });
  function trend(...cases) {
    const runs = new RunLabels();
    const { lines, runs: places, gap } = trendOf(cases, runs);
    const commits = places.map((place) => runs.labels[place].split(" ")[1]).join("");
    return { commits, gap, ...Object.fromEntries(lines.map(({ title, rates }) => [title, rates])) };
  }

  test("has a line for each dimension in use", () => {
    expect(trend(caseWith("a 4", "b 2 value", "c 1 selection"))).toEqual({
      commits: "abc",
      "Whole trials": [1, 0.5, 0.25],
      Selection: [1, 1, 0.25],
      Value: [1, 0.5, 1],
    });
  });

  test("counts a case that a run did not sample as it last did", () => {
    const sparse = [caseWith("z 0 value", "x 4"), caseWith("z 4", "y 2 value", "x 4", "w 4")];
    expect(trend(...sparse)).toMatchObject({ commits: "zyxw", Value: [0.5, 0.25, 1, 1] });
  });

  test("tells runs of one commit apart", () => {
    expect(trend(caseWith("a 4", "a 2 value"), caseWith("a 0 value")).Value).toEqual([1, 0.25]);
  });

  test("does not guess which dimension an older run failed", () => {
    expect(trend(caseWith("a 2", "b 4"))).toMatchObject({ "Whole trials": [0.5, 1], Value: [null, 1] });
  });

  test("says why one run gives none", () => {
    expect(trend(caseWith("a 4")).gap).toContain("needs two runs");
  });
});

describe("mix-ups", () => {
  const chose = (expected, called, trials) => ({ head: { trials: 4 }, choices: [{ expected, called, trials }] });

  test("are ranked by the share of each case's trials", () => {
    const { lists, grid } = mixUpsOf([chose("a", "b", 1), chose("a", "b", 1), chose("a", "c", 3), chose("a", "a", 4)]);
    expect([lists[0].rows, grid]).toEqual([
      [
        { expected: "a", called: "c", cases: 1, weight: 0.75 },
        { expected: "a", called: "b", cases: 2, weight: 0.5 },
      ],
      undefined,
    ]);
  });

  test.each([
    [11, true],
    [12, false],
  ])("of one tool with %i others get a grid: %s", (length, hasGrid) => {
    expect(mixUpsOf(Array.from({ length }, (_, n) => chose("a", `t${n}`, 4))).grid !== undefined).toBe(hasGrid);
  });
});

describe("a path against another", () => {
  const path = (calls, more) => ({
    entries: calls.split(" ").map(([tool, args], index) => ({ kind: "call", step: index + 1, tool, args })),
    ...more,
  });

  test.each([
    ["a1 b1", "a:same b:same"],
    ["a1 x1 b2", "a:same x:extra b:arguments"],
    ["b1", "a:missing b:same"],
    ["x1 b1", "a:missing x:extra b:same"],
  ])("%s against a1 b1 is %s", (calls, marks) => {
    const marked = marksOf(path(calls), path("a1 b1")).map(({ step, mark }) => `${step.tool}:${mark}`);
    expect(marked.join(" ")).toBe(marks);
  });

  test("is measured by a passing path, the baseline's before the change's", () => {
    const [ours, failing, rare] = [
      [9, true],
      [8, false],
      [1, true],
    ].map(([trials, passed]) => ({ trials, passed }));
    expect([yardstickOf([ours], [failing, rare]), yardstickOf([ours], [failing])]).toEqual([rare, ours]);
  });
});

describe("a conversation", () => {
  const told = (trace) => entriesOf(trace, "the prompt").map(({ text, tool }) => text ?? tool);
  const said = (role, text, step) => ({ role, text, step });

  test("has each message after the call that it followed", () => {
    const transcript = { said: [said("user", "hi", 0), said("assistant", "sure?", 1), said("user", "yes", 1)] };
    expect(told(traceOf(["a", "b"], { transcript }))).toEqual(["hi", "a", "sure?", "yes", "b"]);
  });

  test("opens with the case's prompt where no words were kept", () => {
    expect(told(traceOf(["a"]))).toEqual(["the prompt", "a"]);
  });

  function resultWith(id, status, characters) {
    const trace = traceOf(["a"], { transcript: { said: [said("user", "x".repeat(characters), 0)] } });
    const sides = { head: { paths: [{ trials: 1, passed: false, findings: [], sample: 0 }] } };
    return { id, status, prompt: "", head: { trials: 1, passed: 0 }, sides, samples: [{ traces: [trace] }] };
  }

  test("is kept whole or not at all, and the page says where it was not", () => {
    const fit = transcriptsWithin(100);
    const paths = new Paths(false);
    const shown = [60, 60, 40].map((characters) => {
      const result = resultWith("a", "passed", characters);
      return paths.side({ ...result, samples: mapTraces(result.samples, fit) }, "head").paths[0];
    });
    expect(shown.map(({ entries }) => entries.length)).toEqual([2, 1, 2]);
    expect(shown.map(({ gap }) => gap)).toEqual([
      undefined,
      expect.stringContaining("The report had no room"),
      undefined,
    ]);
  });

  test("is left out of a page that is full, which says so", () => {
    const paths = new Paths(false);
    const [first, second] = ["a", "b"].map((id) => paths.side(resultWith(id, "failing", 9e6), "head").paths[0]);
    expect([first.entries.length, second.entries.length, second.gap]).toEqual([
      2,
      1,
      expect.stringContaining("no room"),
    ]);
  });
});
