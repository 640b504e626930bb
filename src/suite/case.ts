import {
  branchesOf,
  type Case,
  type Contracts,
  type Expectation,
  type MockRule,
  type ScriptedTurn,
} from "../core/case.js";
import { withFields } from "../core/collections.js";
import { atPath, DataError, type Pointer, type Where } from "../core/errors.js";
import { asList, asNumber, asObject, isObject, type Json, type JsonObject, objectsIn } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import type { Tool } from "../core/tool.js";
import type { Message } from "../core/trace.js";
import { readMessages } from "../logs/messages/read.js";
import { readArguments } from "../wire/common.js";
import { checksOf } from "./checks.js";
import { ignoredIn, withDefaults, withNever } from "./defaults.js";
import { namesIn, readExpectation, readNeverOfSuite } from "./expectation.js";
import { readMocks } from "./mocks.js";
import { type ChecksModule, checkToolName, type Scope } from "./scope.js";

/** What the suite around a case gives it. */
export interface Surroundings {
  contracts: Contracts;
  mocks: ReadonlyMap<string, MockRule[]>;
  criticalByDefault: boolean;
  formats?: Case["formats"];
  defaults?: JsonObject;
  ignore?: string[];
  never?: Expectation[];
  checks?: ChecksModule;
  /** Recorded runs are found by id, so their cases need no prompt. */
  needsPrompt: boolean;
}

export interface WrittenCase {
  source: JsonObject;
  tools?: Tool[];
  instructions?: string;
  filled?: Case["filled"];
  where?: Where;
}

export const criticalByDefault = (cases: readonly WrittenCase[], defaults?: Json): boolean =>
  (asObject(defaults).critical ?? cases.every(({ source }) => source.critical === undefined)) === true;

const asTyped = (value: Json | undefined, path: Pointer, scope: Scope): string =>
  (typeof value === "number" ? scope.typed?.(path) : undefined) ?? String(value);

function readOpenings(source: JsonObject, needsPrompt: boolean, scope: Scope): Message[][] {
  const { prompt, messages } = source;
  if (prompt !== undefined && messages)
    throw new DataError("has both a prompt and messages.", "Make the prompt the last message.", ["prompt"]);
  if (messages) return [atPath(["messages"], () => readMessages(asList(messages)))];
  if (prompt !== undefined)
    return asList(prompt).map((text, index) => [{ role: "user", text: asTyped(text, ["prompt", index], scope) }]);
  if (source.script) return [[{ role: "user", text: "Go ahead." }]];
  if (needsPrompt && !source.invoke) throw new DataError("has no prompt.", "Add prompt: TEXT, or messages.");
  return [[]];
}

function testsFirstMove(source: JsonObject, expect: Expectation, contracts: Contracts): boolean {
  const written = asObject(source.expect);
  const { slots } = expect;
  if (source.mocks || source.then || source.script || !slots || slots.length > 1 || Object.keys(written).length > 1)
    return false;
  const isGroup = objectsIn(asList(written.calls)).some((entry) => entry.tool === undefined);
  const requires = (tool: string): boolean => (contracts.get(tool)?.requires.length ?? 0) > 0;
  return !isGroup && slots.every((slot) => slot.result === undefined && !slot.tools.some(requires));
}

function readScript(script: Json): ScriptedTurn[] {
  return asList(script).map((turn, index) => {
    const parts = objectsIn(asList(turn));
    if (parts.length === 0 || parts.some(({ tool, reply }) => tool === undefined && reply === undefined))
      throw new DataError("has an empty turn in its script.", "Write {tool, args}, a list of those, or {reply}.", [
        "script",
        index,
      ]);
    const calls = parts.flatMap(({ tool, args }) =>
      tool === undefined ? [] : { tool: String(tool), ...readArguments(args) },
    );
    return { text: parts.map(({ reply }) => reply ?? "").join(""), calls };
  });
}

function readInvoke(source: JsonObject, expect: Expectation, scope: Scope): Case["invoke"] {
  const isAboutOutput = (key: string): boolean => key === "result" || key === "error";
  if (!source.invoke) {
    if (branchesOf(expect).flatMap(Object.keys).some(isAboutOutput))
      throw new DataError(
        "expects a result or an error, which only invoke gives.",
        "Put result on the call, as {tool, result}.",
        ["expect"],
      );
    return undefined;
  }
  const stray = [
    ...["prompt", "messages", "script", "then", "mocks"].filter((key) => key in source),
    ...Object.keys(asObject(source.expect)).filter((key) => !isAboutOutput(key)),
  ];
  if (stray.length > 0)
    throw new DataError(
      `has ${stray[0]}, which does not go with invoke.`,
      "Such a case calls no model, and expects only a result or an error.",
      ["invoke"],
    );
  const { tool, args = {} } = asObject(source.invoke);
  return { tool: checkToolName(String(tool), "invokes", ["invoke", "tool"], scope), args };
}

function readAside(written: Json, isCritical: boolean): NonNullable<Case["aside"]> {
  const [reason = "", until = ""] = [asObject(written).reason, asObject(written).until].map(String);
  const day = /^\d{4}-\d\d-\d\d$/.test(until) ? new Date(until).toJSON() : undefined;
  if (!day?.startsWith(until))
    throw new DataError(`is set aside until "${until}", which is no day.`, "Write it as 2027-03-31.", [
      "aside",
      "until",
    ]);
  const isOver = new Date().toISOString().slice(0, 10) > until;
  return { reason, until, isOver, suspends: isCritical && !isOver };
}

const textsIn = (written: Json, key: string, scope: Scope): Record<string, string> =>
  Object.fromEntries(
    Object.entries(asObject(written)).map(([name, text]) => [name, asTyped(text, [key, name], scope)]),
  );

function readFiles(written: Json, scope: Scope): Case["files"] {
  const path = Object.keys(asObject(written)).find((name) =>
    /^([a-z]:)?[\\/]|(^|[\\/])\.\.([\\/]|$)|(^|[\\/])\.?$/i.test(name),
  );
  if (path === undefined) return textsIn(written, "files", scope);
  throw new DataError(`has the file ${path}, which is not inside its folder.`, "Give a path such as src/app.js.", [
    "files",
    path,
  ]);
}

const readSystem = (written: Json): Case["system"] =>
  isObject(written) ? { text: String(written.add), isAdded: true } : { text: String(written), isAdded: false };

export function readCase(
  { source: own, tools, instructions, filled, where }: WrittenCase,
  around: Surroundings,
  known: Scope,
): Case {
  const source = withDefaults(own, around.defaults);
  const scope = withFields(known, { checks: around.checks });
  const expect = readExpectation(asObject(source.expect), ["expect"], scope);
  const without = namesIn(source.without).map((name) => checkToolName(name, "goes without", ["without"], scope));
  const taken = expect.slots?.find((slot) => !slot.optional && slot.tools.every((tool) => without.includes(tool)));
  if (taken)
    throw new DataError(`expects ${taken.tools[0]} and also goes without it.`, "Remove one of the two.", ["without"]);
  const isCritical =
    source.critical === true || (source.critical === undefined && source.review !== true && around.criticalByDefault);
  const aside = source.aside === undefined ? undefined : readAside(source.aside, isCritical);
  const neverOfSuite = source.invoke || !around.never?.length ? undefined : around.never;
  const testCase: Case = {
    id: asTyped(source.id, ["id"], scope),
    critical: isCritical && !aside?.suspends,
    aside,
    system: source.system === undefined ? undefined : readSystem(source.system),
    files: source.files === undefined ? undefined : readFiles(source.files, scope),
    setup: source.setup === undefined ? undefined : namesIn(source.setup),
    env: source.env === undefined ? undefined : textsIn(source.env, "env", scope),
    trials: asNumber(source.trials),
    tags: asList(source.tags).map((tag, index) => asTyped(tag, ["tags", index], scope)),
    holdout: source.holdout === true,
    openings: readOpenings(source, around.needsPrompt, scope),
    expect: withNever(expect, neverOfSuite),
    neverOfSuite,
    followUps: objectsIn(asList(source.then)).map((turn, index) => ({
      prompt: asTyped(turn.prompt, ["then", index, "prompt"], scope),
      expect: withNever(readExpectation(asObject(turn.expect), ["then", index, "expect"], scope), neverOfSuite),
    })),
    tools,
    instructions,
    without,
    mocks: source.mocks ? new Map([...around.mocks, ...readMocks(filled?.mocks ?? source.mocks, scope)]) : around.mocks,
    contracts: around.contracts,
    formats: around.formats,
    turns: asNumber(source.turns),
    script: source.script ? readScript(source.script) : undefined,
    invoke: readInvoke(source, expect, scope),
    firstMove: testsFirstMove(source, expect, around.contracts),
    source: own,
    filled,
    where,
  };
  return withFields(testCase, { ignored: ignoredIn(testCase, around.ignore) });
}

/** For reading one more case into a suite. */
export const surroundingsOf = ({ contracts, shared }: Pick<Suite, "contracts" | "shared">): Surroundings => ({
  contracts,
  mocks: readMocks(shared.mocks, {}),
  formats: shared.formats === "loose" ? "loose" : undefined,
  defaults: isObject(shared.defaults) ? shared.defaults : undefined,
  ignore: namesIn(shared.ignore),
  never: readNeverOfSuite(shared.never, {}),
  checks: checksOf(shared),
  criticalByDefault: false,
  needsPrompt: false,
});
