// What OpenInference writes for smolagents, where it differs from what it writes for others.
import { asList, asObject, asText } from "../../../core/json.js";
import { type Convention, ifMapping } from "../span.js";

export const smolagents: Convention = ({ attributes }) => {
  // The model is sent the task with a heading, so the agent's span has the user's own words.
  if (attributes["smolagents.max_steps"] !== undefined) {
    const text = asText(ifMapping(attributes["input.value"])?.task);
    return { kind: "agent", input: () => (text === undefined ? undefined : [{ role: "user", text }]) };
  }
  if (attributes["openinference.span.kind"] !== "TOOL") return undefined;
  const input = ifMapping(attributes["input.value"]);
  if (input?.sanitize_inputs_outputs === undefined) return undefined;
  // A CodeAgent may pass arguments by position.
  const names = Object.keys(ifMapping(attributes["tool.parameters"]) ?? {});
  const byPosition = asList(input.args).map((value, index) => [names[index] ?? index, value]);
  return {
    kind: "tool",
    args: { ...Object.fromEntries(byPosition), ...asObject(input.kwargs) },
    isReply: attributes["tool.name"] === "final_answer",
  };
};
