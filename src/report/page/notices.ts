// What the page says above and below the cases that block.

import { asList } from "../../core/json.js";
import type { Report } from "../../core/report.js";
import { count } from "../../core/text.js";
import { code } from "../escape.js";
import * as view from "../view.js";
import { adviceFor, keepingTryouts, type Means } from "../words/advice.js";
import { gapWords } from "../words/gaps.js";
import { trafficProblem } from "../words/traffic.js";
import { bearingOf } from "./case.js";
import type { Notice, Spans } from "./data.js";

export interface PageOptions extends Omit<Means, "code"> {
  /** Sentences from the caller, with commands as Markdown has them. */
  advice?: string[];
}

/** For routecheck's own sentences, in which all that came from others is inside a command. */
const spansOf = (sentence: string): Spans =>
  sentence
    .split(/(`+) ?(.*?) ?\1(?!`)/)
    .flatMap((part, index): Spans => [[part], [], [{ code: part }]][index % 3] ?? []);

const HOLDOUT_BEARINGS = { blocks: "block", undecided: "could not be graded", accepted: "were accepted" };

function holdoutNotice({ cases }: Report): Notice[] {
  const bearings = cases.filter(({ holdout }) => holdout).map(bearingOf);
  const counts = Object.entries(HOLDOUT_BEARINGS).flatMap(([bearing, what]) => {
    const { length } = bearings.filter((other) => other === bearing);
    return length > 0 ? `Those that ${what}: ${length}.` : [];
  });
  return counts.length > 0 ? [{ title: "Holdout", text: [`Holdout cases are never shown. ${counts.join(" ")}`] }] : [];
}

export function noticesOf(report: Report, { advice = [] }: PageOptions): Notice[] {
  const { incomplete, acceptance, warnings } = report;
  const unguarded = view.unguarded(report);
  const accepted = acceptance?.inconclusive ? "This inconclusive run was accepted" : "What blocks was accepted";
  return [
    ...(incomplete ? [{ title: "Incomplete", text: [incomplete] }] : []),
    ...asList(trafficProblem(report)).map((problem) => ({ title: "Traffic", text: [problem] })),
    ...asList(gapWords(report)).flatMap(({ lines, remedy, known }) => [
      ...lines.map((line) => ({ title: "Not tested", text: [line] })),
      { title: "If that is known", text: [`${remedy} `, { code: known }] },
    ]),
    ...view.ungradedByReason(report).map(([reason, cases]) => ({
      title: "Not graded",
      text: [reason],
      cases: cases.map(({ id }) => ({ id })),
    })),
    ...advice.map((sentence) => ({ title: "What to do", text: spansOf(sentence) })),
    ...holdoutNotice(report),
    ...(acceptance?.by ? [{ title: "Accepted", text: [`${accepted} by ${acceptance.by}.`] }] : []),
    // Under a block these come after it, so that what blocks stays first.
    ...(report.verdict === "blocked" ? [] : cautionsOf(unguarded, warnings)),
  ];
}

function cautionsOf(unguarded: ReturnType<typeof view.unguarded>, warnings: readonly string[]): Notice[] {
  const title = `${count(unguarded.length, "critical case guards", "critical cases guard")} nothing`;
  return [
    ...(unguarded.length > 0 ? [{ title, text: [], cases: unguarded }] : []),
    ...warnings.map((warning) => ({ title: "Warning", text: [warning] })),
  ];
}

export const nextOf = (report: Report, means: PageOptions): Notice[] => [
  ...[adviceFor, keepingTryouts]
    .flatMap((advise) => advise(report, { ...means, code }))
    .map(({ when, what, command }) => ({
      title: when,
      text: [...spansOf(what), ...(command ? [" ", { code: command }] : [])],
    })),
  ...(report.verdict === "blocked" ? cautionsOf(view.unguarded(report), report.warnings) : []),
];
