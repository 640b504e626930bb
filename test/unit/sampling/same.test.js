import { expect, test } from "vitest";
import { rehearseAlike, standFor } from "../../../src/sampling/same.js";

/** A tape that says how its replay goes. */
const tapeOf = (likeness, turns = [{}]) => ({ likeness, turns });
const replay = async ({ likeness }) => likeness;

test.each([
  ["all replay the same", [tapeOf("same"), tapeOf("same")], false, true],
  ["replay the same, with the same code", [tapeOf("same", [])], true, true],
  ["differ in digits, with the same code", [tapeOf("alike")], true, true],
  ["differ in digits, with other code", [tapeOf("alike")], false, false],
  ["ask no model, with other code", [tapeOf("same", [])], false, false],
  ["differ in one", [tapeOf("same"), tapeOf("other")], true, false],
  ["are none", [], true, false],
])("stored trials whose tapes %s", async (_, tapes, hasSameCode, stands) => {
  expect(await standFor({ tapes }, { replay }, { hasSameCode, hasSameSettings: true })).toBe(stands);
});

test("tapes do not stand for an agent that cannot replay them", async () => {
  expect(
    await standFor(
      { tapes: [tapeOf("same")], inputs: "a" },
      { inputs: "a" },
      { hasSameCode: true, hasSameSettings: true },
    ),
  ).toBe(false);
});

test.each([
  ["the same inputs", { inputs: "a" }, false, true],
  ["other inputs", { inputs: "b" }, true, false],
  ["the same inputs and code", { inputs: "a", dependsOnCode: true }, true, true],
  ["the same inputs and other code", { inputs: "a", dependsOnCode: true }, false, false],
  ["the same first request", { inputs: "a", canReplay: true, definition: {} }, true, true],
  ["code that shows no request", { inputs: "a", canReplay: true }, true, false],
])("stored trials with no tapes, for %s", async (_, head, hasSameCode, stands) => {
  expect(await standFor({ inputs: "a" }, head, { hasSameCode, hasSameSettings: true })).toBe(stands);
});

const definitionOf = (system) => system && { model: "m", params: {}, tools: [], system };
const inputsWith = ({ system }) => system;

test.each([
  ["an id that varies from start to start", "id a1", "id b2", "id c3", true, 1],
  ["a number that the change has edited", "up to 1", "up to 2", "up to 2", false, 1],
  ["an id, where the second start fails", "id a1", "id b2", undefined, false, 1],
  ["a word", "id a1", "key b2", "key c3", false, 0],
  ["an id, where other inputs differ too", "id a1", "id b2", "id c3", false, 0, { inputs: "other" }],
  ["an id, where no request is stored", "id a1", "id b2", "id c3", false, 0, { captured: undefined }],
])("a stored request that differs in %s", async (...[, stored, first, second, stands, starts, more]) => {
  const kept = { inputs: stored, captured: definitionOf(stored), ...more };
  const head = { inputs: first, definition: definitionOf(first), settle: (same) => same, inputsWith };
  let started = 0;
  const again = async () => ++started && { definition: definitionOf(second) };
  expect([await standFor(kept, head, { hasSameCode: true, hasSameSettings: true }, again), started]).toEqual([
    stands,
    starts,
  ]);
});

test.each([
  ["does the same, and the change leaves its code alone", {}, true],
  ["differs in digits", { tape: tapeOf("alike") }, true],
  ["differs in digits, under other settings", { tape: tapeOf("alike"), hasSameSettings: false }, false],
  ["does something else", { tape: tapeOf("other") }, false],
  ["has other inputs", { base: { inputs: "b", replay } }, false],
  ["cannot replay", { base: { inputs: "a" } }, false],
  ["has no rehearsal to follow", { head: { inputs: "a" } }, false],
  ["does the same, with code that was changed", { changed: [["agent.js"], []] }, false],
  ["does the same, with code that is later seen to be changed", { changed: [[], ["lazy.js"]] }, false],
  ["does the same, with code that cannot be seen", { changed: [] }, false],
])("with no stored trial, a baseline that %s", async (_, given, isAlike) => {
  const { tape = tapeOf("same"), base = { inputs: "a", replay }, changed = [[], []], hasSameSettings = true } = given;
  const head = given.head ?? { inputs: "a", rehearse: async () => tape };
  const answers = [...changed];
  const changedCode = async () => answers.shift();
  expect(await rehearseAlike(head, async () => base, changedCode, { hasSameSettings })).toBe(isAlike);
});
