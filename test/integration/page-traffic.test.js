// The page for traffic, in a real browser.
import { expect, test } from "vitest";
import { accessibilityFaults, runAndOpen, textsOf } from "../support/browser.js";
import { adding, helpDesk } from "../support/help-desk.js";
import { jsonLines } from "../support/project.js";
import { called, HASTY, onMain, user } from "../support/traffic.js";

const AGAINST_MAIN = ["--baseline", "main"];
const rows = (page) => page.locator(".decision > summary");
const tally = (page) => textsOf(page.getByRole("status"));

async function blocked(hash) {
  const { repo } = await onMain();
  return runAndOpen(repo.write({ "cases/rules.md": HASTY }), AGAINST_MAIN, { hash });
}

test("the filter for what blocks keeps the moves, and a search finds a decision", async () => {
  const { page } = await blocked("#blocks=yes");
  await tally(page).toEqual(["3 of 12 decisions"]);
  await textsOf(page.locator(".move h3")).toEqual([expect.stringContaining("calls cancel at once")]);
  await page.getByLabel("Search").fill("ord_72");
  await textsOf(rows(page)).toEqual(["cases/logs/a.jsonl:2, turn 2 moved · cancel"]);
  await page.getByLabel("Search").fill("nowhere");
  await textsOf(page.locator(".gap").first()).toEqual(["No decision matches these filters."]);
});

test("a decision and a move each have a link, which opens them in a new page", async () => {
  const { page } = await blocked();
  await rows(page).nth(2).click();
  const place = await rows(page).nth(2).locator("code").innerText();
  await page.getByRole("link", { name: "Link to this decision" }).nth(1).click();
  await page.reload();
  await textsOf(page.locator(".decision[open] > summary:focus code")).toEqual([place]);
  await page.locator(".move h3 a").click();
  await page.reload();
  await textsOf(page.locator(".move h3:focus")).toHaveLength(1);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a pass shows its edits, what was covered, and each decision", async () => {
  const { repo } = await helpDesk();
  const { page } = await runAndOpen(repo.write(adding("Escalate when a customer mentions a lawyer.")), AGAINST_MAIN);
  await textsOf(page.locator(".account p")).toEqual([expect.stringContaining("Where it should not: 0 of 6 → 3 of 6")]);
  await textsOf(page.locator(".guarded")).toEqual(
    expect.arrayContaining([
      "refund 3 decisions",
      "escalate no decision",
      expect.stringMatching(/rules.md:3 .* 9 decisions/),
    ]),
  );
  await tally(page).toEqual(["9 decisions"]);
  await page.getByLabel("Search").fill("alike");
  await page.locator(".guarded").getByRole("link", { name: "refund" }).click();
  await tally(page).toEqual(["3 of 9 decisions · call refund"]);
  expect(await page.getByLabel("Search").inputValue()).toBe("alike");
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a long conversation says that it is cut, keeps the user's words, and pairs parallel calls with their results", async () => {
  const steps = [1, 2, 3, 4, 5].flatMap((step) => called("lookup", { order: `ord_${step}` }, `c${step}`));
  const [first, second] = ["a", "b"].map((id) => called("track", { order: id }, id));
  const parallel = [
    { role: "assistant", tool_calls: [first, second].flatMap(([{ tool_calls: calls }]) => calls) },
    { ...second[1], content: "Of b" },
    { ...first[1], content: "" },
  ];
  const logs = jsonLines([{ messages: [user("Go on"), ...steps, ...parallel, called("cancel", { order: "a" })[0]] }]);
  const decide = ({ system, results }) =>
    results.length === 7
      ? { calls: [{ tool: "cancel", args: { order: /Ask/.test(system) ? "a" : "b" } }] }
      : { reply: "No." };
  const { repo } = await onMain(() => ({ "cases/logs/a.jsonl": logs }), decide);
  const { page } = await runAndOpen(repo.write({ "cases/rules.md": HASTY }), AGAINST_MAIN);
  const shown = page.locator(".move .decision");
  await textsOf(shown.locator(".gap")).toEqual(["The log has 4 earlier messages too."]);
  const said = (await shown.locator("li .text").allInnerTexts()).map((text) => text.trim());
  expect([said[0], ...said.slice(-4)]).toEqual([
    "Go on",
    'track {"order":"a"}',
    "(empty)",
    'track {"order":"b"}',
    "Of b",
  ]);
});
