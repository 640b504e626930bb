// What the suite says once for all of its cases.
import { type Case, expectationsOf } from "../core/case.js";
import { asList, asObject, type Json, type JsonObject, objectsIn, omit } from "../core/json.js";
import { toolsNamedBy } from "../core/named-tools.js";
import { bansOn } from "../grade/bans.js";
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

/** A tool counts after all where it writes, where another requires it, and in a case that names it. */
export function ignoredIn(testCase: Case, listed: readonly string[] = []): string[] | undefined {
  if (listed.length === 0) return undefined;
  const { expects, forbids } = toolsNamedBy(
    testCase,
    listed.map((name) => ({ name })),
  );
  const bound = [...testCase.contracts].flatMap(([tool, { writes, requires }]) =>
    writes || requires.length > 0 ? [tool, ...requires] : [],
  );
  const isBanned = (tool: string): boolean =>
    expectationsOf(testCase).some((expect) => bansOn(expect, tool).length > 0);
  const ignored = listed.filter((tool) => ![...expects, ...forbids, ...bound].includes(tool) && !isBanned(tool));
  return ignored.length > 0 ? ignored.sort() : undefined;
}
