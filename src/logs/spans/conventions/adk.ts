// Google ADK's own attributes.
import { asObject, type Json } from "../../../core/json.js";
import { type Convention, messagesIn, parsed } from "../span.js";

const PREFIX = "gcp.vertex.agent.";

export const adk: Convention = ({ attributes, name }) => {
  const own = (key: string): Json | undefined => parsed(attributes[PREFIX + key]);
  // It follows every batch of parallel calls, and is none itself.
  if (attributes["gen_ai.tool.name"] === "(merged tools)" || name === "execute_tool (merged)") return { kind: "frame" };
  if (own("tool_call_args") !== undefined) {
    // Where it is told to record no content, it writes {} for both.
    const isWithheld = [own("tool_call_args"), own("tool_response")].every(
      (value) => Object.keys(asObject(value)).length === 0,
    );
    const tool = attributes["gen_ai.tool.name"] ?? name.replace(/^execute_tool /, "");
    return { kind: "tool", tool, ...(isWithheld ? {} : { args: own("tool_call_args"), result: own("tool_response") }) };
  }
  const response = own("llm_response");
  if (response === undefined || name.startsWith("execute_tool")) return undefined;
  return {
    kind: "request",
    input: () => messagesIn(asObject(own("llm_request")).contents),
    output: () => messagesIn(typeof response === "string" ? response : asObject(response).content),
  };
};
