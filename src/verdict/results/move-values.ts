// What the change gives a tool where it has moved, as digests. The accept label covers only the values that it was shown.

import { unique } from "../../core/collections.js";
import { digest, own, toJson } from "../../core/json.js";
import { callsIn } from "../../core/move.js";
import type { MovedDecision } from "../../core/traffic-report.js";
import { moveIn } from "../rules/difference/compared.js";
import type { MoveSuspect } from "../rules/difference/suspect.js";

const STEADY_SHARE = 0.8;

/** For each of the change's trials that make the move: a digest for each argument, and one for which there are. */
function argumentsOf({ head, shows, departure }: MoveSuspect): Map<string, string>[] {
  return head.graded.filter(shows).map((trial) => {
    const calls = callsIn(moveIn(trial), departure);
    const given = unique(calls.flatMap(({ args }) => Object.keys(args))).sort();
    const valuesOf = (name: string): string[] => calls.map(({ args }) => toJson(own(args, name) ?? false)).sort();
    const names = departure.kind === "args" ? [departure.argument] : given;
    const parts: [string, string[]][] = names.map((name) => [name, valuesOf(name)]);
    if (departure.kind !== "args") parts.push(["", given]);
    return new Map(parts.map(([name, values]) => [name, digest([name, values]).slice(0, 8)]));
  });
}

/** An argument that varies by itself is alike in a few trials by chance, so it is steady only if it is so nearly everywhere. */
export function valuesOfMove(members: readonly MoveSuspect[]): MovedDecision["values"][] {
  const all = members.map(argumentsOf);
  const isAlike = (trials: Map<string, string>[], name: string): boolean =>
    unique(trials.map((marks) => marks.get(name))).length === 1;
  const isSteady = (name: string): boolean =>
    all.filter((trials) => isAlike(trials, name)).length >= STEADY_SHARE * all.length;
  return all.map((trials) => ({
    seen: unique(trials.flatMap((marks) => [...marks.values()])),
    steady: [...(trials[0] ?? [])].flatMap(([name, mark]) => (isAlike(trials, name) && isSteady(name) ? mark : [])),
  }));
}
