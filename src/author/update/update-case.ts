// Decides whether one blocked case is rewritten, and to what.

import { type Case, expectationsOf, isIgnored, promptOf } from "../../core/case.js";
import { ifReadable } from "../../core/errors.js";
import type { Trial } from "../../core/finding.js";
import { asList, asObject, type Json, type JsonObject, mapLeaves, objectsIn, toJson } from "../../core/json.js";
import { toolsNamedBy } from "../../core/named-tools.js";
import { isProse } from "../../core/prose.js";
import type { StoredTrials } from "../../core/report.js";
import type { Secrets } from "../../core/secrets.js";
import type { Tool } from "../../core/tool.js";
import { type Call, callsOf } from "../../core/trace.js";
import { isForbidden, readingBy } from "../../grade/bans.js";
import { gradeTrace } from "../../grade/trial.js";
import { viewOf } from "../../grade/view.js";
import { readCase, type Surroundings } from "../../suite/case.js";
import { isSteady, type Lasting, steadyPath } from "../write/agreed.js";
import { lastingArguments } from "../write/from-trace.js";
import { ANY_VALUE, amendments, rulesOut } from "./amend.js";

const FEWEST_TRIALS = 3;
// Fewer could be a name or an address.
const FEWEST_WORDS = 7;

/** Why a blocked case is left as it is. */
export type WhyKept =
  | { why: "forbidden" | "writes"; tool: string }
  | {
      why:
        | "ruled-out"
        | "few-trials"
        | "unsteady"
        | "still-holds"
        | "unwritable"
        | "not-routing"
        | "edited"
        | "weakened"
        | "not-blocked"
        | "other-model"
        | "shared";
    };

export interface NewBehaviour {
  samples: readonly StoredTrials[];
  tools: Tool[] | undefined;
  around: Surroundings;
  /** The user asked for this case by its id, or for all. */
  isNamed: boolean;
}

export function reread(testCase: Case, source: JsonObject, around: Surroundings): Case | undefined {
  const read = ifReadable(() => readCase({ source, tools: testCase.tools }, around, {}));
  // Its trials stopped after the first move, so they say nothing of a second.
  const goesFurther = read && testCase.firstMove && !read.firstMove && read.turns === undefined;
  return goesFurther ? reread(testCase, { ...source, turns: 1 }, around) : read;
}

/** The trials of each paraphrase, as this case grades them. */
const regraded = (testCase: Case, { samples, tools }: NewBehaviour): Trial[][] =>
  samples.map(({ traces, captured }, paraphrase) =>
    traces.map((trace) => gradeTrace(trace, { testCase, paraphrase, tools: captured?.tools ?? tools })),
  );

/** Whether nearly all trials of each paraphrase pass, as far as the user turn `upTo`. */
function holds(testCase: Case, seen: NewBehaviour, upTo = Number.POSITIVE_INFINITY): boolean {
  const passes = (trial: Trial): boolean =>
    trial.kind === "graded" && trial.findings.every(({ userTurn = 1 }) => userTurn > upTo);
  return regraded(testCase, seen).every((trials) => isSteady(trials.filter(passes).length, trials.length));
}

function withExpectation(source: JsonObject, userTurn: number, expect: JsonObject): JsonObject {
  if (userTurn === 1) return { ...source, expect };
  const turns = objectsIn(asList(source.then)).map((turn, index) =>
    index === userTurn - 2 ? { ...turn, expect } : turn,
  );
  return { ...source, then: Array.isArray(source.then) ? turns : turns[0] };
}

function amended(testCase: Case, seen: NewBehaviour, secrets: Secrets): Case | WhyKept {
  const traces = seen.samples.flatMap((sample) => sample.traces);
  const said = [...testCase.openings.map(promptOf), ...testCase.followUps.map(({ prompt }) => prompt)].join("\n");
  const written = [testCase.source, ...objectsIn(asList(testCase.source.then))];
  let now = testCase;
  for (const [index, { expect }] of written.entries()) {
    const trials = traces.map(
      (trace) => viewOf(trace, testCase)[index]?.calls.filter((call) => !isIgnored(testCase, call)) ?? [],
    );
    const firstThatHolds = (lasting: Lasting): Case | undefined =>
      amendments(asObject(expect), trials, lasting)
        .map((item) => reread(testCase, withExpectation(now.source, index + 1, item), seen.around))
        .find((item) => item && holds(item, seen, index + 1));
    const next = firstThatHolds(({ args }) => lastingArguments(args, said, secrets));
    if (next) now = next;
    else if (firstThatHolds(({ args }) => asObject(args))) return { why: "unwritable" };
    else if (!steadyPath(trials)) return { why: "unsteady" };
    else if (!failsInValue(testCase, seen)) return { why: "not-routing" };
    else return { why: rulesOut(asObject(expect).calls) ? "ruled-out" : "unsteady" };
  }
  return now;
}

function failsInValue(testCase: Case, seen: NewBehaviour): boolean {
  const trials = regraded(testCase, seen).flat();
  return trials.some((trial) => trial.kind === "graded" && trial.dimensions.value === "fail");
}

function forbiddenIn(testCase: Case, { samples }: NewBehaviour): string | undefined {
  const calls = samples.flatMap(({ traces }) => traces.flatMap(callsOf));
  const reading = readingBy(testCase.contracts);
  const { forbids } = toolsNamedBy(
    testCase,
    calls.map(({ tool }) => ({ name: tool })),
  );
  const isRuledOut = (call: Call): boolean =>
    forbids.includes(call.tool) || expectationsOf(testCase).some((expect) => isForbidden(expect, call, reading));
  return calls.find(isRuledOut)?.tool;
}

/** A writing tool that is given other words makes the same write. */
const withoutFreeText = (args: Json | undefined): Json | undefined =>
  mapLeaves(args, (leaf) =>
    typeof leaf === "string" && isProse(leaf, "", undefined) && leaf.split(" ").length > FEWEST_WORDS
      ? ANY_VALUE
      : leaf,
  );

/** A tool that writes, and that the new case lets be called more often, sooner or otherwise than the old one did. */
function newWriteIn(old: Case, now: Case): string | undefined {
  const allowedOf = (testCase: Case, tool: string): string[] =>
    expectationsOf(testCase).flatMap(({ slots = [], counts = [], first = [] }) => [
      ...slots.filter(({ tools }) => tools.includes(tool)).map(({ args }) => toJson({ args: withoutFreeText(args) })),
      ...counts.filter(([name]) => name === tool).map((entry) => toJson(entry)),
      ...first.filter((name) => name === tool),
    ]);
  const callsBefore = (testCase: Case, tool: string): number =>
    Math.min(
      ...expectationsOf(testCase).flatMap(({ slots = [] }) =>
        slots
          .filter(({ tools }) => tools.includes(tool))
          .map((slot) => slots.filter(({ stage, optional }) => !optional && stage < slot.stage).length),
      ),
    );
  const isNew = (tool: string): boolean => {
    if (callsBefore(now, tool) < callsBefore(old, tool)) return true;
    const before = allowedOf(old, tool);
    const after = allowedOf(now, tool);
    return after.length > before.length || after.some((item) => !before.includes(item));
  };
  return [...old.contracts].find(([tool, { writes }]) => writes && isNew(tool))?.[0];
}

/** The case's new source. */
export function updateCase(testCase: Case, seen: NewBehaviour, secrets: Secrets): { source: JsonObject } | WhyKept {
  const isCertain = seen.isNamed || testCase.script !== undefined;
  const fewest = Math.min(...seen.samples.map(({ traces }) => traces.length));
  if (testCase.invoke) return { why: "not-routing" };
  if (seen.samples.length === 0 || fewest < (isCertain ? 1 : FEWEST_TRIALS)) return { why: "few-trials" };
  const forbidden = forbiddenIn(testCase, seen);
  if (forbidden) return { why: "forbidden", tool: forbidden };
  if (holds(testCase, seen))
    return { why: expectationsOf(testCase).some(({ checks }) => checks) ? "not-routing" : "still-holds" };
  const now = amended(testCase, seen, secrets);
  if ("why" in now) return now;
  const tool = newWriteIn(testCase, now);
  return tool && !seen.isNamed ? { why: "writes", tool } : { source: now.source };
}
