import type { CaseResult, Loss, Report } from "./report.js";
import { byUrgency, isRegression, movesIn } from "./status.js";
import type { Moved } from "./traffic-report.js";

type Standing = { id: string; blocks: boolean; accepted?: boolean };

/** Whatever blocks, or would if it mattered more. All kinds are explained, accepted, remembered and drawn alike. */
export type Break = Standing &
  ({ kind: "case"; of: CaseResult } | { kind: "loss"; of: Loss } | { kind: "move"; of: Moved });

const standingOf = ({ id, blocks, accepted }: Standing): Standing => ({ id, blocks, accepted });

export const breakOfCase = (of: CaseResult): Break => ({ kind: "case", ...standingOf(of), of });

export const breakOfMove = (of: Moved): Break => ({ kind: "move", ...standingOf(of), of });

type WithBreaks = Pick<Report, "cases" | "losses" | "traffic">;

/** The worst first within each kind. A case that blocks only for a loss is a part of that, and no break. */
export const breaksIn = (report: WithBreaks): Break[] => [
  ...report.losses.map((of): Break => ({ kind: "loss", id: of.id, blocks: true, accepted: of.accepted, of })),
  ...movesIn(report).map(breakOfMove),
  ...report.cases.filter(isProminent).sort(byUrgency).map(breakOfCase),
];

/** Those that logged decisions show and no case. */
export const breaksOfTraffic = ({ traffic }: Pick<Report, "traffic">): Break[] =>
  breaksIn({ cases: [], losses: [], traffic });

/** It is a break by itself. */
export const isProminent = (result: CaseResult): boolean => (result.blocks && !result.loss) || isRegression(result);

/** Those that would have to be accepted for the report to pass. */
export const blockersIn = (report: WithBreaks): Break[] =>
  breaksIn(report).filter((item) => item.blocks && !(item.kind === "case" && item.of.loss));

export const isOpen = ({ blocks, accepted }: Pick<Break, "blocks" | "accepted">): boolean => blocks && !accepted;

/** It is only ever counted, and never named. */
export const isHeldOut = (item: Break): boolean => item.kind === "case" && item.of.holdout === true;

/** The action's output of that name. */
export const regressionsIn = (report: Report): number =>
  breaksIn(report).filter((item) => (item.kind === "case" ? isRegression(item.of) : item.blocks)).length;

/** The report with just these breaks accepted, and with them the cases that block for such a loss. */
export function withAccepted<R extends WithBreaks>(report: R, ids: ReadonlySet<string>): R {
  const { cases, losses, traffic } = report;
  const marked = <T extends { id: string; loss?: string }>(item: T): T => ({
    ...item,
    accepted: ids.has(item.loss ?? item.id) || undefined,
  });
  return {
    ...report,
    cases: cases.map(marked),
    losses: losses.map(marked),
    traffic: traffic && { ...traffic, moves: traffic.moves.map(marked) },
  };
}
