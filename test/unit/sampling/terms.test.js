import { expect, test } from "vitest";
import { firstRoundOn, mayStopRun, termsOf } from "../../../src/sampling/terms.js";
import { compare } from "../../support/decisions.js";
import { caseOf, MODEL, runWith, toolNamed } from "../../support/in-process.js";

const decision = async (more) => ({ ...(await compare("p", "p")).evidence.probes[0], ...more });

/** The probe of a case whose tool the change rewords if it `isNear`. */
async function ofCase({ isNear, trials, ...keys } = {}) {
  const side = (description) => {
    const tools = [toolNamed("a", { description })];
    return { suite: { agent: { ...MODEL, tools }, cases: [caseOf("c", keys)] }, tools };
  };
  return (await runWith({ head: side(isNear ? "new" : "old"), base: side("old"), trials })).evidence.probes[0];
}

test.each([
  ["a decision", () => decision(), { head: 1, base: 1 }],
  ["one that is asked anew", () => decision({ isAskedAnew: true }), { head: 0, base: 0 }],
  ["a case", () => ofCase(), { head: 3, base: 0 }],
  ["a critical one near an edit", () => ofCase({ isNear: true }), { head: 10, base: 0 }],
  ["any other near an edit", () => ofCase({ isNear: true, critical: false }), { head: 3, base: 0 }],
  ["one with a fixed number of trials", () => ofCase({ trials: 5 }), { head: 5, base: 5 }],
])("the first round of %s", async (_, probe, round) => {
  expect(firstRoundOn(await probe())).toEqual(round);
});

test.each([
  ["the last of the first round", "head", "screen", 2, true, false],
  ["the next", "head", "screen", 3, true, true],
  ["the baseline's first", "base", "screen", 0, true, true],
  ["the first of a pair", "head", "case", 0, true, true],
  ["any, under a budget", "head", "case", 9, undefined, false],
])("the allowance pays for %s", async (_, side, name, number, hasAllowance, isLate) => {
  expect(termsOf(await ofCase(), side, name, hasAllowance)(number).isLate).toBe(isLate);
});

test.each([
  ["a decision's first", decision, "screen", 0, false],
  ["its second", decision, "screen", 1, true],
  ["its pairs", decision, "varied", 0, true],
  ["its pairs for mishaps", decision, "mishaps", 1, false],
  ["its pairs for a sweeping move", decision, "sweeping", 1, false],
  ["a case's second", ofCase, "screen", 1, false],
  ["its pairs", ofCase, "case", 1, false],
  ["its test for a near tie", ofCase, "varied", 0, true],
])("a divider goes into %s", async (_, probe, name, number, isVaried) => {
  expect(termsOf(await probe(), "head", name)(number).variation !== undefined).toBe(isVaried);
});

test("both trials of a pair have one divider, and pairs have many", async () => {
  const probe = await decision();
  const dividers = (side) => [0, 1, 2, 3, 4, 5].map((pair) => termsOf(probe, side, "varied")(pair).variation.divider);
  expect(dividers("head")).toEqual(dividers("base"));
  expect(new Set(dividers("head")).size).toBeGreaterThan(3);
});

test.each([
  ["a decision's first trial", decision, "screen", 0, true],
  ["its second", decision, "screen", 1, false],
  ["its first pair", decision, "varied", 0, false],
  ["the only trial of a case", () => ofCase({ trials: 1 }), "screen", 0, true],
  ["the first of three", ofCase, "screen", 0, false],
  ["the only trial of a case of several turns", () => ofCase({ trials: 1, turns: 2 }), "screen", 0, false],
])("nothing is planned to read from a cache after %s", async (_, probe, name, number, isSentOnce) => {
  expect(termsOf(await probe(), "head", name)(number).isSentOnce).toBe(isSentOnce);
});

test.each([
  [{ kind: "case", isWatched: false }, true],
  [{ kind: "case", isWatched: true }, false],
  [{ kind: "decision", isWatched: false }, false],
])("a tool that is rejected in %j stops the run: %s", (probe, stops) => {
  expect(mayStopRun(probe)).toBe(stops);
});

test("the baseline's trials of a renamed tool are graded under its old name", async () => {
  const side = (tool, more) => {
    const suite = { cases: [caseOf("c", { expect: { calls: [tool] } })], ...more };
    return { suite: { ...suite, agent: { ...MODEL, tools: [toolNamed(tool)] } } };
  };
  const head = { ...side("b", { contracts: { b: { was: "a" } } }), plays: "f" };
  const { result } = await runWith({ head, base: side("a"), trials: 2 });
  expect(result).toMatchObject({ head: { passed: 2 }, base: { passed: 2 } });
});
