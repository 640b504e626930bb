// Draws the top of the example's page, for the manual. CHROMIUM is the browser's path.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "page-"));
const file = join(folder, "report.html");
const flags = ["--baseline", "cases/suite.yaml", "--only", "refunds", "--html", file];
spawnSync(process.execPath, ["dist/cli.js", "run", "cases/edited.yaml", ...flags]);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ offline: true, viewport: { width: 1100, height: 1500 } });
await page.goto(pathToFileURL(file).href);
const { y, height } = await page.locator(".case[open]").boundingBox();
await page.screenshot({ path: "docs/page.png", clip: { x: 0, y: 0, width: 1100, height: y + height + 6 } });
await browser.close();
rmSync(folder, { recursive: true });
