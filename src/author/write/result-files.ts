// Long results go into files beside the cases. A file is named after its content, so each result is written once.

import { digest, type Json, type JsonObject, omit, toJson } from "../../core/json.js";
import { mapRules } from "../../suite/mocks.js";

const LONGEST_INLINE = 160;

/** The cases with `file` in place of each long result, and the files' texts by their paths. */
export function withResultFiles(cases: readonly JsonObject[]): { cases: JsonObject[]; files: Map<string, string> } {
  const files = new Map<string, string>();
  const moved = (rule: JsonObject, tool: string): Json => {
    const { result = null } = rule;
    if (toJson(result).length <= LONGEST_INLINE) return rule;
    // Line ends in a text file do not survive every checkout.
    const isText = typeof result === "string" && !result.includes("\r");
    const file = `results/${tool.replace(/[^\w-]/g, "_")}-${digest(result).slice(0, 10)}.${isText ? "txt" : "json"}`;
    files.set(file, isText ? result : `${toJson(result, 2)}\n`);
    return { ...omit(rule, ["result"]), file };
  };
  const inCase = (source: JsonObject): JsonObject =>
    source.mocks ? { ...source, mocks: mapRules(source.mocks, moved) } : source;
  return { cases: cases.map(inCase), files };
}
