import { breakOfCase } from "../core/break.js";
import { asList } from "../core/json.js";
import type { CaseResult, Report } from "../core/report.js";
import { movesIn } from "../core/status.js";
import { clip, count, firstFew } from "../core/text.js";
import { addCommandLine, reproduction, selectorOf } from "./commands.js";
import { accountMarkdown } from "./comment-account.js";
import { breakMarkdown, caseLine, id, type Paragraph, paragraphs, sectionMarkdown } from "./comment-section.js";
import { code, codeBlock, folded, prose } from "./escape.js";
import { harmlessMoves, hasAsides, isQuietPass, type Section, sectionsOf } from "./outline.js";
import { summaryLines } from "./summary.js";
import { dimensionTable } from "./table.js";
import * as view from "./view.js";
import { acceptedText, rewrittenText } from "./words/accepted.js";
import { hasTryouts } from "./words/account.js";
import { type Advice, adviceFor, keepingTryouts, type Means } from "./words/advice.js";
import { consumptionText } from "./words/consumption.js";
import { footerText } from "./words/footer.js";
import { gapWords } from "./words/gaps.js";
import { headline } from "./words/headline.js";
import { ruledOutText } from "./words/outlook.js";
import { fragileText, HARMLESS_MOVES, trafficProblem, trafficText } from "./words/traffic.js";

export interface MarkdownOptions extends Omit<Means, "code"> {
  title?: string;
  /** In UTF-8 bytes. What does not fit is left out, the least important first. */
  limit?: number;
  fullReportUrl?: string;
  /** Paragraphs from the caller, already in Markdown. */
  advice?: string[];
  /** The fix stands as a suggestion on its lines, so the comment needs no patch. */
  isSuggested?: boolean;
}

const ICONS = { pass: "✅", blocked: "❌", inconclusive: "⚠️" };
const MOST_NAMED = 30;
// More would bury the reason that follows them.
const MOST_UNGRADED = 4;
// For the titles of folds, and the lines that say what was left out.
const SLACK = 1500;
const LONGEST_COMMAND = 1000;

const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${line}`).join("\n");

function table(report: Report): string {
  const rows = dimensionTable(report);
  const [titles] = rows;
  if (!titles) return "";
  const rule = titles.map((_, column) => (column === 0 ? "---" : "--:"));
  const stressed = (cells: string[]): string[] =>
    cells.map((cell, column) => (cells[0] === "Regressed" && column > 0 && cell !== "0" ? `**${cell}**` : cell));
  return rows
    .toSpliced(1, 0, rule)
    .map((cells) => `| ${stressed(cells).join(" | ")} |`)
    .join("\n");
}

function withReason(lead: string, reason: string): string {
  const [first = "", ...more] = reason.split("\n");
  const output = more.slice(-12).map((line) => clip(line, 160));
  return paragraphs(`${lead} ${prose(clip(first, 500))}`, more.length > 0 && codeBlock(output, "text"));
}

function ungraded(report: Report): string[] {
  const ofCases = view
    .ungradedByReason(report)
    .slice(0, 4)
    .map(([reason, cases]) => {
      const ids = cases.map((result) => id(result.id));
      return withReason(`**Not graded:** ${firstFew(ids, MOST_UNGRADED)}.`, reason);
    });
  const ofTraffic = asList(trafficProblem(report)).map((reason) => withReason("**Traffic:**", reason));
  const ofGaps = asList(gapWords(report)).flatMap(({ lines, remedy, known }) => [
    `**Not tested:**\n${bullets(lines.map(prose))}`,
    `${remedy}\n${codeBlock([known], "yaml")}`,
  ]);
  return [...ofCases, ...ofTraffic, ...ofGaps];
}

const withCommand = (text: string, command: string | undefined): string =>
  command && command.length <= LONGEST_COMMAND ? `${text}\n${codeBlock([command], "sh")}` : text;

const adviceText = ({ when, what, command }: Advice): string => withCommand(`**${when}:** ${what}`, command);

/** Commands for the reader who wants to look closer. */
function tryingIt(report: Report, [first]: readonly Section[], options: MarkdownOptions): Paragraph[] {
  const decision = movesIn(report)[0]?.decisions.find(({ isLogged }) => isLogged);
  const shown = first?.groups[0] ?? first?.leading.map(breakOfCase)[0];
  return [
    shown &&
      withCommand(
        "To see it on your machine, with your model's key set:",
        reproduction(report, selectorOf(shown), options),
      ),
    decision && withCommand("To make a case of the first decision:", addCommandLine(report, decision, options)),
  ];
}

/** Who let it through, which comes before what it is. */
function standing(report: Report, { isMerged }: MarkdownOptions): string {
  const accepted = acceptedText(report, id);
  if (accepted) return `**${accepted.title}:** ${accepted.what}`;
  const merged = "**Already merged:** nothing has to be accepted, and later changes are compared with this.";
  return isMerged && report.verdict === "blocked" ? [merged, rewrittenText(report)].filter(Boolean).join(" ") : "";
}

/** What to do next, and then what was not tested and what the change costs. */
function closing(report: Report, options: MarkdownOptions): Paragraph[] {
  const unguarded = view.unguarded(report).map((item) => `${id(item.id)} (${item.why})`);
  const use = consumptionText(report);
  return [
    ...adviceFor(report, { ...options, code }).map(adviceText),
    ...(options.advice ?? []),
    unguarded.length > 0 && `**These critical cases guard nothing:** ${firstFew(unguarded, MOST_NAMED)}.`,
    ...report.warnings.slice(0, 10).map((warning) => `⚠️ ${prose(clip(warning, 400))}`),
    use && prose(use),
  ];
}

/** Hands out a number of bytes. Parts are taken whole and in order, so that no code block is left open. */
class Room {
  constructor(private left: number) {}

  take(offered: readonly Paragraph[], share = 1): string[] {
    const parts = offered.flatMap((part) => part || []);
    const floor = Number.isFinite(this.left) ? this.left * (1 - share) : 0;
    const end = parts.findIndex((part) => {
      const size = Buffer.byteLength(part) + 2;
      if (this.left - size < floor) return true;
      this.left -= size;
      return false;
    });
    return parts.slice(0, end < 0 ? undefined : end);
  }
}

const moreText = (cases: number): string =>
  `- ${count(cases, "more case")} did not fit here; the full report has them all.`;

function caseLines(report: Report, cases: readonly CaseResult[], room: Room, share: number): string {
  const lines = room.take(
    cases.map((result) => caseLine(report, result)),
    share,
  );
  return [...lines, ...(lines.length < cases.length ? [moreText(cases.length - lines.length)] : [])].join("\n");
}

function causes(report: Report, sections: readonly Section[], { isSuggested }: MarkdownOptions, room: Room): string[] {
  const written = (section: Section, lines: string): string => sectionMarkdown(report, section, lines, !isSuggested);
  // Every cause that fits comes before the lines of any other case.
  const fitting = room.take(
    sections.map((section) => written(section, moreText(section.others.length))),
    0.7,
  ).length;
  const shown = sections
    .slice(0, fitting)
    .map((section) => written(section, caseLines(report, section.others, room, 0.7)));
  const left = sections.slice(fitting).flatMap(({ leading, others }) => [...leading, ...others]).length;
  return left > 0
    ? [...shown, `**${count(left, "more case")} did not fit here;** the full report has them all.`]
    : shown;
}

/** The comment. Sizes are in UTF-8 bytes, the strictest of the ways in which GitHub counts. */
export function toMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { title = "Tool routing", limit = Number.POSITIVE_INFINITY, fullReportUrl } = options;
  const hasLanded =
    options.isMerged &&
    report.verdict === "blocked" &&
    report.cases.every(({ blocks, status }) => !blocks || status === "weakened");
  const verdict = hasLanded ? "pass" : report.verdict;
  const grounds = hasLanded ? "a change in behaviour is merged" : headline(report);
  const heading = `### ${ICONS[verdict]} ${prose(clip(title, 200))}: ${grounds}`;
  const link = fullReportUrl && `[full report](${fullReportUrl})`;
  const footer = [footerText(report), link].filter(Boolean).join(" · ");
  const ruledOut = ruledOutText(report);
  const extent = trafficText(report, view.baseName(report), id, prose);
  const ties = fragileText(report, prose);
  const fragile = ties && folded(...ties);
  const room = new Room(limit - Buffer.byteLength(heading + footer + (fragile ?? "")) - SLACK);
  const [account] = room.take([accountMarkdown(report)], 0.3);
  const lead = account ? `${heading}\n${account}\n\n` : `${heading}\n`;
  const isQuiet = isQuietPass(report) && !options.advice?.length;
  if (isQuiet && !hasAsides(report) && !hasTryouts(report))
    return `${lead}${paragraphs([ruledOut, extent, footer].filter(Boolean).join(" "), fragile)}\n`;

  const { incomplete, baseline } = report;
  const stands = room.take([standing(report, options)], 0.3);
  const opening = room.take([incomplete && prose(clip(incomplete, 1500)), ...ungraded(report)], 0.3);
  // A pass gives its grounds. Beside a block they would only push the example off the screen.
  const grounding = room.take([[ruledOut, extent].filter(Boolean).join(" ")], 0.3);
  const scores = room.take([table(report)], 0.2);
  const keeping = keepingTryouts(report, { ...options, code }).map(adviceText);
  const next = room.take(closing(report, options), 0.3);
  const remarks = room.take(
    view
      .remarks(report)
      .slice(0, 8)
      .map((remark) => prose(clip(remark, 600))),
    0.2,
  );
  const figures = bullets(
    room.take(
      summaryLines(report).map((line) => prose(clip(line, 600))),
      0.2,
    ),
  );
  const outline = sectionsOf(report);
  const commands = room.take([...keeping, ...tryingIt(report, outline, options)], 0.2);
  const sections = causes(report, outline, options, room);
  // What was let through needs no more attention, and is there for whoever asks what it was.
  const isSettled = verdict === "pass" && (hasLanded || report.acceptance !== undefined) && sections.length > 0;
  const harmless = room.take(
    harmlessMoves(report).map((move) => breakMarkdown(report, move)),
    0.5,
  );
  const minor = view.minorCases(report);
  const lines = caseLines(report, minor.cases, room, 1);

  if (isQuiet) {
    const summary = [footerText(report), minor.summary].filter(Boolean).join(" · ");
    const more = paragraphs(...scores, lines, ...commands, ...remarks, figures, link);
    return `${lead}${paragraphs(...grounding, fragile, folded(summary, more))}\n`;
  }
  const isBlocked = verdict === "blocked";
  const [first, ...further] = sections;
  const findings = isSettled
    ? [folded("What changed", paragraphs(...sections))]
    : [first, further.length > 0 && folded("Further causes", paragraphs(...further))];
  // Why there is no baseline is part of the verdict.
  const rest = paragraphs(
    ...(isBlocked ? grounding : []),
    ...scores,
    ...commands,
    lines,
    ...(baseline ? remarks : []),
    figures,
  );
  const restTitle = minor.summary ? `${minor.summary} · more about this run` : "More about this run";
  const parts = [
    ...opening,
    ...(isBlocked ? [] : grounding),
    ...findings,
    ...next,
    harmless.length > 0 && folded(HARMLESS_MOVES, paragraphs(...harmless)),
    fragile,
    ...(baseline ? [] : remarks),
    rest && folded(restTitle, rest),
    footer,
  ];
  return `${paragraphs(heading, ...stands, account, ...parts)}\n`;
}
