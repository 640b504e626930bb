// The parts of the page count different cases, so each says which.
import type { CaseResult, Report } from "../../core/report.js";
import { count } from "../../core/text.js";
import type { PageData } from "./data.js";

const isRemoved = ({ change }: CaseResult): boolean => change === "removed";
const isGraded = ({ head }: CaseResult): boolean => head.trials > 0;

const listed = (kinds: Record<string, readonly CaseResult[]>): string =>
  Object.entries(kinds)
    .flatMap(([kind, { length }]) => (length > 0 ? `${length} ${kind}` : []))
    .join(", ");

const sentence = (start: string, list: string): string | undefined => (list ? `${start}: ${list}.` : undefined);

export function scopesOf({ cases }: Report): PageData["scopes"] {
  const present = cases.filter((result) => !isRemoved(result));
  const holdout = present.filter((result) => result.holdout);
  const open = present.filter((result) => !result.holdout);
  const removed = cases.filter((result) => isRemoved(result) && !result.holdout);
  const ungraded = (some: CaseResult[]): CaseResult[] => some.filter((result) => !isGraded(result));
  const shown = `${open.length} of the run's ${count(present.length, "case")}`;
  const gradedHoldouts = holdout.filter(isGraded).length;
  const table = [
    gradedHoldouts > 0 && `The table includes ${count(gradedHoldouts, "holdout case")}.`,
    sentence("Left out of the table", listed({ "not graded": ungraded(cases) })),
    removed.some(isGraded) && "A removed case is not counted as passing now.",
  ];
  const list = [
    `Listed: ${shown}${removed.length > 0 ? `, and ${removed.length} that the change removes` : ""}.`,
    holdout.length > 0 && `${count(holdout.length, "holdout case is", "holdout cases are")} only counted.`,
  ];
  return {
    list: holdout.length + removed.length > 0 ? list.filter(Boolean).join(" ") : undefined,
    table: table.filter(Boolean).join(" ") || undefined,
    tools: sentence("Cases left out", listed({ holdout, removed })),
    figures: sentence(
      "Cases left out of the figures for first choices and tags",
      listed({ holdout, removed, "not graded": ungraded(open) }),
    ),
  };
}
