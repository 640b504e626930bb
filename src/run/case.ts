import type { Case } from "../core/case.js";
import type { Planned } from "../verdict/plan.js";
import { failsMost } from "../verdict/status.js";
import type { RunContext } from "./context.js";
import { type Contest, type Outcome, runParaphrase } from "./paraphrase.js";

export interface CaseRun {
  planned: Planned;
  /** One for each paraphrase of the case as the change has it. */
  outcomes: Outcome[];
  /** The same for the case as the baseline wrote it. */
  guards: Outcome[];
  /** Why the baseline's version cannot be run any more. */
  lostGuard?: string;
}

function runContest(context: RunContext, contest: Contest): Promise<Outcome[]> {
  // A record does not say which paraphrase it answers.
  const openings = context.suite.agent.kind === "traces" ? [0] : contest.testCase.openings;
  return Promise.all(openings.map((_, paraphrase) => runParaphrase(context, contest, paraphrase)));
}

async function baselineFails(context: RunContext, baseCase: Case): Promise<boolean> {
  const subject = await context.baseline?.prepare(baseCase, 0);
  const attempts = subject?.source.kind === "recorded" ? subject.source.attempts : [];
  const rules = { testCase: baseCase, paraphrase: 0, tools: subject?.tools };
  const trials = await Promise.all(
    attempts.map((attempt) => (attempt.kind === "traced" ? context.grade(attempt.trace, rules, "base") : attempt)),
  );
  return failsMost(
    trials.map((trial) => ({ failed: trial.kind !== "graded" || !trial.passed, hazard: false, mishap: false })),
  );
}

export async function runCase(context: RunContext, planned: Planned): Promise<CaseRun> {
  const { testCase, baseCase, guard, critical, isUnedited } = planned;
  const shared = { baseCase, sequences: new Map() };
  const outcomes = testCase
    ? await runContest(context, { ...shared, testCase, critical, isUnedited, asWrittenOn: "head" })
    : [];
  if (!guard || !baseCase) return { planned, outcomes, guards: [] };

  const { kind } = context.suite.agent;
  if (kind === "traces" && context.baseline?.suite.agent.kind !== "traces")
    return {
      planned,
      outcomes,
      guards: [],
      lostGuard: "The baseline runs this case live, and the change reads it from recorded traces.",
    };
  const guards = await runContest(context, {
    ...shared,
    testCase: guard,
    critical: true,
    isUnedited: true,
    asWrittenOn: "base",
  });
  const problem = guards.map(({ head }) => head.problem).find((found) => found?.reason === "unrecorded");
  if (!problem) return { planned, outcomes, guards };
  const lostGuard = (await baselineFails(context, baseCase))
    ? undefined
    : `The case can no longer be run as the baseline wrote it. ${problem.detail}`;
  return { planned, outcomes, guards: [], lostGuard };
}
