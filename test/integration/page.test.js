// The report's page, in a real browser.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { accessibilityFaults, caseOn, openPage, runAndOpen, textsOf } from "../support/browser.js";
import { jsonLines, project, ROOT, tool } from "../support/project.js";
import { byDescription, firstMove, model, SUITE, shop } from "../support/shop.js";

const ids = (page) => page.locator(".case .id");
const openIds = (page) => page.locator(".case[open] .id");
const hashOf = (page) => new URL(page.url()).hash;
const example = (args, hash) => runAndOpen(project(), args, { cwd: ROOT, hash });
const blocked = (hash) => example(["cases/edited.yaml", "--baseline", "cases/suite.yaml"], hash);

const runOf = (id, ...tools) => ({ case: id, steps: tools.map((tool) => (tool.tool ? tool : { tool })) });

/** A project with recorded runs of the change, and of its baseline in cases/base.json. */
const recorded = (suite, now, before) =>
  project({
    [SUITE]: { agent: { traces: "new.jsonl" }, ...suite },
    "cases/new.jsonl": jsonLines(now),
    "cases/old.jsonl": jsonLines(before),
    "cases/base.json": { extends: "suite.yaml", agent: { traces: "old.jsonl" } },
  });
const AGAINST_BASE = ["--baseline", "cases/base.json"];

describe("the example", () => {
  test("what blocks comes first, open, under its cause, with the fix, its place and its command", async () => {
    const { page, markdown } = await blocked();
    const blocking = ["policy-question", "postcode-keeps-its-zero", "urgent-escalation", "refund"];
    await textsOf(openIds(page)).toEqual(blocking);
    expect(markdown).toContain((await page.locator("#page h1").innerText()).replace("✗ ", ""));

    const cause = page.locator("section", { has: caseOn(page, "policy-question") });
    expect(await cause.innerText()).toMatch(
      /^Cause: the new description of search_docs\s+cases\/agent\/tools-edited.json:4\s+- Search[\s\S]*Fix: Undo/,
    );
    expect(await cause.locator(".case").innerText()).toContain("cases/support.yaml:2");
    const command = cause.locator(".command");
    const { y, height } = await command.boundingBox();
    expect(y + height).toBeLessThan(720);

    const [, ...args] = (await command.innerText()).split(" ");
    const repeated = await project().cli(args, { cwd: ROOT });
    expect([repeated.status, repeated.stdout]).toEqual([1, expect.stringContaining("1 critical path regressed")]);
  });

  test("a search finds a status, and a link to a tool or a mix-up keeps the filters", async () => {
    const { page } = await blocked("#q=regressed&blocks=yes");
    await textsOf(ids(page)).toHaveLength(4);
    await page.locator(".guarded a", { hasText: "search_docs" }).click();
    await expect.poll(() => hashOf(page)).toBe("#q=regressed&blocks=yes&tool=search_docs");
    await page.locator(".mix-up a").first().click();
    await expect.poll(() => hashOf(page)).toMatch(/^#q=regressed&blocks=yes&expected=/);
  });

  test("a case leads to its cause, as often as it is asked to", async () => {
    const { page } = await blocked();
    for (const _ of [1, 2]) {
      await caseOn(page, "refund").getByRole("link", { name: "system prompt" }).click();
      await textsOf(page.locator("h2:focus")).toEqual(["Cause: the new system prompt"]);
    }
  });

  test("filters and open cases live in the address, and Back restores both", async () => {
    const { page } = await blocked("#case=greeting");
    await textsOf(page.locator("summary:focus .id")).toEqual(["greeting"]);
    await page.getByLabel("Tag").selectOption("docs");
    await page.getByLabel("Search").pressSequentially("warranty-q");
    await caseOn(page, "warranty-question").locator("summary").click();
    expect(hashOf(page)).toBe("#q=warranty-q&tag=docs&case=greeting&case=warranty-question");

    await page.reload();
    await textsOf(openIds(page)).toEqual(["warranty-question"]);
    await page.goBack();
    await textsOf(openIds(page)).toEqual([]);
    await page.goBack();
    await textsOf(ids(page)).toEqual(["policy-question", "warranty-question"]);
    expect(await Promise.all(["Search", "Tag"].map((name) => page.getByLabel(name).inputValue()))).toEqual([
      "",
      "docs",
    ]);
    await page.goBack();
    await textsOf(ids(page)).toHaveLength(17);
    expect(await page.getByLabel("Tag").inputValue()).toBe("");
  });

  test("an address that fits nothing says so", async () => {
    const { page } = await blocked("#tag=gone&case=%E0%A4%A");
    await textsOf(page.locator(".filters ~ .gap")).toEqual([
      expect.stringContaining("This page has no case with the id"),
      "No case matches these filters.",
    ]);
    await page.getByRole("button", { name: "Clear filters" }).click();
    await textsOf(ids(page)).toHaveLength(17);
  });

  test("the keyboard closes a case, opens it, and chooses the baseline's conversation", async () => {
    const { page } = await blocked();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.getByRole("button", { name: "Fold all" }).focus();
    await press("Tab", "Tab", "Enter");
    await textsOf(openIds(page)).not.toContain("policy-question");
    await press("Space");
    await textsOf(openIds(page)).toContain("policy-question");
    await press("Tab", "Tab", "Tab", "Enter");
    await textsOf(caseOn(page, "policy-question").locator(".conversation .tool")).toEqual(["search_docs"]);
  });

  test("a tool leads to the cases that guard it", async () => {
    const { page } = await blocked();
    const row = page.locator(".guarded", { hasText: "issue_refund" });
    await textsOf(row).toEqual(["issue_refund 1 case expects it: 1 blocking 1 case forbids it"]);
    await row.getByRole("link").click();
    await textsOf(ids(page)).toEqual(["refund", "refund-refused"]);
  });

  test("a block and a pass are accessible, and dark where the reader's system is", async () => {
    for (const { page } of [await blocked(), await example([], "#case=refund")]) {
      expect(await accessibilityFaults(page)).toEqual([]);
      expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(13, 17, 23)");
    }
  });
});

test("a case at 12 of 16 shows each path with its count, on both sides, and marks the differences", async () => {
  const [lookup, refund] = [{ tool: "lookup", args: { order: 1 } }, "refund"];
  const times = (length, ...tools) => Array(length).fill(runOf("c", ...tools));
  const folder = recorded(
    { cases: [{ id: "c", prompt: "Refund order 1", expect: { calls: [lookup, refund] } }] },
    [...times(1, { tool: "lookup", args: { order: 2 } }, refund), ...times(12, lookup, refund), ...times(3, refund)],
    [...times(15, lookup, refund), ...times(1, lookup, "cancel", refund)],
  );
  const { page } = await runAndOpen(folder, AGAINST_BASE, { hash: "#case=c" });
  const rows = (side) => page.locator(".side").nth(side).locator(".share, .chip");
  await textsOf(rows(0)).toEqual(
    [
      ["15 of 16 passed", "1 lookup", "2 refund"],
      ["1 of 16 failed", "1 lookup", "+ 2 cancel ✗", "3 refund"],
    ].flat(),
  );
  await textsOf(rows(1)).toEqual(
    [
      ["12 of 16 passed", "1 lookup", "2 refund"],
      ["3 of 16 failed", "− lookup", "1 refund ✗"],
      ["1 of 16 failed", "≠ 1 lookup ✗", "2 refund"],
    ].flat(),
  );
  expect(await page.locator(".rates").getAttribute("aria-label")).toBe(
    "On baseline 15/16, 94% (72% to 99%). Here 12/16, 75% (51% to 90%)",
  );
  await page.getByRole("button", { name: /≠/ }).click();
  await textsOf(page.locator(".call.faulted .args")).toEqual(['{"order":2}']);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a case of several user turns shows all that it expects, and is marked at the turn that failed", async () => {
  const server = await model(({ prompt, results }) => {
    const due = { first: 0, third: 1 }[prompt];
    return results.length === due ? "search" : { reply: `After ${prompt}` };
  });
  const then = [
    { prompt: "second", expect: { calls: [{ together: ["lookup", { tool: "refund", args: { sum: 1 } }] }] } },
    { prompt: "third", expect: { calls: ["search"], never: "refund" } },
  ];
  const cases = [firstMove("search", { prompt: "first", then })];
  const { page } = await runAndOpen(project({ [SUITE]: shop(server, {}, { cases }) }));
  await textsOf(page.locator("dd.value .text")).toEqual([
    "user turn 1: search",
    'user turn 2: together: lookup, refund {"sum":1}',
    "user turn 3: search",
    "user turn 3: never: refund",
  ]);
  await textsOf(page.locator(".who")).toEqual(
    [
      ["User turn 1", "Step 1", "Agent"],
      ["User turn 2", "Agent", "End ✗"],
      ["User turn 3", "Step 2", "Agent"],
    ].flat(),
  );
  await page.getByRole("button", { name: "Go to the end of turn 2" }).click();
  await textsOf(page.locator(".faulted:focus")).toEqual([expect.stringContaining("user turn 2: called no tool")]);
});

test("each paraphrase has its score and can be searched for, and the command repeats the run's flags", async () => {
  const server = await model(({ prompt }) => (prompt === "banana" ? "lookup" : "search"));
  const cases = [firstMove("search", { prompt: ["apple", "banana", "cherry"], critical: false }), firstMove("lookup")];
  const flags = ["--fail-on", "any", "--model", "other", "--trials", "2"];
  const { page } = await runAndOpen(project({ [SUITE]: shop(server, {}, { cases }) }), flags, { hash: "#q=cherry" });
  await textsOf(page.locator(".paraphrases")).toEqual(["2/2 apple 0/2 banana 2/2 cherry"]);
  await textsOf(page.locator(".case .command")).toEqual([`routecheck run --only search ${flags.join(" ")}`]);
  await textsOf(page.locator(".answer")).toEqual(["→ The trial stops before the model gets an answer."]);
});

test("an accepted case is not red, and is not said to block", async () => {
  const folder = recorded({ cases: [firstMove("search")] }, [runOf("search", "refund")], [runOf("search", "search")]);
  const { page } = await runAndOpen(folder, [...AGAINST_BASE, "--accept", "search"]);
  await textsOf(page.locator("#cause-1, .badge, .case .bad")).toEqual([
    expect.not.stringContaining("blocks"),
    "Accepted",
  ]);
});

test("a run with no key gives the reason and the remedy at the top, and every empty box says why", async () => {
  const suite = { agent: { provider: "openai", model: "m", tools: shop({}).agent.tools }, cases: shop({}).cases };
  const { page, status } = await runAndOpen(project({ [SUITE]: suite }), [], { env: { OPENAI_BASE_URL: undefined } });
  expect([status, await page.locator("main").innerText()]).toEqual([
    3,
    expect.stringMatching(/^Not graded: .*OPENAI_API_KEY/),
  ]);
  expect(await page.locator("body").innerText()).not.toMatch(/undefined|NaN/);
  for (const id of ["trend", "mix-ups"])
    await textsOf(page.locator(`section:has(#${id}) .gap`)).toContain("No trial was graded in this run.");
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("30 runs give each case a line, and the suite a trend in which the dimension that slipped stands out", async () => {
  const names = ["search", "lookup", "refund"];
  const cases = names.map((id) => ({ id, prompt: `Please ${id}`, expect: { calls: [{ tool: id, args: { n: 1 } }] } }));
  const repo = project({ ".gitignore": "*.out", [SUITE]: { agent: { traces: "runs.jsonl" }, cases } });
  // From the 21st run on, refund gets a wrong value in half of its trials.
  const runsAt = (run) =>
    names.flatMap((tool, place) =>
      [0, 1, 2, 3].map((trial) => {
        const isMixedUp = run === 31 && trial === 3;
        const n = tool === "refund" && run > 20 && trial < 2 ? 2 : 1;
        return { ...runOf(tool, { tool: isMixedUp ? names[(place + 1) % 3] : tool, args: { n } }), reply: `${run}` };
      }),
    );
  const baseline = (run) => (run === 1 ? [] : ["--baseline", "last.out"]);
  for (let run = 1; run <= 30; run++) {
    repo.commit({ "cases/runs.jsonl": jsonLines(runsAt(run)) });
    await repo.cli(["run", ...baseline(run), "--json", "last.out"]);
  }
  repo.commit({ "cases/runs.jsonl": jsonLines(runsAt(31)) });
  const { page } = await runAndOpen(repo, baseline(31), { hash: "#case=refund" });

  await textsOf(page.locator(".charts figcaption")).toEqual([
    "Whole trials 100% → 58%",
    "Selection 100% → 75%",
    "Structure 100% → 100%",
    "Value 100% → 83%",
  ]);
  const refund = caseOn(page, "refund");
  expect(await refund.locator(".spark svg").getAttribute("aria-label")).toMatch(
    /^Pass rate in its last 30 runs: from 100% to 25%\. Runs with failures: 11\. Sliding: from 100% to 48%/,
  );
  const heights = await refund.locator(".history .point").evaluateAll((all) => all.map((dot) => dot.getBBox().y));
  expect(heights).toEqual([...Array(19).fill(0), ...Array(10).fill(50), 75]);
  await page.locator(".heat .wrong a").first().click();
  await textsOf(ids(page)).toEqual(["lookup"]);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a loss over a group is drawn under its cause", async () => {
  let asked = 0;
  const server = await model(({ system }) => (system === "trimmed" && ++asked % 9 === 0 ? "lookup" : "search"));
  const cases = Array.from({ length: 50 }, (_, n) => firstMove("search", { id: `c${n}`, prompt: `Search ${n}` }));
  const repo = project();
  repo.commit({ [SUITE]: shop(server, { system: "whole" }, { cases }) });
  repo.write({ [SUITE]: shop(server, { system: "trimmed" }, { cases }) });
  const { page, report } = await runAndOpen(repo, ["--baseline", "main"]);
  const [{ size, worse }] = report.losses;
  const cause = page.locator("section", { hasText: "Cause: the new system prompt" });
  await textsOf(cause.locator(".loss h3")).toEqual(["Blocks A loss over the suite"]);
  await textsOf(cause.locator(".figures")).toEqual([
    expect.stringContaining(`${Math.round(100 * size)} points Failed only here ${worse} pairs Failed only on main 0`),
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("of 10,000 cases only the first are drawn, and any of them can be found or linked to", async () => {
  const cases = Array.from({ length: 10_000 }, (_, n) => firstMove("search", { id: `case-${n}` }));
  const runs = (broken) => cases.map(({ id }, n) => runOf(id, n === broken ? "refund" : "search"));
  const { page } = await runAndOpen(recorded({ cases }, runs(7), runs()), AGAINST_BASE, { hash: "#case=case-9000" });
  await textsOf(openIds(page)).toEqual(["case-7", "case-9000"]);
  expect(await page.locator("#page *").count()).toBeLessThan(1500);

  await page.getByRole("button", { name: /9,973 cases left/ }).press("Enter");
  await textsOf(page.locator("summary:focus .id")).toEqual(["case-26"]);
  await caseOn(page, "case-120").locator("summary").click();
  await page.reload();
  await expect.poll(async () => Math.abs((await caseOn(page, "case-120").boundingBox()).y) < 50).toBe(true);
  await page.getByLabel("Search").fill("case-9999");
  await textsOf(ids(page)).toEqual(["case-9999"]);
});

test("a report of release 1.0.0 gives a page, which says what that release did not keep", async () => {
  const folder = project();
  await folder.cli(["merge", join(ROOT, "test/fixtures/report-format-1.json"), "--html", "r.html"]);
  const page = await openPage(folder.path("r.html"));
  await textsOf(page.locator("h2").first()).toEqual(["Cause: the new description of refund"]);
  await textsOf(caseOn(page, "search").locator(".conversation .tool")).toEqual(["refund"]);
  await textsOf(page.locator(".side .gap").last()).toEqual([expect.stringContaining("older release")]);
});

test("markup stays text, and marks that reorder text are shown", async () => {
  const hostile = '</script><!--<script><img src=x onerror="document.title=1">\u202egnp.exe\u2066\u200f';
  const shown = '</script><!--<script><img src=x onerror="document.title=1">\\u202egnp.exe\\u2066\\u200f';
  const step = { tool: "refund", args: { note: hostile }, result: hostile };
  const folder = recorded(
    { cases: [firstMove("search", { prompt: hostile, tags: ["<b>a&b=#"] })] },
    [{ ...runOf("search", step), reply: hostile }],
    [runOf("search", "search")],
  );
  const { page, source } = await runAndOpen(folder, AGAINST_BASE);
  await textsOf(page.locator(".conversation :is(.user, .answer, .assistant) .text")).toEqual([shown, shown, shown]);
  expect([await page.locator("img").count(), /\p{Bidi_Control}/u.test(source)]).toEqual([0, false]);
  await page.getByLabel("Tag").selectOption("<b>a&b=#");
  await page.reload();
  await textsOf(page.getByRole("status")).toEqual(["1 of 1 case"]);
});

test("with minimal privacy the page holds no words, arguments or results, and says so", async () => {
  const server = await model((asked) => {
    const move = byDescription(asked);
    return move.reply ? { reply: "PRIVATE reply" } : { calls: [{ tool: move, args: { text: "PRIVATE argument" } }] };
  });
  const mocks = { search: { result: "PRIVATE result" }, refund: { result: "PRIVATE result" } };
  const cases = [
    firstMove("search", { prompt: "PRIVATE search", mocks, expect: { calls: ["search"], reply: "PRIVATE reply" } }),
  ];
  const suite = (description, privacy) => {
    const tools = [tool("search", "Searches.", { text: {} }), tool("refund", description, { text: {} })];
    return { [SUITE]: shop(server, { system: "PRIVATE system", tools }, { cases, privacy }) };
  };
  const pageWith = (privacy) => {
    const repo = project();
    repo.commit(suite("Refunds.", privacy));
    return runAndOpen(repo.write(suite("PRIVATE description: it takes search.", privacy)), ["--baseline", "main"]);
  };
  const { source: whole } = await pageWith(undefined);
  for (const kind of ["search", "argument", "result", "reply", "description"])
    expect(whole).toContain(`PRIVATE ${kind}`);

  const { page, source } = await pageWith("minimal");
  expect(source).not.toMatch(/PRIVATE/);
  await textsOf(page.locator(".conversation .tool")).toEqual(["refund"]);
  await textsOf(page.locator(".conversation .gap")).toEqual([expect.stringContaining("privacy: minimal")]);
});

test("a holdout case that blocks is a number, and nothing of it is in the file", async () => {
  const held = { id: "WITHHELD-id", prompt: "WITHHELD prompt", tags: ["WITHHELD-tag"], holdout: true };
  const open = runOf("search", "search");
  const folder = recorded(
    { cases: [firstMove("search"), { ...held, expect: { calls: ["WITHHELD_wanted"] } }] },
    [open, runOf(held.id, "WITHHELD_called")],
    [open, runOf(held.id, "WITHHELD_wanted")],
  );
  const { page, source, status } = await runAndOpen(folder, AGAINST_BASE);
  expect([status, source.includes("WITHHELD")]).toEqual([1, false]);
  await textsOf(page.locator(".notice").first()).toEqual([expect.stringMatching(/^Holdout: .*: 1\.$/)]);
});
