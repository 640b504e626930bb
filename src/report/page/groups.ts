// The comment's sections, each a cause with its cases.
import { isOpen } from "../../core/break.js";
import type { CaseResult, Report } from "../../core/report.js";
import type { Starting } from "../commands.js";
import { editDiff } from "../diff.js";
import { harmlessMoves, type Section } from "../outline.js";
import * as view from "../view.js";
import { fixText } from "../words/fix.js";
import { HARMLESS_MOVES } from "../words/traffic.js";
import { unprovenText } from "../words/unproven.js";
import { breakData } from "./breaks.js";
import type { CaseData, EditData, ShownGroup } from "./data.js";
import { MINIMAL } from "./paths.js";

function editData({ suite }: Report, { edit, isRepeat }: Section["edits"][number]): EditData {
  const diff = isRepeat ? [] : editDiff(edit);
  const why = suite.redacted ? `${MINIMAL} no text of it.` : "It has no text to compare.";
  return {
    title: view.capitalised(view.editText(edit, String)),
    places: view.placesOf(edit),
    diff,
    gap: diff.length > 0 ? undefined : isRepeat ? "Its diff is under an earlier cause." : why,
  };
}

function titleOf(report: Report, { edits, unproven, leading, others, groups }: Section): string {
  if (unproven) return "No cause is proved";
  if (edits.length > 0) return `Cause: ${edits.map(({ edit }) => view.editText(edit, String)).join(" and ")}`;
  if (report.edits.length > 0) return "No cause is named";
  const blocking = [...groups, ...[...leading, ...others].filter(({ blocks }) => blocks)];
  if (blocking.length === 0) return "What regressed";
  if (blocking.every(({ accepted }) => accepted)) return "What was accepted";
  const allBlock = [...leading, ...others].every(isOpen);
  return allBlock ? "What blocks" : "What blocks, and what else regressed";
}

export function groupOf(
  report: Report,
  section: Section,
  dataOf: (result: CaseResult) => CaseData,
  starting: Starting,
): ShownGroup {
  const { edits, unproven, groups, leading, others } = section;
  const { fix } = report;
  const isFixed = !unproven && edits.some(({ edit }) => fix?.edits.includes(edit.name));
  const text = isFixed ? fixText(report, String) : undefined;
  return {
    title: titleOf(report, section),
    isCause: !unproven && edits.length > 0,
    lead: unproven && view.capitalised(unprovenText(unproven, view.baseName(report))),
    edits: edits.map((edit) => editData(report, edit)),
    fix: fix && text ? { holds: fix.holds, text, patch: fix.patch } : undefined,
    breaks: groups.map((item) => breakData(report, item, starting)),
    cases: [...leading, ...others].map(dataOf),
  };
}

export function harmlessGroup(report: Report, starting: Starting): ShownGroup[] {
  const breaks = harmlessMoves(report).map((move) => breakData(report, move, starting));
  return breaks.length > 0 ? [{ title: HARMLESS_MOVES, isCause: false, edits: [], breaks, cases: [] }] : [];
}
