import { cached, groupBy } from "../../core/collections.js";
import { isObject, type Json, type JsonObject, toJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import { batchIn } from "./envelopes.js";
import { LogRecords } from "./log-records.js";
import { readSpan, type SpanEvent } from "./read.js";
import { joinedByCalls, type Spans, splitAtPrompts } from "./regroup.js";
import { runOf, type SpanRun } from "./run.js";
import type { Span } from "./span.js";

const CASE = /(^|\.)routecheck\.case$|^(ai\.telemetry\.metadata\.|ai\.settings\.context\.)?case$/;
const NO_SPAN = "Its messages are in log records whose spans are missing. Export the spans too.";

interface Source<Place> {
  case?: Json;
  place: Place;
  /** A store's own row for the trace. */
  record?: JsonObject;
}

/** The spans of one trace in one file. */
interface Part<Place> extends Source<Place> {
  traceId?: string;
  /** Every span's id. One that lacks content is kept whole, since a log record may yet bring it. */
  spans: { id?: string; seen?: SpanEvent; bare?: Span }[];
}

function lacksContent(seen: SpanEvent | undefined): boolean {
  if (!seen || seen.kind === "gap") return false;
  return seen.kind === "tool" ? seen.call.args === undefined : seen.answer === undefined;
}

/** Gathers spans into runs. An exporter spreads one trace over as many batches and files as it likes. */
export class SpanCollector<Place> {
  #parts = new Map<string, Part<Place>>();
  #logs = new LogRecords<Place>();

  /** Tells whether the record is a batch of spans or of log records. */
  add(record: JsonObject, file: string, place: Place): boolean {
    const batch = batchIn(record);
    if (!batch) return false;
    const partOf = (traceId?: string): Part<Place> =>
      cached(this.#parts, toJson([file, record.case ?? null, traceId ?? null]), () => ({
        case: record.case,
        traceId,
        spans: [],
        place,
      }));
    if (batch.spans.length + batch.logs.length === 0 && record.case !== undefined) partOf();
    for (const span of batch.spans) {
      const [part, seen] = [partOf(span.traceId), readSpan(span)];
      part.case ??= Object.entries(span.attributes).find(([key, value]) => CASE.test(key) && !isObject(value))?.[1];
      part.record ??= span.record;
      part.spans.push({ id: span.id, seen, bare: lacksContent(seen) ? span : undefined });
    }
    for (const log of batch.logs) {
      if (record.case !== undefined) partOf(log.traceId);
      this.#logs.add(log, place);
    }
    return true;
  }

  /** Each part with what its spans show, now that all log records are there. */
  #read(): (Source<Place> & Spans & { traceId?: string })[] {
    const parts = [...this.#parts.values()].map(({ spans, ...part }) => ({
      ...part,
      seen: spans.flatMap(({ id, seen, bare }) => {
        const events = this.#logs.claim(part.traceId, id);
        return (bare && events ? readSpan({ ...bare, events: [...bare.events, ...events] }) : seen) ?? [];
      }),
    }));
    const alone = this.#logs.unclaimed().map(({ span, place, isRequest }) => ({
      traceId: span.traceId,
      place,
      seen: [(isRequest && readSpan(span)) || { kind: "gap" as const, why: NO_SPAN }],
    }));
    return [...parts, ...alone];
  }

  /**
   * A trace that names no case and has no span that is known is some other work of the same service.
   * With `byPrompt`, a trace with several prompts of one conversation gives a run for each.
   */
  *runs(errorPattern?: TextTest, { byPrompt = false } = {}): Generator<SpanRun & Source<Place>> {
    const traces = [...groupBy(this.#read(), (part) => part.traceId ?? part).values()].flatMap((parts) => {
      const named = parts.find((part) => part.case !== undefined)?.case;
      return [...groupBy(parts, (part) => part.case ?? named)].map(([id, same]) => ({
        case: id,
        place: same[0].place,
        record: same.find((part) => part.record)?.record,
        seen: same.flatMap((part) => part.seen),
      }));
    });
    for (const { seen, ...source } of joinedByCalls(traces)) {
      if (source.case === undefined && seen.every((span) => span.kind === "gap" && span.isUnknown)) continue;
      for (const own of byPrompt ? splitAtPrompts({ seen }) : [seen]) yield { ...runOf(own, errorPattern), ...source };
    }
  }
}
