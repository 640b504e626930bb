import type { CaseResult, EditResult, Loss, Report } from "../core/report.js";
import { clip, count } from "../core/text.js";
import { caseDiff, type DiffLine, editDiff } from "./diff.js";
import { code, codeBlock, prose } from "./escape.js";
import { summaryLines } from "./summary.js";
import { baseRowTitle, dimensionTable } from "./table.js";
import * as view from "./view.js";
import { groupText, lossText } from "./words/losses.js";
import { ruledOutText } from "./words/outlook.js";
import { unprovenText } from "./words/unproven.js";

export interface MarkdownOptions {
  title?: string;
  /** In UTF-8 bytes. What does not fit is left out, the least important first. */
  limit?: number;
  fullReportUrl?: string;
  /** Paragraphs from the caller, already in Markdown. */
  advice?: string[];
}

const ICONS = { pass: "✅", blocked: "❌", inconclusive: "⚠️" };
const MOST_NAMED = 30;
const MOST_UNDER_LOSS = 5;

const id = (text: string): string => code(clip(text, 100));
const diff = (lines: DiffLine[]): string =>
  lines.length > 0
    ? codeBlock(
        lines.map(({ sign, text }) => `${sign} ${text}`),
        "diff",
      )
    : "";
const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");
const named = (items: string[]): string =>
  items.slice(0, MOST_NAMED).join(", ") + (items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : "");
const baseName = (report: Report): string => prose(clip(view.baseName(report), 80));

function table(report: Report): string | undefined {
  const cells = dimensionTable(report);
  if (!cells) return undefined;
  const row = (label: string, values: string[]): string => `| ${[label, ...values].join(" | ")} |`;
  const base = baseRowTitle(report, cells, prose, (commit) => code(commit.replace(/\W/g, "")));
  return [
    row("", cells.dimensions.map(view.capitalised)),
    row(
      "---",
      cells.dimensions.map(() => "---"),
    ),
    ...(cells.base ? [row(base, cells.base)] : []),
    row("this change", cells.head),
  ].join("\n");
}

const editWords = (edit: EditResult): string =>
  view.editText(edit, id) + (edit.location ? ` (${prose(clip(view.locationText(edit.location), 200))})` : "");

function cause(report: Report, group: (CaseResult | Loss)[]): string {
  const [first] = group;
  const of = group.length > 1 ? ` of the ${group.length} cases below` : "";
  if (first?.unproven) {
    const lines = view.differencesOf(report, first).map((edit) => `- ${editWords(edit)}`);
    return paragraphs(
      `**No cause${of} is proved:** ${unprovenText(first.unproven, baseName(report))}`,
      lines.join("\n"),
    );
  }
  const edits = first ? view.editsOf(report, first) : [];
  if (edits.length === 0) return "";
  return paragraphs(
    `**Cause${of}:** ${edits.map(editWords).join(" and ")}.`,
    ...edits.map((edit) => diff(editDiff(edit))),
  );
}

function section(report: Report, result: CaseResult, ownCause: string): string {
  const lines = [
    ...result.findings.slice(0, 4).map((finding) => finding.message),
    ...(result.hints ?? []).slice(0, 5),
    ...(result.reason ? [result.reason] : []),
  ];
  return paragraphs(
    `#### ${[id(result.id), ...view.labelsOf(result)].join(" · ")}`,
    result.prompt.trim() && `> ${prose(clip(result.prompt, 300))}`,
    diff(caseDiff(result)),
    lines.map((line) => `- ${prose(clip(line, 400))}`).join("\n"),
    `${view.evidenceText(report, result, baseName(report))} Reproduce: ${code(clip(view.reproduction(report, result.id), 400))}`.trim(),
    ownCause,
  );
}

function lossSection(report: Report, loss: Loss): string {
  const cases = view.casesOfLoss(report, loss);
  const lines = cases
    .slice(0, MOST_UNDER_LOSS)
    .map(
      (result) => `- ${id(result.id)}: ${view.evidenceText(report, result, baseName(report))}${findingText(result)}`,
    );
  const command = view.reproduction(report, loss.kind === "tag" ? loss.name : undefined);
  return paragraphs(
    `#### A loss over ${groupText(loss, code)}${loss.accepted ? " · accepted" : ""}`,
    `${lossText(loss, baseName(report))} Reproduce: ${code(clip(command, 400))}`,
    [...lines, ...(cases.length > lines.length ? [`- and ${cases.length - lines.length} more`] : [])].join("\n"),
    cause(report, [loss]),
  );
}

function caseSections(report: Report): string[] {
  return view
    .byCause(view.worstFirst(report.cases).filter(view.isProminent))
    .flatMap((group) =>
      group.map((result, index) =>
        group.length === 1
          ? section(report, result, cause(report, group))
          : paragraphs(
              index === 0 && `---\n\n${cause(report, group)}`,
              section(report, result, ""),
              index === group.length - 1 && "---",
            ),
      ),
    );
}

function opening(report: Report, { title = "Tool routing", advice = [] }: MarkdownOptions): string {
  const { acceptance, incomplete, warnings } = report;
  const accepted = [...(report.losses ?? []), ...report.cases.filter((result) => !result.holdout && !result.loss)]
    .filter((item) => item.accepted)
    .map((item) => id(item.id));
  const unguarded = view.unguarded(report).map((item) => `${id(item.id)} (${item.why})`);
  const by = acceptance?.by ? ` by ${code(clip(acceptance.by, 60))}` : "";
  return paragraphs(
    `### ${ICONS[report.verdict]} ${prose(clip(title, 200))}: ${view.headline(report)}`,
    ruledOutText(report),
    table(report),
    incomplete && prose(clip(incomplete, 1500)),
    ...view
      .ungradedByReason(report)
      .slice(0, 4)
      .map(([reason, cases]) => {
        const [first = "", ...more] = reason.split("\n");
        return paragraphs(
          `**Not graded:** ${named(cases.map((result) => id(result.id)))}. ${prose(clip(first, 500))}`,
          more.length > 0 &&
            codeBlock(
              more.slice(-12).map((line) => clip(line, 160)),
              "text",
            ),
        );
      }),
    ...advice,
    (accepted.length > 0 || acceptance?.inconclusive) &&
      `**Accepted${by}:** ${named([...accepted, ...(acceptance?.inconclusive ? ["this inconclusive run"] : [])])}.`,
    unguarded.length > 0 && `**These critical cases guard nothing:** ${named(unguarded)}.`,
    ...warnings.slice(0, 10).map((warning) => `⚠️ ${prose(clip(warning, 400))}`),
    ...view
      .remarks(report)
      .slice(0, 8)
      .map((remark) => prose(clip(remark, 600))),
    summaryLines(report)
      .map((line) => `- ${prose(clip(line, 600))}`)
      .join("\n"),
  );
}

function findingText({ status, findings: [first] }: CaseResult): string {
  return status !== "fixed" && first
    ? ` ${prose(clip(`${view.capitalised(first.dimension)}: ${first.message}`, 200))}`
    : "";
}

const minorLine = (report: Report, result: CaseResult): string =>
  `- ${id(result.id)} ${result.status}. ${view.evidenceText(report, result, baseName(report))}${findingText(result)}`;

/** The comment. Sizes are in UTF-8 bytes, the strictest of the ways in which GitHub counts. */
export function toMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { limit = Number.POSITIVE_INFINITY, fullReportUrl } = options;
  const link = fullReportUrl ? ` · [full report](${fullReportUrl})` : "";
  let start = opening(report, options);
  // Whole paragraphs go, so that no code block is left open.
  while (Buffer.byteLength(start) > limit / 2 && start.includes("\n\n"))
    start = start.slice(0, start.lastIndexOf("\n\n"));
  let room = limit - Buffer.byteLength(start + link) - 700;
  const take = (parts: string[], share: number): string[] => {
    const floor = Number.isFinite(room) ? room * (1 - share) : 0;
    const end = parts.findIndex((part) => {
      const size = Buffer.byteLength(part) + 2;
      if (room - size < floor) return true;
      room -= size;
      return false;
    });
    return end < 0 ? parts : parts.slice(0, end);
  };

  const all = [...(report.losses ?? []).map((loss) => lossSection(report, loss)), ...caseSections(report)];
  const shown = take(all, 0.85);
  const minor = view.minorCases(report);
  const lines = take(
    minor.cases.map((result) => minorLine(report, result)),
    1,
  );
  const more = minor.cases.length - lines.length;
  return `${paragraphs(
    start,
    ...shown,
    shown.length < all.length &&
      `**${count(all.length - shown.length, "more case")} did not fit here;** the full report has them all.`,
    minor.summary &&
      `<details><summary>${minor.summary}</summary>\n\n${[...lines, ...(more > 0 ? [`- and ${more} more`] : [])].join("\n")}\n\n</details>`,
    view.footer(report) + link,
  )}\n`;
}
