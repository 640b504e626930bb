import { cached } from "../../core/collections.js";
import {
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  toJson,
  tryParseJson,
} from "../../core/json.js";
import { readText } from "../../wire/common.js";

interface Span {
  start: bigint;
  end: bigint;
}

interface Run {
  id?: Json;
  isKnown: boolean;
  /** When each request to the model began. */
  requests: bigint[];
  calls: (Span & { step: JsonObject })[];
  reply?: { at: bigint; text: string };
  line: () => number;
}

const CASE = /(^|\.)routecheck\.case$|^(ai\.telemetry\.metadata\.|ai\.settings\.context\.)?case$/;
const REQUESTS = ["chat", "generate_content", "text_completion"];

function plain(value: Json | undefined): Json {
  const { arrayValue, kvlistValue, intValue, ...scalar } = asObject(value);
  if (arrayValue) return objectsIn(asObject(arrayValue).values).map(plain);
  if (kvlistValue) return attributesOf(asObject(kvlistValue).values);
  return intValue === undefined ? (Object.values(scalar)[0] ?? null) : (tryParseJson(String(intValue)) ?? null);
}

const attributesOf = (list: Json | undefined): JsonObject =>
  Object.fromEntries(objectsIn(list).map(({ key, value }) => [key, plain(value)]));
const timeOf = (value: Json | undefined): bigint => (/^\d+$/.test(String(value)) ? BigInt(String(value)) : 0n);
const byTime = (a: bigint, b: bigint): number => Number(a - b);

function replyIn(attributes: JsonObject): string | undefined {
  const written = attributes["gen_ai.output.messages"];
  const last = objectsIn(typeof written === "string" ? tryParseJson(written) : written).at(-1);
  const texts = objectsIn(last?.parts)
    .filter((part) => part.type === "text")
    .map((part) => readText(part.content));
  return asText(attributes["ai.response.text"]) ?? (texts.length > 0 ? texts.join("") : undefined);
}

function stepIn(span: JsonObject, attributes: JsonObject, { start, end }: Span): JsonObject | undefined {
  const first = (...keys: string[]): Json | undefined =>
    keys.map((key) => attributes[key]).find((value) => value != null);
  if (attributes["gen_ai.operation.name"] !== "execute_tool" && attributes["ai.toolCall.name"] === undefined)
    return undefined;
  const status = asObject(span.status);
  const failed = status.code === 2 || status.code === "STATUS_CODE_ERROR" || attributes["error.type"] !== undefined;
  return {
    tool: first("gen_ai.tool.name", "ai.toolCall.name") ?? String(span.name).replace(/^execute_tool /, ""),
    id: first("gen_ai.tool.call.id", "ai.toolCall.id"),
    args: first("gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input"),
    result: first("gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output"),
    status: failed ? "failed" : end === 0n ? "pending" : "success",
    error: failed ? (status.message ?? first("error.type")) : undefined,
    durationMs: end > start ? Number(end - start) / 1e6 : 0,
  };
}

export const isOtlp = (record: JsonObject): boolean => Array.isArray(record.resourceSpans);

/** Gathers spans into runs. An exporter spreads one trace over as many batches as it likes. */
export class SpanCollector {
  #runs = new Map<string, Run>();

  add(batch: JsonObject, line: () => number): void {
    const runOf = (traceId: Json | undefined): Run =>
      cached(this.#runs, toJson([batch.case ?? null, traceId ?? null]), () => ({
        id: batch.case,
        isKnown: false,
        requests: [],
        calls: [],
        line,
      }));
    let spans = 0;
    for (const { resource, scopeSpans } of objectsIn(batch.resourceSpans)) {
      const shared = attributesOf(asObject(resource).attributes);
      for (const span of objectsIn(scopeSpans).flatMap((scope) => objectsIn(scope.spans))) {
        spans++;
        this.#addSpan(runOf(span.traceId), span, { ...shared, ...attributesOf(span.attributes) });
      }
    }
    if (spans === 0 && batch.case !== undefined) runOf(null);
  }

  #addSpan(run: Run, span: JsonObject, attributes: JsonObject): void {
    const times = { start: timeOf(span.startTimeUnixNano), end: timeOf(span.endTimeUnixNano) };
    const [operation, aiOperation] = [
      asText(attributes["gen_ai.operation.name"]),
      asText(attributes["ai.operationId"]),
    ];
    const step = stepIn(span, attributes, times);
    const text = replyIn(attributes);
    run.id ??= Object.entries(attributes).find(([key, value]) => CASE.test(key) && !isObject(value))?.[1];
    run.isKnown ||=
      step !== undefined ||
      [...REQUESTS, "invoke_agent"].includes(operation ?? "") ||
      /^ai\.(generate|stream)/.test(aiOperation ?? "");
    if (step) run.calls.push({ ...times, step });
    if (REQUESTS.includes(operation ?? "") || /\.do(Generate|Stream)$/.test(aiOperation ?? ""))
      run.requests.push(times.start);
    if (text !== undefined && times.end >= (run.reply?.at ?? 0n)) run.reply = { at: times.end, text };
  }

  /** Each run as a record of steps. One with no span that we know has no steps, not an empty list of them. */
  *records(): Generator<{ record: JsonObject; line: () => number }> {
    for (const { id, isKnown, requests, calls, reply, line } of this.#runs.values()) {
      if (!isKnown && id === undefined) continue;
      let [turn, busyUntil] = [0, -1n];
      const steps = calls
        .sort((a, b) => byTime(a.start, b.start))
        .map(({ start, end, step }) => {
          // Without the model's spans, calls that overlap in time are taken to be of one turn.
          if (requests.length > 0) turn = Math.max(1, requests.filter((began) => began <= start).length);
          else if (start >= busyUntil) turn++;
          if (end > busyUntil) busyUntil = end;
          return { ...step, turn };
        });
      yield { record: { case: id, steps: isKnown ? steps : undefined, reply: reply?.text }, line };
    }
  }
}
