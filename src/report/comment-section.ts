// One cause in the comment, with its diff, its fix and its cases.

import type { Break } from "../core/break.js";
import { breakOfCase } from "../core/break.js";
import type { CaseResult, Report } from "../core/report.js";
import { clip, count } from "../core/text.js";
import type { Card } from "./card.js";
import { cardOf } from "./card.js";
import type { DiffLine } from "./diff.js";
import { code, codeBlock, folded, prose, verbatimBlock } from "./escape.js";
import { causesIn, type Section } from "./outline.js";
import * as view from "./view.js";
import { fixText } from "./words/fix.js";
import { patternsOf } from "./words/patterns.js";
import { unprovenText } from "./words/unproven.js";

export type Paragraph = string | false | undefined;

const MOST_GROUPS = 3;
const LONGEST_PATCH = 12_000;

export const paragraphs = (...parts: Paragraph[]): string => parts.filter(Boolean).join("\n\n");
/** For blocks that Markdown tells apart without an empty line. */
const stacked = (...parts: Paragraph[]): string => parts.filter(Boolean).join("\n");
export const id = (text: string): string => code(clip(text, 100));
const baseName = (report: Report): string => prose(clip(view.baseName(report), 80));

const diff = (lines: DiffLine[], legend?: string): Paragraph =>
  lines.length > 0 &&
  codeBlock([...(legend ? [`@@ ${legend} @@`] : []), ...lines.map(({ sign, text }) => `${sign} ${text}`)], "diff");

function scoresOf(report: Report, { head, base, rewritten }: CaseResult): Paragraph[] {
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

const cardIn = (report: Report, item: Break): Card => cardOf(item, report, { name: id, text: prose });

const headingOf = ({ title, labels }: Card, lead = ""): string =>
  `**${lead}${title}**${labels.length > 0 ? ` (${labels.join(", ")})` : ""}.`;

/** `lead` comes before its title. */
export function breakMarkdown(report: Report, item: Break, lead?: string): string {
  const card = cardIn(report, item);
  const { evidence, example, prompt = "", isCompared, findings, hints } = card;
  const legend = `- ${isCompared ? `on ${clip(view.baseName(report), 80)}` : "expected"}   + now`;
  return stacked(
    [headingOf(card, lead), evidence, example && `For example, at ${prose(clip(example, 200))}:`]
      .filter(Boolean)
      .join(" "),
    prompt.trim() && `> **User:** ${prose(clip(prompt.trim(), 300))}`,
    diff(card.diff, legend),
    ...findings.map(({ message }) => `- ${prose(clip(message, 400))}`),
    hints.length > 0 && `- ${prose(clip(hints.slice(0, 5).join(" "), 900))}`,
  );
}

function causeBlock(report: Report, section: Section): string {
  const { unproven } = section;
  const causes = causesIn(section, id).map(({ text, places, lines }) => ({
    text: text + (places && ` (${prose(clip(places, 300))})`),
    lines,
  }));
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

function fixBlock(report: Report, showsPatch: boolean): string {
  const { holds, patch } = report.fix ?? {};
  const text = `**${holds ? "Fix" : "No fix"}:** ${fixText(report, id)}`;
  const isShown = showsPatch && patch && patch.length <= LONGEST_PATCH;
  return paragraphs(
    folded(holds ? "A fix that was tried" : "What was tried", text),
    isShown && folded("The patch", verbatimBlock(patch.replace(/\n$/, ""), "diff")),
  );
}

/** What the agent now does, why, and one example. The rest is folded, with `others` and the fix. */
export function sectionMarkdown(report: Report, section: Section, others: string, showsPatch: boolean): string {
  const { leading, groups, hasFix } = section;
  const [pattern, ...more] = patternsOf([...leading, ...section.others], id);
  const [example, ...further] = [
    ...groups.slice(0, MOST_GROUPS).map((item) => breakMarkdown(report, item)),
    ...leading.map((result) =>
      breakMarkdown(report, breakOfCase(result), section.others.length > 0 ? "For example " : "The case "),
    ),
  ];
  const titles = groups.slice(MOST_GROUPS, 10 * MOST_GROUPS).map((item) => `- ${headingOf(cardIn(report, item))}`);
  return paragraphs(
    pattern && stacked(`#### ${pattern.replace(/\.$/, "")}`, ...more),
    example,
    causeBlock(report, section),
    further.length > 0 &&
      folded(count(further.length + titles.length, "more finding"), paragraphs(...further, stacked(...titles))),
    section.others.length > 0 && folded(count(section.others.length, "more case"), others),
    hasFix && fixBlock(report, showsPatch),
  );
}
