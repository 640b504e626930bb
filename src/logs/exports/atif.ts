// The Agent Trajectory Interchange Format, which Harbor writes.
import { sum } from "../../core/collections.js";
import { asObject, asText, type Json, type JsonObject, objectsIn, omit } from "../../core/json.js";
import { caseIn, type Exported } from "./export.js";

function messagesOf({ source, message, reasoning_content, tool_calls, observation }: JsonObject): Json[] {
  const results = objectsIn(asObject(observation).results);
  const calls = objectsIn(tool_calls);
  const unnamed = results.filter(({ source_call_id }) => source_call_id == null);
  const said = {
    role: source === "agent" ? "assistant" : source,
    content: message,
    reasoning_content,
    tool_calls: calls.map((call) => ({ id: call.tool_call_id, name: call.function_name, arguments: call.arguments })),
  };
  // One screen of a terminal may answer all the calls of a step, and then follows the last.
  const answers = calls.toReversed().flatMap(({ tool_call_id }) => {
    const result = results.find(({ source_call_id }) => source_call_id === tool_call_id) ?? unnamed.pop();
    return results.length > 0 ? { role: "tool", tool_call_id, content: result?.content ?? "" } : [];
  });
  const notes = unnamed.flatMap(({ content }) => (content ? { role: "user", content } : []));
  return [said, ...answers.reverse(), ...notes];
}

function subAgentTurnsIn({ subagent_trajectories }: JsonObject): number {
  const turnsOf = ({ steps }: JsonObject): number => objectsIn(steps).filter(({ source }) => source === "agent").length;
  return sum(objectsIn(subagent_trajectories).map((inner) => turnsOf(inner) + subAgentTurnsIn(inner)));
}

export function atifRunsIn(trajectory: JsonObject): Exported[] | undefined {
  if (!asText(trajectory.schema_version)?.startsWith("ATIF")) return undefined;
  const record = {
    ...omit(trajectory, ["steps", "subagent_trajectories"]),
    case: trajectory.case ?? caseIn(trajectory.extra),
    tools: asObject(trajectory.agent).tool_definitions,
    messages: objectsIn(trajectory.steps).flatMap(messagesOf),
  };
  return [{ record, subAgentTurns: subAgentTurnsIn(trajectory) }];
}
