import { expect, onTestFinished, test } from "vitest";
import { undoChanges } from "../../../src/core/hunk.js";
import { hunksOf } from "../../../src/edits/hunks.js";
import { textChanges } from "../../../src/edits/text-changes.js";
import { editDiff } from "../../../src/report/diff.js";
import { MOST_VARIANT_CALLS } from "../../../src/sampling/sampler.js";
import { caseOf, runWith, toolNamed } from "../../support/in-process.js";
import { definition, guiltyHunks, promptWith } from "../../support/rules.js";

test.each([
  ["One. Two is old. Three.", "One. Two is new. Three. Four.", ["Two is new.", "Four."]],
  ["1. Look it up.\n2. Say so.", "1. Look it all up.\n2. Say so.", ["1. Look it all up."]],
  ["Finds an order", "Old. Gives soil.\nAsk first.", ["Old. Gives soil.", "Ask first."]],
  ["Finds an order", "Finds an order. Gives soil.", ["Finds an order.", "Gives soil."]],
  ["Keep this.\nDrop that.\nKeep too.", "Keep this.\nKeep too.", [""]],
])("%j to %j has a hunk for each sentence, and all of them undo it", (before, after, hunks) => {
  const changes = textChanges(before, after);
  expect([changes.map((change) => change.after.trim()), undoChanges(after, changes)]).toEqual([hunks, before]);
});

test.each([
  [{ b: {} }, 0],
  [{ a: {}, b: {} }, 1],
  [{}, 1],
])("a schema whose parameter a becomes %j has %i hunks", (properties, hunks) => {
  const [before, after] = [{ a: {} }, properties].map((own) => toolNamed("t", { parameters: { properties: own } }));
  expect(hunksOf({ part: "schema", tool: "t", before, after })).toHaveLength(hunks);
});

test("two lines that do harm only together are both found", async () => {
  const isBroken = (system) => system.includes("length is new") && system.includes("dates is new");
  expect(await guiltyHunks(1, isBroken, [1, 0])).toEqual(["length", "dates"]);
});

test.each([
  [10, { holds: true, broken: { cases: 2, trials: 10, passed: 10 } }],
  [0, { holds: false, failing: [] }],
])("with calls for %i trials, the fix for six cases is %j", async (calls, fix) => {
  const usual = MOST_VARIANT_CALLS.fix;
  onTestFinished(() => Object.assign(MOST_VARIANT_CALLS, { fix: usual }));
  MOST_VARIANT_CALLS.fix = calls;
  const suite = { cases: [..."abcdef"].map((id) => caseOf(id)) };
  const plays = (_, { system }) => (system.includes("dates is new") ? "f" : "p");
  const [head, base] = ["new", "old"].map((word) => ({ suite, plays, definition: definition(promptWith(word)) }));
  const run = await runWith({ head, base, concurrency: 1 });
  expect(run.fix).toMatchObject(fix);
});

test.each([
  [
    "a word far into a long line",
    `${"word ".repeat(300)}old ${"more ".repeat(300)}`,
    `${"word ".repeat(300)}new ${"more ".repeat(300)}`,
  ],
  ["a letter in a long word", `${"x".repeat(900)}a${"y".repeat(900)}`, `${"x".repeat(900)}b${"y".repeat(900)}`],
  ["a space at the end", "same", "same "],
])("the two lines of a diff show %s", (_, before, after) => {
  const [removed, added] = editDiff({ before, after }).map(({ text }) => text.trim());
  expect(removed).not.toBe(added);
  expect(added.length).toBeLessThan(250);
});
