// An agent's code may build a customer's words or records into its requests, and an edit is a piece of a request.
import { editName } from "../../core/edit.js";
import { mapLeaves, toJson } from "../../core/json.js";
import type { EditResult, Report } from "../../core/report.js";
import { movesIn } from "../../core/status.js";
import { editsBetween } from "../../edits/between.js";
import { editTexts } from "../../edits/texts.js";
import type { OpenTraffic } from "./open.js";

const LEFT_OUT = "[left out: this line may hold a customer's data]";

const unspaced = (text: string): string => text.replace(/\s+/g, "");

/** Of the edits that a move names, it keeps the lines which the agent also sends for a bare greeting. `readEdits` come from the repository. */
export function withGeneralEdits(
  report: Report,
  { head, base }: OpenTraffic["greeted"],
  readEdits: ReadonlySet<string>,
): Report {
  const edited = new Map(
    (head && base ? editsBetween(base, head) : []).map((edit) => [editName(edit), editTexts(edit)]),
  );
  const texts = [toJson([head, base])];
  mapLeaves([head, base, [...edited.values()]], (leaf) => texts.push(String(leaf)));
  const general = unspaced(texts.join("\0"));
  const filtered = (text: string): string =>
    text.replace(/.+/g, (line) => (general.includes(unspaced(line)) ? line : LEFT_OUT));
  const bothSides = <T extends { before: string; after: string }>(item: T): T => ({
    ...item,
    before: filtered(item.before),
    after: filtered(item.after),
  });
  const named = movesIn(report).flatMap(({ causes, unproven }) => [...causes, ...(unproven?.edits ?? [])]);
  const kept = (edit: EditResult): EditResult =>
    named.includes(edit.name) && !readEdits.has(edit.name)
      ? { ...bothSides(edit), ...edited.get(edit.name), hunks: edit.hunks?.map(bothSides) }
      : edit;
  return { ...report, edits: report.edits.map(kept), differences: report.differences?.map(kept) };
}
