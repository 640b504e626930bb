import { type Break, blockersIn, isOpen } from "../../core/break.js";
import { groupBy } from "../../core/collections.js";
import { isBelow } from "../../core/effort.js";
import { count } from "../../core/figures.js";
import type { CaseResult, Report } from "../../core/report.js";
import { isRegression, isUndecided, movesIn, openGaps } from "../../core/status.js";
import { hasTellingTryouts } from "./account.js";
import { decisionsIn } from "./traffic.js";

const TRIED_OUT = "no logged decision moved, and the edit acts on model-written requests";

export function headline(report: Report): string {
  return report.verdict === "inconclusive" ? `inconclusive, ${groundsOf(report)}` : groundsOf(report);
}

function blockedText({ cases, losses, traffic }: Report): string {
  const moved = decisionsIn(movesIn({ traffic }).filter(isOpen));
  const minor = decisionsIn(movesIn({ traffic }).filter(({ blocks }) => !blocks));
  const blocking = cases.filter((result) => result.blocks && !result.accepted && !result.loss);
  const kinds = groupBy(blocking, (result) => (isRegression(result) ? result.status : "failing"));
  const open = losses.filter((loss) => !loss.accepted);
  const more = minor > 0 ? `, and ${minor} more that ${minor === 1 ? "does" : "do"} not block` : "";
  const byKind: Record<Break["kind"], string[]> = {
    case: [...kinds].map(
      ([status, group], index) => `${index === 0 ? count(group.length, "critical path") : group.length} ${status}`,
    ),
    // A headline is not escaped, so it names no tag.
    loss: [
      ...(open.some(({ kind }) => kind === "suite") ? ["a loss over the suite"] : []),
      ...(open.some(({ kind }) => kind !== "suite") ? ["a loss over a group of cases"] : []),
    ],
    move: moved > 0 ? [`${count(moved, "decision")} moved${more}`] : [],
  };
  const text = Object.values(byKind).flat().join(", ");
  const isUnconfirmed = open.length + moved === 0 && blocking.every((result) => result.unconfirmed);
  return isUnconfirmed ? `${text}, unconfirmed${settlingText(blocking)}` : text;
}

function settlingText(flipped: readonly CaseResult[]): string {
  const trials = flipped.reduce((most, result) => Math.max(most, result.confirmAt ?? 0), 0);
  const isRecorded = flipped.some(({ sides }) => sides.head.example?.recorded);
  return trials > 0 ? ` (${count(trials, isRecorded ? "recording" : "trial")} a side would settle it)` : "";
}

function inconclusiveText({ cases, incomplete, traffic }: Report): string {
  const undecided = cases.filter(isUndecided).length;
  if (undecided > 0) return `${count(undecided, "critical path")} could not be graded`;
  if (traffic?.problem && !incomplete) return "the traffic could not be compared";
  const gaps = incomplete ? [] : openGaps({ traffic });
  if (gaps.length > 0)
    return `part of the ${gaps.some(({ location }) => location) ? "change" : "traffic"} was not tested`;
  return incomplete ? "the run is incomplete" : "nothing was graded";
}

/** What the verdict rests on, without the verdict itself. */
export function groundsOf(report: Report): string {
  const { verdict, effort, baseline } = report;
  const isLower = effort && baseline?.effort && isBelow(effort, baseline.effort);
  const atEffort = isLower ? `, at ${effort} effort where the baseline has ${baseline.effort}` : "";
  if (verdict === "blocked") return blockedText(report) + atEffort;
  if (verdict === "inconclusive") return inconclusiveText(report) + atEffort;
  const unread = report.traffic?.uncompared?.isAllOfWrite ? ["the wording of a write's text was not compared"] : [];
  const limits = [...limitsOfPass(report), ...unread].join(" and ");
  return passText(report) + (limits && `, but ${limits}`) + atEffort;
}

function passText(report: Report): string {
  const { cases, acceptance, baseline, untested, traffic } = report;
  const accepted = blockersIn(report).length;
  if (accepted > 0) return `${count(accepted, "intended change")} accepted`;
  if (acceptance?.inconclusive) return "an inconclusive run was accepted";
  if (cases.length === 0 && traffic?.started) return "the traffic is ready to be compared with";
  const isUntouched = !traffic?.compared && cases.every((result) => result.reused || result.status === "unchanged");
  if (isUntouched && (cases.length > 0 || traffic))
    return untested || traffic?.gaps.length
      ? "the requests are the same, but part of the change was not tested"
      : "the agent is untouched";
  const minor = cases.filter(isRegression).length;
  const moved = decisionsIn(movesIn(report));
  if (minor === 0 && moved > 0) return `no write moved, ${count(moved, "other decision")} did`;
  if (cases.length === 0 && traffic) return hasTellingTryouts(report) ? TRIED_OUT : "no decision moved";
  if (!cases.some((result) => result.critical)) {
    const failing = cases.filter((result) => result.status === "failing").length;
    if (minor > 0) return `${count(minor, "case")} regressed`;
    if (!baseline) return failing > 0 ? `${count(failing, "case fails", "cases fail")}` : "no case fails";
  }
  if (minor > 0) return `no critical path regressed, ${count(minor, "other case")} did`;
  return baseline ? "no regressions" : "no critical path fails";
}

/** What makes a pass say less than it seems to. */
function limitsOfPass({ cases, traffic }: Report): string[] {
  const critical = cases.filter((result) => result.critical && result.change !== "removed");
  if (critical.length === 0) return cases.length > 0 && !traffic ? ["no case is critical, so nothing can block"] : [];
  const failing = critical.filter(({ status, blocks }) => !blocks && (status === "failing" || status === "drifted"));
  const flipped = critical.filter((result) => result.withinNoise).length;
  const where = failing.every((result) => result.sides.base?.failsMost) ? "on both sides" : "most trials";
  return [
    ...(failing.length > 0 ? [`${count(failing.length, "critical path fails", "critical paths fail")} ${where}`] : []),
    ...(flipped > 0 ? [`${count(flipped, "critical path")} flipped within the noise`] : []),
  ];
}
