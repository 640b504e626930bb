import { createHash } from "node:crypto";
import { toolsFor } from "../../core/case.js";
import { cached } from "../../core/collections.js";
import { DataError } from "../../core/errors.js";
import type { TextTest } from "../../core/pattern.js";
import type { Suite } from "../../core/suite.js";
import { type Attempt, callsOf, type Message, type Trace, ungraded } from "../../core/trace.js";
import { gradeTrace } from "../../grade/trial.js";
import { type Log, readAtPlace, Unrecorded } from "../../logs/log.js";
import { eachRun } from "../../logs/read.js";
import { traceOf } from "../../logs/trace.js";
import { displayPath } from "../../system/files/names.js";
import type { Agent } from "../types.js";
import { keeper } from "./kept.js";

function caseOf({ case: named, isOfSpans }: Log): string {
  if (["string", "number", "bigint"].includes(typeof named)) return String(named);
  const remedy = isOfSpans ? "Set the attribute routecheck.case on one of the trace's spans." : 'Add "case": ID.';
  throw new DataError("this record names no case.", remedy);
}

function refuseContent(trace: Trace, { record }: Log): void {
  const holdsContent =
    record?.messages != null ||
    trace.exchanges.some(({ reply, state }) => reply || state) ||
    callsOf(trace).some((call) => [call.args, call.malformed, call.result].some((part) => part !== undefined));
  if (holdsContent)
    throw new DataError(
      "this record holds arguments, outputs or text, and the suite has privacy: minimal.",
      "Record only tool names and statuses.",
    );
}

function attemptIn(log: Log, opening: readonly Message[] | undefined, isMinimal: boolean): Attempt {
  try {
    const trace = traceOf(log.read(), opening);
    if (isMinimal) refuseContent(trace, log);
    const isEmpty = trace.exchanges.every((exchange) => exchange.turns === 0);
    return isEmpty ? ungraded("unrecorded", "The record holds no turn of the model.") : { kind: "traced", trace };
  } catch (error) {
    if (error instanceof Unrecorded) return ungraded("unrecorded", error.problem);
    throw error;
  }
}

/** Recorded runs: each record is one trial, and no more can be had. */
export async function recordedAgent(suite: Suite, files: readonly string[], errorPattern?: TextTest): Promise<Agent> {
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const keep = keeper((trace, testCase) => {
    const trial = gradeTrace(trace, { testCase, paraphrase: 0, tools: toolsFor(testCase, suite.agent.tools) });
    return trial.kind === "graded" && !trial.passed;
  });
  const attempts = new Map<string, Attempt[]>();
  const unknown = new Map<string, number>();

  function add(log: Log): void {
    const id = caseOf(log);
    const testCase = cases.get(id);
    const attempt = attemptIn(log, testCase?.openings[0], suite.minimal);
    if (testCase && attempt.kind === "traced") attempt.trace = keep(attempt.trace, testCase);
    if (testCase) cached(attempts, id, () => []).push(attempt);
    else unknown.set(id, (unknown.get(id) ?? 0) + 1);
  }
  const hashes = new Map(files.map((file) => [file, createHash("sha256")]));
  await eachRun(files, (log) => readAtPlace(log, () => add(log)), { errorPattern, asTrials: true, hashes });

  const sources = [...hashes].map(([file, hash]) => ({ file: displayPath(file), sha256: hash.digest("hex") }));
  const unknownRecords = [...unknown].map(([id, records]) => ({ case: id, records }));
  const missing = [ungraded("unrecorded", "No record names this case. Record a run of it, or remove the case.")];
  // Only a critical case of the baseline is asked for that the suite does not have.
  const unread = [ungraded("unrecorded", "Records are read only for the cases that the suite still has.")];
  return {
    recordings: { sources, unknownRecords },
    prepare: async (testCase) => ({
      tools: toolsFor(testCase, suite.agent.tools),
      source: { kind: "recorded", attempts: attempts.get(testCase.id) ?? (cases.has(testCase.id) ? missing : unread) },
    }),
  };
}
