import { type Ignored, isIgnored } from "../../core/case.js";
import { groupBy, uniqueBy } from "../../core/collections.js";
import {
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  mapLeaves,
  omit,
  toJson,
  tryParseJson,
} from "../../core/json.js";
import { isSecretKey, isVolatileKey } from "../../core/keys.js";
import { isProse } from "../../core/prose.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import { findTool, type Tool } from "../../core/tool.js";
import type { Call, Exchange, ModelCall } from "../../core/trace.js";
import { ignoring } from "../../suite/defaults.js";
import { namesIn } from "../../suite/expectation.js";
import { needsLiteral } from "../../suite/matchers.js";
import { callsFrom, entryOf } from "./agreed.js";

const SECRET_VALUE =
  /\b(sk-[\w-]{12,}|[sr]k_(live|test)_\w{8,}|gh[pousr]_\w{16,}|github_pat_\w+|xox[a-z]-[\w-]+|AKIA[A-Z\d]{16}|AIza[\w-]{30,}|eyJ[\w-]+\.[\w-]+\.[\w-]*|Bearer [\w.~+/=-]{12,})|-----BEGIN[\s\S]*/g;
const VOLATILE_VALUE = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24,}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d.*)$/i;
const ANY_MASK = /\[masked(?::[^\]]*)?\]/g;
const LEFT_OUT = "[left out]";

/** A key whose value becomes undefined is dropped. */
const mapValues = (value: JsonObject, change: (item: Json) => Json | undefined): JsonObject =>
  Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, item === undefined ? item : change(item)])
      .filter(([, item]) => item !== undefined),
  );

/** Drops texts and keys at any depth. A list keeps a mark in place of an item, so that the others keep their places. */
function pruned(value: Json, drops: { text?(text: string): boolean; key?(key: string): boolean }): Json | undefined {
  if (typeof value === "string") return drops.text?.(value) ? undefined : value;
  if (Array.isArray(value)) return value.map((item) => (item === null ? null : (pruned(item, drops) ?? LEFT_OUT)));
  if (!isObject(value)) return value;
  const dropped = Object.keys(value).filter((key) => drops.key?.(key));
  return mapValues(omit(value, dropped), (item) => pruned(item, drops));
}

/** Drops what looks secret or volatile. A value that was `said` to the model is stable, whatever it looks like. */
const stable = (value: Json, said: string): Json | undefined =>
  pruned(value, {
    text: (text) =>
      text.search(SECRET_VALUE) >= 0 || text.includes(LEFT_OUT) || (VOLATILE_VALUE.test(text) && !said.includes(text)),
    key: (key) => isSecretKey(key) || isVolatileKey(key),
  });

export const scrubbed = <T>(value: T, secrets: Secrets): T =>
  mapLeaves(secrets.mask(value), (leaf) =>
    typeof leaf === "string" ? leaf.replace(SECRET_VALUE, LEFT_OUT).replace(ANY_MASK, LEFT_OUT) : leaf,
  );

/** Under `$literal` nothing can stand for an item that was left out, so its whole list goes. */
function withoutGaps(value: Json | undefined): Json | undefined {
  if (value === LEFT_OUT) return undefined;
  if (Array.isArray(value)) {
    const items = value.map(withoutGaps);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  return isObject(value) ? mapValues(value, withoutGaps) : value;
}

/** What matches just this data, even where it looks like a matcher, as a database query's `{$gt: 5}` does. */
function matcherFor(value: Json): Json {
  if (value === LEFT_OUT) return { $absent: false };
  if (Array.isArray(value)) return value.map(matcherFor);
  if (!isObject(value)) return value;
  return needsLiteral(value) ? { $literal: withoutGaps(value) } : mapValues(value, matcherFor);
}

/** The arguments as they may be written into a case. */
export const lastingArguments = (args: Json | undefined, said: string, secrets: Secrets): JsonObject =>
  asObject(matcherFor(stable(scrubbed(args ?? null, secrets), said) ?? null));

/** What a case is written from, besides the calls. */
export interface Writing {
  secrets: Secrets;
  tools?: readonly Tool[];
  ignored?: Ignored;
}

export const writingFor = ({ agent, shared, contracts }: Suite, secrets: Secrets): Writing => ({
  secrets,
  tools: agent.tools,
  // With every tool left out, a new case would expect nothing.
  ignored: ignoring(
    namesIn(shared.ignore).filter((name) => name !== "*"),
    contracts,
  ),
});

/** All that the user typed and the tools returned. */
export const heardIn = (prompts: readonly string[], calls: readonly Call[]): string =>
  [...prompts, ...calls.map(({ result = "" }) => asText(result) ?? toJson(result))].join("\n");

/** The arguments that a new case pins: ids, amounts, enums, dates and names, and never the model's own words. */
export function pinnedArguments(
  { tool, args }: Pick<ModelCall, "tool" | "args">,
  heard: string,
  { tools, secrets }: Writing,
): JsonObject {
  // Some fine-tuning files encode them twice.
  const decoded = typeof args === "string" ? tryParseJson(args) : args;
  const isFree = (text: string): boolean => isProse(text, heard, findTool(tools, tool));
  return lastingArguments(pruned(decoded ?? null, { text: isFree }), heard, secrets);
}

/** One turn's calls, as entries of `calls`. */
export function callsOfTurn(calls: readonly ModelCall[], heard: string, writing: Writing): Json[] {
  const steps = calls.filter((call) => !isIgnored(writing, call));
  return callsFrom([steps.map((call) => entryOf(call.tool, pinnedArguments(call, heard, writing)))]);
}

function answerOf({ status, error, result }: Call, { secrets }: Writing): JsonObject {
  if (status === "failed") return { error: { message: scrubbed(error, secrets) ?? "The tool failed." } };
  const parsed = typeof result === "string" && /^\s*[[{]/.test(result) ? (tryParseJson(result) ?? result) : result;
  // Ids and times stay: a mock gives the same ones in each trial, and the agent may need them.
  return { result: pruned(scrubbed(parsed ?? { ok: true }, secrets), { key: isSecretKey }) };
}

/** One rule for each set of arguments, or one for each time where the answer changed in between. */
function rulesFor(calls: readonly Call[], heard: string, writing: Writing): JsonObject[] {
  const asked = calls.map((call) => ({
    when: pinnedArguments(call, heard, writing),
    answer: answerOf(call, writing),
  }));
  const keysIn = ([{ when }]: [{ when: JsonObject }, ...unknown[]]): number => Object.keys(when).length;
  // A rule that asks for less would answer for one that asks for more.
  return [...groupBy(asked, ({ when }) => toJson(when)).values()]
    .sort((a, b) => keysIn(b) - keysIn(a))
    .flatMap((same) => {
      const lastChange = same.findLastIndex(({ answer }) => toJson(answer) !== toJson(same.at(-1)?.answer)) + 1;
      return same.slice(0, lastChange + 1).map(({ when, answer }, index) => ({
        when: keysIn(same) > 0 ? when : undefined,
        ...answer,
        times: index < lastChange ? 1 : undefined,
      }));
    });
}

/** Mocks that answer as these calls were answered. */
export function mocksFrom(calls: readonly Call[], heard: string, writing: Writing): JsonObject | undefined {
  const answered = calls.filter(({ status }) => status !== "unanswered");
  const mocks = [...groupBy(answered, ({ tool }) => tool)].map(([tool, own]) => {
    const [only, ...others] = uniqueBy(
      own.map((call) => answerOf(call, writing)),
      (answer) => toJson(answer),
    );
    return [tool, others.length === 0 ? only : rulesFor(own, heard, writing)];
  });
  return mocks.length > 0 ? Object.fromEntries(mocks) : undefined;
}

/** The calls of a run become the expectation, and their results the mocks. `prompts` has one text for each exchange. */
export function caseFromTrace(
  id: string,
  prompts: readonly string[],
  recorded: readonly Exchange[],
  writing: Writing,
): JsonObject {
  const all = recorded.flatMap(({ calls }) => calls);
  const heard = heardIn(prompts, all);
  const turnsIn = (calls: readonly Call[]): Call[][] => [...groupBy(calls, ({ turn }) => turn).values()];
  const [first, ...later] = recorded.map(({ calls }, index) => ({
    prompt: scrubbed(prompts[index], writing.secrets),
    expect: { calls: turnsIn(calls).flatMap((turn) => callsOfTurn(turn, heard, writing)) },
  }));
  // A log that ends at a call does not tell what came next.
  const last = recorded.at(-1);
  const idle = turnsIn(all).filter((turn) => turn.every((call) => isIgnored(writing, call))).length;
  const endsAtCall = last?.calls.at(-1)?.status === "unanswered" && last.turns > idle;
  return {
    id,
    prompt: first?.prompt,
    turns: endsAtCall ? last.turns - idle : undefined,
    mocks: mocksFrom(all, heard, writing),
    expect: first?.expect,
    then: later.length > 0 ? later : undefined,
  };
}
