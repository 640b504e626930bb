import picocolors from "picocolors";
import type { Break } from "../core/break.js";
import { breakOfCase, isOpen } from "../core/break.js";
import type { CaseResult, Report } from "../core/report.js";
import { clip, count } from "../core/text.js";
import { allEvidence, cardOf, findingLines } from "./card.js";
import { addCommandLine, type Starting } from "./commands.js";
import type { DiffLine } from "./diff.js";
import { logSafe, oneLine } from "./escape.js";
import { causesIn, harmlessMoves, hasAsides, isQuietPass, type Section, sectionsOf } from "./outline.js";
import { summaryLines } from "./summary.js";
import { dimensionTable } from "./table.js";
import * as view from "./view.js";
import { acceptedText } from "./words/accepted.js";
import { accountLines, hasTryouts } from "./words/account.js";
import { adviceFor, keepingTryouts, type Means } from "./words/advice.js";
import { consumptionText } from "./words/consumption.js";
import { fixText } from "./words/fix.js";
import { footerText } from "./words/footer.js";
import { gapWords } from "./words/gaps.js";
import { groundsOf } from "./words/headline.js";
import { ruledOutText } from "./words/outlook.js";
import { patternsOf } from "./words/patterns.js";
import { fragileText, HARMLESS_MOVES, trafficProblem, trafficText } from "./words/traffic.js";
import { unprovenText } from "./words/unproven.js";

type Lines = (string | false | undefined)[];
type Colours = ReturnType<typeof picocolors.createColors>;

const MOST_SECTIONS = 25;
const MOST_LINES = 20;

const VERDICTS = {
  pass: { mark: "✓", colour: "green" },
  blocked: { mark: "✗", colour: "red" },
  inconclusive: { mark: "?", colour: "yellow" },
} as const;

const indented = (lines: Lines, by = "  "): string[] => lines.flatMap((line) => (line ? by + line : []));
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
  const [titles, ...rows] = columns(dimensionTable(report));
  const paint = (row: string): string => {
    const colour = row.startsWith("Fixed") ? colours.green : colours.red;
    return /^(Passing|Accepted)/.test(row) ? row : row.replace(/\b[1-9]\d*/g, colour);
  };
  return titles ? indented([colours.dim(titles), ...rows.map(paint)]) : [];
}

const diff = (lines: DiffLine[], colours: Colours): string[] =>
  lines.map(({ sign, text }) =>
    ({ "-": colours.red, "+": colours.green, " ": colours.dim })[sign](`${sign} ${oneLine(text)}`),
  );

function breakLines(report: Report, item: Break, colours: Colours, starting: Starting): Lines {
  const card = cardOf(item, report);
  const { title, labels, location, example, prompt, hints } = card;
  const mark = isOpen(item) ? colours.red("✗") : colours.yellow("!");
  const place = location ? colours.dim(`  ${oneLine(view.locationText(location))}`) : "";
  const decision = item.kind === "move" ? item.of.decisions[0] : undefined;
  const asides = [
    ...hints,
    allEvidence(card),
    example && `This is ${example}.`,
    decision?.isLogged && `To make it a case: ${addCommandLine(report, decision, starting)}`,
  ];
  return [
    `${mark} ${[colours.bold(oneLine(title)), ...labels].join(" · ")}${place}`,
    ...indented([
      prompt && colours.italic(`“${oneLine(clip(prompt, 200))}”`),
      ...diff(card.diff, colours),
      ...findingLines(card).map(oneLine),
      ...asides.map((line) => line && colours.dim(oneLine(line))),
    ]),
  ];
}

const fixLine = (report: Report, colours: Colours): string =>
  `${colours.bold(report.fix?.holds ? "Fix:" : "No fix:")} ${fixText(report, oneLine)}`;

function cause(report: Report, section: Section, colours: Colours): Lines {
  const { unproven, leading, others } = section;
  const lead = unproven ? "  ?" : colours.bold("Cause:");
  return [
    ...patternsOf([...leading, ...others], oneLine).map(colours.bold),
    unproven && `${colours.bold("No cause is proved:")} ${oneLine(unprovenText(unproven, view.baseName(report)))}`,
    ...causesIn(section, oneLine).flatMap(({ text, places, lines }) => [
      `${lead} ${text}${places && colours.dim(`  ${oneLine(places)}`)}`,
      ...indented(diff(lines, colours), unproven ? "    " : "  "),
    ]),
  ];
}

const caseRow = (result: CaseResult): string[] => [
  oneLine(result.id),
  result.status + (result.accepted ? ", accepted" : ""),
  view.scoreText(result.head),
  oneLine(clip(result.findings[0]?.message ?? "", 100)),
];

const caseRows = (title: string, cases: readonly CaseResult[], colours: Colours): Lines => [
  cases.length > 0 && colours.bold(title),
  ...indented([...columns(cases.slice(0, MOST_LINES).map(caseRow)), andMore(cases.length, MOST_LINES)]),
];

function causes(report: Report, colours: Colours, starting: Starting): Lines[] {
  const sections = sectionsOf(report);
  const hidden = sections.slice(MOST_SECTIONS).flatMap(({ leading, others }) => [...leading, ...others]);
  const blocks = sections
    .slice(0, MOST_SECTIONS)
    .flatMap((section) => [
      cause(report, section, colours),
      ...[...section.groups, ...section.leading.map(breakOfCase)].map((item) =>
        breakLines(report, item, colours, starting),
      ),
      caseRows(count(section.others.length, "more case"), section.others, colours),
      [section.hasFix && fixLine(report, colours)],
    ]);
  return [...blocks, [andMore(hidden.length, 0)]];
}

function ungraded(report: Report, colours: Colours): Lines[] {
  return view
    .ungradedByReason(report)
    .slice(0, MOST_LINES)
    .map(([reason, cases]) => [
      `${colours.yellow("?")} Not graded: ${oneLine(clip(cases.map((result) => result.id).join(", "), 200))}`,
      ...indented(reason.split("\n").map(oneLine)),
    ]);
}

function gaps(report: Report, colours: Colours): Lines {
  const words = gapWords(report);
  if (!words) return [];
  const lines = words.lines.map((line) => `${colours.yellow("?")} ${oneLine(line)}`);
  return [...lines, words.remedy, `  ${colours.cyan(oneLine(words.known))}`];
}

function cautions(report: Report, colours: Colours): Lines {
  const unguarded = view.unguarded(report).map(({ id, why }) => `${id} (${why})`);
  const warnings = [
    unguarded.length > 0 ? `These critical cases guard nothing: ${clip(unguarded.join(", "), 400)}` : [],
    report.warnings,
  ];
  return [...warnings.flat().map((warning) => `${colours.yellow("!")} ${oneLine(warning)}`), consumptionText(report)];
}

function accountIn(report: Report): Lines {
  const lines = accountLines(report, { name: oneLine, text: oneLine });
  const shown = lines.slice(0, MOST_LINES).flatMap(({ text, detail }) => [`• ${text}`, detail && `  ${detail}`]);
  return [...shown, andMore(lines.length, MOST_LINES)];
}

export function toTerminal(report: Report, coloured: boolean, means: Omit<Means, "code"> = {}): string {
  const colours = picocolors.createColors(coloured);
  const { mark, colour } = VERDICTS[report.verdict];
  const verdict = colours[colour](colours.bold(`${mark} ${view.capitalised(report.verdict)}: ${groundsOf(report)}`));
  const ruledOut = ruledOutText(report);
  const footer = colours.dim(footerText(report));
  const extent = trafficText(report, view.baseName(report), oneLine, oneLine);
  const fragile = fragileText(report, oneLine)?.join(". ");
  const account = accountIn(report);
  const advice = { ...means, code: (command: string) => colours.cyan(`\`${oneLine(command)}\``) };
  if (isQuietPass(report) && !hasAsides(report) && !hasTryouts(report)) {
    const grounds = [ruledOut, extent, fragile, footer].filter(Boolean).join(" ");
    return logSafe(`${[verdict, ...indented([...account, grounds])].join("\n")}\n`);
  }

  const minor = view.minorCases(report);
  const harmless = harmlessMoves(report);
  const accepted = acceptedText(report, oneLine);
  const steps = [...adviceFor(report, advice), ...keepingTryouts(report, advice)];
  const blocks: Lines[] = [
    [
      verdict,
      ...indented([
        accepted && `${accepted.title}: ${accepted.what}`,
        ...account,
        ruledOut,
        report.incomplete && oneLine(report.incomplete),
        ...(trafficProblem(report)?.split("\n").map(oneLine) ?? []),
        extent,
      ]),
    ],
    table(report, colours),
    ...ungraded(report, colours),
    gaps(report, colours),
    ...causes(report, colours, means),
    steps.flatMap(({ when, what, command }) => [
      `${colours.bold(`${when}:`)} ${what}`,
      command && `  ${colours.cyan(oneLine(command))}`,
    ]),
    [harmless.length > 0 && colours.bold(HARMLESS_MOVES)],
    ...harmless.map((move) => breakLines(report, move, colours, means)),
    [fragile],
    cautions(report, colours),
    caseRows(minor.summary, minor.cases, colours),
    [...[...view.remarks(report), ...summaryLines(report)].map((line) => colours.dim(oneLine(line))), footer],
  ];
  const texts = blocks.map((lines) => lines.filter(Boolean).join("\n"));
  return logSafe(`${texts.filter(Boolean).join("\n\n")}\n`);
}
