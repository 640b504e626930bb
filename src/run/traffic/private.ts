// An agent's code may build a customer's words or records into its requests, and an edit is a piece of a request.

import { breaksOfTraffic } from "../../core/break.js";
import type { Edit } from "../../core/edit.js";
import { editName } from "../../core/edit.js";
import { mapLeaves, toJson } from "../../core/json.js";
import type { EditResult, Report } from "../../core/report.js";
import type { Suite } from "../../core/suite.js";
import { editsBetween } from "../../edits/between.js";
import { editTexts } from "../../edits/texts.js";
import type { OpenTraffic } from "./open.js";
import { hasPrivate, type TrafficFacts } from "./report.js";

const LEFT_OUT = "[left out: this line may hold a customer's data]";

const unspaced = (text: string): string => text.replace(/\s+/g, "");

/** Whether an edit that was seen in a request, and not read from a file, may hold what a log that git does not track has. */
export const holdsCustomers = (traffic: TrafficFacts | undefined, { abilities }: Suite): boolean =>
  hasPrivate(traffic) && (abilities.runsOwnCode || traffic?.decisions.some(({ request }) => request) === true);

export const isFromRepository = (edit: Edit): boolean =>
  edit.part === "model" || (edit.part === "text" && edit.location !== undefined);

const editedIn = ({ head, base }: OpenTraffic["greeted"]): Map<string, { before: string; after: string }> =>
  new Map((head && base ? editsBetween(base, head) : []).map((edit) => [editName(edit), editTexts(edit)]));

/** Keeps the lines which the agent also sends for a bare greeting. */
function filterFor(greeted: OpenTraffic["greeted"]): (text: string) => string {
  const { head, base } = greeted;
  const texts = [toJson([head, base])];
  mapLeaves([head, base, [...editedIn(greeted).values()]], (leaf) => texts.push(String(leaf)));
  const general = unspaced(texts.join("\0"));
  return (text) => text.replace(/.+/g, (line) => (general.includes(unspaced(line)) ? line : LEFT_OUT));
}

/** Gives what may be shown of some text of an edit. With no code of the agent's, a new tool can only be from a file. */
export function generalLinesOf(traffic: TrafficFacts | undefined, suite: Suite): (edit: Edit, text: string) => string {
  if (!traffic || !holdsCustomers(traffic, suite)) return (_, text) => text;
  const filtered = filterFor(traffic.greeted);
  const isNewInFile = (edit: Edit): boolean => edit.part === "added" && !suite.abilities.runsOwnCode;
  return (edit, text) => (isFromRepository(edit) || isNewInFile(edit) ? text : filtered(text));
}

/** Filters the edits that a break of the traffic names. `readEdits` come from the repository. */
export function withGeneralEdits(
  report: Report,
  greeted: OpenTraffic["greeted"],
  readEdits: ReadonlySet<string>,
): Report {
  const edited = editedIn(greeted);
  const filtered = filterFor(greeted);
  const bothSides = <T extends { before: string; after: string }>(item: T): T => ({
    ...item,
    before: filtered(item.before),
    after: filtered(item.after),
  });
  const named = breaksOfTraffic(report).flatMap(({ of }) => [...of.causes, ...(of.unproven?.edits ?? [])]);
  const kept = (edit: EditResult): EditResult =>
    named.includes(edit.name) && !readEdits.has(edit.name)
      ? { ...bothSides(edit), ...edited.get(edit.name), hunks: edit.hunks?.map(bothSides) }
      : edit;
  return { ...report, edits: report.edits.map(kept), differences: report.differences?.map(kept) };
}
