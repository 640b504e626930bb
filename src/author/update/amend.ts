// A case's expectation, changed no more than it takes to hold for what the agent now does.
import { asList, asObject, isObject, type Json, type JsonObject, omit, own, toJson } from "../../core/json.js";
import type { Call } from "../../core/trace.js";
import { isMatcher, matches, mismatchesInMode } from "../../grade/match.js";
import { matchModeOf, namesIn } from "../../suite/expectation.js";
import {
  type AgreedCall,
  agreeing,
  callsFrom,
  entryOf,
  isSteady,
  type Lasting,
  steadyArguments,
  steadyPath,
} from "../write/agreed.js";
import { allowing, withoutStrays } from "./strays.js";

type Values = readonly (Json | undefined)[];

const GROUPS = ["anyOrder", "together"];

export const ANY_VALUE = { $absent: false };

const holdsFor = (values: Values, test: (value: Json | undefined) => boolean): boolean =>
  isSteady(values.filter(test).length, values.length);

/** Such a matcher is there to rule something out, as `never` is. */
export const rulesOut = (matcher: Json | undefined): boolean => /"\$(not":|absent":true)/.test(toJson(matcher ?? null));

/** A matcher that no longer holds gives way to the steady value, or else asks only that there be one. */
function amendedArguments(old: JsonObject, values: Values, fresh: JsonObject, isExact: boolean): JsonObject {
  const options = { exact: isExact, nullIsAbsent: true };
  const holdsAt = (key: string, matcher: Json): boolean =>
    holdsFor(values, (value) => matches(matcher, own(asObject(value), key), options));
  const entries = Object.entries(old).map(([key, matcher = null]): [string, Json | undefined] => {
    const seen = values.map((value) => own(asObject(value), key));
    const now = own(fresh, key);
    if (holdsAt(key, matcher)) return [key, matcher];
    if (seen.every((value) => value === undefined)) return [key, undefined];
    const isNested = isObject(matcher) && !isMatcher(matcher) && isObject(now) && !isMatcher(now);
    if (isNested) return [key, amendedArguments(matcher, seen, now, isExact)];
    if (rulesOut(matcher)) return [key, matcher];
    const varies = !agreeing(seen, (value) => value);
    return [key, now ?? (varies && holdsAt(key, ANY_VALUE) ? ANY_VALUE : matcher)];
  });
  const kept = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  const gone = Object.values(omit(old, Object.keys(kept)));
  const others = omit(fresh, Object.keys(old));
  // An argument that is gone has mostly been renamed.
  const renamed = Object.keys(others).flatMap((key) => {
    const matcher = gone.find((item = null) => holdsAt(key, item));
    return matcher === undefined ? [] : [[key, matcher]];
  });
  const takesOthers = isExact || renamed.length < gone.length;
  return { ...kept, ...(takesOthers ? others : {}), ...Object.fromEntries(renamed) };
}

function fits(entry: Json, { args: values }: AgreedCall): boolean {
  const { args = {} } = asObject(entry);
  const mode = matchModeOf(asObject(entry));
  return holdsFor(values, (value) => mismatchesInMode(args, value ?? {}, mode, { nullIsAbsent: true }).length === 0);
}

function amendedEntry(entry: Json, step: AgreedCall, lasting: Lasting): Json {
  if (!isObject(entry) || fits(entry, step)) return entry;
  const mode = matchModeOf(entry);
  const fresh = steadyArguments(step, lasting);
  const isWhole = isMatcher(entry.args) || (isMatcher(fresh) && !rulesOut(entry.args));
  if (mode === "schema" || isWhole) return { ...omit(entry, ["match"]), args: fresh };
  return { ...entry, args: amendedArguments(asObject(entry.args), step.args, fresh, mode === "exact") };
}

const toolsOf = (entry: Json): string[] => namesIn(isObject(entry) ? entry.tool : entry);

function mapEntries(calls: Json | undefined, change: (entry: Json) => Json): Json[] {
  return asList(calls).map((entry) => {
    const group = GROUPS.find((key) => own(asObject(entry), key));
    return group ? { [group]: mapEntries(asObject(entry)[group], change) } : change(entry);
  });
}

function take<T>(items: T[], ...tests: ((item: T) => boolean)[]): T | undefined {
  const index = tests.map((test) => items.findIndex(test)).find((found) => found >= 0);
  return index === undefined ? undefined : items.splice(index, 1)[0];
}

/** The same entries in the same groups, with other arguments, and with other tools where those take their places one for one. */
function inPlace(calls: Json | undefined, steps: AgreedCall[], lasting: Lasting): Json[] {
  const areUnmet: boolean[] = [];
  const amended = mapEntries(calls, (entry) => {
    const isOfTool = ({ tool }: AgreedCall): boolean => toolsOf(entry).includes(tool);
    const step = take(steps, (item) => isOfTool(item) && fits(entry, item), isOfTool);
    areUnmet.push(!step && !asObject(entry).optional);
    return step ? amendedEntry(entry, step, lasting) : entry;
  });
  if (areUnmet.filter(Boolean).length !== steps.length) return amended;
  return mapEntries(amended, (entry) => {
    const step = areUnmet.shift() && steps.shift();
    if (!step) return entry;
    return isObject(entry) ? amendedEntry({ ...entry, tool: step.tool }, step, lasting) : step.tool;
  });
}

/** The new path, with the entries that the case had for its tools. */
function withNewPath(calls: Json | undefined, path: readonly AgreedCall[][], lasting: Lasting): Json[] {
  const old: Json[] = [];
  mapEntries(calls, (entry) => old.push(entry));
  const entryFor = (step: AgreedCall): Json => {
    const isOfTool = (entry: Json): boolean => toolsOf(entry).includes(step.tool);
    const entry = take(old, (item) => isOfTool(item) && fits(item, step), isOfTool);
    return entry === undefined
      ? entryOf(step.tool, steadyArguments(step, lasting))
      : amendedEntry(entry, step, lasting);
  };
  const places = [...old];
  const written = callsFrom(path.map((turn) => turn.map(entryFor)));
  for (const entry of old.filter((item) => asObject(item).optional)) written.splice(places.indexOf(entry), 0, entry);
  return written;
}

function withFirstAndCounts(expect: JsonObject, trials: readonly (readonly Call[])[]): JsonObject {
  const first = agreeing(
    trials.map((calls) => calls[0]?.tool),
    (tool) => tool,
  )?.[0];
  const counts = Object.entries(asObject(expect.counts)).map(([tool, matcher = null]) => {
    const made = trials.map((calls) => calls.filter((call) => call.tool === tool).length);
    const holds = holdsFor(made, (times) => matches(matcher, times));
    return [tool, holds ? matcher : (agreeing(made, (times) => times)?.[0] ?? matcher)];
  });
  return {
    ...expect,
    ...(expect.first && first && !namesIn(expect.first).includes(first) ? { first } : {}),
    ...(expect.counts ? { counts: Object.fromEntries(counts) } : {}),
  };
}

function forSteadyCalls(expect: JsonObject, trials: readonly (readonly Call[])[], lasting: Lasting): JsonObject[] {
  const counted = withFirstAndCounts(expect, trials);
  const path = steadyPath(trials);
  if (!path) return [expect, counted];
  const { calls, first } = expect;
  const asWritten = (list: Json[]): Json =>
    calls !== undefined && toJson(asList(calls)) === toJson(list) ? calls : list;
  const dropped = ["anyOf", ...(first && path.length === 0 ? ["first"] : [])];
  return [
    expect,
    counted,
    ...(calls === undefined ? [] : [{ ...counted, calls: asWritten(inPlace(calls, path.flat(), lasting)) }]),
    { ...omit(counted, dropped), calls: withNewPath(calls, path, lasting) },
  ];
}

/** Expectations for these trials' calls, the least changed first. The caller grades them. */
export function amendments(expect: JsonObject, trials: readonly (readonly Call[])[], lasting: Lasting): JsonObject[] {
  const { steady, strays } = withoutStrays(trials);
  const asTheyAre = forSteadyCalls(expect, trials, lasting);
  if (strays.length === 0 || expect.calls === undefined) return asTheyAre;
  // An expected call that is now made only at times is a failure, and no stray.
  const expected: string[] = [];
  mapEntries(expect.calls, (entry) => expected.push(...(asObject(entry).optional ? [] : toolsOf(entry))));
  const timesIn = (names: readonly string[], tool: string): number => names.filter((name) => name === tool).length;
  const usual = steadyPath(steady)
    ?.flat()
    .map(({ tool }) => tool);
  if (
    !usual ||
    strays.some(({ tool }) => timesIn(expected, tool) > timesIn(usual, tool)) ||
    (usual.length === 0 && expected.length > 0)
  )
    return asTheyAre;
  return [
    ...asTheyAre,
    ...forSteadyCalls(expect, steady, lasting).map((item) => ({ ...item, calls: allowing(item.calls, strays) })),
  ];
}
