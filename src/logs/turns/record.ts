import { DataError } from "../../core/errors.js";
import { asList, asNumber, asText, isObject, type JsonObject } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import { findTool } from "../../core/tool.js";
import { callsOf, type Message, type Trace } from "../../core/trace.js";
import { saidIn } from "../../core/transcript.js";
import { readTools } from "../../wire/tools.js";
import { readLog } from "../messages/read.js";
import { exchangesOfLog, saidInLog } from "../trace.js";
import { traceOfSteps } from "./steps.js";

/** Steps and spans tell of one prompt and one reply. */
export function withPrompt(trace: Trace, prompt: string | undefined): Trace {
  if (!prompt) return trace;
  const reply = saidIn({ role: "assistant", text: trace.exchanges[0]?.reply ?? "", calls: [] }, callsOf(trace).length);
  return { ...trace, transcript: { said: [{ role: "user", text: prompt, step: 0 }, ...reply] } };
}

/** A record of steps or of messages, as a trace. */
export function traceOfRecord(record: JsonObject, opening: readonly Message[] = [], errorPattern?: TextTest): Trace {
  const { steps, messages, tools, state } = record;
  if ((steps == null) === (messages == null))
    throw new DataError(
      `this record holds ${steps == null ? "neither steps nor" : "both steps and"} messages.`,
      'Give one of the two; "steps": [] is a run with no calls.',
    );
  let trace: Trace;
  if (steps != null) trace = withPrompt(traceOfSteps(record, asList(steps)), asText(record.prompt));
  else {
    const log = readLog(asList(messages));
    const exchanges = exchangesOfLog(log, opening, errorPattern);
    const said = saidInLog(log, opening);
    for (const exchange of exchanges) exchange.state = isObject(state) ? state : undefined;
    trace = {
      recorded: true,
      exchanges,
      transcript: said.length > 0 ? { said } : undefined,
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
