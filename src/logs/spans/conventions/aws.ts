// AWS's distribution of OpenTelemetry, which moves a span's messages into one log record.
import { asObject, asText, isObject, type Json, type JsonObject, objectsIn, parsed } from "../../../core/json.js";
import type { Convention, Span } from "../span.js";

type Event = Span["events"][number];

/** Strands' events keep their fields. Its history comes out of order, so only the prompt and the answer are taken. */
function ofStrands(role: Json | undefined, fields: JsonObject): Event[] {
  if (role === "assistant") return fields.message === undefined ? [] : [{ name: "gen_ai.choice", attributes: fields }];
  const isToolsInput = role === "tool" && fields.id !== undefined;
  return role === "user" || isToolsInput ? [{ name: `gen_ai.${role}.message`, attributes: fields }] : [];
}

function eventsOf(side: "input" | "output", body: JsonObject): Event[] {
  return objectsIn(asObject(body[side]).messages).flatMap(({ role, content }) => {
    if (isObject(content)) return ofStrands(role, content);
    const holdsMessages = objectsIn(parsed(content)).some(({ parts }) => Array.isArray(parts));
    return holdsMessages ? [{ name: side, attributes: { [`gen_ai.${side}.messages`]: content } }] : [];
  });
}

/** The events that the span would have had. Undefined for another record's body. */
export function eventsOfAwsRecord(body: JsonObject): Event[] | undefined {
  const isOwn = [body.input, body.output].some((side) => Array.isArray(asObject(side).messages));
  return isOwn ? [...eventsOf("input", body), ...eventsOf("output", body)] : undefined;
}

/** For LangChain, it records a tool's result as Python prints the message. */
export const aws: Convention = ({ attributes }) => {
  const result = asText(attributes["gen_ai.tool.call.result"]);
  if (!result?.startsWith("content=") || !result.includes(" tool_call_id=")) return undefined;
  return { prefersSent: true, error: result.endsWith(" status='error'") ? result : undefined };
};
