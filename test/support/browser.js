// Opens a report's page from its file, in a real Chromium with no network. CHROMIUM is the browser's path.
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { project } from "./project.js";

let browser;
afterAll(() => browser?.close());

/** The test fails if the page logs anything, throws, or asks for anything but itself. */
export async function openPage(file, hash = "") {
  browser ??= await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 720 } });
  const url = pathToFileURL(file).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message)).on("console", (line) => problems.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  page.setDefaultTimeout(15_000);
  await page.goto(url + hash);
  await page.locator("#page h1").waitFor();
  return page;
}

/** Runs the suite in `folder`, and gives what `run` gives with the open page and its source. */
export async function runAndOpen(folder, args = [], { hash, ...options } = {}) {
  const out = project();
  const result = await folder.run([...args, "--html", out.path("r.html")], options);
  return { ...result, source: out.read("r.html"), page: await openPage(out.path("r.html"), hash) };
}

export const caseOn = (page, id) => page.locator(".case", { has: page.locator(`.id:text-is("${id}")`) });

/** Waits for the page to catch up, as in `await textsOf(rows).toEqual([...])`. */
export const textsOf = (locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim()), {
    timeout: 15_000,
  });

/** What axe finds at any level, and any sideways scrolling, at both widths and in both colour schemes. */
export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const faults = [];
  for (const [width, colorScheme] of [
    [1280, "light"],
    [1280, "dark"],
    [360, "light"],
    [360, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 720 });
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"] });
      const isTooWide = document.documentElement.scrollWidth > innerWidth;
      return [...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), ...(isTooWide ? ["too wide"] : [])];
    });
    faults.push(...found.map((fault) => `${width} ${colorScheme} ${fault}`));
  }
  return faults;
}
