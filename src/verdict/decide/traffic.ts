// The decisions of the traffic: which are alike on both sides, which are suspects, and which have moved.
import { commonestFirst, groupBy, remembered } from "../../core/collections.js";
import type { Obstacle } from "../../core/diagnosis.js";
import type { Graded } from "../../core/finding.js";
import { asList } from "../../core/json.js";
import { type Departure, departs, departureId, type Move, toolsIn } from "../../core/move.js";
import type { Ungraded } from "../../core/trace.js";
import type { CaseEvidence, CaseWants, Comparison, Replay, Trials, Want } from "../evidence/evidence.js";
import { ALONE } from "../statistics/confirm.js";
import { confirmMoves, type Suspect, screenMoves } from "../statistics/moves.js";
import { joined } from "./after-pairs.js";
import { type Begun, decided, hasBegun, LASTING, untouched } from "./paraphrase.js";
import type { Seat } from "./seat.js";

/** `refused` is for a conversation that the model takes on neither side, and `started` for a run with no baseline. */
export type Replayed =
  | { kind: "untouched" | "started" | "alike" }
  | { kind: "refused" | "undecided"; obstacle: Obstacle & { why: Ungraded } }
  | ({ kind: "suspect"; comparison: Begun; replay: Replay; departures: Departure[] } & Omit<Suspect, "departure">);

/** Decisions that are proved to move in one way. Each seat `shows` whether a trial does so. */
export interface ProvedMove {
  id: string;
  departure: Departure;
  blocks: boolean;
  members: (Seat & { suspect: Suspect; replay: Replay; shows(trial: Graded): boolean })[];
}

export const moveIn = ({ trace }: Graded): Move => trace.move ?? [];
const movesIn = (trials: Trials | undefined): Move[] => trials?.graded.map(moveIn) ?? [];

const undecided = (side: "head" | "base", why: Ungraded): Replayed => ({
  kind: "undecided",
  obstacle: { code: side === "head" ? "ungraded" : "baseline-ungraded", why },
});

/** A log may be too long for the model, or lack a signature that it wants. That says nothing of the change. */
function withoutHead({ head, base }: Begun, why: Ungraded): Replayed | Want[] {
  if (head.graded.length > 0 || !LASTING.includes(why.reason)) return undecided("head", why);
  if (!base || base.graded.length + base.ungraded.length === 0) return [{ of: "base", trials: 1 }];
  const isRefused = base.ungraded[0]?.reason === why.reason;
  return isRefused ? { kind: "refused", obstacle: { code: "ungraded", why } } : undecided("head", why);
}

function suspectOf(comparison: Begun, replay: Replay, departures: Departure[]): Replayed {
  const sides = comparison.pairs?.[ALONE];
  const theirs = movesIn(sides?.base);
  const pairs = movesIn(sides?.head).flatMap((head, index) => (theirs[index] ? { head, base: theirs[index] } : []));
  const hasStopped = [sides?.head, sides?.base].some((trials) => trials?.ungraded.length);
  return { kind: "suspect", comparison, replay, departures, pairs, hasStopped };
}

const screenComparison = remembered((comparison: Comparison): Replayed | Want[] => {
  const { replay, onBaseline, base } = comparison;
  if (!replay || !hasBegun(comparison)) return [{ of: "head", trials: 0 }];
  const { head } = comparison;
  const [problem] = head.ungraded;
  if (!onBaseline) return problem && problem.reason !== "no-key" ? undecided("head", problem) : { kind: "started" };
  const same = untouched(comparison);
  if (same) return Array.isArray(same) ? same : { kind: "untouched" };
  if (problem) return withoutHead(comparison, problem);

  const next = screenMoves({ logged: replay.logged, head: movesIn(head), base: movesIn(base) }, replay.writes);
  if (!("side" in next))
    return next.suspects.length > 0 ? suspectOf(comparison, replay, next.suspects) : { kind: "alike" };
  const why = comparison[next.side]?.ungraded[0];
  return why ? undecided(next.side, why) : [{ of: next.side, trials: next.trials }];
});

/** Screens one decision, or says which trials it needs next. */
export function screenDecision({ comparisons: [comparison] }: CaseEvidence): Replayed | CaseWants["wants"] {
  const next: Replayed | Want[] = comparison ? screenComparison(comparison) : { kind: "untouched" };
  return Array.isArray(next) ? next.map((want) => ({ ...want, comparison: 0 })) : next;
}

type Seated = Replayed & Suspect & { kind: "suspect"; index: number };

const canBlock = ({ departure, replay }: Seated): boolean => replay.blocksAll || replay.writes.includes(departure.tool);

/** The screen saw one trial of the baseline. What a move is from, and so its id, goes by the commonest of them all. */
function settled(suspect: Seated): Seated {
  const { departure, comparison, pairs } = suspect;
  if (departure.kind !== "into") return suspect;
  const theirs = [...movesIn(comparison.base), ...pairs.map(({ base }) => base)];
  const [from = []] = commonestFirst(theirs.filter((move) => !departs(move, departure)).map(toolsIn), String);
  return { ...suspect, departure: { ...departure, from } };
}

function provedMove(suspects: readonly Seated[]): ProvedMove[] {
  const members = suspects.map((suspect) => {
    const { index, comparison, departure, replay } = suspect;
    const all = (side: "head" | "base"): Trials | undefined =>
      joined([...asList(comparison[side]), ...asList(comparison.pairs?.[ALONE]?.[side])]);
    const paraphrase = decided(comparison, { kind: "worse", event: "failed" }, all("base"), all("head"));
    return { index, paraphrase, suspect, replay, shows: (trial: Graded) => departs(moveIn(trial), departure) };
  });
  const [first] = suspects;
  return first
    ? [{ id: departureId(first.departure), departure: first.departure, blocks: canBlock(first), members }]
    : [];
}

function whyStopped({ comparison }: Seated): Replayed {
  const { head, base } = comparison.pairs?.[ALONE] ?? {};
  const why = head?.ungraded[0];
  return why ? undecided("head", why) : undecided("base", base?.ungraded[0] as Ungraded);
}

export interface DecidedTraffic {
  /** By position in the evidence. */
  replayed: Map<number, Replayed>;
  moves: ProvedMove[];
  /** While any are wanted, the rest is not final. */
  wanted: CaseWants[];
}

/** None of the decisions may still be in its screen. */
export function decideTraffic(entries: readonly CaseEvidence[]): DecidedTraffic {
  const replayed = new Map<number, Replayed>();
  for (const [index, entry] of entries.entries()) {
    const next = entry.decision && screenDecision(entry);
    if (Array.isArray(next)) throw new Error(`The decision ${entry.id} still needs trials.`);
    if (next) replayed.set(index, next);
  }
  const suspects = [...replayed].flatMap(([index, item]) =>
    item.kind === "suspect" ? item.departures.map((departure) => ({ ...item, departure, index })) : [],
  );
  const { moved, wanted, stopped } = confirmMoves(suspects);
  for (const suspect of stopped.filter(canBlock)) replayed.set(suspect.index, whyStopped(suspect));
  const alike = groupBy(moved.flat().map(settled), ({ departure }) => departureId(departure));
  return {
    replayed,
    moves: [...alike.values()]
      .flatMap(provedMove)
      .sort((a, b) => +b.blocks - +a.blocks || b.members.length - a.members.length),
    // A decision's departures are all read from the same pairs.
    wanted: [...groupBy(wanted, ({ suspect }) => suspect.index)].map(([index, own]) => ({
      index,
      wants: [{ of: "pairs", test: ALONE, trials: Math.max(...own.map(({ pairs }) => pairs)), comparison: 0 }],
    })),
  };
}
