// What the comment and the terminal show, and in which order.

import type { Break } from "../core/break.js";
import { breakOfMove, breaksIn, breaksOfTraffic, isHeldOut, isProminent } from "../core/break.js";
import { groupBy, unique } from "../core/collections.js";
import { toJson } from "../core/json.js";
import type { CaseResult, EditResult, Report, Unproven } from "../core/report.js";
import { type DiffLine, editDiff } from "./diff.js";
import * as view from "./view.js";
import { alikeMoves } from "./words/move.js";
import { inOrderOfPatterns } from "./words/patterns.js";
import type { Naming } from "./words/quote.js";

// Cases with no cause may have nothing in common, so more of them are shown.
const IN_FULL = { underCause: 1, otherwise: 3 };

/** The breaks that share their causes. */
export interface Section {
  /** The causes or, with `unproven`, what differs. `isRepeat` marks one whose diff an earlier section has shown. */
  edits: { edit: EditResult; isRepeat: boolean }[];
  unproven?: Unproven;
  /** Those of several cases or decisions. */
  groups: Break[];
  /** The clearest cases, which are shown in full. */
  leading: CaseResult[];
  others: CaseResult[];
  /** A run has one fix, which follows the last section that it mends. */
  hasFix: boolean;
}

/** Breaks that share a cause belong together, also by way of others. */
function byCauses(items: readonly Break[]): [Break, ...Break[]][] {
  let sets: Set<string>[] = [];
  for (const { causes } of items.map(({ of }) => of)) {
    const meets = (set: Set<string>): boolean => causes.some((name) => set.has(name));
    sets = [
      ...sets.filter((set) => !meets(set)),
      new Set([...sets.filter(meets).flatMap((set) => [...set]), ...causes]),
    ].filter(({ size }) => size > 0);
  }
  return [
    ...groupBy(
      items,
      ({ of: { causes, unproven } }) => sets.find((set) => set.has(causes[0] ?? "")) ?? toJson(unproven ?? null),
    ).values(),
  ];
}

/** The cases that a break is shown by. */
function casesOf(item: Break, report: Report): CaseResult[] {
  if (item.kind === "case") return [item.of];
  return view.worstFirst(report.cases).filter((result) => result.loss === item.id && !isProminent(result));
}

function withAlikeTogether(items: readonly Break[]): Break[] {
  const moves = alikeMoves(items.flatMap((item) => (item.kind === "move" ? item.of : [])));
  return [...items.filter(({ kind }) => kind !== "move"), ...moves.map(breakOfMove)];
}

export function sectionsOf(report: Report): Section[] {
  const sets = byCauses(breaksIn(report).filter((item) => !isHeldOut(item) && !isHarmless(item)));
  const causesOf = (breaks: readonly Break[]): string[] => breaks.flatMap(({ of }) => of.causes);
  // There is nothing to fix in a change that was accepted.
  const mended = report.verdict === "pass" && report.acceptance ? undefined : report.fix?.edits;
  const lastFixed = sets.findLast((breaks) => causesOf(breaks).some((name) => mended?.includes(name)));
  const shown = new Set<EditResult>();
  return sets.map((breaks) => {
    const { unproven, causes } = breaks[0].of;
    const own = unproven
      ? (report.differences ?? []).filter(({ name }) => unproven.edits.includes(name))
      : report.edits.filter(({ name }) => causesOf(breaks).includes(name));
    const edits = own.map((edit) => ({ edit, isRepeat: shown.has(edit) }));
    for (const edit of own) shown.add(edit);
    const groups = withAlikeTogether(breaks.filter(({ kind }) => kind !== "case"));
    const casesFirst = [...breaks.filter(({ kind }) => kind === "case"), ...groups];
    const cases = inOrderOfPatterns(casesFirst.flatMap((item) => casesOf(item, report)));
    const isOfOneKind = causes.length > 0 || groups.some(({ kind }) => kind === "loss");
    const inFull = isOfOneKind ? IN_FULL.underCause : IN_FULL.otherwise;
    const hasFix = breaks === lastFixed;
    return { edits, unproven, groups, leading: cases.slice(0, inFull), others: cases.slice(inFull), hasFix };
  });
}

/** Its edits, with those together that make the same change, as a rename in several tools does. */
export function causesIn({ edits }: Section, name: Naming): { text: string; places: string; lines: DiffLine[] }[] {
  const changed = (lines: DiffLine[]): string[] =>
    unique(lines.flatMap(({ sign, text }) => (sign === " " ? [] : sign + text.trim().replace(/,$/, ""))));
  const shown = edits.map(({ edit, isRepeat }) => ({ edit, lines: isRepeat ? [] : editDiff(edit, true) }));
  return [
    ...groupBy(shown, ({ edit, lines }) => toJson([edit.part, lines.length > 0 ? changed(lines) : edit.name])).values(),
  ].map((same) => {
    const alike = same.map(({ edit }) => edit);
    return { text: view.editText(same[0].edit, name, alike), places: view.placesOf(...alike), lines: same[0].lines };
  });
}

/** Moves among reads and replies. The account of the edits gives their causes. */
const isHarmless = ({ kind, blocks }: Break): boolean => kind === "move" && !blocks;

export const harmlessMoves = (report: Report): Break[] => withAlikeTogether(breaksIn(report).filter(isHarmless));

/** A pass against a baseline, with nothing that a reviewer should stop for. */
export function isQuietPass(report: Report): boolean {
  const { verdict, baseline, acceptance, incomplete, warnings, summary, cases } = report;
  const news = [
    sectionsOf(report),
    view.ungradedByReason(report),
    view.unguarded(report),
    warnings,
    breaksOfTraffic(report),
  ];
  const hasFigures = summary?.useChange !== undefined || cases.some(({ status }) => status === "fixed");
  return (
    verdict === "pass" &&
    Boolean(baseline) &&
    !acceptance &&
    !incomplete &&
    !hasFigures &&
    news.every(({ length }) => length === 0)
  );
}

/** Whether a quiet pass has anything at all to say beyond its two lines. */
export const hasAsides = (report: Report): boolean =>
  view.minorCases(report).cases.length > 0 ||
  view.remarks(report).length > 0 ||
  report.suite.shared.costs !== undefined;

/** Blocked cases that fail as they are written, which `update` could rewrite. */
export const outdated = ({ cases }: Report): CaseResult[] =>
  view.worstFirst(cases).filter(({ blocks, status, sides }) => blocks && status !== "weakened" && sides.head.failsMost);
