import { TRAFFIC } from "../core/decision.js";
import { groupsOf, WHOLE_SUITE } from "../core/group.js";
import { isDepartureId } from "../core/move.js";
import type { CaseResult, Report } from "../core/report.js";
import { blockingGroups, isPartOfLoss, movesIn } from "../core/status.js";
import type { Moved } from "../core/traffic-report.js";
import { type Break, breakOfCase, breakOfLoss, breakOfMove, breakOfPart } from "../verdict/decide/breaks.js";
import { verdictOf } from "../verdict/decide/status.js";

type Acceptance = NonNullable<Report["acceptance"]>;

/** Whether the acceptance of the case or the loss with this id, if there is one, covers this break. */
type Covers = (id: string, broken: Break) => boolean;

const withMoves = ({ traffic }: Report, isAccepted: (move: Moved) => boolean): Report["traffic"] =>
  traffic && { ...traffic, moves: traffic.moves.map((move) => ({ ...move, accepted: isAccepted(move) || undefined })) };

/** The suite's loss covers that of any group, and a group's covers a thin loss in one of its cases. */
function marked(report: Report, covers: Covers): Pick<Report, "cases" | "losses" | "traffic"> {
  const byId = new Map(report.cases.map((result) => [result.id, result]));
  const coversCase = (result: CaseResult | undefined): boolean =>
    result !== undefined && covers(result.id, breakOfCase(result));
  const losses = report.losses?.map((loss) => {
    const broken = breakOfLoss(loss, report);
    const isCovered =
      covers(loss.id, broken) || covers(WHOLE_SUITE, broken) || loss.failing.every((id) => coversCase(byId.get(id)));
    return isCovered ? { ...loss, accepted: true } : loss;
  });
  const isAccepted = (result: CaseResult): boolean => {
    if (result.loss) return losses?.some((loss) => loss.id === result.loss && loss.accepted) === true;
    const groups = isPartOfLoss(result) ? groupsOf(result.tags, result.near ?? []) : [];
    return coversCase(result) || groups.some((id) => covers(id, breakOfPart(result)));
  };
  const cases = report.cases.map((result) =>
    result.blocks && isAccepted(result) ? { ...result, accepted: true } : result,
  );
  const traffic = withMoves(report, (move) => move.accepted || (move.blocks && covers(move.id, breakOfMove(move))));
  return { cases, losses, traffic };
}

const withVerdict = (report: Report): Report => ({ ...report, verdict: verdictOf(report) });

/** Lets blocked cases and losses through as an intended change, however they are broken. */
export function accept(report: Report, ids: readonly string[], acceptance: Acceptance): Report {
  const named = new Set(ids);
  return withVerdict({ ...report, ...marked(report, (id) => named.has(id)), acceptance });
}

const acceptedIn = (report: Pick<Report, "cases" | "losses" | "traffic">): number =>
  [...report.cases, ...blockingGroups(report)].filter(({ accepted }) => accepted).length;

/** Lets those through that are covered. With none, the report stays as it is. */
export function acceptWhere(report: Report, covers: Covers, acceptance: Acceptance): Report {
  const changed = marked(report, covers);
  return acceptedIn(changed) > acceptedIn(report) ? withVerdict({ ...report, ...changed, acceptance }) : report;
}

export function withoutAcceptance(report: Report): Report {
  const cases = report.cases.map((result) => ({ ...result, accepted: undefined }));
  const losses = report.losses?.map((loss) => ({ ...loss, accepted: undefined }));
  return withVerdict({ ...report, cases, losses, traffic: withMoves(report, () => false), acceptance: undefined });
}

/** For `--accept`. A name that is no case's id stands for the cases with that tag, or for all moves of the traffic. */
export function acceptNamed(report: Report, names: readonly string[]): Report {
  const ids = new Set(report.cases.map(({ id }) => id));
  const tags = names.filter((name) => !ids.has(name));
  const tagged = report.cases.filter((result) => result.tags.some((tag) => tags.includes(tag)));
  const moves = tags.includes(TRAFFIC) ? movesIn(report) : [];
  const stray = names.filter((name) => isDepartureId(name) && movesIn(report).every(({ id }) => id !== name));
  const warnings = [...report.warnings, ...stray.map((name) => `--accept ${name} matches no move of this run.`)];
  return accept({ ...report, warnings }, [...names, ...[...tagged, ...moves].map(({ id }) => id)], {});
}
