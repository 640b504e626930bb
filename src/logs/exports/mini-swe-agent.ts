// The trajectories of mini-swe-agent.
import { asList, asText, type Json, type JsonObject, objectsIn, omit } from "../../core/json.js";
import type { Exported } from "./export.js";

/** A turn on Responses is kept as the whole response. The closing row and `extra` are never sent. */
function messagesOf(message: JsonObject): Json[] {
  if (message.object === "response") return asList(message.output);
  return message.role === "exit" ? [] : [omit(message, ["extra"])];
}

export function miniSweRunsIn(trajectory: JsonObject): Exported[] | undefined {
  if (!asText(trajectory.trajectory_format)?.startsWith("mini-swe-agent")) return undefined;
  const messages = objectsIn(trajectory.messages).flatMap(messagesOf);
  return [{ record: { ...trajectory, case: trajectory.case ?? trajectory.instance_id, messages } }];
}
