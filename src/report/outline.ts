// What the comment and the terminal show, and in which order.
import { groupBy, unique } from "../core/collections.js";
import { toJson } from "../core/json.js";
import type { CaseResult, EditResult, Loss, Report, Unproven } from "../core/report.js";
import { blockingGroups, movesIn } from "../core/status.js";
import type { Moved } from "../core/traffic-report.js";
import { type DiffLine, editDiff } from "./diff.js";
import * as view from "./view.js";
import { inOrderOfPatterns } from "./words/patterns.js";

// Cases with no cause may have nothing in common, so more of them are shown.
const IN_FULL = { underCause: 1, otherwise: 3 };

/** The cases, losses and moves that share their causes. */
export interface Section {
  /** The causes or, with `unproven`, what differs. `isRepeat` marks one whose diff an earlier section has shown. */
  edits: { edit: EditResult; isRepeat: boolean }[];
  unproven?: Unproven;
  losses: Loss[];
  moves: Moved[];
  /** The clearest cases, which are shown in full. */
  leading: CaseResult[];
  others: CaseResult[];
  /** A run has one fix, which follows the last section that it mends. */
  hasFix: boolean;
}

type Item = CaseResult | Loss | Moved;

const isLoss = (item: Item): item is Loss => "pairs" in item;
const isMove = (item: Item): item is Moved => "decisions" in item;

/** Items that share a cause belong together, also by way of others. */
function byCauses(items: readonly Item[]): [Item, ...Item[]][] {
  let sets: Set<string>[] = [];
  for (const { causes } of items) {
    const meets = (set: Set<string>): boolean => causes.some((name) => set.has(name));
    sets = [
      ...sets.filter((set) => !meets(set)),
      new Set([...sets.filter(meets).flatMap((set) => [...set]), ...causes]),
    ].filter(({ size }) => size > 0);
  }
  return [
    ...groupBy(
      items,
      ({ causes: [first = ""], unproven }) => sets.find((set) => set.has(first)) ?? toJson(unproven ?? null),
    ).values(),
  ];
}

export function sectionsOf(report: Report): Section[] {
  const groups = byCauses([...blockingGroups(report), ...view.worstFirst(report.cases).filter(view.isProminent)]);
  const { fix } = report;
  const fixed = groups.filter((group) => group.some(({ causes }) => causes.some((name) => fix?.edits.includes(name))));
  const shown = new Set<EditResult>();
  return groups.map((group) => {
    const [first] = group;
    const own = first.unproven
      ? view.differencesOf(report, first)
      : view.editsOf(report, { causes: group.flatMap(({ causes }) => causes) });
    const edits = own.map((edit) => ({ edit, isRepeat: shown.has(edit) }));
    for (const edit of own) shown.add(edit);
    const losses = group.filter(isLoss);
    const cases = inOrderOfPatterns([
      ...group.filter((item): item is CaseResult => "status" in item),
      ...losses.flatMap((loss) => view.casesOfLoss(report, loss).filter((result) => !view.isProminent(result))),
    ]);
    const inFull = first.causes.length > 0 || losses.length > 0 ? IN_FULL.underCause : IN_FULL.otherwise;
    const [leading, others] = [cases.slice(0, inFull), cases.slice(inFull)];
    return {
      edits,
      unproven: first.unproven,
      losses,
      moves: group.filter(isMove),
      leading,
      others,
      hasFix: group === fixed.at(-1),
    };
  });
}

/** Its edits, with those together that make the same change, as a rename in several tools does. */
export function causesIn({ edits }: Section): { edits: EditResult[]; lines: DiffLine[] }[] {
  const changed = (lines: DiffLine[]): string[] =>
    unique(lines.flatMap(({ sign, text }) => (sign === " " ? [] : sign + text.trim().replace(/,$/, ""))));
  const shown = edits.map(({ edit, isRepeat }) => ({ edit, lines: isRepeat ? [] : editDiff(edit, true) }));
  return [
    ...groupBy(shown, ({ edit, lines }) => toJson([edit.part, lines.length > 0 ? changed(lines) : edit.name])).values(),
  ].map((same) => ({
    edits: same.map(({ edit }) => edit),
    lines: same[0].lines,
  }));
}

/** Moves among reads and replies. They are shown, and get no search for a cause. */
export const harmlessMoves = (report: Report): Moved[] => movesIn(report).filter(({ blocks }) => !blocks);

/** A pass against a baseline, with nothing that a reviewer should stop for. */
export function isQuietPass(report: Report): boolean {
  const { verdict, baseline, acceptance, incomplete, warnings, summary, cases } = report;
  const news = [sectionsOf(report), view.ungradedByReason(report), view.unguarded(report), warnings, movesIn(report)];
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
