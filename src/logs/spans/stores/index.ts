import type { JsonObject } from "../../../core/json.js";
import { rowsIn } from "../../exports/export.js";
import type { Span } from "../span.js";
import { BRAINTRUST } from "./braintrust.js";
import { LANGFUSE, spansOfLangfuseTrace } from "./langfuse.js";
import { LANGSMITH } from "./langsmith.js";

const STORES = [LANGFUSE, LANGSMITH, BRAINTRUST];

/** Undefined for a record that is no download from a store. */
export function storedSpansIn(record: JsonObject): Span[] | undefined {
  for (const { isRow, spanOf } of STORES) {
    const rows = rowsIn(record, isRow);
    if (rows) return rows.map(spanOf);
  }
  return spansOfLangfuseTrace(record);
}
