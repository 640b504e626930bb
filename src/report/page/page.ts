import { createHash } from "node:crypto";
import { groupBy, sum, unique } from "../../core/collections.js";
import type { CaseResult, Report, Summary } from "../../core/report.js";
import { clip, show } from "../../core/text.js";
import { callsOf, DIMENSIONS, type Trace } from "../../core/trace.js";
import { callText, type DiffLine, editDiff } from "../diff.js";
import { html } from "../escape.js";
import { costLine, summaryLines } from "../summary.js";
import { dimensionTable } from "../table.js";
import * as view from "../view.js";
import { fixText } from "../words/fix.js";
import { groupText, lossText } from "../words/losses.js";
import { passRateText, ruledOutText } from "../words/outlook.js";
import { unprovenText } from "../words/unproven.js";
import { useText } from "../words/use.js";
import script from "./page.browser.js" with { type: "text" };
import style from "./page.css" with { type: "text" };

const MOST_TOOLS = 20;

function steps(trace: Trace | undefined): string[] | undefined {
  if (!trace) return undefined;
  const calls = callsOf(trace).flatMap((call) => [
    `${call.turn}. ${callText(call)}`,
    ...(call.result === undefined && !call.error ? [] : [`   → ${show(call.error ?? call.result, 200)}`]),
  ]);
  const reply = trace.exchanges.at(-1)?.reply;
  return [...(calls.length > 0 ? calls : ["(no call)"]), ...(reply ? [`reply: ${clip(reply, 600)}`] : [])];
}

function caseData(report: Report, result: CaseResult): object {
  const {
    id,
    status,
    tags,
    prompt,
    sides,
    samples,
    findings,
    hints = [],
    notes,
    reason,
    expected,
    critical,
    head,
  } = result;
  const differences = view.differencesOf(report, result).map((edit) => ` ${view.editText(edit, String)}`);
  const causes = result.unproven
    ? [`No cause is proved: ${unprovenText(result.unproven, view.baseName(report))}${differences.join()}`]
    : view.editsOf(report, result).map((edit) => `Cause: ${view.editText(edit, String)}.`);
  const before = steps(sides.base?.example);
  const columns = [
    before ? [view.baseName(report), before] : ["expected", expected],
    ["this change", steps(sides.head.example ?? samples[0]?.traces[0])],
  ];
  const failed = view.failedDimensions(result);
  return {
    id,
    status,
    tags,
    failed,
    prompt: clip(prompt, 1000),
    labels: [
      view.scoreText(head),
      ...failed,
      ...(critical ? ["critical"] : []),
      ...(result.loss ? ["part of a loss"] : []),
      ...(result.accepted ? ["accepted"] : []),
    ].join(" · "),
    lines: [
      ...findings.map(({ dimension, message }) => `${dimension}: ${message}`),
      ...causes,
      ...hints,
      ...notes,
      reason,
      view.evidenceText(report, result),
      passRateText(result),
    ].filter(Boolean),
    sides: columns.filter(([, lines]) => lines),
  };
}

function table(className: string, corner: string, titles: string[], rows: [string, string[]][]): string {
  const head = `<thead><tr><td class="soft">${corner}</td>${titles.map((title) => `<th scope="col">${html(title)}</th>`).join("")}</tr></thead>`;
  const body = rows.map(([title, cells]) => `<tr><th scope="row">${html(title)}</th>${cells.join("")}</tr>`).join("");
  return `<div class="scroll" tabindex="0"><table class="${className}">${head}<tbody>${body}</tbody></table></div>`;
}

function dimensions(report: Report): string {
  const [[corner = "", ...titles] = [], ...rows] = dimensionTable(report);
  if (rows.length === 0) return "";
  const cellsOf = ([title = "", ...values]: string[]): [string, string[]] => [
    title,
    values.map((value) => `<td>${value}</td>`),
  ];
  return table("", corner, titles, rows.map(cellsOf));
}

function heatMap({ confusion }: Summary): string {
  if (confusion.length === 0) return "";
  const isWrong = (cell: Summary["confusion"][number]): number => Number(cell.expected !== cell.called);
  const ranked = confusion.toSorted((a, b) => isWrong(b) - isWrong(a) || b.cases - a.cases);
  const all = unique(ranked.flatMap(({ expected, called }) => [expected, called]));
  const names = all.slice(0, MOST_TOOLS).sort();
  const byExpected = groupBy(confusion, (cell) => cell.expected);
  const rows = names.flatMap((expected): [string, string[]][] => {
    const cells = byExpected.get(expected) ?? [];
    const total = sum(cells.map(({ cases }) => cases));
    const cell = (called: string): string => {
      const cases = cells.find((item) => item.called === called)?.cases;
      return cases
        ? `<td class="${called === expected ? "right" : "wrong"}" style="--heat:${Math.round(10 + (45 * cases) / total)}%">${Number(cases.toFixed(1))}</td>`
        : "<td></td>";
    };
    return total > 0 ? [[expected, names.map(cell)]] : [];
  });
  const cut = all.length > names.length ? ` These are the ${MOST_TOOLS} most confused of ${all.length} tools.` : "";
  return `<h2>Which tool was taken for which</h2><p class="soft">First calls, counted in cases.${cut}</p>${table("heat", "expected ↓ called →", names, rows)}`;
}

function edits(report: Report): string {
  const line = ({ sign, text }: DiffLine): string =>
    `<span class="${{ "-": "removed", "+": "added", " ": "soft" }[sign]}">${sign} ${html(text)}</span>`;
  const items = report.edits.map(
    (edit) =>
      `<h3>${html(view.capitalised(view.editText(edit, String)))} <span class="soft">${html(view.placesOf(edit))}</span></h3><pre>${editDiff(edit).map(line).join("\n")}</pre>`,
  );
  return items.length > 0 ? `<h2>Causes</h2>${items.join("")}` : "";
}

const choice = (label: string, values: readonly string[]): string =>
  `<label>${label} <select><option value="">any</option>${values.map((value) => `<option value="${html(value)}">${html(value)}</option>`).join("")}</select></label>`;

/** One page that needs nothing else. Its policy lets no script run but its own, and nothing be fetched. */
export function toHtml(report: Report): string {
  const { summary } = report;
  const cases = view.worstFirst(report.cases);
  const title = html(`Tool routing: ${view.headline(report)}`);
  const lines = unique(
    [
      report.incomplete ?? [],
      (report.losses ?? []).map(
        (loss) => `A loss over ${groupText(loss, String)}. ${lossText(loss, view.baseName(report))}`,
      ),
      ruledOutText(report) ?? [],
      fixText(report, String) ?? [],
      report.warnings,
      useText(report) ?? [],
      view.remarks(report),
      summaryLines(report),
      summary ? costLine(summary) : [],
    ].flat(),
  );
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style>${style}</style>
<main>
<h1 class="${report.verdict}">${title}</h1>
<p class="soft">${html(report.suite.path)} · ${view.footer(report)}</p>
${dimensions(report)}
<ul>${lines.map((line) => `<li>${html(line)}</li>`).join("")}</ul>
${edits(report)}
<h2>Cases</h2>
<div class="filters" id="filters"><label>Search <input type="search"></label>${choice("Status", unique(cases.map(({ status }) => status)))}${choice("Failed on", DIMENSIONS)}${choice("Tag", unique(cases.flatMap(({ tags }) => tags)))}</div>
<p class="soft" id="tally" role="status"></p>
<div id="cases"></div>
<p><button type="button" id="more" hidden>Show more</button></p>
${summary ? heatMap(summary) : ""}
</main>
<script type="application/json" id="data">${JSON.stringify(cases.map((result) => caseData(report, result))).replaceAll("<", "\\u003c")}</script>
<script type="module">${script}</script>
</html>
`;
}
