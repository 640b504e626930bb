// Google ADK's own attributes.
import { asList, asObject, type Json, parsed } from "../../../core/json.js";
import { fieldsSent } from "../../requests/payloads.js";
import { type Convention, messagesIn, type Span } from "../span.js";

const PREFIX = "gcp.vertex.agent.";

/** Such a span follows every batch of parallel calls, and is none itself. */
export const isMergedCalls = ({ attributes, name }: Span): boolean =>
  attributes["gen_ai.tool.name"] === "(merged tools)" || name === "execute_tool (merged)";

export const adk: Convention = (span) => {
  const { attributes, name } = span;
  const own = (key: string): Json | undefined => parsed(attributes[PREFIX + key]);
  if (isMergedCalls(span)) return { kind: "frame" };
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
  const request = asObject(own("llm_request"));
  return {
    kind: "request",
    input: () => messagesIn(request.contents),
    request: () => ({ fields: fieldsSent(request), items: asList(request.contents) }),
    output: () => messagesIn(typeof response === "string" ? response : asObject(response).content),
  };
};
