import { blockersIn, isHeldOut } from "../../core/break.js";
import type { Report } from "../../core/report.js";
import { isMost } from "../../core/status.js";
import { clip, count, firstFew } from "../../core/text.js";
import type { Naming } from "./quote.js";

const MOST_NAMED = 8;

/** How the cases fare that the change has rewritten for its new behaviour. */
export function rewrittenText({ cases }: Report): string | undefined {
  const scores = cases.flatMap(({ blocks, rewritten }) => (blocks && rewritten) || []);
  const failing = scores.filter(({ passed, trials }) => !isMost(passed, trials)).length;
  if (scores.length === 0) return undefined;
  if (failing > 0)
    return `Of ${count(scores.length, "rewritten case")}, ${count(failing, "still fails", "still fail")}.`;
  return scores.length === 1 ? "The rewritten case passes." : `The ${scores.length} rewritten cases pass.`;
}

/** What was accepted, and by whom.  */
export function acceptedText(report: Report, name: Naming): { title: string; what: string } | undefined {
  const { acceptance } = report;
  const ids = blockersIn(report)
    .filter((item) => item.accepted && !isHeldOut(item))
    .map(({ id }) => name(clip(id, 100)));
  const all = [...ids, ...(acceptance?.inconclusive ? ["this inconclusive run"] : [])];
  if (all.length === 0) return undefined;
  return {
    title: `Accepted${acceptance?.by ? ` by ${name(clip(acceptance.by, 60))}` : ""}`,
    what: [`${firstFew(all, MOST_NAMED)}.`, report.verdict === "pass" && rewrittenText(report)]
      .filter(Boolean)
      .join(" "),
  };
}
