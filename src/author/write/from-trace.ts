import { groupBy } from "../../core/collections.js";
import { asObject, isObject, type Json, type JsonObject, mapLeaves, toJson, tryParseJson } from "../../core/json.js";
import { isSecretKey, isVolatileKey } from "../../core/keys.js";
import type { Secrets } from "../../core/secrets.js";
import type { Call, Exchange, ModelCall } from "../../core/trace.js";
import { needsLiteral } from "../../suite/matchers.js";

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

/** Drops what looks secret or volatile. A value that the user typed is stable, whatever it looks like. */
function stable(value: Json | undefined, said: string): Json | undefined {
  if (typeof value === "string")
    return value.search(SECRET_VALUE) >= 0 ||
      value.includes(LEFT_OUT) ||
      (VOLATILE_VALUE.test(value) && !said.includes(value))
      ? undefined
      : value;
  if (Array.isArray(value)) return value.map((item) => (item === null ? null : (stable(item, said) ?? LEFT_OUT)));
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !isSecretKey(key) && !isVolatileKey(key));
  return mapValues(Object.fromEntries(kept), (item) => stable(item, said));
}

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

/** The arguments as they may be written into a case. `said` is what the user typed. */
export const lastingArguments = (args: Json | undefined, said: string, secrets: Secrets): JsonObject =>
  asObject(matcherFor(stable(scrubbed(args, secrets), said) ?? null));

function entryOf({ tool, args }: ModelCall, said: string, secrets: Secrets): Json {
  const kept = lastingArguments(args, said, secrets);
  return Object.keys(kept).length > 0 ? { tool, args: kept } : tool;
}

/** One turn's calls, as entries of `calls`. */
export function callsOfTurn(calls: readonly ModelCall[], said: string, secrets: Secrets): Json[] {
  const entries = calls.map((call) => entryOf(call, said, secrets));
  return entries.length > 1 ? [{ anyOrder: entries }] : entries;
}

/** The calls of a run become the expectation, and their results the mocks. `prompts` has one text for each exchange. */
export function caseFromTrace(
  id: string,
  prompts: readonly string[],
  recorded: readonly Exchange[],
  secrets: Secrets,
): JsonObject {
  const scrub = <T>(value: T): T => scrubbed(value, secrets);
  const parsed = (result: Json | undefined): Json | undefined =>
    typeof result === "string" && /^\s*[[{]/.test(result) ? (tryParseJson(result) ?? result) : result;
  const said = prompts.join("\n");
  const expectOf = ({ calls }: Exchange): JsonObject => ({
    calls: [...groupBy(calls, (call) => call.turn).values()].flatMap((group) => callsOfTurn(group, said, secrets)),
  });
  const answerOf = ({ status, error, result }: Call): JsonObject => {
    const answer = scrub(parsed(result));
    return status === "failed"
      ? { error: { message: scrub(error) ?? "The tool failed." } }
      : { result: (typeof answer === "object" ? stable(answer, said) : answer) ?? { ok: true } };
  };
  const mocks = [
    ...groupBy(
      recorded.flatMap(({ calls }) => calls),
      (call) => call.tool,
    ),
  ].map(([tool, calls]) => {
    const answers = calls.map(answerOf);
    if (new Set(answers.map((answer) => toJson(answer))).size === 1) return [tool, answers[0]];
    return [
      tool,
      calls.map((call, index) => ({ when: asObject(entryOf(call, said, secrets)).args, ...answers[index], times: 1 })),
    ];
  });
  const [first, ...later] = recorded.map((exchange, index) => ({
    prompt: scrub(prompts[index]),
    expect: expectOf(exchange),
  }));
  return {
    id,
    prompt: first?.prompt,
    mocks: mocks.length > 0 ? Object.fromEntries(mocks) : undefined,
    expect: first?.expect,
    then: later.length > 0 ? later : undefined,
  };
}
