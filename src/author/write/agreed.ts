// What an agent does in nearly all of several trials, in the form of a case's `calls`.
import { groupBy, unique } from "../../core/collections.js";
import { asObject, isObject, type Json, type JsonObject, own, toJson } from "../../core/json.js";
import type { Call } from "../../core/trace.js";
import { matches } from "../../grade/match.js";

const STEADY = 0.9;

export const isSteady = (agreeing: number, trials: number): boolean => trials > 0 && agreeing >= STEADY * trials;

/** The items that have the commonest key, if nearly all do. */
export function agreeing<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]] | undefined {
  return [...groupBy(items, (item) => toJson([keyOf(item)])).values()].find((same) =>
    isSteady(same.length, items.length),
  );
}

/** Calls of one turn have no order, so they are given one. */
const turnsOf = (calls: readonly Call[]): Call[][] =>
  [...groupBy(calls, ({ turn }) => turn).values()].map((turn) =>
    turn.toSorted((a, b) => (toJson([a.tool, a.args]) < toJson([b.tool, b.args]) ? -1 : 1)),
  );

/** One call of a path, with the arguments that each trial gave it. */
export interface AgreedCall {
  tool: string;
  args: (Json | undefined)[];
}

/** The path that nearly all trials took, turn by turn. */
export function steadyPath(trials: readonly (readonly Call[])[]): AgreedCall[][] | undefined {
  const same = agreeing(trials.map(turnsOf), (turns) => turns.map((turn) => turn.map(({ tool }) => tool)));
  return same?.[0].map((turn, index) =>
    turn.map(({ tool }, place) => ({ tool, args: same.map((turns) => turns[index]?.[place]?.args) })),
  );
}

/** A matcher for values that differ only in their spelling or their order. */
function loosened(values: readonly (Json | undefined)[]): Json | undefined {
  const [first] = values;
  const matcher = typeof first === "string" ? { $loose: first } : Array.isArray(first) && { $unordered: first };
  return matcher && values.every((value) => matches(matcher, value)) ? matcher : undefined;
}

/** As much of several matchers as is the same in all. A mapping keeps its steady keys. */
function steadyValue(values: readonly (Json | undefined)[], isLiteral = false): Json | undefined {
  const [first] = values;
  if (values.every((value) => toJson(value) === toJson(first))) return first;
  if (!values.every(isObject)) return isLiteral ? undefined : loosened(values);
  const entries = unique(values.flatMap(Object.keys)).map((key) => [
    key,
    steadyValue(
      values.map((value) => own(value, key)),
      isLiteral || key === "$literal",
    ),
  ]);
  const steady = entries.filter(([, value]) => value !== undefined);
  return steady.length > 0 ? Object.fromEntries(steady) : undefined;
}

/** Makes a matcher of arguments, without what is secret or volatile. */
export type Lasting = (call: Pick<Call, "tool" | "args">) => JsonObject;

export const steadyArguments = ({ tool, args }: AgreedCall, lasting: Lasting): JsonObject =>
  asObject(steadyValue(args.map((own) => lasting({ tool, args: own }))));

export const entryOf = (tool: string, args: JsonObject): Json => (Object.keys(args).length > 0 ? { tool, args } : tool);

export const callsFrom = (turns: readonly Json[][]): Json[] =>
  turns.flatMap((entries) => (entries.length > 1 ? { anyOrder: entries } : entries));
