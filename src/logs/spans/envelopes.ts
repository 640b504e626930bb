// The files that spans come in: OTLP/JSON, and the exports of Tempo, Jaeger, CloudWatch and the stores.
import { asObject, asText, isObject, type Json, type JsonObject, objectsIn, tryParseJson } from "../../core/json.js";
import { rowsIn } from "../exports/export.js";
import type { LogRecord } from "./log-records.js";
import type { Span } from "./span.js";
import { BRAINTRUST } from "./stores/braintrust.js";
import { LANGFUSE, spansOfLangfuseTrace } from "./stores/langfuse.js";
import { LANGSMITH } from "./stores/langsmith.js";
import { OPENAI_AGENTS_STORE } from "./stores/openai-agents.js";
import { PHOENIX } from "./stores/phoenix.js";

const STORES = [LANGFUSE, LANGSMITH, BRAINTRUST, PHOENIX, OPENAI_AGENTS_STORE];

export interface Batch {
  spans: Span[];
  logs: LogRecord[];
}

const timeOf = (value: Json | undefined): bigint => (/^\d+$/.test(String(value)) ? BigInt(String(value)) : 0n);

function plain(value: Json | undefined): Json {
  const { arrayValue, kvlistValue, intValue, ...scalar } = asObject(value);
  if (arrayValue) return objectsIn(asObject(arrayValue).values).map(plain);
  if (kvlistValue) return attributesOf(asObject(kvlistValue).values);
  return intValue === undefined ? (Object.values(scalar)[0] ?? null) : (tryParseJson(String(intValue)) ?? null);
}

/** CloudWatch writes them as a plain mapping. */
const attributesOf = (list: Json | undefined): JsonObject =>
  isObject(list) ? list : Object.fromEntries(objectsIn(list).map(({ key, value }) => [key, plain(value)]));

function spanOf(span: JsonObject, resource: Json | undefined): Span {
  const { code, message } = asObject(span.status);
  return {
    traceId: asText(span.traceId),
    id: asText(span.spanId),
    parent: asText(span.parentSpanId),
    name: String(span.name),
    start: timeOf(span.startTimeUnixNano),
    end: timeOf(span.endTimeUnixNano),
    attributes: { ...attributesOf(asObject(resource).attributes), ...attributesOf(span.attributes) },
    events: objectsIn(span.events).map((event) => ({
      name: String(event.name),
      attributes: attributesOf(event.attributes),
    })),
    error: /^(2|(STATUS_CODE_)?ERROR)$/.test(String(code)) ? (asText(message) ?? "") : undefined,
  };
}

function fromOtlp({ resource, scopeSpans, instrumentationLibrarySpans }: JsonObject): Span[] {
  const shared = { attributes: attributesOf(asObject(resource).attributes) };
  const spans = objectsIn(scopeSpans ?? instrumentationLibrarySpans).flatMap((scope) => objectsIn(scope.spans));
  return spans.map((span) => spanOf(span, shared));
}

const logOf = (record: JsonObject, body: Json | undefined): LogRecord => ({
  traceId: asText(record.traceId),
  spanId: asText(record.spanId),
  name: asText(record.eventName),
  time: timeOf(record.timeUnixNano) || timeOf(record.observedTimeUnixNano),
  attributes: attributesOf(record.attributes),
  body,
});

const logsOfOtlp = ({ scopeLogs }: JsonObject): LogRecord[] =>
  objectsIn(scopeLogs)
    .flatMap((scope) => objectsIn(scope.logRecords))
    .map((record) => logOf(record, plain(record.body)));

/** Each of its log events is one span or one log record. */
function fromCloudWatch(record: JsonObject): Batch | undefined {
  if (record.spanId === undefined) return undefined;
  if (record.startTimeUnixNano !== undefined) return { spans: [spanOf(record, record.resource)], logs: [] };
  return record.body === undefined ? undefined : { spans: [], logs: [logOf(record, record.body)] };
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

function spansIn(record: JsonObject): Span[] | undefined {
  const batches = [record, record.trace, record.result]
    .map(asObject)
    .map((part) => part.resourceSpans ?? part.batches)
    .find(Array.isArray);
  if (batches) return objectsIn(batches).flatMap(fromOtlp);
  const traces = [record, ...objectsIn(record.data)].filter(
    ({ spans, traceID }) => Array.isArray(spans) && traceID !== undefined,
  );
  if (traces.length > 0) return traces.flatMap(fromJaeger);
  const stored = STORES.map(({ isRow, spanOf }) => rowsIn(record, isRow)?.map(spanOf)).find(Boolean);
  return stored ?? spansOfLangfuseTrace(record);
}

/** Undefined for a record that holds neither spans nor log records. */
export function batchIn(record: JsonObject): Batch | undefined {
  if (record.steps !== undefined || record.messages !== undefined) return undefined;
  const spans = spansIn(record);
  if (!spans && !Array.isArray(record.resourceLogs)) return fromCloudWatch(record);
  return { spans: spans ?? [], logs: objectsIn(record.resourceLogs).flatMap(logsOfOtlp) };
}
