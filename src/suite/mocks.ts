import type { Contract, Contracts, Language, MockRule } from "../core/case.js";
import { DataError, type Pointer } from "../core/errors.js";
import { asList, asNumber, asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../core/json.js";
import { suggest } from "../core/text.js";
import { findTool } from "../core/tool.js";
import { checkArguments, matchModeOf, namesIn } from "./expectation.js";
import { checkNotMisspelt, checkToolName, type Scope } from "./scope.js";

function readRule(source: JsonObject, tool: string, path: Pointer, scope: Scope): MockRule {
  const { when, result, error, sets } = source;
  if (result !== undefined && error !== undefined)
    throw new DataError(`gives ${tool} both a result and an error.`, "Make them two entries of a list.", path);
  const match = matchModeOf(source);
  checkArguments(when, match, tool, [...path, "when"], scope);
  const failure = isObject(error) ? error : { message: error };
  return {
    when,
    match,
    times: asNumber(source.times),
    sets: isObject(sets) ? sets : undefined,
    result,
    error:
      error === undefined
        ? undefined
        : { status: asNumber(failure.status), message: asText(failure.message) ?? "The tool failed." },
  };
}

/** Mocks as they are written, with each rule changed. `path` leads to the rule from `mocks`. */
export function mapRules(
  mocks: Json | undefined,
  change: (rule: JsonObject, tool: string, path: Pointer) => Json,
): JsonObject {
  const changed = (rule: Json, tool: string, path: Pointer): Json => {
    if (Array.isArray(rule)) return rule.map((item, index) => changed(item, tool, [...path, index]));
    return isObject(rule) ? change(rule, tool, path) : rule;
  };
  const entries = Object.entries(asObject(mocks)).map(([tool, rules = null]) => [tool, changed(rules, tool, [tool])]);
  return Object.fromEntries(entries);
}

export function readMocks(source: Json | undefined, scope: Scope): Map<string, MockRule[]> {
  return new Map(
    Object.entries(asObject(source)).map(([tool, rules]) => [
      checkNotMisspelt(tool, "mocks", ["mocks", tool], scope),
      objectsIn(asList(rules)).map((rule, index) => readRule(rule, tool, ["mocks", tool, index], scope)),
    ]),
  );
}

function readLanguages(written: JsonObject, tool: string, { tools }: Scope): Contract["languages"] {
  const declared = Object.keys(asObject(findTool(tools, tool)?.parameters?.properties));
  const stray = Object.keys(written).find((argument) => declared.length > 0 && !declared.includes(argument));
  if (stray !== undefined)
    throw new DataError(`gives a language for ${stray}, which ${tool} does not take.`, suggest(stray, declared), [
      "contracts",
      tool,
      "language",
      stray,
    ]);
  return new Map(Object.entries(written).map(([argument, name]) => [argument, String(name).toLowerCase() as Language]));
}

export function readContracts(source: Json | undefined, scope: Scope): Contracts {
  return new Map(
    Object.entries(asObject(source)).map(([tool, written]): [string, Contract] => {
      const { writes, requires, was, language } = asObject(written);
      const path = ["contracts", tool];
      checkNotMisspelt(tool, "has a contract for", path, scope);
      const needed = namesIn(requires).map((name) =>
        checkToolName(name, `makes ${tool} require`, [...path, "requires"], scope),
      );
      const languages = language === undefined ? undefined : readLanguages(asObject(language), tool, scope);
      const declared = typeof writes === "boolean" ? writes : undefined;
      return [tool, { writes: declared, requires: needed, was: asText(was), languages }];
    }),
  );
}
