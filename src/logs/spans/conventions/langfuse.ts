// The attributes that Langfuse's SDK writes.
import { asText, type Json } from "../../../core/json.js";
import { argumentsIn, requestOfPayloads } from "../payload.js";
import { type Convention, ifMapping } from "../span.js";

export const langfuse: Convention = ({ attributes, name }) => {
  const own = (key: string): Json | undefined => attributes[`langfuse.observation.${key}`];
  const type = asText(own("type"))?.toLowerCase();
  if (type === "tool") {
    const error = own("level") === "ERROR" ? (asText(own("status_message")) ?? "") : undefined;
    return { kind: "tool", tool: name, args: argumentsIn(own("input")), result: own("output"), error };
  }
  if (type !== "generation")
    return type === undefined
      ? undefined
      : { kind: "frame", agent: type === "agent" && name, isGuardrail: type === "guardrail" };
  return requestOfPayloads(own("input"), own("output"), {
    model: own("model.name"),
    ...ifMapping(own("model.parameters")),
  });
};
