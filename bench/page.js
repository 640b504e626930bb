// How the report's page slows down with ten times the cases. CHROMIUM is the browser's path.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROUNDS = 7;
const dir = mkdtempSync(join(tmpdir(), "page-"));

/** Recorded cases on 300 tools, of which one in ten fails. */
function writePage(length) {
  const callOf = (n, tool) => ({ tool: `tool${tool % 300}`, args: { n } });
  const cases = Array.from({ length }, (_, n) => ({
    id: `c${n}`,
    prompt: `Find thing ${n}`,
    expect: { calls: [callOf(n, n)] },
  }));
  const runs = cases.map(({ id }, n) => ({ case: id, steps: [callOf(n, n % 10 ? n : n + 1)], reply: "Here it is." }));
  writeFileSync(join(dir, "runs.json"), JSON.stringify(runs));
  writeFileSync(join(dir, "suite.json"), JSON.stringify({ agent: { traces: "runs.json" }, cases }));
  const file = join(dir, `${length}.html`);
  const cli = join(import.meta.dirname, "../dist/cli.js");
  spawnSync(process.execPath, [cli, "run", "suite.json", "--html", file], { cwd: dir, stdio: "ignore" });
  return file;
}

/** Milliseconds until the page is drawn, and then until a first search is. */
async function timesOf(browser, file) {
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(file).href);
  const times = await page.evaluate(async () => {
    const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    const opened = await drawn();
    const search = document.querySelector("input");
    search.value = "tool12";
    search.dispatchEvent(new Event("input"));
    return { open: opened, search: (await drawn()) - opened };
  });
  await page.close();
  return times;
}

const files = [1000, 10_000].map(writePage);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const rounds = [];
for (let round = 0; round < ROUNDS; round++)
  rounds.push([await timesOf(browser, files[0]), await timesOf(browser, files[1])]);
await browser.close();

for (const what of ["open", "search"]) {
  const [small, large] = [0, 1].map(
    (size) => rounds.map((pair) => pair[size][what]).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  console.log(`To ${what} 10,000 cases: ${Math.round(large)} ms, ${(large / small).toFixed(1)} × that of 1,000`);
}
console.log(`The file of 10,000 cases: ${(statSync(files[1]).size / 1e6).toFixed(1)} MB`);
rmSync(dir, { recursive: true });
