import type { Ban, Check, Expectation, MatchMode, Order, Slot } from "../core/case.js";
import { atPath, DataError, type Pointer } from "../core/errors.js";
import {
  asList,
  asNumber,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  toJson,
} from "../core/json.js";
import { suggest } from "../core/text.js";
import { findTool } from "../core/tool.js";
import { compileSchema } from "../grade/schema.js";
import { checkMatchers } from "./matchers.js";
import { checkNotMisspelt, checkToolName, SchemaView, type Scope } from "./scope.js";

export const namesIn = (value: Json | undefined): string[] => asList(value).map(String);

export const matchModeOf = (source: JsonObject): MatchMode =>
  (asText(source.match)?.toLowerCase() as MatchMode) ?? "partial";

/** Checks the `args` of an expected call or the `when` of a mock. */
export function checkArguments(
  args: Json | undefined,
  mode: MatchMode,
  tool: string | undefined,
  path: Pointer,
  scope: Scope,
): void {
  if (args === undefined) return;
  if (mode === "schema") atPath(path, () => compileSchema(asObject(args)));
  else checkMatchers(args, path, scope, SchemaView.of(findTool(scope.tools, tool ?? "")?.parameters));
}

function readSlots(calls: Json, at: Pointer, scope: Scope): Slot[] {
  let groups = 0;
  const read = (written: Json, path: Pointer, stage: number, together?: number): Slot[] => {
    const entry = isObject(written) ? written : { tool: written };
    const group = ["anyOrder", "together"].find((key) => key in entry);
    if (group) {
      if (Object.keys(entry).length > 1)
        throw new DataError(`has other keys beside ${group}.`, "Put them on the calls inside the group.", path);
      const turn = together ?? (group === "together" ? groups++ : undefined);
      return asList(entry[group]).flatMap((item, index) => read(item, [...path, group, index], stage, turn));
    }
    if (entry.tool === undefined) throw new DataError("expects a call with no tool.", "Add tool: NAME.", path);
    const tools = namesIn(entry.tool).map((name) => checkToolName(name, "expects", [...path, "tool"], scope));
    const match = matchModeOf(entry);
    checkArguments(entry.args, match, tools[0], [...path, "args"], scope);
    checkMatchers(entry.result, [...path, "result"], scope);
    const args = entry.args ?? (match === "exact" ? {} : undefined);
    return [{ tools, args, match, optional: entry.optional === true, result: entry.result, stage, together }];
  };
  return asList(calls).flatMap((entry, index) => read(entry, [...at, index], index));
}

function readNever(written: Json | undefined, at: Pointer, scope: Scope): Pick<Expectation, "never" | "bans"> {
  const entries = asList(written).map((item, index) => {
    const entry = isObject(item) ? item : { tool: item };
    const path = [...at, index];
    const tools = namesIn(entry.tool).map((name) => checkNotMisspelt(name, "forbids", path, scope));
    const match = matchModeOf(entry);
    checkArguments(entry.args, match, tools[0], [...path, "args"], scope);
    // Nothing would ever rule on it in time to keep the call from running.
    if (toJson(entry.args ?? null).includes('"$judge"'))
      throw new DataError("has $judge under never.", "Use a rule such as $regex, or the judge key.", path);
    return { tools, args: entry.args, match };
  });
  const never = entries.flatMap(({ tools, args }) => (args === undefined ? tools : []));
  const bans = entries.filter((entry): entry is Ban => entry.args !== undefined);
  return {
    never: written && (never.length > 0 || bans.length === 0) ? never : undefined,
    bans: bans.length > 0 ? bans : undefined,
  };
}

/** The suite's own `never`, as one expectation for each entry. */
export function readNeverOfSuite(written: Json | undefined, scope: Scope): Expectation[] {
  const { never = [], bans = [] } = readNever(written, [], scope);
  return [...never.map((tool) => ({ never: [tool] })), ...bans.map((ban) => ({ bans: [ban] }))];
}

function readChecks(written: Json, path: Pointer, { checks }: Scope): Check[] {
  if (!checks)
    throw new DataError("has a check, and there is no module of them.", "Add checks: FILE to the suite.", path);
  const asked = asList(written).flatMap((item): [string, Json?][] =>
    isObject(item) ? Object.entries(item) : [[String(item)]],
  );
  return asked.map(([name, args]) => {
    if (checks.names && !checks.names.includes(name))
      throw new DataError(
        `has the check ${name}, which ${checks.file} does not export.`,
        suggest(name, checks.names),
        path,
      );
    return { name, args, code: checks.code };
  });
}

const asserts = (source: JsonObject): boolean =>
  Object.entries(source).some(([key, value]) => {
    if (key === "order" || key === "failedAttempts") return false;
    return !["never", "counts", "state", "check"].includes(key) || Object.keys(value ?? {}).length > 0;
  });

export function readExpectation(source: JsonObject, path: Pointer, scope: Scope): Expectation {
  if (!asserts(source))
    throw new DataError("has no expectation.", "Add one, such as calls: [TOOL], or calls: [] for no call.", path);
  for (const key of ["reply", "state", "result", "error"]) checkMatchers(source[key], [...path, key], scope);
  const counts = Object.entries(asObject(source.counts)).map(([tool, matcher = null]): [string, Json] => {
    const here = [...path, "counts", tool];
    checkMatchers(matcher, here, scope, SchemaView.of({ type: "integer" }));
    return [
      matcher === 0 ? checkNotMisspelt(tool, "forbids", here, scope) : checkToolName(tool, "counts", here, scope),
      matcher,
    ];
  });
  const { calls, never, first, anyOf } = source;
  const expectation: Expectation = {
    slots: calls === undefined ? undefined : readSlots(calls, [...path, "calls"], scope),
    order: asText(source.order)?.toLowerCase() as Order | undefined,
    ...readNever(never, [...path, "never"], scope),
    first: first ? namesIn(first).map((name) => checkToolName(name, "expects", [...path, "first"], scope)) : undefined,
    counts: counts.length > 0 ? counts : undefined,
    failedAttempts: asNumber(source.failedAttempts),
    reply: typeof source.reply === "number" ? String(source.reply) : source.reply,
    state: source.state,
    judge: Array.isArray(source.judge) ? namesIn(source.judge) : asText(source.judge),
    checks:
      source.check && Object.keys(source.check).length > 0
        ? readChecks(source.check, [...path, "check"], scope)
        : undefined,
    result: source.result,
    error: source.error,
    anyOf: anyOf
      ? objectsIn(anyOf).map((item, index) => readExpectation(item, [...path, "anyOf", index], scope))
      : undefined,
  };
  // An alternative inherits the keys that it does not set, so unset ones must be absent.
  return Object.fromEntries(Object.entries(expectation).filter(([, value]) => value !== undefined));
}
