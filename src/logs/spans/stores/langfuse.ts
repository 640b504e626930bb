// Langfuse's observations, from its API or from a trace's download.
import { asObject, asText, type JsonObject, objectsIn, omit, parsed } from "../../../core/json.js";
import { caseIn } from "../../exports/export.js";
import { storedCall, storedRequest } from "../payload.js";
import { ifMapping, type Span, type SpanFacts, under } from "../span.js";
import { type Store, timeAt } from "./store.js";

const NAMES_OF_TOOLS = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name"];

/** Of the attributes of the span that it was made from, only the short ones can be trusted: the API cuts the rest. */
function factsOf(row: JsonObject, attributes: JsonObject): SpanFacts {
  const { type, name, input, output, level } = row;
  const tool = NAMES_OF_TOOLS.map((key) => asText(attributes[key])).find(Boolean);
  const repeatsOthers =
    tool === "(merged tools)" || /^ai\.(generate|stream)\w+$/.test(String(attributes["ai.operationId"]));
  const isHandoff = !tool && /^handoff\b/.test(String(name));
  if (repeatsOthers || isHandoff) return { kind: "frame" };
  const settings = { model: row.model, ...ifMapping(row.modelParameters) };
  if (type === "GENERATION") return storedRequest(input, output, settings, level === "ERROR");
  if (type !== "TOOL" && !tool)
    return { kind: "frame", agent: type === "AGENT" && name, isGuardrail: type === "GUARDRAIL" };
  const callId = attributes["gen_ai.tool.call.id"] ?? attributes["ai.toolCall.id"];
  return { ...storedCall(tool ?? name, input, output), callId };
}

export const LANGFUSE: Store = {
  isRow: ({ traceId, startTime, type }) => traceId !== undefined && startTime !== undefined && typeof type === "string",
  spanOf(row) {
    const metadata = asObject(parsed(row.metadata));
    // They are kept as one mapping, or each under a key of its own.
    const attributes = { ...ifMapping(metadata.attributes), ...under(metadata, "attributes.") };
    return {
      traceId: asText(row.traceId),
      id: asText(row.id),
      parent: asText(row.parentObservationId),
      name: String(row.name),
      start: timeAt(row.startTime),
      end: timeAt(row.endTime),
      attributes: { case: caseIn(metadata) ?? caseIn(attributes) },
      events: [],
      error: row.level === "ERROR" ? (asText(row.statusMessage) ?? "") : undefined,
      stored: factsOf(row, attributes),
      record: !row.parentObservationId || row.isRootObservation === true ? { ...row, metadata } : undefined,
    };
  },
};

/** Undefined for a record that is no trace with its observations. Scores are put under their names. */
export function spansOfLangfuseTrace(record: JsonObject): Span[] | undefined {
  const rows = objectsIn(record.observations);
  if (rows.length === 0 || !rows.every(LANGFUSE.isRow)) return undefined;
  const spans = rows.map(LANGFUSE.spanOf);
  const root = spans.find((span) => span.record)?.record;
  const trace = { ...root, ...omit({ ...record, ...asObject(record.trace) }, ["trace", "observations"]) };
  const scores = objectsIn(trace.scores).map(({ name, value, stringValue }) => [name, stringValue ?? value]);
  const metadata = asObject(parsed(trace.metadata));
  const whole = { ...trace, metadata, scores: Object.fromEntries(scores) };
  return spans.map((span) => ({
    ...span,
    attributes: { case: span.attributes.case ?? caseIn(metadata) },
    record: whole,
  }));
}
