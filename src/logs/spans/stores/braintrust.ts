// The events of Braintrust's logs and experiments.
import { asList, asObject, asText, type Json, type JsonObject } from "../../../core/json.js";
import { asWritten } from "../../../wire/common.js";
import { caseIn } from "../../exports/export.js";
import { storedCall, storedRequest } from "../payload.js";
import type { SpanFacts } from "../span.js";
import type { Store } from "./store.js";

const nanoseconds = (seconds: Json | undefined): bigint =>
  Number.isFinite(seconds) ? BigInt(Math.round(Number(seconds) * 1e6)) * 1000n : 0n;

function factsOf({ span_attributes, metadata, input, output, error }: JsonObject): SpanFacts {
  const { type, purpose, name } = asObject(span_attributes);
  // For Responses, the wrapper writes a span for each call that the model's answer already holds.
  const repeatsAnswer = asObject(metadata).tool_type !== undefined;
  if (purpose === "scorer" || repeatsAnswer) return { kind: "frame" };
  if (type === "llm") return storedRequest(input, output, asObject(metadata), asWritten(error) !== "");
  return type === "tool" ? storedCall(name, input, output) : { kind: "frame" };
}

export const BRAINTRUST: Store = {
  isRow: ({ span_id, root_span_id }) => span_id !== undefined && root_span_id !== undefined,
  spanOf(row) {
    const parent = asText(asList(row.span_parents)[0]);
    return {
      traceId: asText(row.root_span_id),
      id: asText(row.span_id),
      parent,
      name: String(asObject(row.span_attributes).name),
      start: nanoseconds(asObject(row.metrics).start),
      end: nanoseconds(asObject(row.metrics).end),
      attributes: { case: caseIn(row.metadata) },
      events: [],
      error: asWritten(row.error) || undefined,
      stored: factsOf(row),
      record: parent ? undefined : row,
    };
  },
};
