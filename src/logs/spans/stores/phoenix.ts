// Phoenix's spans, from its API or from a data frame. OpenTelemetry's console exporter for Python writes the same rows.
import { asObject, asText, isObject, type Json, type JsonObject, objectsIn } from "../../../core/json.js";
import { under } from "../span.js";
import { type Store, timeAt } from "./store.js";

// These are one attribute each, whatever they hold.
const WHOLE = /(^|[._])(schema|parameters|value|metadata|arguments|result|definitions|instructions)$|\.messages$/;

/** Phoenix nests attributes at the dots in their keys. */
function flattened(key: string, value: Json | undefined): [string, Json | undefined][] {
  const isTree = !WHOLE.test(key) && (isObject(value) || objectsIn(value).length > 0);
  if (!isTree) return value === null ? [] : [[key, value]];
  return Object.entries(value as JsonObject).flatMap(([inner, part]) => flattened(`${key}.${inner}`, part));
}

const contextOf = (row: JsonObject): JsonObject => (isObject(row.context) ? row.context : under(row, "context."));

export const PHOENIX: Store = {
  isRow: (row) => row.start_time !== undefined && contextOf(row).span_id !== undefined,
  spanOf(row) {
    const written = Object.entries({ ...under(row, "attributes."), ...asObject(row.attributes) });
    const { status_code = row.status_code, description = row.status_message } = asObject(row.status);
    const kind = row.span_kind === "UNKNOWN" ? undefined : row.span_kind;
    return {
      traceId: asText(contextOf(row).trace_id),
      id: asText(contextOf(row).span_id),
      parent: asText(row.parent_id),
      name: String(row.name),
      start: timeAt(row.start_time),
      end: timeAt(row.end_time),
      attributes: {
        "openinference.span.kind": kind,
        ...Object.fromEntries(written.flatMap(([key, value]) => flattened(key, value))),
      },
      events: objectsIn(row.events).map(({ name, attributes }) => ({
        name: String(name),
        attributes: asObject(attributes),
      })),
      error: status_code === "ERROR" ? (asText(description) ?? "") : undefined,
    };
  },
};
