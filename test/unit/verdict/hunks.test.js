import { expect, onTestFinished, test } from "vitest";
import { undoChanges } from "../../../src/core/hunk.js";
import { hunksOf } from "../../../src/edits/hunks.js";
import { textChanges } from "../../../src/edits/text-changes.js";
import { editDiff } from "../../../src/report/diff.js";
import { MOST_VARIANT_CALLS } from "../../../src/sampling/sampler.js";
import { conclude } from "../../../src/verdict/results/results.js";
import { caseOf, runWith, toolNamed } from "../../support/in-process.js";
import { seededRandom } from "../../support/stand-in-model.js";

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

const RULES = ["tone", "length", "refunds", "orders", "names", "dates", "language", "privacy"];
const promptWith = (word) => RULES.map((rule) => `The rule about ${rule} is ${word}.`).join("\n");
const definition = (system) => ({ provider: "openai", model: "m", params: {}, tools: [], system });

async function guiltyHunks(seed, isBroken, [sound, broken]) {
  const random = seededRandom(seed);
  const plays = (_, { system }) => (random() < (isBroken(system) ? broken : sound) ? "p" : "f");
  const [head, base] = ["new", "old"].map((word) => ({ plays, definition: definition(promptWith(word)) }));
  const { evidence, result } = await runWith({ head, base });
  return result.status === "regressed" ? conclude(evidence).hunks.map((hunk) => hunk.after.split(" ")[3]) : undefined;
}

test.each([
  [0.95, 0.2],
  [0.9, 0.3],
])(
  "from %d to %d, the guilty hunk of 8 is found in 19 runs of 20, and another in at most 1 of 100",
  async (...rates) => {
    const seen = { runs: 0, right: 0, wrong: 0 };
    for (let seed = 0; seed < 400; seed++) {
      const guilty = RULES[seed % 8];
      const hunks = await guiltyHunks(seed, (system) => system.includes(`${guilty} is new`), rates);
      if (!hunks) continue;
      seen.runs++;
      seen.right += Number(hunks.join() === guilty);
      seen.wrong += Number(hunks.some((rule) => rule !== guilty));
    }
    expect(seen.runs).toBeGreaterThan(300);
    expect(seen.right / seen.runs).toBeGreaterThanOrEqual(0.95);
    expect(seen.wrong / seen.runs).toBeLessThanOrEqual(0.01);
  },
);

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
  const { evidence } = await runWith({ head, base, concurrency: 1 });
  expect(conclude(evidence).fix).toMatchObject(fix);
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
