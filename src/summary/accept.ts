import type { Break } from "../core/break.js";
import { blockersIn, breakOfCase, breaksOfTraffic, isOpen, withAccepted } from "../core/break.js";
import { TRAFFIC } from "../core/decision.js";
import { groupsOf, WHOLE_SUITE } from "../core/group.js";
import { isDepartureId } from "../core/move.js";
import type { Report } from "../core/report.js";
import { isPartOfLoss } from "../core/status.js";
import type { Symptoms } from "../verdict/breaks/symptoms.js";
import { symptomsOf, symptomsOfPart } from "../verdict/breaks/symptoms.js";
import { verdictOf } from "../verdict/verdict.js";

type Acceptance = NonNullable<Report["acceptance"]>;

/** Whether the acceptance under this id, if there is one, covers a break with these symptoms. */
type Covers = (id: string, symptoms: Symptoms) => boolean;

/** The suite's loss covers that of any group, and a group's covers a thin loss in one of its cases. */
function isCovered(item: Break, report: Report, covers: Covers): boolean {
  const symptoms = symptomsOf(item, report);
  if (item.accepted || covers(item.id, symptoms)) return true;
  if (item.kind === "loss") {
    const members = report.cases.filter(({ id }) => item.of.failing.includes(id)).map(breakOfCase);
    const covered = members.filter((member) => covers(member.id, symptomsOf(member, report)));
    return covers(WHOLE_SUITE, symptoms) || covered.length === item.of.failing.length;
  }
  if (item.kind === "move" || !isPartOfLoss(item.of)) return false;
  return groupsOf(item.of.tags, item.of.near ?? []).some((id) => covers(id, symptomsOfPart(item.of)));
}

const coveredIn = (report: Report, covers: Covers): Break[] =>
  blockersIn(report).filter((item) => isCovered(item, report, covers));

function acceptAll(report: Report, breaks: readonly Break[], acceptance: Acceptance | undefined): Report {
  const accepted = { ...withAccepted(report, new Set(breaks.map(({ id }) => id))), acceptance };
  return { ...accepted, verdict: verdictOf(accepted) };
}

/** Lets breaks through as an intended change, whatever their symptoms. */
export const accept = (report: Report, ids: readonly string[], acceptance: Acceptance): Report =>
  acceptAll(
    report,
    coveredIn(report, (id) => ids.includes(id)),
    acceptance,
  );

/** Lets those through that are covered. With none, the report stays as it is. */
export function acceptWhere(report: Report, covers: Covers, acceptance: Acceptance): Report {
  const covered = coveredIn(report, covers);
  return covered.some(isOpen) ? acceptAll(report, covered, acceptance) : report;
}

export const withoutAcceptance = (report: Report): Report => acceptAll(report, [], undefined);

/** For `--accept`. A name that is no case's id stands for the cases with that tag, or for all moves of the traffic. */
export function acceptNamed(report: Report, names: readonly string[]): Report {
  const ids = new Set(report.cases.map(({ id }) => id));
  const tags = names.filter((name) => !ids.has(name));
  const tagged = report.cases.filter((result) => result.tags.some((tag) => tags.includes(tag)));
  const ofTraffic = breaksOfTraffic(report).map(({ id }) => id);
  const stray = names.filter((name) => isDepartureId(name) && !ofTraffic.includes(name));
  const warnings = [...report.warnings, ...stray.map((name) => `--accept ${name} matches no move of this run.`)];
  const meant = [...names, ...tagged.map(({ id }) => id), ...(tags.includes(TRAFFIC) ? ofTraffic : [])];
  return accept({ ...report, warnings }, meant, {});
}
