import { expect, test } from "vitest";
import { fingerprint, memoryOf } from "../../../src/action/memory.js";
import { acceptWhere } from "../../../src/summary/accept.js";
import { hasSameSymptoms } from "../../../src/verdict/breaks/symptoms.js";
import { verdictOf } from "../../../src/verdict/verdict.js";
import { caseOf, runWith, traceOf } from "../../support/in-process.js";
import { seededRandom } from "../../support/stand-in-model.js";

async function reportOf(cases, head, base) {
  const suite = { cases };
  const { results, losses } = await runWith({
    head: { suite, inputs: "new", ...head },
    base: { suite, inputs: "old", ...base },
  });
  return { cases: results, losses, verdict: verdictOf({ cases: results, losses }) };
}

/** The verdict of `later`, once the breaks of `first` have been accepted. */
function verdictAfter(first, later) {
  expect([first.verdict, later.verdict]).toEqual(["blocked", "blocked"]);
  const { seen } = memoryOf(first, "sha");
  const covers = (id, broken) => fingerprint(id) in seen && hasSameSymptoms(seen[fingerprint(id)], broken);
  return acceptWhere(later, covers, { by: "hubot" }).verdict;
}

test.each([
  ["the same wrong tool", "f", "f", "pass"],
  ["the same, less often", "f", "ffp", "pass"],
  ["another tool in a few trials", "f", "fffg", "pass"],
  ["either of two wrong tools that were seen", "fffg", "g", "pass"],
  ["a write that was seen", "h", "h", "pass"],
  ["another tool", "f", "g", "blocked"],
  ["another tool in most trials", "f", "fgg", "blocked"],
  ["a write in one trial", "f", "fh|f", "blocked"],
  ["the same, far more often", "ffppp", "f", "blocked"],
])("an accepted case that later calls %s (%s, then %s): %s", async (_, first, later, verdict) => {
  const play = (plays) => reportOf([caseOf("c", { trials: 40 })], { plays });
  expect(verdictAfter(await play(first), await play(later))).toBe(verdict);
});

test.each([
  [{ q: 2, n: 1 }, "pass"],
  [{ q: 3, n: 1 }, "blocked"],
  [{ q: 2, n: 2 }, "blocked"],
])("an accepted wrong argument that is later %j: %s", async (later, verdict) => {
  const right = { q: 1, n: 1 };
  const passing = (args) => {
    const trace = traceOf(["a"]);
    trace.exchanges[0].calls[0].args = args;
    return { trace };
  };
  const play = (args) =>
    reportOf([caseOf("c", { expect: { calls: [{ tool: "a", args: right }] } })], passing(args), passing(right));
  expect(verdictAfter(await play({ q: 2, n: 1 }), await play(later))).toBe(verdict);
});

test("an accepted argument that is free text may be other text later", async () => {
  let trial = 0;
  const saying = (q) => ({
    trace: {
      get exchanges() {
        return [{ calls: [{ tool: "a", args: { q: q() }, turn: 1, status: "success" }], turns: 1, end: "stopped" }];
      },
    },
  });
  const cases = [caseOf("c", { expect: { calls: [{ tool: "a", args: { q: "right" } }] } })];
  const play = () =>
    reportOf(
      cases,
      saying(() => `text ${trial++}`),
      saying(() => "right"),
    );
  expect(verdictAfter(await play(), await play())).toBe("pass");
});

test("a paraphrase that breaks in a new way is not hidden by those that were accepted", async () => {
  const play = (last) =>
    reportOf([caseOf("c", { prompt: ["x", "y", "z"] })], {
      inputs: undefined,
      plays: (prompt) => (prompt === "z" ? last : "f"),
    });
  expect(verdictAfter(await play("f"), await play("g"))).toBe("blocked");
});

test.each([
  [0.1, "f", "pass"],
  [0.1, "g", "blocked"],
  [0.5, "f", "blocked"],
])("an accepted loss of a tenth that is later %d, to %s: %s", async (size, letter, verdict) => {
  const cases = Array.from({ length: 30 }, (_, n) => caseOf(String(n)));
  const play = (seed, share, failure) => {
    const random = seededRandom(seed);
    return reportOf(cases, { plays: () => (random() < share ? failure : "p") });
  };
  expect(verdictAfter(await play(5, 0.1, "f"), await play(6, size, letter))).toBe(verdict);
});
