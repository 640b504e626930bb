// LangSmith's runs, from either version of its API.
import { asList, asObject, asText, type JsonObject } from "../../../core/json.js";
import { caseIn } from "../../exports/export.js";
import { storedCall, storedRequest } from "../payload.js";
import type { SpanFacts } from "../span.js";
import { type Store, timeAt } from "./store.js";

function factsOf({ run_type, name, inputs, outputs, extra, error }: JsonObject): SpanFacts {
  // What is no mapping is put under this key.
  const isWrapped = Object.keys(asObject(outputs)).join() === "output";
  const output = isWrapped ? asObject(outputs).output : outputs;
  const type = String(run_type).toLowerCase();
  if (type === "tool") return storedCall(name, inputs, output);
  const { invocation_params, metadata } = asObject(extra);
  const { ls_model_name: model, lc_agent_name: agent } = asObject(metadata);
  const settings = { model, agent, ...asObject(invocation_params) };
  return type === "llm" ? storedRequest(inputs, output, settings, Boolean(asText(error))) : { kind: "frame" };
}

export const LANGSMITH: Store = {
  isRow: ({ run_type, trace_id }) => typeof run_type === "string" && trace_id !== undefined,
  spanOf: (row) => ({
    traceId: asText(row.trace_id),
    id: asText(row.id),
    parent: asText(row.parent_run_id ?? asList(row.parent_run_ids).at(-1)),
    name: String(row.name),
    start: timeAt(row.start_time),
    end: timeAt(row.end_time),
    attributes: { case: caseIn(row.metadata) ?? caseIn(asObject(row.extra).metadata) },
    events: [],
    error: asText(row.error) || undefined,
    stored: factsOf(row),
    record: row.id === row.trace_id ? row : undefined,
  }),
};
