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
  /** The name of a span that may stand for a call, in a convention that is not known. */
  unknownSpan?: string;
  /** The calls that the model's own spans say it made. */
  announced: Set<string>;
  /** When each request to the model began. */
  requests: bigint[];
  calls: (Span & { step: JsonObject })[];
  reply?: { at: bigint; text: string };
  line: () => number;
}

const CASE = /(^|\.)routecheck\.case$|^(ai\.telemetry\.metadata\.|ai\.settings\.context\.)?case$/;
const REQUESTS = ["chat", "generate_content", "text_completion"];
const NO_CALLS = ["invoke_agent", "create_agent", "invoke_workflow", "agent_step", "embeddings", "retrieval", "rerank"];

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

function mayBeCall(attributes: JsonObject): boolean {
  const operation = asText(attributes["gen_ai.operation.name"]);
  if (operation !== undefined) return ![...REQUESTS, ...NO_CALLS].includes(operation);
  return Object.entries(attributes).some(
    ([key, value]) =>
      /(^|\.)tool\.name$/.test(key) || (/\.(span\.kind|observation\.type)$/.test(key) && /^tool$/i.test(String(value))),
  );
}

function announcedIn(attributes: JsonObject): string[] {
  const listIn = (key: string): JsonObject[] =>
    objectsIn(tryParseJson(asText(attributes[key]) ?? "") ?? attributes[key]);
  const parts = listIn("gen_ai.output.messages").flatMap((message) => objectsIn(message.parts));
  const calls = [...parts.filter((part) => part.type === "tool_call"), ...listIn("ai.response.toolCalls")];
  return calls.flatMap((call) => asText(call.name ?? call.toolName) ?? []);
}

/** Why a run's calls are not all known, if they are not. */
function gapIn({ isKnown, unknownSpan, announced, calls }: Run): string | undefined {
  if (!isKnown) return "Its trace holds no GenAI or Vercel AI SDK span, so its calls are not known.";
  if (unknownSpan !== undefined)
    return `Its span ${unknownSpan} may be a call, in a convention that routecheck does not read.`;
  const unseen = [...announced].find((tool) => !calls.some(({ step }) => step.tool === tool));
  return unseen && `The model called ${unseen}, and the trace has no span of that call.`;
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
        announced: new Set(),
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
    else if (mayBeCall(attributes)) run.unknownSpan ??= String(span.name);
    for (const tool of announcedIn(attributes)) run.announced.add(tool);
    if (REQUESTS.includes(operation ?? "") || /\.do(Generate|Stream)$/.test(aiOperation ?? ""))
      run.requests.push(times.start);
    if (text !== undefined && times.end >= (run.reply?.at ?? 0n)) run.reply = { at: times.end, text };
  }

  /** Each run as a record of steps. One whose calls are not all known has no steps, and says why under `gap`. */
  *records(): Generator<{ record: JsonObject; line: () => number }> {
    for (const run of this.#runs.values()) {
      const { id, isKnown, requests, calls, reply, line } = run;
      const gap = gapIn(run);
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
      yield { record: { case: id, steps: gap ? undefined : steps, gap, reply: reply?.text }, line };
    }
  }
}
