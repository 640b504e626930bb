import script from "browser:./app/main.tsx";
import style from "browser:./app/style/page.css";
import { createHash } from "node:crypto";
import type { Report } from "../../core/report.js";
import { escaped, html, printable } from "../escape.js";
import type { PageOptions } from "./notices.js";
import { pageData } from "./page-data.js";

/** Even the marks that only nudge the direction of text are shown: here they could disguise an id or an amount. */
const harmless = (text: string): string =>
  printable(text.replaceAll("\r\n", "\n")).replace(/\p{Bidi_Control}/gu, escaped);

/** One page that needs nothing else. Its policy lets no script run but its own, and nothing be fetched. */
export function toHtml(report: Report, options: PageOptions = {}): string {
  const data = pageData(report, options);
  const json = JSON.stringify(data, (_, value) => (typeof value === "string" ? harmless(value) : value));
  const title = html(`Tool routing: ${data.headline}`);
  const hash = createHash("sha256").update(script).digest("base64");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${title}</title>
<style>${style}</style>
<body>
<noscript><h1>${title}</h1><p>The rest of this page needs JavaScript. Open the file in a browser.</p></noscript>
<div id="page"></div>
<script type="application/json" id="data">${json.replaceAll("<", "\\u003c")}</script>
<script type="module">${script}</script>
</html>
`;
}
