import { groupBy } from "../../core/collections.js";
import { idOfLack } from "../../core/lack.js";
import type { PastRow } from "../../core/report.js";
import type { Scene } from "../../core/scene.js";
import { clip, count, fitsGlob } from "../../core/text.js";
import { findTool } from "../../core/tool.js";
import type { Trace } from "../../core/trace.js";
import type { Gap, TrafficResult } from "../../core/traffic-report.js";
import { storeLedger } from "../../ledger/stored.js";
import type { EditNames } from "../../patch/edits.js";
import { editsText, LOG_REQUESTS, lackText, neverSentText, unreadCodeText } from "../../report/words/gaps.js";
import { obstacleText } from "../../report/words/obstacles.js";
import type { Quote } from "../../report/words/quote.js";
import type { ChosenTraffic } from "../../verdict/probes/of-decisions.js";
import { shareOf, type TrafficConclusion } from "../../verdict/results/traffic.js";
import type { Mishaps } from "../../verdict/rules/difference/mishaps.js";
import { comparedIn } from "../../verdict/rules/difference/screen.js";
import type { OpenTraffic } from "./open.js";
import type { Proof } from "./proof.js";

// A provider says these before it has read a request.
const SAID_UNREAD = ["auth", "quota"];

export interface TrafficFacts extends OpenTraffic, Pick<ChosenTraffic, "further"> {
  /** Nothing was asked for to compare with, and the suite has no case that could say anything. */
  isPointless: boolean;
}

export const hasPrivate = (traffic: OpenTraffic | undefined): boolean =>
  traffic?.decisions.some(({ isPrivate }) => isPrivate) === true;

/** All that a later run needs of a trial is its move, and what went wrong on the way. */
export function ledgerOf({ id, isPrivate }: Scene, rows: readonly PastRow[]): TrafficResult["ledgers"] {
  const kept = ({ move, requests, showedNoTools, mishaps, wasCut, tokens, exchanges }: Trace): Trace[] =>
    move ? [{ move, requests, showedNoTools, mishaps, wasCut, tokens, exchanges: isPrivate ? [] : exchanges }] : [];
  const ledger = storeLedger(rows.map((row) => ({ ...row, traces: row.traces.flatMap(kept) })));
  return ledger ? [{ id, ...ledger }] : [];
}

export function obstacleBeforeTrials({ problem, decisions, isPointless, survey }: TrafficFacts): string | undefined {
  const lacksRequests = survey.leftOut.some(({ why }) => why === "no-request" || why === "no-tools");
  const remedy = lacksRequests
    ? `They do not hold the model and the tools of each request. Name an agent in the suite, or ${LOG_REQUESTS}`
    : "Give logs of this agent, made with its present tools.";
  if (decisions.length === 0) return problem ?? `Nothing in the logs can be replayed. ${remedy}`;
  return isPointless ? "Traffic needs a baseline to compare with. Add one, such as --baseline main." : undefined;
}

/** An obstacle for anyone, and for a person's own machine where that says more. */
function obstacleWords(
  obstacle: TrafficConclusion["obstacle"],
  facts: TrafficFacts,
  quote: Quote,
): { bare: string; whole: string } {
  if (!obstacle) return { bare: "", whole: "" };
  const whole = obstacleText(obstacle, quote);
  const bare =
    !hasPrivate(facts) || SAID_UNREAD.includes(obstacle.why.reason) ? whole : obstacleText(obstacle, undefined);
  const remedy = " What was said may repeat a log, so it is shown only in a terminal on your own machine.";
  return { bare: bare === whole ? bare : bare + remedy, whole };
}

const mishapsText = ({ worse, better }: Mishaps): string =>
  `The change crashed, was filtered or was cut short before a call in ${count(worse, "trial")} in which the baseline was not, against ${better} the other way. Mend that, or raise the token limit.`;

function gapsOf({ lacks, known }: Proof, refusal: { bare: string; whole: string }, base: string): Gap[] {
  const hasRefusals = lacks.some(({ kind }) => kind === "refused");
  return [...groupBy(lacks, idOfLack)].map(([id, [first, ...more]]): Gap => {
    const isKnown = known.some((pattern) => fitsGlob(id, pattern)) || undefined;
    if (first.kind === "edit")
      return {
        id,
        isKnown,
        location: first.location,
        text: editsText([first, ...more.filter((lack) => lack.kind === "edit")]),
      };
    // The provider's words are given once.
    const { bare, whole } = hasRefusals && first.kind !== "refused" ? { bare: "", whole: "" } : refusal;
    const text = lackText(first, base, bare, false).trim();
    const privateText = lackText(first, base, whole, true).trim();
    return { id, isKnown, text, privateText: privateText === text ? undefined : privateText };
  });
}

export function warningsOnTraffic(
  { compared }: TrafficConclusion,
  { added, strays, blocksOn, warnings: ofEdits }: TrafficFacts,
  proof?: Proof,
): string[] {
  const names = (tools: readonly string[]): string => clip(tools.join(", "), 200);
  const warnings = [
    ...ofEdits,
    proof?.untested?.length && unreadCodeText(proof.untested),
    proof?.neverSent.length && neverSentText(proof.neverSent),
    blocksOn === "writes" &&
      added.length > 0 &&
      `The change adds ${names(added)}, which counts as a write here and as a read once it is merged. Say which under contracts, with writes: true or writes: false.`,
    blocksOn === "unnamed" &&
      strays.length > 0 &&
      compared > 0 &&
      `contracts marks ${names(strays)} as a write, and no request or log has such a tool, so every move blocks. Correct the name, or take it out.`,
  ];
  return warnings.filter((warning) => typeof warning === "string");
}

interface Means {
  names: EditNames;
  quote: Quote;
  rowsOf(id: string): PastRow[];
  /** What the baseline is called. */
  base: string;
}

export function trafficResult(
  concluded: TrafficConclusion,
  facts: TrafficFacts,
  proof: Proof,
  { names, quote, rowsOf, base }: Means,
): TrafficResult {
  const { obstacle, mishaps, fates, scenes, seen, moves, ...counts } = concluded;
  const { survey, tools = [], blocksOn, tracked, decisions, stakes } = facts;
  const { conversations, simulated, leftOut, turns } = survey;
  const words = obstacleWords(obstacle, facts, quote);
  // That a gap is known cannot make a pass of nothing.
  const isStuck = counts.undecided > 0 || (counts.refused > 0 && counts.refused === fates.length);
  const problem = isStuck
    ? words.bare
    : (obstacleBeforeTrials(facts) ?? proof.problem ?? (mishaps && mishapsText(mishaps)));
  const offered = comparedIn(fates).flatMap(({ scene }) => scene.request?.tools ?? tools);
  const unseen = tools
    .filter(({ name }) => findTool(offered, name))
    .map(({ name }) => name)
    .filter((name) => !seen.includes(name) && !decisions[0]?.ignored.includes(name));
  return {
    conversations,
    simulated,
    decisions: turns,
    leftOut,
    ...counts,
    problem,
    privateProblem: isStuck && words.whole !== words.bare ? words.whole : undefined,
    gaps: isStuck ? [] : gapsOf(proof, words, base),
    reached: blocksOn === "unnamed" ? [] : stakes.toReach.filter((tool) => seen.includes(tool)),
    unseen: counts.compared > 0 ? unseen : [],
    sent: proof.sent,
    blocksOn,
    tracked,
    moves: moves.map(({ rates, unproven, ...move }) => ({
      ...move,
      ...names.explained({ ...move, unproven }),
      share: shareOf(rates, survey),
    })),
    ledgers: scenes.flatMap((scene) => ledgerOf(scene, rowsOf(scene.id))),
  };
}
