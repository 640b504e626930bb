// A parameter that was renamed, carried through everything in a suite that names it.

import { cached, groupBy, groupsBySize } from "../../core/collections.js";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  own,
  toJson,
  tryParseJson,
} from "../../core/json.js";
import type { Names } from "../../core/rename.js";
import { findTool, type Tool } from "../../core/tool.js";
import type { Call } from "../../core/trace.js";
import { isMatcher, matches } from "../../grade/match.js";
import { matchModeOf } from "../../suite/expectation.js";
import { mapRules } from "../../suite/mocks.js";
import { SchemaView } from "../../suite/scope.js";

/** A key that the schema does not have, with the mapping that holds it. */
interface Stray {
  key: string;
  holder: JsonObject;
  view: SchemaView;
  /** What the agent's calls have in the holder's place. */
  seen: JsonObject[];
}

type Rename = (stray: Stray) => string | undefined;

const SAME_PLACE = ["$unordered", "$optional", "$not", "$literal"];
/** Where the suite's keys and the vendors' messages keep a call's arguments. */
const ARGUMENTS = ["args", "arguments", "input"];

const mapEntries = (object: JsonObject, change: (key: string, value: Json) => [string, Json]): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value = null]) => change(key, value)));

function inArguments(value: Json, view: SchemaView, seen: readonly Json[], rename: Rename): Json {
  if (!view.isKnown) return value;
  if (Array.isArray(value)) return value.map((item) => inArguments(item, view.at(0), seen.flatMap(asList), rename));
  if (!isObject(value)) return value;
  const here = (item: Json): Json => inArguments(item, view, seen, rename);
  if (isMatcher(value))
    return mapEntries(value, (key, operand) => {
      if (key === "$oneOf") return [key, asList(operand).map(here)];
      return [key, SAME_PLACE.includes(key) ? here(operand) : operand];
    });
  const objects = seen.filter(isObject);
  return mapEntries(value, (key, item) => {
    const name = view.at(key).isKnown ? key : (rename({ key, holder: value, view, seen: objects }) ?? key);
    return [
      name,
      inArguments(
        item,
        view.at(name),
        objects.flatMap((object) => [own(object, name) ?? null]),
        rename,
      ),
    ];
  });
}

/** Goes through a case or a suite's keys, to the arguments of every call and the `when` of every mock. */
function throughout(source: Json, tools: readonly Tool[], calls: ReadonlyMap<string, Call[]>, rename: Rename): Json {
  const ofTool = (tool: string, args: Json): Json => {
    const parsed = (typeof args === "string" && tryParseJson(args)) || args;
    const seen = calls.get(tool)?.map((call) => call.args ?? null) ?? [];
    const now = inArguments(parsed, SchemaView.of(findTool(tools, tool)?.parameters), seen, rename);
    if (toJson(now) === toJson(parsed)) return args;
    return parsed === args ? now : toJson(now);
  };
  const ofRule = (rule: JsonObject, tool: string): Json =>
    rule.when && matchModeOf(rule) !== "schema" ? { ...rule, when: ofTool(tool, rule.when) } : rule;
  const visit = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(visit);
    if (!isObject(value)) return value;
    const [tool, ...others] = asList(value.tool ?? value.name).map(asText);
    const isCall = tool !== undefined && others.length === 0 && matchModeOf(value) !== "schema";
    return mapEntries(value, (key, item) => {
      if (key === "mocks") return [key, mapRules(item, ofRule)];
      if (isCall && ARGUMENTS.includes(key)) return [key, ofTool(tool, item)];
      return [key, key === "tools" || key === "result" ? item : visit(item)];
    });
  };
  return visit(source);
}

const isFree = ({ holder, view }: Stray, name: string): boolean =>
  view.at(name).isKnown && !Object.hasOwn(holder, name);

/** A parameter that is gone has a new name if the agent now gives its values under that name. */
export function findRenames(sources: readonly JsonObject[], tools: readonly Tool[], made: readonly Call[]): Names {
  const votes = new Map<string, string[]>();
  const vote: Rename = (stray) => {
    const matcher = stray.holder[stray.key] ?? null;
    const fitting = stray.seen.flatMap((object) =>
      Object.keys(object).filter((name) => isFree(stray, name) && matches(matcher, object[name])),
    );
    cached(votes, stray.key, () => []).push(...new Set(fitting));
    return undefined;
  };
  throughout(
    [...sources],
    tools,
    groupBy(made, ({ tool }) => tool),
    vote,
  );
  return new Map(
    [...votes].flatMap(([old, names]) => {
      const [first, second = []] = groupsBySize(names, String);
      return first && first.length > second.length ? [[old, first[0]] as const] : [];
    }),
  );
}

export const withRenames = (source: JsonObject, tools: readonly Tool[], names: Names): JsonObject =>
  asObject(
    throughout(source, tools, new Map(), (stray) => {
      const name = names.get(stray.key);
      return name !== undefined && isFree(stray, name) ? name : undefined;
    }),
  );
