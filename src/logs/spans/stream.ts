// Holds a trace only until its last span has been read. That takes two readings: the first counts each trace's spans.
import { cached, groupBy } from "../../core/collections.js";
import { asObject, type Json, type JsonObject } from "../../core/json.js";
import { eachRecord } from "../files/records.js";
import type { Log, Place } from "../log.js";
import { SharedValues } from "../requests/pool.js";
import { logsOf, SpanCollector, type TraceSeen } from "./collector.js";
import { batchIn } from "./envelopes.js";
import { mayBeJoined } from "./regroup.js";
import type { SpanReading } from "./run.js";

// Enough for the traces that are open at one time.
const MOST_SHARED = 5000;

export class SpanStream {
  /** By trace, how many of its spans and log records are yet to come. */
  #awaited = new Map<string | undefined, number>();
  #files = new Set<string>();

  /** Tells whether the record is a batch of spans or of log records. */
  add(record: JsonObject, { file }: Place): boolean {
    const batch = batchIn(record);
    if (!batch) return false;
    this.#files.add(file);
    for (const { traceId } of [...batch.spans, ...batch.logs]) this.#count(traceId, 1);
    return true;
  }

  #count(traceId: string | undefined, change: number): number {
    const left = (this.#awaited.get(traceId) ?? 0) + change;
    this.#awaited.set(traceId, left);
    return left;
  }

  async eachLog(visit: (log: Log) => void, reading: SpanReading): Promise<void> {
    const pool = new SharedValues(MOST_SHARED);
    const open = new Map<string | undefined, SpanCollector>();
    const held: TraceSeen[] = [];
    const close = (traceId: string | undefined): void => {
      for (const trace of open.get(traceId)?.traces() ?? []) {
        if (mayBeJoined(trace.seen)) held.push(trace);
        else for (const log of logsOf([trace], reading)) visit(log);
      }
      open.delete(traceId);
    };
    for (const file of this.#files) {
      const take = (written: Json, line: () => number): void => {
        const record = asObject(written);
        const batch = batchIn(record);
        const spansOf = groupBy(batch?.spans ?? [], ({ traceId }) => traceId);
        const recordsOf = groupBy(batch?.logs ?? [], ({ traceId }) => traceId);
        for (const traceId of new Set([...spansOf.keys(), ...recordsOf.keys()])) {
          const own = { spans: spansOf.get(traceId) ?? [], logs: recordsOf.get(traceId) ?? [] };
          cached(open, traceId, () => new SpanCollector(pool)).addBatch(own, record, { file, line });
          if (this.#count(traceId, -own.spans.length - own.logs.length) === 0) close(traceId);
        }
      };
      // Bad lines were reported the first time.
      await eachRecord(file, take, { skip: () => {} });
    }
    // A file may have grown since it was counted.
    for (const traceId of open.keys()) close(traceId);
    for (const log of logsOf(held, reading)) visit(log);
  }
}
