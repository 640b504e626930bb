import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { jsonLines, project } from "../support/project.js";
import { SUITE } from "../support/shop.js";

const HOSTILE = '</script><img src=x onerror="document.title=1">';

test("the page of 10,000 cases works offline, by keyboard, in light and dark, and keeps text as text", async () => {
  const cases = Array.from({ length: 10_000 }, (_, n) => ({
    id: `case-${n}`,
    prompt: n === 7 ? HOSTILE : "Hi",
    expect: { calls: ["search"] },
  }));
  const runs = (broken) =>
    jsonLines(cases.map(({ id }, n) => ({ case: id, steps: [{ tool: n === broken ? "refund" : "search" }] })));
  const folder = project({
    [SUITE]: { agent: { traces: "new.jsonl" }, cases },
    "cases/new.jsonl": runs(7),
    "cases/old.jsonl": runs(),
    "cases/base.json": { extends: "suite.yaml", agent: { traces: "old.jsonl" } },
  });
  await folder.cli(["run", "--baseline", "cases/base.json", "--html", "r.html"]);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error)).on("console", (message) => problems.push(message.text()));
  await page.goto(pathToFileURL(folder.path("r.html")).href);
  expect(await page.locator("details").count()).toBe(100);

  await page.getByLabel("Tag").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.locator("blockquote").innerText()).toBe(HOSTILE);
  expect(await page.locator(".sides pre").allInnerTexts()).toEqual(["1. search", "1. refund"]);
  await page.getByLabel("Search").fill("case-9999");
  expect(await page.getByRole("status").innerText()).toBe("Showing 1 of 1");
  await page.getByLabel("Status").selectOption("regressed");
  expect(await page.locator("details").count()).toBe(0);
  expect(await page.locator(".heat .wrong").innerText()).toBe("1");

  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  expect([light, await paper(), await page.locator("img").count(), problems]).toEqual([
    "rgb(255, 255, 255)",
    "rgb(13, 17, 23)",
    0,
    [],
  ]);
});
