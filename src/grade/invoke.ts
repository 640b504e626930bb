import type { Expectation } from "../core/case.js";
import { tryParseJson } from "../core/json.js";
import { show } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Call, Dimension, Finding } from "../core/trace.js";
import type { MatchOptions } from "./match.js";
import { compareOutput } from "./outcome.js";
import { mismatchText, pathText, schemaMismatches } from "./schema.js";

/** A real tool, called with no model: its result or error is the outcome, and its output schema the structure. */
export function gradeInvocation(
  call: Call,
  expect: Expectation,
  tool: Tool | undefined,
  options: MatchOptions,
): { findings: Finding[]; reached: Dimension[] } {
  const outcome = (message: string): Finding[] => [{ dimension: "outcome", message, tool: call.tool }];
  const wantsError = expect.error !== undefined && expect.error !== false;
  if (call.status === "failed") {
    if (!wantsError)
      return { findings: outcome(`${call.tool} failed with ${show(call.error)}, expected a result`), reached: [] };
    const asRecord = typeof expect.error === "object" && expect.error !== null && "message" in expect.error;
    const findings =
      expect.error === true
        ? []
        : compareOutput(
            `the error of ${call.tool}`,
            expect.error ?? null,
            asRecord ? { message: call.error } : call.error,
            options,
          );
    return { findings, reached: ["outcome"] };
  }
  const { result = null } = call;
  const value =
    typeof result === "string" && tool?.outputSchema?.type !== "string" ? (tryParseJson(result) ?? result) : result;
  const structure = (tool?.outputSchema ? schemaMismatches(tool.outputSchema, value) : []).map(
    (mismatch): Finding => ({
      dimension: "structure",
      message: mismatchText(mismatch, `the result of ${call.tool}`),
      tool: call.tool,
      path: pathText(mismatch.path),
    }),
  );
  const compared =
    expect.result === undefined ? [] : compareOutput(`the result of ${call.tool}`, expect.result, result, options);
  const findings = wantsError ? outcome(`${call.tool} returned ${show(result)}, expected an error`) : compared;
  return {
    findings: [...structure, ...findings],
    reached: tool?.outputSchema ? ["structure", "outcome"] : ["outcome"],
  };
}
