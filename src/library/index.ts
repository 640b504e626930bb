import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import { runSuite } from "../run/run.js";
import { grade } from "./grade.js";
import { checkOptions } from "./options.js";
import type { ContractInput, ExpectInput, TraceInput } from "./types.js";

export { InputError } from "../core/errors.js";
export type { CaseResult, Status, Verdict } from "../core/report.js";
export type { Dimension, Trace } from "../core/trace.js";
export type { CallInput, Finding, Grade, StepInput } from "./types.js";
export type { ContractInput, ExpectInput, Report, RunOptions, TraceInput };
export { grade };

/** Runs a suite as `routecheck run` does, and gives its report. Bad input rejects with an InputError. */
export async function run(suite?: string | RunOptions, options: RunOptions = {}): Promise<Report> {
  return runSuite(checkOptions(typeof suite === "string" ? { ...options, suite } : { ...suite, ...options }));
}

/** A matcher for Vitest and Playwright: `expect.extend({ toRoute })`, then `expect(trace).toRoute({ calls: [...] })`. */
export function toRoute(
  trace: TraceInput,
  expect: ExpectInput,
  tools?: readonly object[],
  contracts?: Record<string, ContractInput>,
): { pass: boolean; message(): string } {
  const { passed, findings } = grade(trace, expect, tools, contracts);
  const lines = findings.map(({ dimension, message }) => `\n  ${dimension}: ${message}`).join("");
  return {
    pass: passed,
    message: () =>
      passed
        ? "Expected the trace not to route as described, but it does."
        : `The trace does not route as expected:${lines}`,
  };
}

/** For Vitest's types: `declare module "vitest" { interface Matchers<T> extends RouteMatchers {} }`. */
export interface RouteMatchers {
  toRoute(expect: ExpectInput, tools?: readonly object[], contracts?: Record<string, ContractInput>): void;
}
