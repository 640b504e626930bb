// What the suite says once for all of its cases.
import type { Expectation } from "../core/case.js";
import { bansIn, type Case, type Contracts, expectationsOf, type Ignored, isAmong } from "../core/case.js";
import { unique } from "../core/collections.js";
import { asList, asObject, type Json, type JsonObject, objectsIn, omit } from "../core/json.js";
import { toolsNamedBy } from "../core/named-tools.js";
import { namesIn, readExpectation } from "./expectation.js";
import { checkNotMisspelt, type Scope } from "./scope.js";

/** So that a mistake is shown where it was made, and not in each case. */
export const checkDefaults = ({ expect }: JsonObject, scope: Scope): void =>
  void readExpectation({ calls: [], ...asObject(expect) }, ["expect"], scope);

export const readIgnore = (written: Json, scope: Scope): string[] =>
  namesIn(written).map((name, index) => checkNotMisspelt(name, "ignores", [index], scope));

/** The case as if it had each default that it does not set. `critical` is settled elsewhere. */
export function withDefaults(source: JsonObject, defaults: JsonObject | undefined): JsonObject {
  if (!defaults) return source;
  // Such a case has no conversation for the others to apply to.
  if (source.invoke) return { tags: defaults.tags, ...source };
  const filled = (expect: Json | undefined): JsonObject => ({ ...asObject(defaults.expect), ...asObject(expect) });
  return {
    ...omit(defaults, ["critical"]),
    ...source,
    expect: filled(source.expect),
    then: source.then && objectsIn(asList(source.then)).map((turn) => ({ ...turn, expect: filled(turn.expect) })),
  };
}

/** A tool counts after all where it writes, has a part in a `requires`, or is among the `named`. */
export function ignoring(listed: readonly string[], contracts: Contracts, named: string[] = []): Ignored | undefined {
  const bound = [...contracts].flatMap(([tool, { writes, requires }]) =>
    writes || requires.length > 0 ? [tool, ...requires] : [],
  );
  const counted = unique([...named, ...bound]).sort();
  const tools = listed.filter((name) => !counted.includes(name)).sort();
  const except = counted.filter((name) => name.includes("*") || isAmong(tools, name));
  return tools.length > 0 ? { tools, except } : undefined;
}

export function ignoredIn(testCase: Case, listed: readonly string[] = []): Ignored | undefined {
  if (listed.length === 0) return undefined;
  const { expects, forbids } = toolsNamedBy(testCase, undefined);
  const banned = bansIn(testCase).flatMap(({ tools }) => tools);
  // A case that expects no call could otherwise never fail.
  const expectsNone = expectationsOf(testCase).some(({ slots }) => slots?.length === 0);
  const names = expectsNone ? listed.filter((name) => name !== "*") : listed;
  return ignoring(names, testCase.contracts, [...expects, ...forbids, ...banned]);
}

/** An expectation that forbids what the suite does, besides what it forbids itself. */
export function withNever(expect: Expectation, ofSuite: readonly Expectation[] = []): Expectation {
  const all = [expect, ...ofSuite];
  const never = unique(all.flatMap((part) => part.never ?? []));
  const bans = all.flatMap((part) => part.bans ?? []);
  return { ...expect, ...(never.length > 0 && { never }), ...(bans.length > 0 && { bans }) };
}
