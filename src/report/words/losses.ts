import type { Loss } from "../../core/report.js";
import { clip, count } from "../../core/text.js";

const points = (share: number): number => Math.round(100 * share);

/** Which cases lost. `name` formats a tag or an edit's name. */
export function groupText({ kind, name: written = "" }: Loss, name: (text: string) => string): string {
  if (kind === "suite") return "the suite";
  const shown = name(clip(written, 100));
  return kind === "tag" ? `the cases tagged ${shown}` : `the cases that the edit to ${shown} could affect`;
}

/** How large a loss is, and what showed it. */
export function lossText({ cases, size, interval, pairs, worse, better }: Loss, baseName: string): string {
  const [low = 0, high = 0] = interval;
  return [
    `Together, ${count(cases, "critical case passes", "critical cases pass")} ${count(points(size), "point")} less often`,
    `(95% interval: ${points(low)} to ${points(high)}).`,
    `Of ${count(pairs, "further pair")} of trials, ${worse} failed only here and ${better} only on ${baseName}.`,
  ].join(" ");
}
