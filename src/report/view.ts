import { isProminent } from "../core/break.js";
import { groupBy, unique, uniqueBy } from "../core/collections.js";
import type { Location } from "../core/errors.js";
import { asList } from "../core/json.js";
import type { CaseResult, EditPart, EditResult, Report, Score } from "../core/report.js";
import { byUrgency } from "../core/status.js";
import { clip, count, firstFew } from "../core/text.js";
import { DIMENSIONS, type Dimension } from "../core/trace.js";
import { noiseText, trendLines } from "./words/outlook.js";

/** What the terminal, the comment and the page all say, before any of them formats it. */

const MOST_PLACES = 6;

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const scoreText = ({ passed, trials }: Score): string => `${passed}/${trials}`;
export const outOf = ({ passed, trials }: Score): string => `${passed} of ${trials}`;
export const locationText = ({ file, line }: Location): string => `${file}:${line}`;
export const shortened = (ref: string, length: number): string =>
  /^[0-9a-f]{40,64}$/.test(ref) ? ref.slice(0, length) : ref;
export const baseName = ({ baseline }: Pick<Report, "baseline">): string =>
  shortened(baseline?.label ?? "the baseline", 7);

/** Holdout cases are left out: they are reported as a total only. */
export const worstFirst = (cases: readonly CaseResult[]): CaseResult[] =>
  cases.filter((result) => !result.holdout).sort(byUrgency);

export const failedDimensions = (result: CaseResult): Dimension[] =>
  DIMENSIONS.filter((dimension) => result.dimensions[dimension] === "fail");

/** An edit in words. `name` formats a tool's name, and `alike` are the edits that it stands for. */
export function editText(
  edit: EditResult,
  name: (tool: string) => string,
  alike: readonly EditResult[] = [edit],
): string {
  const tool = alike.map((one) => name(one.tool ?? one.name)).join(", ");
  // An agent lists its skills in its prompt.
  const skill = /([^/]+)\/SKILL\.md$/.exec(edit.location?.file ?? "")?.[1];
  const texts: Record<EditPart, string> = {
    model: "the new model",
    params: "the new parameters",
    system: skill ? `the edited skill ${name(skill)}` : "the new system prompt",
    text: skill ? `the edited skill ${name(skill)}` : "the edited text",
    toolOrder: "the new order of the tools",
    added: `the added tool ${tool}`,
    removed: `the removed tool ${tool}`,
    description: `the new description of ${tool}`,
    schema: `the new schema of ${tool}`,
    result: `the new result of ${tool}`,
  };
  return texts[edit.part];
}

/** Where an edit is written: at its guilty hunks, where those are known. */
export function locationsOf({ hunks = [], location }: EditResult): Location[] {
  const guilty = hunks.flatMap((hunk) => hunk.location ?? []);
  return uniqueBy(guilty.length > 0 ? guilty : asList(location), locationText);
}

/** As `a.txt:3, 8, b.txt:1`. */
export function placesText(locations: readonly Location[]): string {
  const linesIn = (own: Location[]): string[] => own.map(({ line }) => String(line));
  const files = [...groupBy(locations, ({ file }) => file)].map(
    ([file, own]) => `${file}:${firstFew(linesIn(own), MOST_PLACES)}`,
  );
  return firstFew(files, MOST_PLACES);
}

export const placesOf = (...edits: EditResult[]): string =>
  placesText(uniqueBy(edits.flatMap(locationsOf), locationText).slice(0, 5));

/** A case can fail most trials here and pass on the baseline, where there were too few to prove it worse. */
export const statusText = ({ status, sides }: CaseResult): string =>
  status === "failing" && sides.base?.failsMost ? "already failing" : status;

/** A critical case of the baseline that will be none after the merge. */
export const stopsGuarding = ({ change }: CaseResult): boolean => change === "removed" || change === "demoted";

/** Critical cases that protect nothing, each with why. */
export function unguarded(report: Report): { id: string; why: string }[] {
  return worstFirst(report.cases).flatMap((result) => {
    const { id, change, status, critical } = result;
    if (isProminent(result) || result.loss) return [];
    if (change && stopsGuarding(result)) return { id, why: change };
    return critical && (status === "failing" || status === "drifted") ? { id, why: statusText(result) } : [];
  });
}

export const ungradedByReason = (report: Report): [string, CaseResult[]][] => [
  ...groupBy(
    worstFirst(report.cases).filter((result) => result.status === "error"),
    (result) => result.reason ?? "No trial was graded.",
  ),
];

/** Cases worth a line, but not a section. */
export function minorCases(report: Report): { summary: string; cases: CaseResult[] } {
  const cases = worstFirst(report.cases).filter(
    (result) =>
      !isProminent(result) &&
      !result.loss &&
      result.change !== "removed" &&
      (["flaky", "fixed", "failing", "drifted"].includes(result.status) || result.findings.length > 0),
  );
  const label = (result: CaseResult): string =>
    result.status === "passed" ? "doubted by the judge" : statusText(result);
  return { summary: [...groupBy(cases, label)].map(([name, group]) => `${group.length} ${name}`).join(" · "), cases };
}

export function remarks(report: Report): string[] {
  const holdout = report.cases.filter((result) => result.holdout);
  const statuses = [...groupBy(holdout, (result) => result.status)].map(
    ([status, group]) => `${group.length} ${status}`,
  );
  const unknown = report.unknownRecords ?? [];
  return unique([
    ...asList(noiseText(report, baseName(report))),
    ...report.notes,
    ...trendLines(report.summary?.trends),
    ...report.cases.flatMap((result) => result.baselineNote ?? []).slice(0, 1),
    ...(holdout.length > 0 ? [`${count(holdout.length, "holdout case")}: ${statuses.join(", ")}.`] : []),
    ...(unknown.length > 0
      ? [`Records for unknown cases were not scored: ${clip(unknown.map((item) => item.case).join(", "), 300)}.`]
      : []),
  ]);
}
