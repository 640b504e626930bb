// Long results go into files beside the cases. A file is named after its content, so each result is written once.
import { asObject, digest, isObject, type Json, type JsonObject, omit, toJson } from "../../core/json.js";

const LONGEST_INLINE = 160;

/** The cases with `file` in place of each long result, and the files' texts by their paths. */
export function withResultFiles(cases: readonly JsonObject[]): { cases: JsonObject[]; files: Map<string, string> } {
  const files = new Map<string, string>();
  const moved = (tool: string, rule: Json): Json => {
    if (Array.isArray(rule)) return rule.map((item) => moved(tool, item));
    const { result = null } = asObject(rule);
    if (!isObject(rule) || toJson(result).length <= LONGEST_INLINE) return rule;
    // Line ends in a text file do not survive every checkout.
    const isText = typeof result === "string" && !result.includes("\r");
    const file = `results/${tool.replace(/[^\w-]/g, "_")}-${digest(result).slice(0, 10)}.${isText ? "txt" : "json"}`;
    files.set(file, isText ? result : `${toJson(result, 2)}\n`);
    return { ...omit(rule, ["result"]), file };
  };
  const inCase = (source: JsonObject): JsonObject => {
    const mocks = Object.entries(asObject(source.mocks)).map(([tool, rules = null]) => [tool, moved(tool, rules)]);
    return source.mocks ? { ...source, mocks: Object.fromEntries(mocks) } : source;
  };
  return { cases: cases.map(inCase), files };
}
