// What is said of a break, of whatever kind. The comment, the terminal, the page and the JUnit file each lay it out.

import type { Break } from "../core/break.js";
import type { Location } from "../core/errors.js";
import { asList } from "../core/json.js";
import type { CaseResult, Loss, Report } from "../core/report.js";
import type { Explained } from "../core/report-parts.js";
import { isRegression, wordsShown } from "../core/status.js";
import { clip } from "../core/text.js";
import type { Dimension, Said } from "../core/trace.js";
import type { Moved } from "../core/traffic-report.js";
import type { DiffLine } from "./diff.js";
import { caseDiff, decisionDiff } from "./diff.js";
import { baseName } from "./view.js";
import { atFault, evidenceText, labelsOf } from "./words/case.js";
import { groupText, lossText } from "./words/losses.js";
import { moveTitle } from "./words/move.js";
import type { Naming } from "./words/quote.js";
import { agentsText, decisionPlace, moveEvidence, reachText } from "./words/traffic.js";

/** How a place formats what is not routecheck's own. */
export interface Wording {
  /** An id, or the name of a tool or a tag. */
  name(text: string): string;
  text(text: string): string;
}

const PLAIN: Wording = { name: String, text: String };

/** `title`, `evidence` and `experiment` are formatted. The rest is plain text. */
export interface Card {
  title: string;
  labels: string[];
  evidence: string;
  /** What happened with its cause undone. */
  experiment?: string;
  /** Where the case or the decision that is shown is written. */
  location?: Location;
  /** For a break that is shown by one of its decisions: which that is. */
  example?: string;
  prompt?: string;
  /** Against the baseline's trial, or else against what was expected. */
  diff: DiffLine[];
  isCompared?: boolean;
  findings: { dimension?: Dimension; message: string }[];
  hints: string[];
}

const NO_EXAMPLE = { diff: [], findings: [], hints: [] };

type Body = Omit<Card, "title">;

function ofCase(result: CaseResult, report: Report, base: string): Body {
  const { prompt, findings } = atFault(result);
  return {
    labels: labelsOf(result),
    evidence: evidenceText(result, base),
    experiment: experimentText(result.experiment, "passed"),
    location: result.location,
    prompt,
    diff: caseDiff(result, report),
    isCompared: isRegression(result) && result.sides.base?.example !== undefined,
    findings: [...findings.slice(0, 4), ...asList(result.reason).map((message) => ({ message }))],
    hints: result.hints ?? [],
  };
}

const ofLoss = (loss: Loss, base: string): Body => ({
  ...NO_EXAMPLE,
  labels: [],
  evidence: lossText(loss, base),
  experiment: experimentText(loss.experiment, "passed"),
});

/** A coding agent puts notes of its own into the user's messages, between tags. */
function lastWordsIn(said: readonly Said[] = []): string | undefined {
  const texts = said.filter(({ role }) => role === "user").map(({ text }) => text);
  return texts.map((text) => text.replace(/<([\w-]+)>.*?(<\/\1>|$)/gs, "").trim()).findLast(Boolean) ?? texts.at(-1);
}

function ofMove(move: Moved, base: string): Body {
  const [example] = move.decisions;
  return {
    ...NO_EXAMPLE,
    labels: [move.dimension],
    evidence: `${reachText(move)}. ${moveEvidence(move.decisions, base)}`,
    experiment: experimentText(move.experiment, `went as on ${base}`),
    example: example && decisionPlace(example),
    prompt: example && lastWordsIn(wordsShown(example)?.said),
    diff: example ? decisionDiff(example) : [],
    isCompared: true,
  };
}

function experimentText(experiment: Explained["experiment"], did: string): string | undefined {
  if (experiment === "unsettled") return "Undoing the edits in turn did not show which one it is.";
  return experiment && `With the cause undone, ${experiment.passed} of ${experiment.trials} ${did}.`;
}

function bodyOf(item: Break, report: Report, base: string): Body {
  if (item.kind === "case") return ofCase(item.of, report, base);
  return item.kind === "loss" ? ofLoss(item.of, base) : ofMove(item.of, base);
}

export function titleOfBreak({ kind, of }: Break, name: Naming = String): string {
  if (kind === "case") return name(of.id);
  if (kind === "loss") return `A loss over ${groupText(of, name)}`;
  return agentsText(of, name) + moveTitle(of, name) + (of.model ? `, on ${name(of.model)}` : "");
}

export function cardOf(item: Break, report: Report, { name, text } = PLAIN): Card {
  const body = bodyOf(item, report, text(clip(baseName(report), 80)));
  return { ...body, title: titleOfBreak(item, name), labels: [...body.labels, ...(item.accepted ? ["accepted"] : [])] };
}

export const allEvidence = ({ evidence, experiment }: Card): string => [evidence, experiment].filter(Boolean).join(" ");

export const findingLines = ({ findings }: Card): string[] =>
  findings.map(({ dimension, message }) => (dimension ? `${dimension}: ${message}` : message));
