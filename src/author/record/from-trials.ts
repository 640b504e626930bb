// A prompt's trials as a case that expects what the agent steadily does.
import { type Case, isIgnored } from "../../core/case.js";
import { groupsBySize } from "../../core/collections.js";
import { ifReadable } from "../../core/errors.js";
import { type Json, type JsonObject, toJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { type Call, callsOf, type Trace } from "../../core/trace.js";
import { gradeTrace } from "../../grade/trial.js";
import { type AgreedCall, callsFrom, entryOf, isSteady, steadyArguments, steadyPath } from "../write/agreed.js";
import { heardIn, pinnedArguments, type Writing } from "../write/from-trace.js";

export interface Recording {
  prompt: string;
  traces: Trace[];
  tools: Tool[] | undefined;
}

/** `faulty`: the agent is steady, and breaks a tool's schema or a contract, or never stops. */
export type Steadiness = "steady" | "unsteady" | "faulty";

/** `read` makes a case of an expectation, and throws a DataError if the suite could not hold it. */
export function expectationFor(
  { prompt, traces, tools }: Recording,
  read: (expect: JsonObject) => Case,
  writing: Writing,
): { expect: JsonObject; steadiness: Steadiness } {
  const heard = heardIn(
    [prompt],
    traces.flatMap(callsOf).filter(({ real }) => !real),
  );
  const entryFor = (step: AgreedCall): Json =>
    entryOf(
      step.tool,
      steadyArguments(step, (call) => pinnedArguments(call, heard, { ...writing, tools })),
    );
  const callsFor = (trials: readonly Call[][]): Json[] | undefined => {
    const path = steadyPath(trials);
    return path && callsFrom(path.map((turn) => turn.map(entryFor)));
  };
  const holds = (expect: JsonObject): boolean => {
    const testCase = read(expect);
    const passed = traces
      .map((trace) => gradeTrace(trace, { testCase, paraphrase: 0, tools }))
      .filter((trial) => trial.kind === "graded" && trial.passed);
    return isSteady(passed.length, traces.length);
  };

  const trials = traces.map((trace) => callsOf(trace).filter((call) => !isIgnored(writing, call)));
  const inOrder = callsFor(trials);
  const inAnyOrder = steadyPath(trials.map((calls) => calls.map((call) => ({ ...call, turn: 1 }))));
  const steady =
    (inOrder && { calls: inOrder }) ?? (inAnyOrder && { calls: inAnyOrder.flat().map(entryFor), order: "any" });
  if (steady) return { expect: steady, steadiness: ifReadable(() => holds(steady)) ? "steady" : "faulty" };

  const paths = groupsBySize(trials, (calls) =>
    toJson(steadyPath([calls])?.map((turn) => turn.map(({ tool }) => tool))),
  );
  const anyOf = paths.map((same) => ({ calls: callsFor(same) }));
  return { expect: { anyOf }, steadiness: "unsteady" };
}
