import type { Expectation } from "../core/case.js";
import type { Finding } from "../core/finding.js";
import { isObject, type JsonObject, tryParseJson } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Call } from "../core/trace.js";
import type { ExchangeGrade } from "./exchange.js";
import type { MatchOptions } from "./match.js";
import { compareOutput } from "./outcome.js";
import { schemaMismatches } from "./schema.js";

const wantsError = (expect: Expectation): boolean => expect.error !== undefined && expect.error !== false;

function errorFindings({ tool, error }: Call, expect: Expectation, options: MatchOptions): Finding[] {
  if (!wantsError(expect)) return [{ dimension: "outcome", code: "unexpected-error", tool, error }];
  if (expect.error === true) return [];
  const actual = isObject(expect.error) && "message" in expect.error ? { message: error } : error;
  return compareOutput({ part: "error", tool }, expect.error ?? null, actual, options);
}

function successFindings({ tool, result = null }: Call, expect: Expectation, options: MatchOptions): Finding[] {
  if (wantsError(expect)) return [{ dimension: "outcome", code: "missing-error", tool, result }];
  return expect.result === undefined ? [] : compareOutput({ part: "result", tool }, expect.result, result, options);
}

function schemaFindings({ tool, result = null }: Call, schema: JsonObject): Finding[] {
  const mayHoldJson = typeof result === "string" && schema.type !== "string";
  const value = mayHoldJson ? (tryParseJson(result) ?? result) : result;
  return schemaMismatches(schema, value).map((mismatch) => ({
    dimension: "structure",
    code: "invalid-result",
    tool,
    mismatch,
  }));
}

/** A real tool, called with no model: its result or error is the outcome, and its output schema the structure. */
export function gradeInvocation(
  call: Call,
  expect: Expectation,
  tool: Tool | undefined,
  options: MatchOptions,
): ExchangeGrade {
  if (call.status === "failed") return { findings: errorFindings(call, expect, options), reached: ["outcome"] };
  const findings = successFindings(call, expect, options);
  if (!tool?.outputSchema) return { findings, reached: ["outcome"] };
  return { findings: [...schemaFindings(call, tool.outputSchema), ...findings], reached: ["structure", "outcome"] };
}
