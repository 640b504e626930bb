// What the agent did in a move, and what it does now.

import type { Act } from "../../core/act.js";
import { ANSWER, actName } from "../../core/act.js";
import { groupBy, sum, unique, uniqueBy } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import { wordsShown } from "../../core/status.js";
import { clip, count, firstFew } from "../../core/text.js";
import type { Moved, MovedDecision, Outline } from "../../core/traffic-report.js";
import type { Naming } from "./quote.js";
import { agentsText, listed } from "./traffic.js";

const MOST_TOOLS = 4;

type Side = "base" | "head";
type Labelled = Outline[number] & { label: string };

function labelOf({ tool, inner, runs }: Act): string {
  if (runs) return runs.words;
  return inner === undefined ? tool : tool === ANSWER ? inner : `${tool}.${inner}`;
}

/** A side's turn. Where its log may be quoted, a statement has its tables and a script its name. */
function actsOn(decision: MovedDecision | undefined, side: Side): Labelled[] {
  const acts = decision?.[side].filter(({ breaks, isAside }) => !breaks && !isAside) ?? [];
  const commands = acts.filter(({ runs }) => runs);
  const inFull = (decision && wordsShown(decision)?.commands?.[side]) ?? [];
  return acts.map((act) => ({ ...act, label: inFull[commands.indexOf(act)] ?? labelOf(act) }));
}

const VERBS = {
  base: { runs: "Ran", calls: "Called", none: "Replied" },
  head: { runs: "runs", calls: "calls", none: "replies with no call" },
};

function turnText(acts: readonly Labelled[], side: Side, name: Naming): string {
  const verbs = VERBS[side];
  if (acts.length === 0) return verbs.none;
  if (acts.every(({ label }) => label === ANSWER)) return side === "base" ? "Gave its verdict" : "gives a verdict";
  const labels = acts.map(({ label }) => label);
  return `${acts.every(({ runs }) => runs) ? verbs.runs : verbs.calls} ${listed(labels, name)}`;
}

/** The acts that only this side has, if it has any of its own. */
function peculiarTo(acts: Labelled[], others: readonly Labelled[]): Labelled[] {
  const own = acts.filter((act) => !act.runs || others.every(({ label }) => label !== act.label));
  return own.length > 0 ? own : acts;
}

function argumentText(
  { tool, inner, runs, argument = "", dimension }: Moved,
  [had, has]: Labelled[][],
  name: Naming,
): string {
  const own = listed([has?.[0]?.label ?? labelOf({ tool, inner, runs })], name);
  const named = listed([argument], name);
  if (tool === ANSWER && !inner)
    return argument === "word" ? "Gives another answer" : `Gives another answer for ${named}`;
  const [before, after] = [had, has].map((acts) => acts?.some((act) => act.arguments.includes(argument)));
  if (runs && had?.[0]?.label !== has?.[0]?.label) return `${turnText(had ?? [], "base", name)} → runs ${own}`;
  const other = `with another ${dimension === "value" ? "value" : "type"} of`;
  return `${runs ? "Runs" : "Calls"} ${own} ${before && after ? other : `${before ? "without the" : "with the new"} argument`} ${named}`;
}

/** Moves that differ only in their tool, as one. */
export type AlikeMoves = Moved & { tools?: string[] };

export function alikeMoves(moves: readonly Moved[]): AlikeMoves[] {
  const keyOf = (move: Moved): string =>
    toJson([
      move.blocks,
      move.accepted,
      move.model,
      agentsText(move, String),
      ownTitle(move, (text) => (text === move.tool ? "" : text)),
    ]);
  return [...groupBy(moves, keyOf).values()].map((same) => {
    const decisions = uniqueBy(
      same.flatMap((move) => move.decisions),
      ({ id }) => id,
    );
    return {
      ...same[0],
      tools: unique(same.map(({ tool }) => tool)),
      decisions,
      among: Math.max(decisions.length, sum(same.map(({ among }) => among))),
      share: Math.min(1, sum(same.map(({ share }) => share))),
    };
  });
}

export function moveTitle(move: AlikeMoves, name: Naming): string {
  const { tool, tools = [tool] } = move;
  const either = tools.map((own) => name(clip(own, 80)));
  const named = either.length > MOST_TOOLS ? firstFew(either, MOST_TOOLS) : either.join(" or ");
  return ownTitle(move, (text) => (text === tool ? named : name(text)));
}

function ownTitle(move: Moved, name: Naming): string {
  const { kind, dimension, breaks, runs, decisions } = move;
  const before = actsOn(decisions[0], "base");
  const after = actsOn(decisions[0], "head");
  const ownIn = (acts: Labelled[]): Labelled[] => acts.filter((act) => actName(act) === actName(move));
  if (kind === "args") return argumentText(move, [ownIn(before), ownIn(after)], name);
  if (kind === "count")
    return `Made ${count(ownIn(before).length, "call")} of ${listed([labelOf(move)], name)} in one turn → makes ${ownIn(after).length}`;
  const did = turnText(peculiarTo(before, after), "base", name);
  const does = turnText(
    kind === "into" && (runs || dimension === "sequence") ? ownIn(after) : peculiarTo(after, before),
    "head",
    name,
  );
  if (breaks) return `Breaks the suite's ${name("never")}: ${does}`;
  return dimension === "sequence"
    ? `${decisions[0]?.asks ? "Asked the user" : did} first → ${does} at once`
    : `${did} → ${does}`;
}
