// Starts both sides' code, leads each to every kind of request with the log's own answers, and takes what they send.

import type { Agent } from "../../agents/types.js";
import type { Definition, Rehearsed } from "../../core/agent.js";
import type { Contracts } from "../../core/case.js";
import { uniqueBy } from "../../core/collections.js";
import type { Decision, LoggedRequest } from "../../core/decision.js";
import type { TextEdit } from "../../core/edit.js";
import type { Names } from "../../core/rename.js";
import { renameInScene } from "../../core/rename.js";
import { oneTurnAfter, type SideAnswer } from "../../core/scene.js";
import type { Tool } from "../../core/tool.js";
import { roughly } from "../../core/volatile.js";
import { underNewNames } from "../../edits/between.js";
import { mayDifferByChance, withoutChance } from "../../edits/by-chance.js";
import { withTexts } from "../../edits/placing/requests.js";
import { wordLikeness } from "../../edits/text-changes.js";
import type { Pool } from "../../traffic/decisions.js";
import type { Side } from "../../verdict/probes/probe.js";

/** Below this, the program did not get to the request that was logged. */
const LEAST_LIKENESS = 0.5;
/** Two specialists may share most of their tools and words. */
const SURE_LIKENESS = 0.95;

/** One kind of request, as each side sends it. */
export type SentByBoth = Record<Side, Rehearsed>;

export interface Observed {
  /** By `Sort.kind`. */
  kinds: Map<string, SentByBoth>;
  /** The kinds that neither side could be led to. */
  unseen: Decision[];
  /** The change makes fewer or more requests, or a side makes none or varies them. No edit of a log stands for that. */
  flow?: "fewer" | "more" | "unseen" | "varies";
}

const namesOf = (tools: readonly Tool[] = []): string => tools.map(({ name }) => name.replace(/\W|_/g, "")).join(" ");

function likeness(logged: Pick<LoggedRequest, "system" | "tools">, sent: Definition): number {
  const ofPrompt = wordLikeness(logged.system ?? "", sent.system ?? "");
  if (!logged.tools?.length || sent.tools.length === 0)
    return !logged.tools?.length && sent.tools.length === 0 ? ofPrompt : 0;
  return Math.max(ofPrompt, wordLikeness(namesOf(logged.tools), namesOf(sent.tools)));
}

const mostLike = (logged: Pick<LoggedRequest, "system" | "tools">, sent: readonly Rehearsed[]): Rehearsed | undefined =>
  sent.toSorted((a, b) => likeness(logged, b) - likeness(logged, a))[0];

const withoutTools = (sent: readonly Rehearsed[]): Rehearsed[] => sent.filter(({ tools }) => tools.length === 0);

/** The change's request in the place of the baseline's. However much it is edited, it is the one with tools if that was. */
const twinOf = (base: Definition, sent: readonly Rehearsed[]): Rehearsed | undefined =>
  base.tools.length > 0 ? sent.find(({ tools }) => tools.length > 0) : mostLike(base, withoutTools(sent));

const wordingOf = ({ system = "", examples }: Rehearsed): string => roughly(system + examples);

/** Code may draw its examples or its wording by lot, and then two requests do not show what the change does. */
const varies = (first: Rehearsed, again = first): boolean => wordingOf(first) !== wordingOf(again);

interface Way {
  answers: SideAnswer[];
  sent: Rehearsed[];
}

/** A request gets the first answer that fits it. Where that routes the agent elsewhere, each other answer is put first. */
async function wayTo(
  logged: Pick<LoggedRequest, "system" | "tools">,
  usual: SideAnswer[],
  start: (answers: SideAnswer[]) => Promise<Rehearsed[]>,
): Promise<Way> {
  const nearnessOf = ({ sent }: Way): number => Math.max(0, ...sent.map((one) => likeness(logged, one)));
  const firstOfEach = uniqueBy(usual, ({ kind }) => kind);
  let best = { answers: usual, sent: await start(usual) };
  for (const other of usual.filter((answer) => !firstOfEach.includes(answer))) {
    if (nearnessOf(best) >= SURE_LIKENESS) break;
    const answers = [other, ...usual];
    const way = { answers, sent: await start(answers) };
    if (nearnessOf(way) > nearnessOf(best)) best = way;
  }
  return best;
}

interface Terms {
  contracts: Contracts;
  oldNames: Names;
  /** The edits that were read from the diff. */
  read: readonly TextEdit[];
  /** The diff has nothing else, and the logs hold each. They then stand where the code shows nothing. */
  isAllRead: boolean;
}

export async function observe(
  { firsts, sideAnswers }: Pick<Pool, "firsts" | "sideAnswers">,
  agents: Record<Side, Agent>,
  { contracts, oldNames, read, isAllRead }: Terms,
): Promise<Observed> {
  // The earliest turn is the easiest to get to.
  const earliest = firsts.filter(({ request }) => request).toSorted((a, b) => a.opening.length - b.opening.length);
  const kinds = uniqueBy(earliest, ({ sort }) => sort.kind);
  const observed: Observed = { kinds: new Map(), unseen: [] };

  async function look(decision: Decision): Promise<void> {
    const { opening, handoffs, request = {}, sort, isPrivate } = decision;
    async function start(side: Side, answers: SideAnswer[]): Promise<Rehearsed[]> {
      const scene = { ...oneTurnAfter(opening, contracts), handoffs, sideAnswers: answers, isPrivate };
      const prepared = await agents[side].prepare(side === "base" ? renameInScene(scene, oldNames) : scene);
      const sent = (await prepared.rehearsedRequests?.()) ?? [];
      return side === "base" ? sent.map((one) => ({ ...one, tools: underNewNames(one.tools, oldNames) })) : sent;
    }
    const [way, usual] = await Promise.all([
      wayTo(request, sideAnswers, (answers) => start("base", answers)),
      start("head", sideAnswers),
    ]);
    const { answers, sent: theirs } = way;
    const ours = answers === sideAnswers ? usual : await start("head", answers);
    const more = withoutTools(ours).length - withoutTools(theirs).length;
    const hasTools = Boolean(decision.request?.tools?.length);
    const isSilent = (sent: Rehearsed[]): boolean => sent.every(({ tools }) => hasTools && tools.length === 0);
    const silent = [theirs, ours].filter(isSilent).length;
    if (silent === 0 && more !== 0) observed.flow = more < 0 ? "fewer" : "more";
    // A handoff that the suite lets through on neither side says nothing of the change.
    else if (silent === 1 || (silent === 2 && handoffs.length === 0 && !isAllRead)) observed.flow ??= "unseen";

    const base = mostLike(request, theirs);
    const head = base && twinOf(base, ours);
    if (!base || !head || likeness(request, base) < LEAST_LIKENESS) {
      if (!isAllRead) observed.unseen.push(decision);
      return;
    }
    const mayBeChance = mayDifferByChance(base, head) || wordingOf(withTexts(base, read)) !== wordingOf(head);
    const again = mayBeChance ? await Promise.all([start("base", answers), start("head", answers)]) : [];
    const [baseAgain, headAgain] = again.map((sent) => twinOf(base, sent));
    if (varies(base, baseAgain) || varies(head, headAgain)) {
      if (!isAllRead) observed.flow ??= "varies";
      return;
    }
    const settled = baseAgain && headAgain ? withoutChance([base, baseAgain], [head, headAgain]) : base;
    observed.kinds.set(String(sort.kind), { base: settled, head });
  }
  await Promise.all(kinds.map(look));
  return observed;
}
