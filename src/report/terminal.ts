import picocolors from "picocolors";
import type { CaseResult, EditResult, Loss, Report } from "../core/report.js";
import { clip } from "../core/text.js";
import { caseDiff, type DiffLine, editDiff } from "./diff.js";
import { logSafe, oneLine } from "./escape.js";
import { summaryLines } from "./summary.js";
import { baseRowTitle, dimensionTable } from "./table.js";
import * as view from "./view.js";
import { groupText, lossText } from "./words/losses.js";
import { ruledOutText } from "./words/outlook.js";
import { unprovenText } from "./words/unproven.js";

type Colours = ReturnType<typeof picocolors.createColors>;

const MOST_SECTIONS = 25;
const MOST_LINES = 20;
const MOST_UNDER_LOSS = 5;

const indented = (lines: (string | false | undefined)[], by = "  "): string[] =>
  lines.flatMap((line) => (line ? by + line : []));
const andMore = (total: number, shown: number): string | false =>
  total > shown && `… and ${total - shown} more, in the --json or --html report`;

export function columns(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("   ")
      .trimEnd(),
  );
}

function table(report: Report, colours: Colours): string[] {
  const cells = dimensionTable(report);
  if (!cells) return [];
  const base = baseRowTitle(report, cells, oneLine, oneLine);
  const [titles = "", ...rows] = columns([
    ["", ...cells.dimensions.map(view.capitalised)],
    ...(cells.base ? [[base, ...cells.base]] : []),
    ["this change", ...cells.head],
  ]);
  return indented([
    colours.dim(titles),
    ...rows.map((row) => row.replace(/\(−\d+\)/g, colours.red).replace(/\(\+\d+\)/g, colours.green)),
  ]);
}

const diff = (lines: DiffLine[], colours: Colours): string[] =>
  lines.map(({ sign, text }) =>
    ({ "-": colours.red, "+": colours.green, " ": colours.dim })[sign](`${sign} ${oneLine(text)}`),
  );

function section(report: Report, result: CaseResult, colours: Colours): string[] {
  const mark = result.blocks && !result.accepted ? colours.red("✗") : colours.yellow("!");
  const place = result.location ? `  ${oneLine(view.locationText(result.location))}` : "";
  return [
    `${mark} ${colours.bold(oneLine(result.id))} · ${view.labelsOf(result).join(" · ")}${colours.dim(place)}`,
    ...indented([
      result.prompt && colours.italic(`“${oneLine(clip(result.prompt, 200))}”`),
      ...diff(caseDiff(result), colours),
      ...result.findings.slice(0, 4).map((finding) => `${finding.dimension}: ${oneLine(finding.message)}`),
      ...(result.hints ?? []).map((hint) => colours.dim(oneLine(hint))),
      result.reason && oneLine(result.reason),
      colours.dim(oneLine(view.evidenceText(report, result))),
    ]),
  ];
}

function cause(report: Report, group: (CaseResult | Loss)[], colours: Colours): string[] {
  const [first] = group;
  if (!first) return [];
  const of = group.length > 1 ? ` of these ${group.length}` : "";
  const shown = (lead: string, edit: EditResult): string[] => {
    const place = edit.location ? colours.dim(`  ${oneLine(view.locationText(edit.location))}`) : "";
    return indented([`${lead} ${view.editText(edit, oneLine)}${place}`, ...indented(diff(editDiff(edit), colours))]);
  };
  if (!first.unproven) return view.editsOf(report, first).flatMap((edit) => shown(colours.bold(`Cause${of}:`), edit));
  return [
    ...indented([
      `${colours.bold(`No cause${of} is proved:`)} ${oneLine(unprovenText(first.unproven, view.baseName(report)))}`,
    ]),
    ...view.differencesOf(report, first).flatMap((edit) => shown("?", edit)),
  ];
}

const caseRow = (result: CaseResult): string[] => [
  oneLine(result.id),
  result.status,
  view.scoreText(result.head),
  oneLine(clip(result.findings[0]?.message ?? "", 100)),
];

function lossSection(report: Report, loss: Loss, colours: Colours): string[] {
  const cases = view.casesOfLoss(report, loss);
  const title = colours.bold(`A loss over ${groupText(loss, oneLine)}`);
  return [
    loss.accepted ? `${colours.yellow("!")} ${title} · accepted` : `${colours.red("✗")} ${title}`,
    ...indented([
      oneLine(lossText(loss, view.baseName(report))),
      ...columns(cases.slice(0, MOST_UNDER_LOSS).map(caseRow)),
      andMore(cases.length, MOST_UNDER_LOSS),
      !loss.accepted && colours.dim(`If it is intended: --accept ${oneLine(view.quoted(loss.id))}`),
    ]),
    ...cause(report, [loss], colours),
  ];
}

export function toTerminal(report: Report, coloured: boolean): string {
  const colours = picocolors.createColors(coloured);
  const prominent = view.worstFirst(report.cases).filter(view.isProminent);
  const minor = view.minorCases(report);
  const unguarded = view.unguarded(report).map(({ id, why }) => `${oneLine(id)} (${why})`);
  const [mark, paint] = (
    { pass: ["✓", colours.green], blocked: ["✗", colours.red], inconclusive: ["?", colours.yellow] } as const
  )[report.verdict];
  const minorRows = minor.cases.slice(0, MOST_LINES).map(caseRow);

  const blocks: (string | false | undefined)[][] = [
    ...view
      .byCause(prominent.slice(0, MOST_SECTIONS))
      .flatMap((group) =>
        group.map((result, index) => [
          ...section(report, result, colours),
          ...(index === group.length - 1 ? cause(report, group, colours) : []),
        ]),
      ),
    [andMore(prominent.length, MOST_SECTIONS)],
    ...(report.losses ?? []).map((loss) => lossSection(report, loss, colours)),
    ...view
      .ungradedByReason(report)
      .slice(0, MOST_LINES)
      .map(([reason, cases]) => [
        `${colours.yellow("?")} Not graded: ${oneLine(clip(cases.map((result) => result.id).join(", "), 200))}`,
        ...indented(reason.split("\n").map(oneLine)),
      ]),
    [
      minor.summary && colours.bold(minor.summary),
      ...indented([...columns(minorRows), andMore(minor.cases.length, MOST_LINES)]),
    ],
    [
      unguarded.length > 0 &&
        `${colours.yellow("!")} These critical cases guard nothing: ${clip(unguarded.join(", "), 400)}`,
      ...[report.incomplete ?? [], report.warnings]
        .flat()
        .map((warning) => `${colours.yellow("!")} ${oneLine(warning)}`),
      ...view.remarks(report).map((remark) => colours.dim(oneLine(remark))),
    ],
    table(report, colours),
    indented(summaryLines(report).map(oneLine)),
    [
      paint(colours.bold(`${mark} ${view.capitalised(report.verdict)}: ${view.groundsOf(report)}`)),
      ...indented([ruledOutText(report)]),
      colours.dim(`  ${view.footer(report)}`),
    ],
  ];
  return logSafe(
    `${blocks
      .map((lines) => lines.filter(Boolean).join("\n"))
      .filter(Boolean)
      .join("\n\n")}\n`,
  );
}
