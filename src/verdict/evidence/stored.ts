import type { Definition } from "../../core/agent.js";
import { type Case, expectationsOf, lastTurn, turnLimit } from "../../core/case.js";
import { caseInputs } from "../../core/identity.js";
import { digest } from "../../core/json.js";
import type { Run, StoredTrials } from "../../core/report.js";
import type { Suite } from "../../core/suite.js";
import { callsOf, type Trace } from "../../core/trace.js";

/** What is known of the baseline before any trial. */
export interface StoredBaseline {
  suite: Suite;
  /** Its report's trials, by case. */
  samples: ReadonlyMap<string, StoredTrials[]>;
  /** Its report's history, by case. */
  histories?: ReadonlyMap<string, Run[]>;
  /** The kinds of request that its report holds. */
  requests?: readonly Definition[];
  /** All that the agent's code loads or reads is known to be as it is in the change. */
  hasSameCode: boolean;
  /** The workflow gives its agent the environment that it gives the change's. */
  hasSameSettings: boolean;
}

/** Whether a stored trace holds all that the case now looks at. */
function covers(trace: Trace, testCase: Case): boolean {
  const last = trace.exchanges.at(-1);
  const limit = lastTurn(testCase, callsOf(trace), turnLimit(testCase));
  if (trace.recorded || !last) return true;
  // The state at an earlier turn was not kept.
  if (last.turns > limit) return expectationsOf(testCase).every((expect) => expect.state === undefined);
  if (last.turns === limit) return true;
  return last.end === "overrun"
    ? testCase.turns === undefined
    : last.end === "finished" && trace.exchanges.length > testCase.followUps.length;
}

/** The stored trials that were given what this paraphrase of this case gives. */
export function matchingTrials(
  samples: readonly StoredTrials[] | undefined,
  baseCase: Case | undefined,
  testCase: Case,
  paraphrase: number,
): StoredTrials | undefined {
  if (!samples || !baseCase) return undefined;
  const wanted = digest(caseInputs(testCase, paraphrase));
  return samples.find((_, index) => digest(caseInputs(baseCase, index)) === wanted);
}

/** The baseline's stored trials that can be graded as this paraphrase of this case. */
export function keptTrials(
  { suite, samples }: StoredBaseline,
  baseCase: Case,
  testCase: Case,
  paraphrase: number,
): StoredTrials | undefined {
  const ofCase = samples.get(testCase.id);
  const kept = suite.abilities.canRepeat ? matchingTrials(ofCase, baseCase, testCase, paraphrase) : ofCase?.[0];
  return kept?.traces.length && kept.traces.every((trace) => covers(trace, testCase)) ? kept : undefined;
}
