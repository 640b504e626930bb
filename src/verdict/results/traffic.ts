// What the evidence says of the traffic, before any of it is masked or put into words.
import { commonestFirst, groupBy, sum, unique, uniqueBy } from "../../core/collections.js";
import { type Decision, type Survey, sortKey } from "../../core/decision.js";
import type { Obstacle } from "../../core/diagnosis.js";
import type { Graded } from "../../core/finding.js";
import { toJson } from "../../core/json.js";
import { changesType, departs, type Move, toolsIn } from "../../core/move.js";
import type { Dimension } from "../../core/trace.js";
import type { Moved, MovedDecision, Outline, TrafficResult } from "../../core/traffic-report.js";
import { givenIn } from "../../core/transcript.js";
import type { Explanation } from "../causes/explain.js";
import { type DecidedTraffic, moveIn, type ProvedMove, type Replayed } from "../decide/traffic.js";
import type { Evidence } from "../evidence/evidence.js";
import { rounded } from "../statistics/exact-tests.js";

const SHOWN_MESSAGES = 8;

export type MovedResult = Omit<Moved, "causes" | "unproven" | "share"> &
  Omit<Explanation, "harm"> & {
    /** By `sortKey`: the share of its compared decisions that moved, less those whose conversation is counted already. */
    rates: Map<string, number>;
  };

export interface TrafficConclusion
  extends Pick<TrafficResult, "compared" | "untouched" | "refused" | "undecided" | "started"> {
  /** Of the first decision that is undecided, or else refused. */
  obstacle?: Obstacle & { why: { reason: string } };
  /** The tools that some compared decision called. */
  seen: string[];
  /** The writes that only refused decisions call. */
  lost: string[];
  moves: MovedResult[];
}

type Member = ProvedMove["members"][number];

const outlineOf = (move: Move): Outline => move.map(({ tool, args }) => ({ tool, arguments: Object.keys(args) }));

/** A trial of the change that makes the move, or one of the baseline that does not. The screen has seen to both. */
function typicalOf({ paraphrase, shows }: Member, side: "head" | "base"): Graded {
  const trials = paraphrase[side]?.graded.filter((trial) => shows(trial) === (side === "head")) ?? [];
  return commonestFirst(trials, (trial) => toolsIn(moveIn(trial)).join())[0] as Graded;
}

function movedDecision(member: Member): MovedDecision {
  const { id, location, turn, isPrivate, opening, logged } = member.replay.decision;
  const { pairs, departure } = member.suspect;
  const [base, head] = [typicalOf(member, "base"), typicalOf(member, "head")];
  const made = (side: "head" | "base"): number => pairs.filter((pair) => departs(pair[side], departure)).length;
  const said = opening.slice(-SHOWN_MESSAGES).flatMap(givenIn);
  return {
    ...{ id, location, turn, isPrivate },
    pairs: pairs.length,
    made: { base: made("base"), head: made("head") },
    base: outlineOf(moveIn(base)),
    head: outlineOf(moveIn(head)),
    words: { said, base: { exchanges: base.trace.exchanges }, head: { exchanges: head.trace.exchanges } },
    isLogged: logged !== undefined,
  };
}

function dimensionOf(member: Member): Dimension {
  const { departure } = member.suspect;
  if (departure.kind === "args")
    return changesType(moveIn(typicalOf(member, "head")), departure) ? "structure" : "value";
  if (departure.kind === "count") return "sequence";
  const { sort } = member.replay.decision;
  // The log calls the tool one turn later, so a step is skipped.
  const isEarly =
    departure.kind === "into" && sort.turn.endsWith("-before") && "tool" in sort && sort.tool === departure.tool;
  return isEarly ? "sequence" : "selection";
}

function movedResult(move: ProvedMove, compared: readonly Decision[], explanation?: Explanation): MovedResult {
  const { id, departure, blocks, members } = move;
  const described = members.map((member) => ({ dimension: dimensionOf(member), shown: movedDecision(member) }));
  const ordered = commonestFirst(described, ({ dimension, shown: { base, head } }) =>
    [dimension, ...[base, head].map((calls) => calls.map(({ tool }) => tool))].join(" "),
  );
  const decisions = members.map(({ replay }) => replay.decision);
  const firsts = uniqueBy(decisions, ({ location }) => toJson(location));
  const sorts = [...groupBy(decisions, ({ sort }) => sortKey(sort))].map(([key, moved]) => ({
    key,
    moved: moved.filter((decision) => firsts.includes(decision)).length,
    among: compared.filter(({ sort }) => sortKey(sort) === key).length,
  }));
  return {
    ...{ id, blocks, kind: departure.kind, tool: departure.tool },
    argument: departure.kind === "args" ? departure.argument : undefined,
    dimension: ordered[0]?.dimension ?? "selection",
    decisions: ordered.map(({ shown }) => shown),
    among: sum(sorts.map(({ among }) => among)),
    rates: new Map(sorts.map(({ key, moved, among }) => [key, moved / among])),
    causes: explanation?.causes ?? [],
    experiment: explanation?.experiment,
    unproven: explanation?.unproven,
  };
}

/** It takes each sort's decisions to move at the rate of those that were compared. */
export function shareOf(rates: MovedResult["rates"], { sorts, conversations }: Survey): number {
  const touched = [...rates].map(([key, rate]) => {
    const having = sorts.get(key);
    return having ? Math.min(having.conversations, rate * having.decisions) : 0;
  });
  return rounded(Math.min(1, sum(touched) / conversations));
}

export function concludeTraffic(
  { cases }: Evidence,
  { replayed, moves }: DecidedTraffic,
  explanationOf: (move: ProvedMove) => Explanation | undefined,
): TrafficConclusion {
  const having = (...kinds: Replayed["kind"][]): [number, Replayed][] =>
    [...replayed].filter(([, { kind }]) => kinds.includes(kind));
  const entries = having("alike", "suspect").flatMap(([index]) => cases[index] ?? []);
  const compared = entries.flatMap(({ decision }) => decision ?? []);
  const called = entries.flatMap(({ comparisons }) =>
    comparisons.flatMap(({ head, base }) => [head, base].flatMap((side) => side?.graded.flatMap(moveIn) ?? [])),
  );
  const [[, stuck] = []] = [...having("undecided"), ...having("refused")];
  const seen = unique([...compared.flatMap(({ logged = [] }) => logged), ...called].map(({ tool }) => tool));
  const refused = having("refused").flatMap(([index]) => cases[index]?.comparisons[0]?.replay ?? []);
  const lost = refused.flatMap(({ logged = [], writes }) => toolsIn(logged).filter((tool) => writes.includes(tool)));
  return {
    compared: compared.length,
    untouched: having("untouched").length,
    refused: having("refused").length,
    undecided: having("undecided").length,
    started: having("started").length,
    obstacle: stuck && "obstacle" in stuck ? stuck.obstacle : undefined,
    seen,
    lost: lost.filter((tool) => !seen.includes(tool)),
    moves: moves.map((move) => movedResult(move, compared, explanationOf(move))),
  };
}
