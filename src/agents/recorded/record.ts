import { DataError } from "../../core/errors.js";
import { asList, asNumber, isObject, type JsonObject } from "../../core/json.js";
import type { Pattern } from "../../core/pattern.js";
import { findTool } from "../../core/tool.js";
import { callsOf, type Message, type Trace } from "../../core/trace.js";
import { readLog } from "../../wire/log.js";
import { readTools } from "../../wire/tools.js";
import { exchangesOfLog } from "./messages.js";
import { traceOfSteps } from "./steps.js";

/** A record of steps or of messages, as a trace. */
export function traceOfRecord(record: JsonObject, opening: readonly Message[] = [], errorPattern?: Pattern): Trace {
  const { steps, messages, tools, state } = record;
  if ((steps == null) === (messages == null))
    throw new DataError(
      `this record holds ${steps == null ? "neither steps nor" : "both steps and"} messages.`,
      'Give one of the two; "steps": [] is a run with no calls.',
    );
  let trace: Trace;
  if (steps != null) trace = traceOfSteps(record, asList(steps));
  else {
    const exchanges = exchangesOfLog(readLog(asList(messages)), opening, errorPattern);
    for (const exchange of exchanges) exchange.state = isObject(state) ? state : undefined;
    trace = {
      recorded: true,
      exchanges,
      costUsd: asNumber(record.costUsd) ?? null,
      durationMs: asNumber(record.durationMs) ?? null,
    };
  }
  if (tools != null) {
    const offered = readTools(tools);
    for (const call of callsOf(trace)) call.offered = findTool(offered, call.tool) ?? null;
  }
  return trace;
}
