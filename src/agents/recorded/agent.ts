import type { TracesAgent } from "../../core/agent.js";
import { expectationsOf, toolsFor } from "../../core/case.js";
import { cached } from "../../core/collections.js";
import { DataError, InputError } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import type { Suite } from "../../core/suite.js";
import { type Attempt, callsOf, type Trace, ungraded } from "../../core/trace.js";
import { errorPatternOf } from "../../suite/agent-parts.js";
import { displayPath } from "../../system/paths.js";
import { eachRecord } from "../../system/records.js";
import type { Agent } from "../types.js";
import { isOtlp, SpanCollector } from "./otlp.js";
import { traceOfRecord } from "./record.js";

// Long results are most of a log's size, and only a case that expects a result reads them.
const LONGEST_KEPT_RESULT = 300;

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
export async function recordedAgent(suite: Suite, spec: TracesAgent, files: readonly string[]): Promise<Agent> {
  const errorPattern = errorPatternOf(spec);
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const expectsResults = new Set(
    suite.cases.filter((testCase) =>
      expectationsOf(testCase).some(({ slots, judge }) => judge || slots?.some((slot) => slot.result !== undefined)),
    ),
  );
  const attempts = new Map<string, Attempt[]>();

  const add = (record: JsonObject, isSpans = false): void => {
    if (!["string", "number", "bigint"].includes(typeof record.case))
      throw new DataError(
        "this record names no case.",
        isSpans ? "Set the attribute routecheck.case on one of the trace's spans." : 'Add "case": ID.',
      );
    const id = String(record.case);
    if (isSpans && !record.steps) {
      cached(attempts, id, () => []).push(ungraded("unrecorded", String(record.gap)));
      return;
    }
    const testCase = cases.get(id);
    const trace = traceOfRecord(record, testCase?.openings[0], errorPattern);
    if (suite.minimal) refuseContent(trace, record);
    if (!testCase || !expectsResults.has(testCase)) {
      for (const call of callsOf(trace))
        if (typeof call.result === "string" && call.result.length > LONGEST_KEPT_RESULT) call.result = undefined;
    }
    const isEmpty = trace.exchanges.every((exchange) => exchange.turns === 0);
    cached(attempts, id, () => []).push(
      isEmpty ? ungraded("unrecorded", "The record holds no turn of the model.") : { kind: "traced", trace },
    );
  };

  const sources = [];
  for (const file of files) {
    const spans = new SpanCollector();
    const at = (line: () => number, read: () => void): void => {
      try {
        read();
      } catch (error) {
        throw error instanceof DataError
          ? new InputError(error.problem, error.remedy, `${displayPath(file)}:${line()}`)
          : error;
      }
    };
    const sha256 = await eachRecord(file, (record, line) =>
      at(line, () => {
        if (!isObject(record))
          throw new DataError("a record must be a JSON object.", 'Write {"case": ID, "steps": […]}.');
        if (isOtlp(record)) spans.add(record, line);
        else add(record);
      }),
    );
    for (const { record, line } of spans.records()) at(line, () => add(record, true));
    sources.push({ file: displayPath(file), sha256 });
  }

  const unknownRecords = [...attempts]
    .filter(([id]) => !cases.has(id))
    .map(([id, records]) => ({ case: id, records: records.length }));
  const missing = [ungraded("unrecorded", "No record names this case. Record a run of it, or remove the case.")];
  return {
    recordings: { sources, unknownRecords },
    prepare: async (testCase) => ({
      tools: toolsFor(testCase, suite.agent.tools),
      source: { kind: "recorded", attempts: attempts.get(testCase.id) ?? missing },
    }),
  };
}
