import type { Break } from "../../core/break.js";
import { count } from "../../core/figures.js";
import type { Report } from "../../core/report.js";
import { wordsShown } from "../../core/status.js";
import type { MovedDecision } from "../../core/traffic-report.js";
import { allEvidence, cardOf } from "../card.js";
import { addCommand, reproduction, type Starting, selectorOf } from "../commands.js";
import { turnLines } from "../diff.js";
import * as view from "../view.js";
import { decisionPlace, moveEvidence } from "../words/traffic.js";
import type { BreakData, DecisionData } from "./data.js";
import { MINIMAL } from "./paths.js";

const UNTRACKED =
  "Git does not track this log, so its words are shown only on a page that is made on your own machine.";

function decisionData(report: Report, decision: MovedDecision, starting: Starting): DecisionData {
  const words = wordsShown(decision);
  const wordsOf = (side: "base" | "head"): string[] => {
    const reply = words?.[side].exchanges[0]?.reply;
    return reply && decision[side].length === 0 ? [`Replies: ${reply}`] : turnLines(decision, side);
  };
  return {
    place: decisionPlace(decision),
    evidence: moveEvidence([decision], view.baseName(report)),
    said: words?.said.map(({ role, text }) => ({ kind: role, text })) ?? [],
    base: wordsOf("base"),
    head: wordsOf("head"),
    gap: words ? undefined : report.suite.redacted ? `${MINIMAL} no words.` : UNTRACKED,
    command: decision.isLogged ? addCommand(report, decision, starting) : undefined,
  };
}

export function breakData(report: Report, item: Break, starting: Starting): BreakData {
  const card = cardOf(item, report);
  const { title } = card;
  const gate = item.accepted ? "accepted" : item.blocks ? "blocks" : "clear";
  const labels = card.labels.filter((label) => label !== gate);
  const shown = { kind: item.kind, title, summary: title, gate, labels, text: allEvidence(card) } as const;
  if (item.kind === "move")
    return { ...shown, decisions: item.of.decisions.map((decision) => decisionData(report, decision, starting)) };
  const command = reproduction(report, selectorOf(item), starting);
  if (item.kind === "case") return { ...shown, command, decisions: [] };
  const { size, interval, worse, better, failing } = item.of;
  const summary = `${title} (${count(failing.length, "case fails", "cases fail")} in it)`;
  return { ...shown, summary, command, loss: { size, interval, worse, better }, decisions: [] };
}
