// The page on real models' answers.
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { accessibilityFaults, caseOn, runAndOpen, textsOf } from "../support/browser.js";
import { airlineInHalves, airlineRunByRun, bfclCases, bfclModel } from "../support/corpus.js";
import { CORPUS, hasCorpus, NO_CORPUS, project } from "../support/project.js";
import { SUITE } from "../support/shop.js";

beforeEach(({ skip }) => skip(!hasCorpus, NO_CORPUS));

const bfcl = (name) => join(CORPUS, "bfcl", name);
const ids = (page) => page.locator(".case .id");
const tally = (page) => page.getByRole("status");

describe("one model against another on the Berkeley cases", () => {
  const compared = () =>
    runAndOpen(project(), [bfcl("gpt-4o-2024-08-06.yaml"), "--baseline", bfcl("gpt-4o-2024-05-13.yaml")]);

  test("search finds tools, arguments and findings, and an open case stays open", async () => {
    const { page, report } = await compared();
    const search = page.getByLabel("Search");
    const calling = report.cases.filter(({ samples }) => JSON.stringify(samples).includes('"tool":"lawyer_search"'));
    const [regressed, other] = [true, false].map((blocks) => calling.find((item) => item.blocks === blocks).id);
    await search.fill("lawyer_search");
    await textsOf(ids(page)).toEqual(expect.arrayContaining([regressed, other]));

    await caseOn(page, other).locator("summary").first().click();
    await search.fill("");
    await search.pressSequentially("lawyer_s");
    await textsOf(page.locator(".case[open] .id")).toContain(other);

    await search.fill('"artist":"vincent starry');
    await textsOf(ids(page)).toEqual(["multiple_function_74", "parallel_multiple_function_112"]);
    await search.fill("called no tool, expected sculpture_create_custom");
    await textsOf(ids(page)).toEqual(["multiple_function_76"]);
  });

  test("the 9 cases that block are told from the 71 that failed already", async () => {
    const { page, report } = await compared();
    await page.getByRole("combobox", { name: "Blocks" }).selectOption("yes");
    await textsOf(page.locator(".case .badge")).toEqual(Array(9).fill("Blocks"));
    await textsOf(ids(page)).toEqual(
      expect.arrayContaining(report.cases.filter(({ blocks }) => blocks).map(({ id }) => id)),
    );

    await page.getByRole("combobox", { name: "Blocks" }).selectOption("no");
    await page.getByLabel("Status").selectOption("already failing");
    await page.getByRole("button", { name: /cases left/ }).click();
    await textsOf(page.locator(".case .badge")).toEqual(Array(71).fill("Does not block"));
    expect(await page.locator(".case .bad").count()).toBe(0);
  });

  test("all 40 mix-ups are listed, and each leads to its cases", async () => {
    const { page, report } = await compared();
    await textsOf(page.locator("section:has(#mix-ups) h3")).toEqual([
      "One tool for another 6",
      "A call where none was wanted 30",
      "No call where one was wanted 4",
    ]);
    expect([await page.locator(".mix-up").count(), await page.locator(".heat").count()]).toEqual([40, 0]);
    for (const link of await page.locator(".mix-up a").all()) {
      const asked = new URLSearchParams((await link.getAttribute("href")).slice(1));
      const isAsked = ({ expected, called }) => expected === asked.get("expected") && called === asked.get("called");
      await link.click();
      await textsOf(ids(page)).toEqual(report.cases.filter(({ choices }) => choices.some(isAsked)).map(({ id }) => id));
    }
  });

  test("the page is accessible", async () => {
    expect(await accessibilityFaults((await compared()).page)).toEqual([]);
  });
});

test("removed, edited and demoted cases say so, and a removed or demoted one is not green", async () => {
  const [removed, demoted, edited, kept] = bfclCases();
  const server = await bfclModel("gpt-4o-2024-08-06");
  const suite = (cases) => ({ [SUITE]: { agent: { provider: "openai", model: "m", baseUrl: server.url }, cases } });
  const repo = project();
  repo.commit(suite([removed, demoted, edited, kept].map((item) => ({ ...item, critical: true }))));
  const looser = { ...edited, critical: true, expect: { calls: edited.expect.calls.map(({ tool }) => tool) } };
  repo.write(suite([{ ...demoted, critical: false }, looser, { ...kept, critical: true }]));
  const { page } = await runAndOpen(repo, ["--baseline", "main", "--fresh"], { hash: `#case=${removed.id}` });

  const said = async ({ id }) => {
    const status = caseOn(page, id).locator(".name b");
    return [await status.innerText(), await status.getAttribute("class")];
  };
  expect(await Promise.all([removed, demoted, edited, kept].map(said))).toEqual([
    ["removed · passed", "doubt"],
    ["demoted · passed", "doubt"],
    ["edited · passed", "good"],
    ["passed", "good"],
  ]);
  expect(await caseOn(page, removed.id).innerText()).toContain("will guard nothing after the merge");
  expect(await page.locator(".notice").first().innerText()).toContain("2 critical cases guard nothing");
  await page.getByLabel("Status").selectOption("removed");
  await textsOf(tally(page)).toEqual(["1 of 4 cases"]);

  const { page: untouched } = await runAndOpen(repo, ["--baseline", "main"]);
  await textsOf(untouched.locator(".name b")).toEqual(["removed", "demoted", "unchanged", "edited · passed"]);
});

describe("the airline runs", () => {
  const squeezed = (text) => text.replace(/\s+/g, "");

  /** What the recorded messages hold, in the order in which the page should tell it. */
  function toldBy({ messages }) {
    const resultAfter = (index, id) => messages.slice(index).find((item) => item.tool_call_id === id)?.content;
    return messages.flatMap(({ role, content, tool_calls }, index) => [
      ...(role !== "tool" && content?.trim() ? [[content]] : []),
      ...(tool_calls ?? []).map(({ id, function: call }) => [call.arguments, resultAfter(index, id) || "(empty)"]),
    ]);
  }

  test("each conversation of 61 messages is there whole and in order, with its long values folded", async () => {
    const files = airlineRunByRun();
    const longest = files["cases/runs.json"].filter(({ messages }) => messages.length === 61);
    const hash = `#${longest.map((run) => `case=${run.case}`).join("&")}`;
    const { page } = await runAndOpen(project(files), [], { hash });
    expect(longest.length).toBeGreaterThan(3);
    for (const run of longest) {
      const shown = await caseOn(page, run.case)
        .locator(".conversation > ol > li:not([data-place='the end'])")
        .evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll(".text")].map((text) => text.textContent)));
      expect(shown.map((texts) => texts.map(squeezed))).toEqual(toldBy(run).map((texts) => texts.map(squeezed)));
    }

    const result = caseOn(page, longest[0].case).locator(".answer .long").first();
    expect(await result.locator(".text").isVisible()).toBe(false);
    await result.locator("summary").click();
    expect(await result.locator(".text").isVisible()).toBe(true);
  });

  test("the step that a diagnosis names is the one marked on screen, and never a lookup", async () => {
    const { page, report } = await runAndOpen(project(airlineRunByRun()));
    const named = report.cases.flatMap(({ id, hints = [] }) => {
      const step = hints.join(" ").match(/wrong at call (\d+)/)?.[1];
      return step ? { id, step } : [];
    });
    expect(named.length).toBeGreaterThan(60);
    await page.evaluate((hash) => location.assign(hash), `#${named.map(({ id }) => `case=${id}`).join("&")}`);
    for (const { id, step } of named) {
      const first = caseOn(page, id).locator(".call.faulted").first();
      expect([id, await first.locator(".who").innerText()]).toEqual([id, `Step ${step} ✗`]);
      expect(await first.locator(".tool").innerText()).toMatch(/^(book|cancel|update|send)_/);
    }
  });

  test("a button leads to the call at fault, and the long page is accessible", async () => {
    const { page } = await runAndOpen(project(airlineRunByRun()), [], { hash: "#q=airline-33/2&case=airline-33/2" });
    await page.getByRole("button", { name: "Go to step 20" }).click();
    const focused = page.locator(".faulted:focus");
    expect(await focused.locator(".tool").innerText()).toBe("update_reservation_flights");
    expect((await focused.boundingBox()).y).toBeLessThan(720);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test("a tool says in how many of the cases that forbid it it is called", async () => {
    const files = airlineRunByRun();
    const { page } = await runAndOpen(project(files));
    const forbidding = files[SUITE].cases.filter((item) => item.expect.counts.send_certificate === 0);
    const calling = files["cases/runs.json"].filter(
      (run) => forbidding.some(({ id }) => id === run.case) && JSON.stringify(run).includes('"send_certificate"'),
    );
    expect(await page.locator(".guarded", { hasText: "send_certificate" }).innerText()).toContain(
      `${forbidding.length} cases forbid it, and it is called in ${calling.length}`,
    );
  });

  test("a task that passes on some runs shows each run's path, on both sides", async () => {
    const { page, report } = await runAndOpen(airlineInHalves("23"), ["--baseline", "main"]);
    const { id } = report.cases.find(({ head, base }) => head.passed === 1 && base.passed === 1);
    await page.evaluate((hash) => location.assign(hash), `#case=${id}`);
    for (const side of [0, 1]) {
      const shares = caseOn(page, id).locator(".side").nth(side).locator(".share");
      await textsOf(shares).toEqual(expect.arrayContaining(["1 of 2 passed", "1 of 2 failed"]));
    }
    expect(await caseOn(page, id).locator(".chip.extra, .chip.missing, .chip.arguments").count()).toBeGreaterThan(0);
  });
});
