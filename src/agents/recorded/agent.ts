import { createHash } from "node:crypto";
import { type Case, toolsFor } from "../../core/case.js";
import { cached } from "../../core/collections.js";
import { DataError, InputError } from "../../core/errors.js";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Suite } from "../../core/suite.js";
import { type Attempt, callsOf, type Trace, ungraded } from "../../core/trace.js";
import { gradeTrace } from "../../grade/trial.js";
import { ExportReader, type ExportVisitor } from "../../logs/exports/reader.js";
import { SpanCollector } from "../../logs/spans/collector.js";
import { traceOfRecord, withPrompt } from "../../logs/turns/record.js";
import { displayPath } from "../../system/files/names.js";
import type { Agent } from "../types.js";
import { keeper } from "./kept.js";

function idOf(named: Json | undefined, remedy: string): string {
  if (["string", "number", "bigint"].includes(typeof named)) return String(named);
  throw new DataError("this record names no case.", remedy);
}

function at(place: () => string, read: () => void): void {
  try {
    read();
  } catch (error) {
    throw error instanceof DataError ? new InputError(error.problem, error.remedy, place()) : error;
  }
}

function refuseContent(trace: Trace, record: JsonObject): void {
  const holdsContent =
    record.messages != null ||
    trace.exchanges.some(({ reply, state }) => reply || state) ||
    callsOf(trace).some((call) => [call.args, call.malformed, call.result].some((part) => part !== undefined));
  if (holdsContent)
    throw new DataError(
      "this record holds arguments, outputs or text, and the suite has privacy: minimal.",
      "Record only tool names and statuses.",
    );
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

  const note = (id: string, attemptAt: (testCase: Case) => Attempt): void => {
    const testCase = cases.get(id);
    if (testCase) cached(attempts, id, () => []).push(attemptAt(testCase));
    else unknown.set(id, (unknown.get(id) ?? 0) + 1);
  };
  const add = (id: string, trace: Trace, record: JsonObject = {}): void => {
    if (suite.minimal) refuseContent(trace, record);
    const isEmpty = trace.exchanges.every((exchange) => exchange.turns === 0);
    note(id, (testCase) =>
      isEmpty
        ? ungraded("unrecorded", "The record holds no turn of the model.")
        : { kind: "traced", trace: keep(trace, testCase) },
    );
  };

  const sources = [];
  const spans = new SpanCollector<() => string>();
  const reader = new ExportReader();
  for (const file of files) {
    const hash = createHash("sha256");
    const take: ExportVisitor = (record, line, gap) => {
      const place = (): string => `${displayPath(file)}:${line()}`;
      at(place, () => {
        if (!isObject(record))
          throw new DataError("a record must be a JSON object.", 'Write {"case": ID, "steps": […]}.');
        if (!gap && spans.add(record, file, place)) return;
        const id = idOf(record.case, 'Add "case": ID.');
        if (gap) note(id, () => ungraded("unrecorded", gap));
        else add(id, traceOfRecord(record, cases.get(id)?.openings[0], errorPattern), record);
      });
    };
    await reader.read(file, take, { hash });
    sources.push({ file: displayPath(file), sha256: hash.digest("hex") });
  }
  await reader.finish();
  for (const run of spans.runs(errorPattern))
    at(run.place, () => {
      const id = idOf(run.case, "Set the attribute routecheck.case on one of the trace's spans.");
      if ("trace" in run) add(id, withPrompt(run.trace, run.prompt));
      else note(id, () => ungraded("unrecorded", run.gap));
    });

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
