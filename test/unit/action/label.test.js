import { describe, expect, test } from "vitest";
import { applyLabel, applyQueuedLabels } from "../../../src/action/label.js";
import { commentMarker, fingerprint, memoryOf, writeMemory } from "../../../src/action/memory.js";
import { at, jobWith, LABEL, labelling, reportOf } from "../../support/fake-job.js";

const labelledBy = (login) => ({ labels: [LABEL], events: [labelling(login, 2)] });
const acceptedIn = ({ cases }) => cases.filter(({ accepted }) => accepted).map(({ id }) => id);

/** A run on a pull request that has the label. */
async function run(plays, sha, earlier, more) {
  return applyLabel(jobWith({ pulls: { 7: labelledBy("hubot") }, ...more }), 7, await reportOf(plays), sha, earlier);
}

/** What the comment remembers once the label has been given on the commit "first". */
const givenFor = async (plays) =>
  (await run(plays, "first", undefined, { pull: { labelled: { name: LABEL } } })).memory;

/** The same, where nothing is kept of how the cases broke. */
async function givenByIds(plays) {
  const { label, ...memory } = await givenFor(plays);
  return { ...memory, label: { ...label, seen: undefined } };
}

test.each([
  ["the same break", { c: "f" }, { c: "f" }, "pass", ["c"]],
  ["another wrong tool", { c: "f" }, { c: "g" }, "blocked", []],
  ["a write besides", { c: "f" }, { c: "fh|f" }, "blocked", []],
  ["the same break in a second case", { c: "f", d: "p" }, { c: "f", d: "f" }, "blocked", ["c"]],
  ["a break where it could not tell", { c: "o" }, { c: "f" }, "blocked", []],
  ["an outage where it could not tell", { c: "o" }, { c: "o" }, "inconclusive", []],
])("after the label, a commit with %s is judged by what was seen", async (_, first, later, verdict, accepted) => {
  const { report } = await run(later, "later", await givenFor(first));
  expect([report.verdict, acceptedIn(report)]).toEqual([verdict, accepted]);
});

test("the label covers a loss that is spread over the cases, on a later commit too, and learns how it looks", async () => {
  const spread = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`c${n}`, "ppppppppf".slice(n % 9) + "p".repeat(n % 9)]),
  );
  const { report, memory } = await run(spread, "later", await givenByIds(spread));
  expect(report).toMatchObject({ verdict: "pass", losses: [{ id: "loss:suite", accepted: true }] });
  expect(Object.keys(memory.label.seen)).toEqual([fingerprint("loss:suite")]);
});

test("an acceptance names who gave the label", async () => {
  expect((await run({ c: "f" }, "later", await givenFor({ c: "f" }))).report.acceptance).toEqual({ by: "hubot" });
});

test("a label that is taken off is forgotten", async () => {
  const { report, memory } = await run({ c: "f" }, "first", await givenFor({ c: "f" }), { pulls: { 7: {} } });
  expect([report.verdict, memory]).toEqual(["blocked", memoryOf(report, "first")]);
});

test("a run that cannot read the pull request accepts nothing, and keeps the label for the next", async () => {
  const earlier = await givenFor({ c: "f" });
  const { report, memory } = await run({ c: "f" }, "later", earlier, { down: ["get"] });
  expect([report.verdict, memory.sha, memory.label]).toEqual(["blocked", "later", earlier.label]);
  expect((await run({ c: "f" }, "first", undefined, { down: ["get"] })).memory.label).toBeUndefined();
});

describe("an inconclusive run", () => {
  test("is accepted on the label's commit, and still remembered as inconclusive", async () => {
    const { report, memory } = await run({ c: "o" }, "first", await givenFor({ c: "o" }));
    expect([report.verdict, report.acceptance]).toEqual(["pass", { by: "hubot", inconclusive: true }]);
    expect(memory.inconclusive).toBe(true);
  });

  test("is not accepted if it was cancelled", async () => {
    const { report } = await run({ c: "o" }, "first", await givenFor({ c: "o" }), { signal: AbortSignal.abort() });
    expect(report.verdict).toBe("inconclusive");
  });

  test("that passes when it is run again needs no acceptance", async () => {
    const { report, memory } = await run({ c: "p" }, "first", await givenFor({ c: "o" }));
    expect([report.acceptance, memory.inconclusive]).toEqual([undefined, false]);
  });
});

describe("a break of which only the id was kept", () => {
  test.each([
    ["a wrong tool", "later", "g", "pass"],
    ["a write", "later", "h", "blocked"],
    ["a write", "first", "h", "pass"],
  ])("with %s on the %s commit", async (_, sha, plays, verdict) => {
    expect((await run({ c: plays }, sha, await givenByIds({ c: "f" }))).report.verdict).toBe(verdict);
  });

  test("was shown on the comment's commit, if the label names none", async () => {
    const earlier = await givenByIds({ c: "h" });
    earlier.label.sha = undefined;
    expect((await run({ c: "h" }, "first", earlier)).report.verdict).toBe("pass");
    expect((await run({ c: "h" }, "later", earlier)).report.verdict).toBe("blocked");
  });

  test("is from then on known by how it looked when it was next covered", async () => {
    const { memory } = await run({ c: "f", d: "h", e: "f" }, "second", await givenByIds({ c: "f", d: "f", e: "p" }));
    expect(Object.keys(memory.label.seen)).toEqual([fingerprint("c")]);
    expect((await run({ c: "g" }, "third", memory)).report.verdict).toBe("blocked");
  });
});

test("a break that was seen is not replaced by how it looks later", async () => {
  const earlier = await givenFor({ c: "fg" });
  expect((await run({ c: "f" }, "later", earlier)).memory.label.seen).toEqual(earlier.label.seen);
});

describe("in a merge queue", () => {
  const AHEAD = [{ ref: "refs/heads/gh-readonly-queue/main/pr-6-base", object: { sha: "ahead" } }];
  const withMemory = (login, memory) => ({
    ...labelledBy(login),
    sha: "first",
    comment: `${commentMarker("key")}\n${writeMemory({ ...memory, label: { ...memory.label, by: login, at: at(2) } })}`,
  });
  const accepting = async (login, plays) => withMemory(login, await givenFor(plays));
  async function queued(plays, own, ahead = {}, { baseline = { commit: "base" }, ...more } = {}) {
    const job = jobWith({ pulls: { 6: ahead, 7: own }, refs: AHEAD, ...more });
    return applyQueuedLabels(job, { number: 7, base: "ahead" }, await reportOf(plays, { baseline }));
  }

  test.each([
    ["its own label", { c: "f", d: "f" }, undefined, "pass", "hubot"],
    ["the label of the entry ahead", undefined, { c: "f", d: "f" }, "pass", "octocat"],
    ["a label on each", { c: "f" }, { d: "f" }, "pass", "hubot, octocat"],
    ["a label for one", { c: "f" }, undefined, "blocked", "hubot"],
    ["labels for other breaks", { c: "g" }, { d: "g" }, "blocked", undefined],
    ["no label", undefined, undefined, "blocked", undefined],
  ])("two breaks with %s", async (_, own, ahead, verdict, by) => {
    const pulls = [own ? await accepting("hubot", own) : {}, ahead ? await accepting("octocat", ahead) : {}];
    const report = await queued({ c: "f", d: "f" }, ...pulls);
    expect([report.verdict, report.acceptance?.by]).toEqual([verdict, by]);
  });

  test("a write of which only the id was kept is covered, whichever entry brings it", async () => {
    const pull = withMemory("hubot", await givenByIds({ c: "h" }));
    expect((await queued({ c: "h" }, pull)).verdict).toBe("pass");
    expect((await queued({ c: "h" }, {}, pull)).verdict).toBe("pass");
  });

  test("only an entry's own label accepts that it is inconclusive, and only at its head", async () => {
    const pull = await accepting("hubot", { c: "o" });
    expect((await queued({ c: "o" }, pull)).verdict).toBe("pass");
    expect((await queued({ c: "o" }, { ...pull, sha: "later" })).verdict).toBe("inconclusive");
    expect((await queued({ c: "o" }, {}, pull)).verdict).toBe("inconclusive");
  });

  test.each([
    ["pull requests cannot be read", { down: ["get"] }],
    ["comments cannot be read", { down: ["listComments"] }],
    ["there is no baseline", { baseline: null }],
  ])("nothing ahead is accepted where %s", async (_, more) => {
    expect((await queued({ c: "f" }, {}, await accepting("hubot", { c: "f" }), more)).verdict).toBe("blocked");
  });
});
