import { sumKnown } from "../../core/collections.js";
import { DataError } from "../../core/errors.js";
import { asList, asNumber, isObject, type JsonObject } from "../../core/json.js";
import { nearest, show, suggest } from "../../core/text.js";
import type { Call, Trace } from "../../core/trace.js";
import { asWritten, readArguments } from "../../wire/common.js";

const STATUSES = ["success", "failed", "pending"] as const;
const KEYS = ["tool", "id", "args", "status", "error", "result", "output", "turn", "costUsd", "durationMs"];

function amount(source: JsonObject, key: string, subject: string): number | undefined {
  const value = source[key] ?? undefined;
  if (value === undefined || (typeof value === "number" && value >= 0)) return value;
  throw new DataError(`${subject} has ${key} ${show(value)}.`, "Write a number of 0 or more, without quotes.");
}

function readStep(step: JsonObject, subject: string, lastTurn: number): Call {
  if (typeof step.tool !== "string" || step.tool === "")
    throw new DataError(`${subject} names no tool.`, 'Add "tool": NAME.');
  // Logs hold keys of their own, but a misspelt "status" would turn a failure into a success.
  for (const key of Object.keys(step).filter((name) => !KEYS.includes(name))) {
    const meant = key === "arguments" ? "args" : nearest(key, ["args", "status"]);
    if (meant && !(meant in step) && key !== "tags")
      throw new DataError(`${subject} has the unknown key "${key}".`, `Did you mean ${meant}?`);
  }
  const written = String(step.status ?? (step.error ? "failed" : "success")).toLowerCase();
  const status = STATUSES.find((name) => name === written);
  if (!status)
    throw new DataError(`${subject} has the unknown status ${show(step.status)}.`, suggest(written, STATUSES));
  return {
    id: step.id == null ? undefined : String(step.id),
    tool: step.tool,
    ...(step.args == null ? {} : readArguments(step.args)),
    turn: amount(step, "turn", subject) ?? lastTurn + 1,
    status,
    result: step.result ?? step.output,
    error: step.error ? asWritten(step.error) : undefined,
  };
}

export function readSteps(record: JsonObject): Pick<Trace, "costUsd" | "durationMs"> & { calls: Call[] } {
  const steps = asList(record.steps).map((step) => (isObject(step) ? step : { tool: step }));
  const calls: Call[] = [];
  for (const [index, step] of steps.entries()) calls.push(readStep(step, `step ${index + 1}`, calls.at(-1)?.turn ?? 0));
  // Logs count turns from 0 or from 1.
  const shift = calls.some((call) => call.turn === 0) ? 1 : 0;
  for (const call of calls) call.turn += shift;
  calls.sort((a, b) => a.turn - b.turn);

  const total = (key: string): number | null =>
    asNumber(record[key]) ??
    (steps.length === 0 ? null : sumKnown(steps.map((step, index) => amount(step, key, `step ${index + 1}`))));
  return { calls, costUsd: total("costUsd"), durationMs: total("durationMs") };
}
