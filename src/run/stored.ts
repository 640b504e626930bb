import type { Baseline } from "../baseline/types.js";
import { type Case, expectationsOf, turnLimit } from "../core/case.js";
import { caseInputs } from "../core/identity.js";
import { digest } from "../core/json.js";
import type { Sample } from "../core/report.js";
import type { Trace } from "../core/trace.js";

/** Whether a stored trace holds all that the case now looks at. */
function covers(trace: Trace, testCase: Case): boolean {
  const last = trace.exchanges.at(-1);
  const limit = turnLimit(testCase) ?? Number.POSITIVE_INFINITY;
  if (trace.recorded || !last) return true;
  // The state at an earlier turn was not kept.
  if (last.turns > limit) return expectationsOf(testCase).every((expect) => expect.state === undefined);
  if (last.turns === limit) return true;
  return last.end === "overrun"
    ? testCase.turns === undefined
    : last.end === "finished" && trace.exchanges.length > testCase.followUps.length;
}

/** The stored sample that was given what this paraphrase of this case gives. */
export function sampleFor(
  samples: readonly Sample[] | undefined,
  baseCase: Case | undefined,
  testCase: Case,
  paraphrase: number,
): Sample | undefined {
  const wanted = samples && digest(caseInputs(testCase, paraphrase));
  return baseCase && samples?.find((_, index) => digest(caseInputs(baseCase, index)) === wanted);
}

/** The baseline's stored trials that can be graded as this paraphrase of this case. */
export function storedSample(
  baseline: Baseline,
  baseCase: Case,
  testCase: Case,
  paraphrase: number,
): Sample | undefined {
  const samples = baseline.samples.get(testCase.id);
  const sample =
    baseline.suite.agent.kind === "traces" ? samples?.[0] : sampleFor(samples, baseCase, testCase, paraphrase);
  return sample?.traces.length && sample.traces.every((trace) => covers(trace, testCase)) ? sample : undefined;
}
