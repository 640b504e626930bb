// The traces of the OpenAI Agents SDK, as a processor gets them from `export()`.
import { DataError } from "../../../core/errors.js";
import { asObject, asText, type JsonObject, objectsIn } from "../../../core/json.js";
import { caseIn } from "../../exports/export.js";
import { storedCall, storedRequest } from "../payload.js";
import type { SpanFacts } from "../span.js";
import { type Store, timeAt } from "./store.js";

const ONLY_AN_ID: SpanFacts = {
  kind: "request",
  output() {
    throw new DataError("on Responses the SDK exports only its id. Log the requests with routecheck capture.", "");
  },
};

function factsOf(data: JsonObject, hasFailed: boolean): SpanFacts {
  const { type, name, input, output, model, model_config, tools } = data;
  if (type === "function") return storedCall(name, input, output);
  if (type === "response" && !hasFailed) return ONLY_AN_ID;
  if (type !== "generation")
    return { kind: "frame", agent: type === "agent" && name, isGuardrail: type === "guardrail" };
  // A streamed answer, and any answer in JavaScript, is a list of one whole response.
  const response = objectsIn(output).find((item) => item.choices ?? item.output);
  return storedRequest(input, response ?? output, { ...asObject(model_config), model, tools }, hasFailed);
}

export const OPENAI_AGENTS_STORE: Store = {
  isRow: ({ object }) => object === "trace.span" || object === "trace",
  spanOf(row) {
    const data = asObject(row.span_data);
    return {
      traceId: asText(row.trace_id ?? row.id),
      id: asText(row.id),
      parent: asText(row.parent_id),
      name: String(data.name ?? data.type),
      start: timeAt(row.started_at),
      end: timeAt(row.ended_at),
      attributes: { case: caseIn(row.metadata) },
      events: [],
      error: row.error ? (asText(asObject(row.error).message) ?? "") : undefined,
      stored: factsOf(data, Boolean(row.error)),
      record: row.object === "trace" ? row : undefined,
    };
  },
};
