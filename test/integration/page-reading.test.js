// Reading a large or a long-lived run on the page: trends, many blockers, links and counts.
import { describe, expect, test } from "vitest";
import { accessibilityFaults, caseOn, openPage, runAndOpen, textsOf } from "../support/browser.js";
import { jsonLines, project } from "../support/project.js";
import { firstMove, SUITE } from "../support/shop.js";

const ids = (page) => page.locator(".case .id");
const openIds = (page) => page.locator(".case[open] .id");
const focusedId = (page) => page.locator("summary:focus .id");
const heightOf = (page) => page.evaluate(() => document.documentElement.scrollHeight);

const caseOf = (id, more) => firstMove("search", { id, prompt: `Please ${id}`, tags: ["shop"], ...more });
const numbered = (length) => Array.from({ length }, (_, n) => caseOf(`c${n}`));
const trialsOf = (id, passed) =>
  [0, 1, 2, 3].map((n) => ({ case: id, costUsd: 0.03, steps: [{ tool: n < passed ? "search" : "refund" }] }));

/** Four recordings of each case. All of the baseline's pass. */
function compared(cases, passed = () => 4, { before = cases, args = [], hash } = {}) {
  const now = cases.flatMap(({ id }, n) => (passed(id, n) === null ? [] : trialsOf(id, passed(id, n))));
  const folder = project({
    [SUITE]: { agent: { traces: "new.jsonl" }, cases },
    "cases/base.json": { agent: { traces: "old.jsonl" }, cases: before },
    "cases/new.jsonl": jsonLines(now),
    "cases/old.jsonl": jsonLines(before.flatMap(({ id }) => trialsOf(id, 4))),
  });
  return runAndOpen(folder, ["--baseline", "cases/base.json", ...args], { hash });
}

/** The page of a report that a test has edited. */
async function pageOf(report, hash) {
  const folder = project({ "r.json": report });
  const { stderr } = await folder.cli(["merge", "r.json", "--html", "r.html"]);
  expect(stderr).toBe("");
  return openPage(folder.path("r.html"), hash);
}

describe("histories", () => {
  const commitAt = (run) => `abc${1000 + run}`;
  const historyOf = (passedAt) =>
    Array.from({ length: 30 }, (_, run) => ({
      commit: commitAt(run),
      date: "2026-01-01",
      trials: 4,
      passed: passedAt(run),
    }));

  async function withHistories() {
    const { report } = await compared(numbered(14));
    const courses = [(run) => (run < 12 ? 1 : 4), (run) => (run % 2 ? 4 : 2), (run) => (run === 9 ? 0 : 4), () => 4];
    for (const [n, item] of report.cases.entries())
      item.history = historyOf(courses[n] ?? ((run) => (run < 20 ? 4 : 2)));
    return report;
  }
  const sliding = numbered(14)
    .slice(4)
    .map(({ id }) => id);

  test("every sliding case is listed, says so on its row, and is found by filter, search and commit", async () => {
    const page = await pageOf(await withHistories());
    await textsOf(page.locator(".courses h3")).toEqual(["Sliding 10", "Risen 1", "Long flaky 1"]);
    await textsOf(page.locator(".courses").first().locator("a")).toEqual(sliding);
    await textsOf(page.locator(".case .course")).toEqual([...Array(10).fill("sliding"), "risen", "long flaky"]);
    await page.getByRole("link", { name: "10 cases are sliding" }).click();
    await textsOf(ids(page)).toEqual(sliding);
    await page.getByRole("combobox", { name: "History" }).selectOption("risen");
    await textsOf(ids(page)).toEqual(["c0"]);
    await page.locator(".case > summary").click();
    await expect.poll(() => page.locator(".case").innerText()).toContain("Pass rate since it last rose or fell: 100%");
    await page.getByRole("button", { name: "Clear filters" }).click();
    for (const [words, found] of [
      ["sliding", sliding],
      [commitAt(12), ["c0"]],
    ]) {
      await page.getByLabel("Search").fill(words);
      await textsOf(ids(page)).toEqual(found);
    }
  });

  test("a case names and marks the commit at which it fell, and a small line tells of a dip", async () => {
    const page = await pageOf(await withHistories(), "#case=c4");
    const history = caseOn(page, "c4").locator(".history");
    expect(await history.innerText()).toContain(`from 100% to 50%, most likely at commit ${commitAt(20)}`);
    expect(await history.locator(".marked").evaluate((dot) => dot.getBBox().x)).toBeCloseTo((100 * 20) / 29);
    expect(await caseOn(page, "c2").locator(".spark svg").getAttribute("aria-label")).toBe(
      "Pass rate in its last 30 runs: from 100% to 100%, lowest 0%. Runs with failures: 1.",
    );
  });

  test("a report with trends in it can be read again", async () => {
    const folder = project({ "r.json": await withHistories() });
    await folder.cli(["merge", "r.json", "--json", "again.json"]);
    await textsOf((await pageOf(folder.read("again.json"))).locator(".courses h3")).toContain("Risen 1");
  });

  test("rows with large scores and charts with long commits fit a phone", async () => {
    const report = await withHistories();
    const [first] = report.cases;
    first.head = first.base = { trials: 100, passed: 100 };
    for (const run of first.history) run.commit = run.commit.padEnd(40, "0");
    expect(await accessibilityFaults(await pageOf(report, "#case=c0"))).toEqual([]);
  });
});

describe("what blocks", () => {
  test("twenty cases start as a short list, folded, and each name opens its case", async () => {
    const { page } = await compared(numbered(20), () => 0);
    await textsOf(page.locator(".blocker")).toEqual(["What blocks · 20 cases c0, c1, c2, c3, c4 and 15 more"]);
    await textsOf(openIds(page)).toEqual([]);
    expect(await heightOf(page)).toBeLessThan(2000);
    await page.locator(".blocker").getByRole("link", { name: "c3" }).click();
    await textsOf(page.locator("[open] > summary:focus .id")).toEqual(["c3"]);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test("of thirty causes the diffs are folded, and the list leads to the last", async () => {
    const { report } = await compared(numbered(30), () => 0);
    report.edits = report.cases.map(({ id }) => ({ name: id, part: "description", tool: id, before: "a", after: "b" }));
    for (const item of report.cases) item.causes = [item.id];
    const page = await pageOf(report);
    expect(await page.locator(".diff:visible").count()).toBe(0);
    await page.locator(".blockers").getByRole("button").click();
    await page.locator(".blocker > a").last().click();
    await textsOf(page.locator("h2:focus")).toEqual([expect.stringContaining("c29")]);
  });

  test("a few start open, each with its own link, and one button folds all", async () => {
    const { page } = await compared(numbered(3), (_, n) => (n < 2 ? 0 : 4), { hash: "#case=c2" });
    await textsOf(openIds(page)).toEqual(["c0", "c1", "c2"]);
    await page.getByRole("button", { name: "Fold all" }).click();
    await textsOf(openIds(page)).toEqual([]);
    await page.goBack();
    await caseOn(page, "c1").getByRole("link").click();
    await textsOf(focusedId(page)).toEqual(["c1"]);
    expect(new URL(page.url()).hash).toBe("#case=c1");
  });
});

describe("a link", () => {
  test("to a case that the filters hide says so, and offers it", async () => {
    const { page } = await compared(numbered(3), undefined, { hash: "#q=c1&case=c2" });
    await textsOf(page.locator(".gap:focus")).toEqual([expect.stringContaining("The filters hide the case c2.")]);
    await page.getByRole("link", { name: "Show it" }).click();
    await textsOf(focusedId(page)).toEqual(["c2"]);
  });

  test("to a case past the first rows leaves it there, with the focus, when it is closed", async () => {
    const { page } = await compared(numbered(40), undefined, { hash: "#case=c35" });
    await textsOf(focusedId(page)).toEqual(["c35"]);
    await page.keyboard.press("Enter");
    await textsOf(openIds(page)).toEqual([]);
    expect(await focusedId(page).allInnerTexts()).toEqual(["c35"]);
  });
});

describe("counts", () => {
  function mixed() {
    const passed = { fine: 4, broken: 0, accepted: 0, unrecorded: null, held: 0, "held-unrecorded": null };
    const cases = Object.keys(passed).map((id) => caseOf(id, { holdout: id.startsWith("held") }));
    return compared(cases, (id) => passed[id], { before: [...cases, caseOf("gone")], args: ["--accept", "accepted"] });
  }

  test("each case is under one answer of Blocks, and with the holdouts they are the report's", async () => {
    const { page, report } = await mixed();
    const answers = { yes: ["gone", "broken"], no: ["fine"], accepted: ["accepted"], undecided: ["unrecorded"] };
    for (const [answer, expected] of Object.entries(answers)) {
      await page.getByRole("combobox", { name: "Blocks" }).selectOption(answer);
      await textsOf(ids(page)).toEqual(expected);
    }
    expect(report.cases.filter(({ blocks, accepted }) => blocks && !accepted)).toHaveLength(answers.yes.length + 1);
    await textsOf(page.locator(".notice", { hasText: "Holdout" })).toEqual([
      expect.stringContaining("Those that block: 1. Those that could not be graded: 1."),
    ]);
  });

  test("each part says which cases it counts, and a tool's link finds as many as its row says", async () => {
    const { page } = await mixed();
    await textsOf(page.locator(".scope")).toEqual([
      "Listed: 4 of the run's 6 cases, and 1 that the change removes. 2 holdout cases are only counted.",
      "The table includes 1 holdout case. Left out of the table: 3 not graded.",
      ...Array(2).fill("Cases left out: 2 holdout, 1 removed."),
      "Cases left out of the figures for first choices and tags: 2 holdout, 1 removed, 1 not graded.",
    ]);
    const tool = page.locator(".guarded");
    await textsOf(tool).toEqual(["search 4 cases expect it: 1 blocking, 1 accepted, 1 undecided, 1 passing"]);
    await tool.getByRole("link").click();
    await textsOf(ids(page)).toHaveLength(4);
  });

  test("the cases of a loss count as that loss, as in the headline", async () => {
    const { report } = await compared(numbered(8), (_, n) => (n < 2 ? 0 : 3));
    const thin = report.cases.filter(({ blocks }) => !blocks);
    for (const item of thin) Object.assign(item, { blocks: true, loss: "loss:suite" });
    const figures = { cases: 6, pairs: 24, worse: 6, better: 0, size: 0.25, interval: [0.1, 0.4] };
    report.losses = [{ id: "loss:suite", kind: "suite", causes: [], failing: thin.map(({ id }) => id), ...figures }];
    await textsOf((await pageOf(report)).locator(".blocker")).toEqual([
      expect.stringMatching(/^What blocks · 2 cases · A loss over .* \(6 cases fail in it\) c0, c1$/),
    ]);
  });

  test("a case shows what its recordings cost", async () => {
    const { page } = await compared(numbered(1), undefined, { hash: "#case=c0" });
    await textsOf(page.locator("dt:text-is('Cost') + dd")).toEqual(["$0.12 for 4 trials"]);
  });
});
