import { sum } from "../../core/collections.js";
import type { Decision } from "../../core/decision.js";
import type { PastRow } from "../../core/report.js";
import { clip } from "../../core/text.js";
import { findTool } from "../../core/tool.js";
import type { Trace } from "../../core/trace.js";
import type { TrafficResult } from "../../core/traffic-report.js";
import type { EditNames } from "../../patch/edits.js";
import { obstacleText } from "../../report/words/obstacles.js";
import type { Quote } from "../../report/words/quote.js";
import { storeLedger } from "../../store/ledger.js";
import { shareOf, type TrafficConclusion } from "../../verdict/results/traffic.js";
import type { OpenTraffic } from "./open.js";

// A provider says these before it has read a request.
const SAID_UNREAD = ["auth", "quota"];

export interface TrafficFacts extends OpenTraffic {
  /** Nothing was asked for to compare with, and the suite has no case that could say anything. */
  isPointless: boolean;
}

export const hasPrivate = (traffic: OpenTraffic | undefined): boolean =>
  traffic?.decisions.some(({ isPrivate }) => isPrivate) === true;

/** All that a later run needs of a trial is its move. */
function ledgerOf({ id, isPrivate }: Decision, rows: readonly PastRow[]): TrafficResult["ledgers"] {
  const kept = ({ move, requests, showedNoTools, tokens, exchanges }: Trace): Trace[] =>
    move ? [{ move, requests, showedNoTools, tokens, exchanges: isPrivate ? [] : exchanges }] : [];
  const ledger = storeLedger(rows.map((row) => ({ ...row, traces: row.traces.flatMap(kept) })));
  return ledger ? [{ id, ...ledger }] : [];
}

export function obstacleBeforeTrials({ problem, decisions, isPointless }: TrafficFacts): string | undefined {
  if (decisions.length === 0)
    return problem ?? "Nothing in the logs can be replayed. Give logs of this agent, made with its present tools.";
  return isPointless ? "Traffic needs a baseline to compare with. Add one, such as --baseline main." : undefined;
}

function problemsOf(
  { obstacle, undecided, refused, lost }: TrafficConclusion,
  facts: TrafficFacts,
  quote: Quote,
): Pick<TrafficResult, "problem" | "privateProblem"> {
  if (obstacle && (undecided + lost.length > 0 || refused === facts.decisions.length)) {
    const whole = obstacleText(obstacle, quote);
    if (!hasPrivate(facts) || SAID_UNREAD.includes(obstacle.why.reason)) return { problem: whole };
    const bare = obstacleText(obstacle, undefined);
    const remedy = " What was said may repeat a log, so it is shown only in a terminal on your own machine.";
    return bare === whole ? { problem: bare } : { problem: bare + remedy, privateProblem: whole };
  }
  return { problem: obstacleBeforeTrials(facts) };
}

/** A write that the logs never hold is only named in the result. One that may have been left out deserves a comment. */
export function warningsOnTraffic(
  { seen, compared }: TrafficConclusion,
  { writes, survey, tools }: TrafficFacts,
): string[] {
  const unseen = writes.filter((tool) => !seen.includes(tool) && (!tools || findTool(tools, tool)));
  const isInDoubt = compared > 0 && unseen.length > 0 && survey.leftOut.length > 0;
  const names = clip(unseen.join(", "), 200);
  return isInDoubt
    ? [`Not tested: no compared decision calls ${names}, and part of the logs was left out. Give newer logs.`]
    : [];
}

export function trafficResult(
  concluded: TrafficConclusion,
  facts: TrafficFacts,
  { names, quote, rowsOf }: { names: EditNames; quote: Quote; rowsOf(id: string): PastRow[] },
): TrafficResult {
  const { obstacle: _, lost: __, seen, moves, ...counts } = concluded;
  const { survey, tools = [], blocksOn, tracked, decisions } = facts;
  const { conversations, simulated, sorts, leftOut } = survey;
  return {
    ...{ conversations, simulated, leftOut, ...counts, blocksOn, tracked },
    ...problemsOf(concluded, facts, quote),
    decisions: sum([...sorts.values()].map((sort) => sort.decisions)),
    unseen: counts.compared > 0 ? tools.map(({ name }) => name).filter((name) => !seen.includes(name)) : [],
    moves: moves.map(({ rates, unproven, ...move }) => ({
      ...move,
      ...names.explained({ ...move, unproven }),
      share: shareOf(rates, survey),
    })),
    ledgers: decisions.flatMap((decision) => ledgerOf(decision, rowsOf(decision.id))),
  };
}
