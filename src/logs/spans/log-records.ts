// OpenTelemetry's log records, in which some libraries put the messages of a span.
import { cached } from "../../core/collections.js";
import { asObject, asText, digest, type Json, type JsonObject, parsed } from "../../core/json.js";
import type { Place } from "../log.js";
import { eventsOfAwsRecord } from "./conventions/aws.js";
import type { Span } from "./span.js";

export interface LogRecord {
  traceId?: string;
  spanId?: string;
  name?: string;
  time: bigint;
  attributes: JsonObject;
  body?: Json;
}

const OF_A_REQUEST = /^gen_ai\.((system|user|assistant|tool)\.message|choice|client\.inference\.operation\.details)$/;

const keyOf = (traceId?: string, id?: string): string => `${traceId} ${id}`;

function eventsOf({ name, attributes, body }: LogRecord): Span["events"] {
  const event = name || (asText(attributes["event.name"]) ?? "");
  const fields = asObject(parsed(body));
  if (OF_A_REQUEST.test(event)) return [{ name: event, attributes: { ...attributes, ...fields } }];
  return eventsOfAwsRecord(fields) ?? [];
}

/** What the records of one span hold. */
export interface Held {
  span: Span;
  place: Place;
  /** They show by themselves that their span is a request, and have its answer. */
  isRequest: boolean;
}

/** Records may come before or after their span, and in another file. */
export class LogRecords {
  #bySpan = new Map<string, Held>();
  #seen = new Set<string>();
  #claimed = new Set<Held>();

  add(record: LogRecord, place: Place): void {
    const events = eventsOf(record);
    if (events.length === 0) return;
    const { traceId, spanId: id, time } = record;
    const held = cached(this.#bySpan, keyOf(traceId, id), () => ({
      span: {
        traceId,
        id,
        name: "chat",
        start: time,
        end: time,
        attributes: { "gen_ai.operation.name": "chat" },
        events: [],
      },
      place,
      isRequest: false,
    }));
    // Two downloads may overlap.
    const key = digest([traceId, id, String(time), events]);
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    held.span.events.push(...events);
    held.isRequest ||=
      Boolean(id) && /^gen_ai\.(choice|client\.)/.test(record.name || String(record.attributes["event.name"]));
  }

  /** The events of a span, which is then known to be there. */
  claim(traceId?: string, id?: string): Span["events"] | undefined {
    const held = id ? this.#bySpan.get(keyOf(traceId, id)) : undefined;
    if (held) this.#claimed.add(held);
    return held?.span.events;
  }

  unclaimed(): Held[] {
    return [...this.#bySpan.values()].filter((held) => !this.#claimed.has(held));
  }
}
