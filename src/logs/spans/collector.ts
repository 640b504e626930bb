import { cached, groupBy } from "../../core/collections.js";
import { isObject, type JsonObject, toJson } from "../../core/json.js";
import type { Log, Place } from "../log.js";
import { SharedValues } from "../requests/pool.js";
import { type Batch, batchIn } from "./envelopes.js";
import { LogRecords } from "./log-records.js";
import { readSpan, type SpanEvent } from "./read.js";
import { joinedByCalls, splitAtPrompts } from "./regroup.js";
import { conversationOfSpans, type SpanReading } from "./run.js";
import type { Span } from "./span.js";
import { conversationsIn } from "./traffic.js";

const CASE = /(^|\.)routecheck\.case$|^(ai\.telemetry\.metadata\.|ai\.settings\.context\.)?case$/;
const NO_SPAN: SpanEvent = {
  kind: "gap",
  why: "Its messages are in log records whose spans are missing. Export the spans too.",
};

/** What is kept of a span. One that lacks content is kept whole, since a log record may yet bring it. */
interface Kept extends Pick<Span, "id" | "parent">, ReturnType<typeof readSpan> {
  bare?: Span;
}

/** The spans of one trace in one file. */
interface Part extends Pick<Log, "case" | "record"> {
  traceId?: string;
  place: Place;
  spans: Kept[];
}

export type TraceSeen = Place & Pick<Log, "case" | "record"> & { seen: SpanEvent[] };

function lacksContent(seen: SpanEvent | undefined): boolean {
  if (!seen || seen.kind === "gap") return false;
  return seen.kind === "tool" ? seen.call.args === undefined : seen.answer === undefined;
}

/** The span itself and those around it, from the inside out. */
function spansAround(span: Kept, byId: ReadonlyMap<string | undefined, Kept>): Kept[] {
  // A set is walked as it grows, and ends where spans name each other as parents.
  const around = new Set([span]);
  for (const { parent } of around) around.add((parent && byId.get(parent)) || span);
  return [...around];
}

/** Gathers spans into runs. An exporter spreads one trace over as many batches and files as it likes. */
export class SpanCollector {
  #parts = new Map<string, Part>();
  #logs = new LogRecords();

  constructor(private readonly pool = new SharedValues()) {}

  /** Tells whether the record is a batch of spans or of log records. */
  add(record: JsonObject, place: Place): boolean {
    const batch = batchIn(record);
    if (batch) this.addBatch(batch, record, place);
    return batch !== undefined;
  }

  addBatch(batch: Batch, record: JsonObject, place: Place): void {
    const partOf = (traceId?: string): Part =>
      cached(this.#parts, toJson([place.file, record.case ?? null, traceId ?? null]), () => ({
        case: record.case,
        traceId,
        spans: [],
        place,
      }));
    if (batch.spans.length + batch.logs.length === 0 && record.case !== undefined) partOf();
    for (const span of batch.spans) {
      const part = partOf(span.traceId);
      const read = readSpan(span);
      const { seen } = read;
      if (seen && "sent" in seen) {
        const { fields, items, messages } = seen.sent;
        const { pool } = this;
        seen.sent = { fields: pool.fields(fields), items: items && pool.list(items), messages: pool.list(messages) };
      }
      part.case ??= Object.entries(span.attributes).find(([key, value]) => CASE.test(key) && !isObject(value))?.[1];
      part.record ??= span.record;
      part.spans.push({ id: span.id, parent: span.parent, ...read, bare: lacksContent(seen) ? span : undefined });
    }
    for (const log of batch.logs) {
      if (record.case !== undefined) partOf(log.traceId);
      this.#logs.add(log, place);
    }
  }

  /** What a part's spans show, now that all log records are there. */
  #seenIn({ traceId, spans }: Part, ofTrace: readonly Part[]): SpanEvent[] {
    const byId = new Map(ofTrace.flatMap((part) => part.spans).map((span) => [span.id, span]));
    return spans.flatMap((span) => {
      const events = this.#logs.claim(traceId, span.id);
      const { seen } =
        span.bare && events ? readSpan({ ...span.bare, events: [...span.bare.events, ...events] }) : span;
      if (!seen || seen.kind === "gap") return seen ?? [];
      const around = spansAround(span, byId);
      const within = around.slice(1).findLast((outer) => outer.isGuardrail || outer.seen?.kind === "tool")?.id;
      if (seen.kind !== "request") return { ...seen, within };
      const agent = around.find((outer) => outer.agent)?.agent;
      return { ...seen, within, sent: { ...seen.sent, fields: { agent, ...seen.sent.fields } } };
    });
  }

  traces(): TraceSeen[] {
    const read = [...groupBy(this.#parts.values(), (part) => part.traceId ?? part).values()].flatMap((parts) =>
      parts.map((part) => ({ ...part, seen: this.#seenIn(part, parts) })),
    );
    for (const { span, place, isRequest } of this.#logs.unclaimed()) {
      const seen = (isRequest && readSpan(span).seen) || NO_SPAN;
      read.push({ traceId: span.traceId, place, spans: [], seen: [seen] });
    }
    return [...groupBy(read, (part) => part.traceId ?? part).values()].flatMap((parts) => {
      const named = parts.find((part) => part.case !== undefined)?.case;
      return [...groupBy(parts, (part) => part.case ?? named)].map(([id, same]) => ({
        ...same[0].place,
        case: id,
        record: same.find((part) => part.record)?.record,
        seen: same.flatMap((part) => part.seen),
      }));
    });
  }

  logs = (reading: SpanReading): Generator<Log> => logsOf(this.traces(), reading);
}

/** Other than as trials, a trace with several prompts or conversations gives a log for each. */
export function* logsOf(traces: readonly TraceSeen[], reading: SpanReading): Generator<Log> {
  for (const { seen, ...source } of joinedByCalls(traces)) {
    // A trace that names no case and has no span that is known is some other work of the same service.
    if (source.case === undefined && seen.every((span) => span.kind === "gap" && span.isUnknown)) continue;
    const runs = (): SpanEvent[][] => (reading.asTrials ? [seen] : splitAtPrompts(seen));
    const reads = reading.asTraffic
      ? conversationsIn(seen, reading)
      : runs().map((own) => () => conversationOfSpans(own, reading));
    for (const read of reads) yield { ...source, isOfSpans: true, read };
  }
}
