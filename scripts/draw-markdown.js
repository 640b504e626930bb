// Draws a Markdown file in GitHub's styles: `node scripts/draw-markdown.js FILE PICTURE`. CHROMIUM is the browser's path.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import MarkdownIt from "markdown-it";
import { chromium } from "playwright-core";

const [source, picture] = process.argv.slice(2);

// A browser draws an empty box for a glyph that no font has, and says nothing.
const FONTS = ["DejaVu Sans", "DejaVu Sans Mono", "Noto Color Emoji"];
const installed = execFileSync("fc-list", [":", "family"], { encoding: "utf8" }).split(/[\n,]/);
const missing = FONTS.filter((font) => !installed.includes(font));
if (missing.length > 0)
  throw new Error(`Install ${missing.join(" and ")}. Debian has them in fonts-dejavu-core and fonts-noto-color-emoji.`);

const markdown = new MarkdownIt({
  html: true,
  // In a comment, GitHub keeps every line break.
  breaks: true,
  highlight(code, language) {
    const escaped = markdown.utils.escapeHtml(code);
    if (language !== "diff") return escaped;
    return escaped
      .replace(/^@@.*/gm, '<span class="pl-mdr">$&</span>')
      .replace(/^-.*/gm, '<span class="pl-md">$&</span>')
      .replace(/^\+.*/gm, '<span class="pl-mi1">$&</span>');
  },
});

const styles = readFileSync(
  createRequire(import.meta.url).resolve("github-markdown-css/github-markdown-light.css"),
  "utf8",
);
const fonts = `.markdown-body { font-family: "${FONTS[0]}", "${FONTS[2]}" } .markdown-body :is(code, pre) { font-family: "${FONTS[1]}" }`;
const frame = "width: 860px; padding: 16px; font-size: 13px; border: 1px solid #d1d9e0; border-radius: 6px";
const body = markdown.render(readFileSync(source, "utf8"));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ offline: true, deviceScaleFactor: 1.5 });
await page.setContent(
  `<!doctype html><style>${styles} ${fonts}</style><article class="markdown-body" style="${frame}">${body}</article>`,
);
await page.locator("article").screenshot({ path: picture });
await browser.close();
