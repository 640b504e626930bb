// What the evidence says of the traffic, before any of it is masked or put into words.

import { ANSWER, actName, actOf } from "../../core/act.js";
import { isAmong } from "../../core/case.js";
import { commonestFirst, groupBy, sum, unique, uniqueBy } from "../../core/collections.js";
import { type Survey, sortedAct, sortKey } from "../../core/decision.js";
import type { Obstacle } from "../../core/diagnosis.js";
import type { Marked } from "../../core/finding.js";
import { toJson } from "../../core/json.js";
import { actsIn, changesType, departs, holdsFreeText, isSameMove, type Move } from "../../core/move.js";
import { inverse } from "../../core/rename.js";
import type { Scene } from "../../core/scene.js";
import type { Dimension } from "../../core/trace.js";
import type { Moved, MovedDecision, TrafficResult } from "../../core/traffic-report.js";
import { actsAt, callsAt } from "../../grade/decision.js";
import type { Harm } from "../breaks/harm.js";
import type { Explanation } from "../causes/explain.js";
import type { DecisionProbe, Side } from "../probes/probe.js";
import { callsOfBaseline, moveIn, movesOf } from "../rules/difference/compared.js";
import type { DecidedTraffic } from "../rules/difference/confirm.js";
import { toolsOfBaseline } from "../rules/difference/reach.js";
import type { Fate } from "../rules/difference/screen.js";
import { comparedIn } from "../rules/difference/screen.js";
import type { MoveSuspect, ProvedMove } from "../rules/difference/suspect.js";
import { rounded } from "../statistics/exact-tests.js";
import { chosenIn, endOf, outlineOf } from "./chosen.js";
import { variedIn } from "./fragile.js";
import { valuesOfMove } from "./move-values.js";

export type MovedResult = Omit<Moved, "causes" | "unproven" | "share"> &
  Explanation & {
    /** By `sortKey`: the share of its compared decisions that moved, less those whose conversation is counted already. */
    rates: Map<string, number>;
  };

type Counts =
  | "compared"
  | "untouched"
  | "refused"
  | "undecided"
  | "started"
  | "repeated"
  | "uncompared"
  | "models"
  | "chosen"
  | "varied";

export interface TrafficConclusion extends Pick<TrafficResult, Counts>, Pick<DecidedTraffic, "mishaps"> {
  /** Of the first decision that is undecided, or else refused. */
  obstacle?: Obstacle & { why: { reason: string } };
  /** The tools that some trial of the baseline called. */
  seen: string[];
  /** What became of each chosen decision, on each model that has a say. */
  fates: Fate[];
  /** All that were played, on any model. */
  scenes: Scene[];
  moves: MovedResult[];
}

/** A trial of the change that makes the move, or one of the baseline that does not. The screen has seen to both. */
function typicalOf(member: MoveSuspect, side: Side): Marked {
  const trials = member[side]?.graded.filter((trial) => member.shows(trial) === (side === "head")) ?? [];
  return commonestFirst(trials, (trial) => actsIn(moveIn(trial)).join())[0] as Marked;
}

function commandsIn({ trace }: Marked, { decision, reading, onBaseline }: DecisionProbe): string[] {
  const calls = callsAt(decision, trace, inverse(onBaseline?.oldNames ?? new Map()));
  return actsAt(decision, calls, reading).flatMap(({ text }) => text?.inFull ?? []);
}

function movedDecision(member: MoveSuspect, values: MovedDecision["values"]): MovedDecision {
  const { id, location, turn, agent, isPrivate, opening, logged, request } = member.probe.decision;
  const { pairs, departure } = member;
  const base = typicalOf(member, "base");
  const head = typicalOf(member, "head");
  const made = (side: "head" | "base"): number => pairs.filter((pair) => departs(pair[side], departure)).length;
  const commands = { base: commandsIn(base, member.probe), head: commandsIn(head, member.probe) };
  const words = {
    ...endOf(opening),
    base: { exchanges: base.trace.exchanges },
    head: { exchanges: head.trace.exchanges },
    commands: commands.base.length + commands.head.length > 0 ? commands : undefined,
  };
  return {
    id,
    location,
    turn,
    agent,
    isPrivate,
    pairs: pairs.length,
    made: { base: made("base"), head: made("head") },
    asks: (moveIn(base).length === 0 && /[?？؟]/.test(base.trace.exchanges[0]?.reply ?? "")) || undefined,
    base: outlineOf(moveIn(base)),
    head: outlineOf(moveIn(head)),
    values,
    words: isPrivate ? undefined : words,
    privateWords: isPrivate ? words : undefined,
    isLogged: logged !== undefined && !request,
  };
}

function dimensionOf(member: MoveSuspect): Dimension {
  const { departure } = member;
  if (departure.kind === "args")
    return changesType(moveIn(typicalOf(member, "head")), departure) ? "structure" : "value";
  if (departure.kind === "count") return "sequence";
  const { sort } = member.probe.decision;
  // The log calls the tool one turn later, so a step is skipped.
  const isNext = "tool" in sort && sort.tool === departure.tool && sort.does?.name === sortedAct(departure)?.name;
  const isEarly = departure.kind === "into" && sort.turn.endsWith("-before") && isNext && !departure.breaks;
  return isEarly ? "sequence" : "selection";
}

function movedResult(move: ProvedMove, compared: readonly DecisionProbe[], explanation: Explanation): MovedResult {
  const { harm, blocks, members } = move;
  const [{ departure, model }] = members;
  const values = valuesOfMove(members);
  const described = members.map((member, index) => ({
    dimension: dimensionOf(member),
    shown: movedDecision(member, values[index]),
  }));
  const ordered = commonestFirst(described, ({ dimension, shown: { base, head } }) =>
    [dimension, ...[base, head].map((calls) => calls.map(actName))].join(" "),
  );
  const decisions = members.map(({ probe }) => probe.decision);
  const firsts = uniqueBy(decisions, ({ location }) => toJson(location));
  const sorts = [...groupBy(decisions, ({ sort }) => sortKey(sort))].map(([key, moved]) => ({
    key,
    moved: moved.filter((decision) => firsts.includes(decision)).length,
    among: compared.filter(({ decision, scene }) => scene.model === model && sortKey(decision.sort) === key).length,
  }));
  return {
    id: harm.id,
    blocks,
    kind: departure.kind,
    ...actOf(departure),
    model,
    argument: departure.kind === "args" ? departure.argument : undefined,
    dimension: ordered[0]?.dimension ?? "selection",
    decisions: ordered.map(({ shown }) => shown),
    among: sum(sorts.map(({ among }) => among)),
    rates: new Map(sorts.map(({ key, moved, among }) => [key, moved / among])),
    ...explanation,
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

function repeatedIn(compared: readonly DecisionProbe[]): TrafficResult["repeated"] {
  const pairs = compared.flatMap(({ logged, base }) => {
    const [first] = movesOf(base);
    return logged && first ? { logged, first } : [];
  });
  return { logged: pairs.length, same: pairs.filter(({ logged, first }) => isSameMove(logged, first)).length };
}

/** The agent's code made more kinds of request with no tools than any trial got a choice from. */
function hasAnswerInProse({ head }: DecisionProbe): boolean {
  const asked = head?.requests?.filter(({ tools }) => tools.length === 0).length ?? 0;
  return movesOf(head).every((move) => move.filter(({ tool }) => tool === ANSWER).length < asked) && asked > 0;
}

function uncomparedIn(compared: readonly DecisionProbe[]): TrafficResult["uncompared"] {
  const writes = compared.flatMap((decision) => {
    const { blocksOn, writes: marked } = decision.stakes;
    return callsOfBaseline(decision).filter(
      (act) => act.writes ?? (blocksOn !== "writes" || isAmong(marked, act.tool)),
    );
  });
  const freeIn = ({ args }: Move[number]): string[] => Object.keys(args).filter((name) => holdsFreeText(args[name]));
  return {
    freeText: unique(writes.flatMap((call) => freeIn(call).map((name) => `${call.tool}.${name}`))),
    sideRequests: compared.some(hasAnswerInProse),
    commands: writes.some(({ runs }) => runs) || undefined,
    isAllOfWrite: writes.some(
      (call) => freeIn(call).length > 0 && freeIn(call).length === Object.keys(call.args).length,
    ),
  };
}

export function concludeTraffic(
  decided: DecidedTraffic,
  explanationOf: (harm: Harm) => Explanation,
): TrafficConclusion {
  const fates = decided.fates.filter(({ probe }) => !probe.isWatched);
  const having = (wanted: Fate["kind"]): Fate[] => fates.filter(({ kind }) => kind === wanted);
  const isOfOwnModel = ({ probe }: Fate): boolean => !probe.scene.model;
  const onAllModels = comparedIn(decided.fates);
  const compared = comparedIn(fates.filter(isOfOwnModel));
  const [stuck] = [...having("undecided"), ...having("refused")];
  return {
    compared: compared.length,
    models: [...groupBy(onAllModels, ({ scene }) => scene.model)].flatMap(([model, { length }]) =>
      model ? { model, compared: length } : [],
    ),
    untouched: having("untouched").filter(isOfOwnModel).length,
    refused: having("refused").length,
    undecided: having("undecided").length,
    started: having("started").length,
    repeated: repeatedIn(compared),
    uncompared: uncomparedIn(compared),
    chosen: chosenIn(fates.filter(isOfOwnModel), decided.moves),
    varied: variedIn(compared),
    obstacle: stuck && "obstacle" in stuck ? stuck.obstacle : undefined,
    mishaps: decided.mishaps,
    seen: toolsOfBaseline(compared),
    fates,
    scenes: decided.fates.map(({ probe }) => probe.scene),
    moves: decided.moves.map((move) => movedResult(move, onAllModels, explanationOf(move.harm))),
  };
}
