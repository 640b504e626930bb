// One cause in the comment, with its diff, its fix and its cases.
import type { CaseResult, Loss, Report } from "../core/report.js";
import { clip, count } from "../core/text.js";
import type { Moved } from "../core/traffic-report.js";
import { caseDiff, type DiffLine, decisionDiff, editDiff } from "./diff.js";
import { code, codeBlock, folded, prose, verbatimBlock } from "./escape.js";
import type { Section } from "./outline.js";
import * as view from "./view.js";
import { fixText } from "./words/fix.js";
import { groupText, lossText } from "./words/losses.js";
import { decisionPlace, moveEvidence, moveTitle, reachText } from "./words/traffic.js";
import { unprovenText } from "./words/unproven.js";

type Part = string | false | undefined;

const MOST_MOVES = 8;
const LONGEST_PATCH = 12_000;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");
/** For blocks that Markdown tells apart without an empty line. */
const stacked = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
export const id = (text: string): string => code(clip(text, 100));
const baseName = (report: Report): string => prose(clip(view.baseName(report), 80));

const diff = (lines: DiffLine[]): Part =>
  lines.length > 0 &&
  codeBlock(
    lines.map(({ sign, text }) => `${sign} ${text}`),
    "diff",
  );

export function caseLine(report: Report, result: CaseResult): string {
  const {
    status,
    findings: [first],
    accepted,
  } = result;
  const finding =
    status !== "fixed" && first && prose(clip(`${view.capitalised(first.dimension)}: ${first.message}`, 200));
  const evidence = view.evidenceText(report, { ...result, experiment: undefined }, baseName(report));
  return [`- ${id(result.id)} ${status}${accepted ? ", accepted" : ""}.`, evidence, finding].filter(Boolean).join(" ");
}

function inFull(report: Report, result: CaseResult): string {
  const said = [
    ...result.findings.slice(0, 3).map(({ message }) => message),
    ...(result.reason ? [result.reason] : []),
  ];
  const hints = (result.hints ?? []).slice(0, 5).join(" ");
  const command = code(clip(view.reproduction(report, result.id), 400));
  return stacked(
    `##### ${[id(result.id), ...view.labelsOf(result)].join(" · ")}`,
    result.prompt.trim() && `> ${prose(clip(result.prompt, 300))}`,
    diff(caseDiff(result)),
    ...said.map((line) => `- ${prose(clip(line, 400))}`),
    hints && `- ${prose(clip(hints, 900))}`,
    `- ${`${view.evidenceText(report, result, baseName(report))} Reproduce: ${command}`.trim()}`,
  );
}

function lossParagraph(report: Report, loss: Loss): string {
  const command = view.lossReproduction(report, loss);
  const title = `**A loss over ${groupText(loss, code)}${loss.accepted ? ", accepted" : ""}.**`;
  return `${title} ${lossText(loss, baseName(report))} Reproduce: ${code(clip(command, 400))}`;
}

const moveHeading = (move: Moved): string =>
  [moveTitle(move, id), move.dimension, ...(move.accepted ? ["accepted"] : [])].join(" · ");

export const moveLine = (move: Moved): string => `- ${moveHeading(move)}: ${reachText(move)}.`;

/** With one example. */
export function moveInFull(report: Report, move: Moved): string {
  const [example] = move.decisions;
  if (!example) return moveLine(move);
  const prompt = view.promptBefore(example).trim();
  const adding = example.isLogged && `To make it a case: ${code(clip(view.addCommand(report, example), 400))}`;
  return stacked(
    `##### ${moveHeading(move)}`,
    `${reachText(move)}. ${moveEvidence(move, baseName(report))}`,
    prompt && `> ${prose(clip(prompt, 300))}`,
    diff(decisionDiff(example)),
    `- ${[`This is ${prose(clip(decisionPlace(example), 200))}.`, adding].filter(Boolean).join(" ")}`,
  );
}

function causeBlock(report: Report, { edits, unproven }: Section): string {
  const named = edits.map(({ edit }) => {
    const places = view.placesOf(edit);
    return view.editText(edit, id) + (places && ` (${prose(clip(places, 200))})`);
  });
  if (unproven)
    return stacked(
      `**No cause is proved:** ${unprovenText(unproven, baseName(report))}`,
      ...named.map((text) => `- ${text}`),
    );
  const diffs = edits.map(({ edit, isRepeat }) => !isRepeat && diff(editDiff(edit)));
  return stacked(edits.length > 0 && `#### Cause: ${named.join(" and ")}`, ...diffs);
}

export function fixBlock(report: Report, showsPatch: boolean): string {
  const { holds, patch } = report.fix ?? {};
  const fits = patch !== undefined && patch.length <= LONGEST_PATCH;
  return paragraphs(
    `**${holds ? "Fix" : "No fix"}:** ${fixText(report, id)}`,
    showsPatch && fits && folded("The patch", verbatimBlock(patch.replace(/\n$/, ""), "diff")),
  );
}

/** Without the lines of the other cases, which the caller adds as far as there is room. */
export function sectionMarkdown(report: Report, section: Section, showsPatch: boolean): string {
  return paragraphs(
    causeBlock(report, section),
    section.fix === "own" && fixBlock(report, showsPatch),
    ...section.moves.slice(0, MOST_MOVES).map((move) => moveInFull(report, move)),
    section.moves
      .slice(MOST_MOVES, 5 * MOST_MOVES)
      .map(moveLine)
      .join("\n"),
    ...section.losses.map((loss) => lossParagraph(report, loss)),
    ...section.leading.map((result) => inFull(report, result)),
  );
}

export function othersTitle({ others, edits, unproven }: Section): string {
  return count(others.length, "more case") + (edits.length > 0 && !unproven ? " with this cause" : "");
}
