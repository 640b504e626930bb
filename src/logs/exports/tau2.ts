// The results of τ²-bench. Each simulation is one run.
import { type Json, type JsonObject, objectsIn } from "../../core/json.js";
import type { Exported } from "./export.js";

/** The simulated user has tools too, and the agent sees neither their calls nor their results. */
function messagesOf({ role, content, tool_calls, tool_messages, id, requestor, error }: JsonObject): Json[] {
  if (tool_messages) return objectsIn(tool_messages).flatMap(messagesOf);
  if (role === "tool")
    return requestor === "user" ? [] : [{ role, tool_call_id: id || null, content, is_error: error }];
  if (role === "user") return objectsIn(tool_calls).length > 0 ? [] : [{ role, content }];
  return [{ role, content, tool_calls }];
}

function runOf(simulation: JsonObject): Exported {
  const record = { ...simulation, case: simulation.case ?? simulation.task_id };
  if (!Array.isArray(simulation.messages)) return { record, gap: "This simulation has no messages, as one by voice." };
  return { record: { ...record, messages: objectsIn(simulation.messages).flatMap(messagesOf) } };
}

export function tau2RunsIn(record: JsonObject): Exported[] | undefined {
  if (Array.isArray(record.simulations) && record.tasks) return objectsIn(record.simulations).map(runOf);
  return record.task_id !== undefined && record.termination_reason && record.messages ? [runOf(record)] : undefined;
}
