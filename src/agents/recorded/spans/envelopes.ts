// The files that spans come in: OTLP/JSON, and the exports of Tempo and Jaeger.
import { asObject, asText, type Json, type JsonObject, objectsIn, tryParseJson } from "../../../core/json.js";
import type { Span } from "./span.js";

const timeOf = (value: Json | undefined): bigint => (/^\d+$/.test(String(value)) ? BigInt(String(value)) : 0n);

function plain(value: Json | undefined): Json {
  const { arrayValue, kvlistValue, intValue, ...scalar } = asObject(value);
  if (arrayValue) return objectsIn(asObject(arrayValue).values).map(plain);
  if (kvlistValue) return attributesOf(asObject(kvlistValue).values);
  return intValue === undefined ? (Object.values(scalar)[0] ?? null) : (tryParseJson(String(intValue)) ?? null);
}

const attributesOf = (list: Json | undefined): JsonObject =>
  Object.fromEntries(objectsIn(list).map(({ key, value }) => [key, plain(value)]));

function fromOtlp({ resource, scopeSpans, instrumentationLibrarySpans }: JsonObject): Span[] {
  const shared = attributesOf(asObject(resource).attributes);
  const spans = objectsIn(scopeSpans ?? instrumentationLibrarySpans).flatMap((scope) => objectsIn(scope.spans));
  return spans.map((span) => {
    const { code, message } = asObject(span.status);
    return {
      traceId: asText(span.traceId),
      id: asText(span.spanId),
      parent: asText(span.parentSpanId),
      name: String(span.name),
      start: timeOf(span.startTimeUnixNano),
      end: timeOf(span.endTimeUnixNano),
      attributes: { ...shared, ...attributesOf(span.attributes) },
      events: objectsIn(span.events).map((event) => ({
        name: String(event.name),
        attributes: attributesOf(event.attributes),
      })),
      error: code === 2 || code === "STATUS_CODE_ERROR" ? (asText(message) ?? "") : undefined,
    };
  });
}

const tagsOf = (list: Json | undefined): JsonObject =>
  Object.fromEntries(objectsIn(list).map(({ key, value }) => [key, value]));

function fromJaeger({ spans, processes, traceID }: JsonObject): Span[] {
  return objectsIn(spans).map((span) => {
    const process = asObject(span.process ?? asObject(processes)[String(span.processID)]);
    const attributes = { ...tagsOf(process.tags), ...tagsOf(span.tags) };
    const start = 1000n * timeOf(span.startTime);
    const hasFailed = String(attributes.error) === "true" || attributes["otel.status_code"] === "ERROR";
    return {
      traceId: asText(span.traceID ?? traceID),
      id: asText(span.spanID),
      parent: asText(objectsIn(span.references)[0]?.spanID),
      name: String(span.operationName),
      start,
      end: start + 1000n * timeOf(span.duration),
      attributes,
      events: objectsIn(span.logs)
        .map(({ fields }) => tagsOf(fields))
        .map((fields) => ({ name: String(fields.event), attributes: fields })),
      error: hasFailed ? (asText(attributes["otel.status_description"]) ?? "") : undefined,
    };
  });
}

/** Undefined for a record that is no batch of spans. */
export function spansIn(record: JsonObject): Span[] | undefined {
  if (record.steps !== undefined || record.messages !== undefined) return undefined;
  const batches = [record, record.trace, record.result]
    .map(asObject)
    .map((part) => part.resourceSpans ?? part.batches)
    .find(Array.isArray);
  if (batches) return objectsIn(batches).flatMap(fromOtlp);
  const traces = [record, ...objectsIn(record.data)].filter(
    ({ spans, traceID }) => Array.isArray(spans) && traceID !== undefined,
  );
  return traces.length > 0 ? traces.flatMap(fromJaeger) : undefined;
}
