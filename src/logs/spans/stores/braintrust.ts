// The events of Braintrust's logs and experiments.
import { asList, asObject, asText, type Json, type JsonObject } from "../../../core/json.js";
import { caseIn } from "../../exports/export.js";
import { asWritten } from "../../messages/formats/format.js";
import type { Observed } from "../span.js";
import type { Store } from "./store.js";

const nanoseconds = (seconds: Json | undefined): bigint =>
  Number.isFinite(seconds) ? BigInt(Math.round(Number(seconds) * 1e6)) * 1000n : 0n;

function observedIn({ span_attributes, metadata, input, output }: JsonObject): Observed {
  const { type, purpose } = asObject(span_attributes);
  // For Responses, the wrapper writes a span for each call that the model's answer already holds.
  const repeatsAnswer = asObject(metadata).tool_type !== undefined;
  if (purpose === "scorer" || repeatsAnswer) return { kind: "frame" };
  if (type === "llm") return { kind: "request", input, output };
  return type === "tool" ? { kind: "tool", input, output } : { kind: "frame" };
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
      observed: observedIn(row),
      record: parent ? undefined : row,
    };
  },
};
