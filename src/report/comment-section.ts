// One cause in the comment, with its diff, its fix and its cases.

import { asList } from "../core/json.js";
import type { CaseResult, Loss, Report } from "../core/report.js";
import { isRegression } from "../core/status.js";
import { clip, count } from "../core/text.js";
import type { Moved } from "../core/traffic-report.js";
import { caseDiff, type DiffLine, decisionDiff } from "./diff.js";
import { code, codeBlock, folded, prose, verbatimBlock } from "./escape.js";
import { causesIn, type Section } from "./outline.js";
import * as view from "./view.js";
import { fixText } from "./words/fix.js";
import { groupText, lossText } from "./words/losses.js";
import { patternsOf } from "./words/patterns.js";
import { decisionPlace, decisionsIn, moveEvidence, moveTitle, reachText } from "./words/traffic.js";
import { unprovenText } from "./words/unproven.js";

type Part = string | false | undefined;

const MOST_MOVES = 3;
const LONGEST_PATCH = 12_000;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");
/** For blocks that Markdown tells apart without an empty line. */
const stacked = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
export const id = (text: string): string => code(clip(text, 100));
const baseName = (report: Report): string => prose(clip(view.baseName(report), 80));

const diff = (lines: DiffLine[], legend?: string): Part =>
  lines.length > 0 &&
  codeBlock([...(legend ? [`@@ ${legend} @@`] : []), ...lines.map(({ sign, text }) => `${sign} ${text}`)], "diff");

const legendOf = (report: Report, isCompared: boolean): string =>
  `- ${isCompared ? `on ${clip(view.baseName(report), 80)}` : "expected"}   + now`;

const userSaid = (prompt: string): Part => prompt.trim() && `> **User:** ${prose(clip(prompt.trim(), 300))}`;

function scoresOf(report: Report, { head, base, rewritten }: CaseResult): Part[] {
  if (rewritten) return [`passed ${view.scoreText(rewritten)} as rewritten`, `${view.scoreText(head)} as it was`];
  return [
    head.trials > 0 && `passed ${view.scoreText(head)}`,
    base !== null && `${view.scoreText(base)} on ${baseName(report)}`,
  ];
}

export function caseLine(report: Report, result: CaseResult): string {
  const { status, findings, accepted, loss } = result;
  const finding = status !== "fixed" && findings[0] && `: ${prose(clip(findings[0].message, 200))}`;
  const facts = [loss ? "part of the loss" : status, accepted && "accepted", ...scoresOf(report, result)];
  return `- ${id(result.id)} (${facts.filter(Boolean).join(", ")})${finding || ""}`;
}

function inFull(report: Report, result: CaseResult, isExample: boolean): string {
  const { prompt, findings } = view.atFault(result);
  const hints = (result.hints ?? []).slice(0, 5).join(" ");
  const said = [...findings.slice(0, 3).map(({ message }) => message), ...asList(result.reason)];
  const title = `**${isExample ? "For example" : "The case"} ${id(result.id)}** (${view.labelsOf(result).join(", ")}).`;
  const evidence = view.evidenceText(report, { ...result, experiment: undefined }, baseName(report));
  return stacked(
    `${title} ${evidence}`.trim(),
    userSaid(prompt),
    diff(caseDiff(result, report), legendOf(report, isRegression(result) && result.sides.base?.example !== undefined)),
    ...said.map((line) => `- ${prose(clip(line, 400))}`),
    hints && `- ${prose(clip(hints, 900))}`,
  );
}

const lossParagraph = (report: Report, loss: Loss): string =>
  `**A loss over ${groupText(loss, code)}${loss.accepted ? ", accepted" : ""}.** ${lossText(loss, baseName(report))}`;

const moveHeading = (move: Moved): string =>
  `${moveTitle(move, id)} (${move.dimension}${move.accepted ? ", accepted" : ""})`;

export const moveLine = (move: Moved): string => `- ${moveHeading(move)}: ${reachText(move)}.`;

/** With one example. */
export function moveInFull(report: Report, move: Moved): string {
  const [example] = move.decisions;
  if (!example) return moveLine(move);
  return stacked(
    `**${moveHeading(move)}**`,
    `${reachText(move)}. ${moveEvidence({ ...move, experiment: undefined }, baseName(report))} For example, at ${prose(clip(decisionPlace(example), 200))}:`,
    userSaid(view.promptBefore(example)),
    diff(decisionDiff(example), legendOf(report, true)),
  );
}

function causeBlock(report: Report, section: Section): string {
  const { unproven } = section;
  const causes = causesIn(section).flatMap(({ edits, lines }) => {
    const places = view.placesOf(...edits);
    return edits[0]
      ? { text: view.editText(edits[0], id, edits) + (places && ` (${prose(clip(places, 300))})`), lines }
      : [];
  });
  if (!unproven)
    return paragraphs(
      ...causes.map(({ text, lines }, index) =>
        stacked(`**${index === 0 ? "Cause" : "Together with"}:** ${text}`, diff(lines)),
      ),
    );
  return stacked(
    `**No cause is proved:** ${unprovenText(unproven, baseName(report))}`,
    ...causes.map(({ text }) => `- ${text}`),
  );
}

/** There is nothing to fix in a change that was accepted. */
function fixBlock(report: Report, showsPatch: boolean): string {
  if (report.verdict === "pass" && report.acceptance) return "";
  const { holds, patch } = report.fix ?? {};
  return paragraphs(
    `**${holds ? "Fix" : "No fix"}:** ${fixText(report, id)}`,
    showsPatch &&
      patch &&
      patch.length <= LONGEST_PATCH &&
      folded("The patch", verbatimBlock(patch.replace(/\n$/, ""), "diff")),
  );
}

/** What the agent now does, why, an example, `others` folded, and the fix. */
export function sectionMarkdown(report: Report, section: Section, others: string, showsPatch: boolean): string {
  const { leading, moves, losses, hasFix } = section;
  const [pattern, ...more] = patternsOf([...leading, ...section.others], id);
  const [move] = moves;
  return paragraphs(
    pattern
      ? stacked(`#### ${pattern.replace(/\.$/, "")}`, ...more)
      : move &&
          `#### In ${count(decisionsIn(moves), "logged decision")}, the agent ${moves.every(({ dimension }) => dimension === "sequence") ? "skips a step before it changes something" : "acts otherwise"}`,
    ...losses.map((loss) => lossParagraph(report, loss)),
    causeBlock(report, section),
    ...moves.slice(0, MOST_MOVES).map((one) => moveInFull(report, one)),
    moves
      .slice(MOST_MOVES, 10 * MOST_MOVES)
      .map(moveLine)
      .join("\n"),
    ...leading.map((result) => inFull(report, result, section.others.length > 0)),
    section.others.length > 0 && folded(count(section.others.length, "more case"), others),
    hasFix && fixBlock(report, showsPatch),
  );
}
