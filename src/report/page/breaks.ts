import type { Break } from "../../core/break.js";
import { count } from "../../core/figures.js";
import type { Report } from "../../core/report.js";
import { allEvidence, cardOf } from "../card.js";
import { reproduction, type Starting, selectorOf } from "../commands.js";
import type { BreakData } from "./data.js";
import { movedData } from "./decisions.js";

export function breakData(report: Report, item: Break, starting: Starting): BreakData {
  const card = cardOf(item, report);
  const { title } = card;
  const bearing = item.accepted ? "accepted" : item.blocks ? "blocks" : "clear";
  const labels = card.labels.filter((label) => label !== bearing);
  const shown = {
    id: item.id,
    kind: item.kind,
    title,
    summary: title,
    bearing,
    labels,
    text: allEvidence(card),
  } as const;
  if (item.kind === "move") {
    const facts = { bearing, title, dimension: item.of.dimension } as const;
    return { ...shown, decisions: item.of.decisions.map((decision) => movedData(report, decision, facts, starting)) };
  }
  const command = reproduction(report, selectorOf(item), starting);
  if (item.kind === "case") return { ...shown, command, decisions: [] };
  const { size, interval, worse, better, failing } = item.of;
  const summary = `${title} (${count(failing.length, "case fails", "cases fail")} in it)`;
  return { ...shown, summary, command, loss: { size, interval, worse, better }, decisions: [] };
}
