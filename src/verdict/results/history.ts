import { wilson } from "../../core/interval.js";
import type { CaseResult, Report, Run } from "../../core/report.js";
import { scoreOfRuns, sinceChange } from "../../core/runs.js";
import { DIMENSIONS } from "../../core/trace.js";
import type { Decided } from "../rules/expectation/screen.js";
import { hasTellingInputs } from "../rules/untouched.js";
import { rounded } from "../statistics/exact-tests.js";

export const MOST_RUNS = 30;

/** This run's part of a case's history, before it has a commit and a date. Trials that were reused are in it already. */
export function runOf(own: readonly Decided[]): Omit<Run, "commit" | "date"> | undefined {
  const fresh = own.flatMap(({ probe: { isShared, onBaseline }, head }) =>
    head.graded.slice(isShared ? onBaseline?.kept?.traces.length : 0),
  );
  if (fresh.length === 0) return undefined;
  const hasSameInputs = ({ probe: { isUnedited, onBaseline }, head }: Decided): boolean => {
    if (!isUnedited || !onBaseline) return false;
    // Nothing is known of the agent behind a recording, so only an edit to the case counts there.
    return !onBaseline.canRepeat || (hasTellingInputs(head, onBaseline) && head.inputs === onBaseline.kept?.inputs);
  };
  const passed = fresh.filter((trial) => trial.passed).length;
  const failed = DIMENSIONS.map((dimension) => ({
    dimension,
    trials: fresh.filter((trial) => !trial.passed && trial.dimensions[dimension] === "fail").length,
  })).filter(({ trials }) => trials > 0);
  return {
    trials: fresh.length,
    passed,
    failed: failed.length > 0 ? failed : undefined,
    inputsChanged: !own.every(hasSameInputs) || undefined,
  };
}

export function passRateOf(history: readonly Run[]): CaseResult["passRate"] {
  const { trials, passed } = scoreOfRuns(sinceChange(history));
  if (trials === 0) return undefined;
  const [low, high] = wilson(passed, trials);
  return { trials, rate: rounded(passed / trials), interval: [rounded(low), rounded(high)] };
}

/** What a run's entries in the cases' histories are marked with. */
export type Stamp = Pick<Run, "commit" | "date">;

export const stampOf = ({ commit, createdAt }: Pick<Report, "commit" | "createdAt">): Stamp => ({
  commit: commit?.slice(0, 7),
  date: createdAt.slice(0, 10),
});
