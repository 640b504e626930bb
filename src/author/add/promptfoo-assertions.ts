// The assertions of one promptfoo test, as one expectation.
import { unique } from "../../core/collections.js";
import {
  asList,
  asNumber,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  omit,
  toJson,
} from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import { lastingArguments } from "../write/from-trace.js";

export const IS_TEMPLATE = /\{\{|\{%/;

// Every case checks a call against its tool's schema.
const ALWAYS_CHECKED = /^is-valid-(openai-)?(tools|function)-call$/;
const NAMES_FIRST_CALL = /^output\[0\]\.function\.name ===? (["'])([\w.-]+)\1;?$/;
const NAMES_ARGUMENT = /^JSON\.parse\(output\[0\]\.function\.arguments\)\.(\w+) ===? (["'])([^"'\\]*)\2;?$/;

/** Is told of each thing that is not carried over. */
export type Lose = (what: string) => void;

interface Wanted {
  tool: string;
  args?: Json;
  isExact?: boolean;
}

/** What one assertion asks for. */
interface Demand {
  calls?: Wanted[];
  isOrdered?: boolean;
  /** No other call may be made. */
  isClosed?: boolean;
  never?: string[];
  first?: string;
  /** Of the first call, which another assertion has to name. */
  firstArgs?: JsonObject;
  counts?: JsonObject;
}

const nameIn = (matcher: Json): string => String(isObject(matcher) ? (matcher.pattern ?? matcher.name ?? "") : matcher);

/** Undefined if one of them is a pattern, which `calls` does not take. */
function callsNamed(matchers: Json | undefined): Wanted[] | undefined {
  const tools = asList(matchers).map((matcher) => nameIn(matcher).trim());
  return tools.length > 0 && tools.every((tool) => /^[\w.:/-]+$/.test(tool))
    ? tools.map((tool) => ({ tool }))
    : undefined;
}

function toolUsed({ value }: JsonObject): Demand | undefined {
  const least = asNumber(asObject(value).min) ?? 1;
  const most = asNumber(asObject(value).max);
  const calls = callsNamed(value);
  const [only] = calls ?? [];
  if (!only || (least === 1 && most === undefined)) return calls && { calls };
  const range = most === undefined ? { $gte: least } : { $gte: least, $lte: most };
  return { counts: { [only.tool]: least === most ? least : range } };
}

function toolNotUsed({ value }: JsonObject): Demand | undefined {
  const { min = 1, max } = asObject(value);
  const never = asList(value).map(nameIn);
  return min === 1 && max === undefined && never.every((name) => /^[\w.:/*-]+$/.test(name)) ? { never } : undefined;
}

function toolSequence({ value }: JsonObject): Demand | undefined {
  const calls = callsNamed(isObject(value) ? value.steps : value);
  return calls && { calls, isOrdered: true, isClosed: asObject(value).mode === "exact" };
}

function toolArguments({ value }: JsonObject): Demand | undefined {
  const { args = asObject(value).arguments, mode, ignore, defaults } = asObject(value);
  const [call] = callsNamed(value) ?? [];
  const ignored = asList(ignore).map(String);
  const isExact = mode === "exact";
  // `exact` has no way to allow a few further keys.
  const isTooFine = (isExact && (ignored.length > 0 || defaults !== undefined)) || /[*?]/.test(ignored.join());
  return call && isObject(args) && !isTooFine
    ? { calls: [{ ...call, args: omit(args, ignored), isExact }] }
    : undefined;
}

function toolCallF1({ value, threshold = 1 }: JsonObject): Demand | undefined {
  const calls = callsNamed(asText(value)?.split(",") ?? value);
  return calls && threshold === 1 ? { calls, isClosed: true } : undefined;
}

/** The two lines of code that promptfoo's manual teaches. */
function firstCall({ value }: JsonObject): Demand | undefined {
  const tool = NAMES_FIRST_CALL.exec(String(value).trim())?.[2];
  if (tool) return { calls: [{ tool }], first: tool };
  const [, key, , text] = NAMES_ARGUMENT.exec(String(value).trim()) ?? [];
  return key ? { firstArgs: { [key]: text } } : undefined;
}

const READERS = new Map([
  ["trajectory:tool-used", toolUsed],
  ["not-trajectory:tool-used", toolNotUsed],
  ["trajectory:tool-sequence", toolSequence],
  ["trajectory:tool-args-match", toolArguments],
  ["tool-call-f1", toolCallF1],
  ["javascript", firstCall],
]);

function demandsIn(assertions: readonly JsonObject[], lose: Lose): Demand[] {
  return assertions.flatMap((assertion) => {
    const { type = "$ref", value = null, weight, threshold, transform } = assertion;
    if (type === "assert-set" && threshold === undefined) return demandsIn(objectsIn(assertion.assert), lose);
    if (ALWAYS_CHECKED.test(String(type))) return [];
    const read = READERS.get(String(type));
    // An assertion with no weight cannot fail its test.
    const isPlain =
      weight !== 0 &&
      transform === undefined &&
      !IS_TEMPLATE.test(toJson(value)) &&
      !String(asText(value)).startsWith("file://");
    const demand = isPlain ? read?.(assertion) : undefined;
    if (!demand) lose(`the assertion ${type}${read && type !== "javascript" ? ` of ${toJson(value)}` : ""}`);
    return demand ?? [];
  });
}

function withFirstArguments(demands: readonly Demand[], lose: Lose): Demand[] {
  const others = demands.filter(({ firstArgs }) => !firstArgs);
  if (others.length === demands.length) return others;
  const tool = demands.find(({ first }) => first)?.first;
  const args = Object.fromEntries(demands.flatMap(({ firstArgs }) => Object.entries(firstArgs ?? {})));
  if (!tool) lose("an assertion on the arguments of a call that none names");
  return tool ? [...others, { calls: [{ tool, args }] }] : others;
}

/** Several assertions may speak of one call. The one with the order leads, and no call can be added to that. */
function callsOf(demands: readonly Demand[], lose: Lose): Wanted[] {
  const ordered = demands.find(({ isOrdered }) => isOrdered);
  const calls = [...(ordered?.calls ?? [])];
  for (const demand of demands.filter((other) => other !== ordered)) {
    if (demand.isOrdered) lose("a second trajectory:tool-sequence");
    for (const call of demand.calls ?? []) {
      const index = calls.findIndex(({ tool, args }) => tool === call.tool && !(args && call.args));
      if (index >= 0) calls[index] = { ...calls[index], ...call };
      else if (ordered) lose(`a call of ${call.tool} outside its test's sequence`);
      else calls.push(call);
    }
  }
  return calls;
}

/** Undefined if no assertion says anything of calls. */
export function expectationOf(assertions: readonly JsonObject[], secrets: Secrets, lose: Lose): JsonObject | undefined {
  const demands = withFirstArguments(demandsIn(assertions, lose), lose);
  if (demands.length === 0) return undefined;
  const calls = callsOf(demands, lose).map(({ tool, args, isExact }) => {
    const kept = lastingArguments(args, toJson(args ?? ""), secrets);
    const isWhole = Object.keys(kept).length === Object.keys(asObject(args)).length;
    if (!isWhole) lose(`an argument of ${tool} that looks secret or varies by itself`);
    return args ? { tool, args: kept, match: isExact && isWhole ? "exact" : undefined } : tool;
  });
  const isClosed = demands.some((demand) => demand.isClosed);
  const [inOrder, inAnyOrder] = isClosed ? [undefined, "any"] : ["subsequence", "set"];
  const never = unique(demands.flatMap((demand) => demand.never ?? []));
  const counts = Object.fromEntries(demands.flatMap((demand) => Object.entries(demand.counts ?? {})));
  return {
    ...(calls.length > 0 && { calls, order: demands.some(({ isOrdered }) => isOrdered) ? inOrder : inAnyOrder }),
    first: demands.find(({ first }) => first)?.first,
    never: never.length > 0 ? never : undefined,
    counts: Object.keys(counts).length > 0 ? counts : undefined,
  };
}
