// Draws the example's comment in GitHub's styles, for the README. CHROMIUM is the browser's path.
// With two arguments it draws that Markdown file into that picture instead.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { chromium } from "playwright-core";

const [source, picture = "docs/comment.png"] = process.argv.slice(2);

function exampleComment() {
  const folder = mkdtempSync(join(tmpdir(), "comment-"));
  const file = join(folder, "comment.md");
  const flags = ["--baseline", "cases/suite.yaml", "--only", "refunds", "--markdown", file];
  spawnSync(process.execPath, ["dist/cli.js", "run", "cases/edited.yaml", ...flags]);
  const comment = readFileSync(file, "utf8");
  rmSync(folder, { recursive: true });
  return comment;
}

const markdown = new MarkdownIt({
  html: true,
  // In a comment, GitHub keeps every line break.
  breaks: true,
  highlight(code, language) {
    const escaped = markdown.utils.escapeHtml(code);
    if (language !== "diff") return escaped;
    return escaped
      .replace(/^-.*/gm, '<span class="pl-md">$&</span>')
      .replace(/^\+.*/gm, '<span class="pl-mi1">$&</span>');
  },
});

const styles = readFileSync(
  createRequire(import.meta.url).resolve("github-markdown-css/github-markdown-light.css"),
  "utf8",
);
const frame = "width: 780px; padding: 16px; font-size: 14px; border: 1px solid #d1d9e0; border-radius: 6px";
const body = markdown.render(source ? readFileSync(source, "utf8") : exampleComment());

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ offline: true, deviceScaleFactor: 1.5 });
await page.setContent(`<style>${styles}</style><article class="markdown-body" style="${frame}">${body}</article>`);
await page.locator("article").screenshot({ path: picture });
await browser.close();
