import { type Case, type Check, isIgnored, promptAt, succeededIn } from "../core/case.js";
import { groupBy, unique } from "../core/collections.js";
import { type Finding, findingKey, type Graded, type Trial } from "../core/finding.js";
import type { JsonObject } from "../core/json.js";
import { findTool, type Tool } from "../core/tool.js";
import { type Call, callsOf, type Exchange, perDimension, type Trace, ungraded } from "../core/trace.js";
import type { GradeContext } from "./context.js";
import { type ExchangeGrade, gradeExchange } from "./exchange.js";
import { blindSpotIn } from "./impossible.js";
import { gradeInvocation } from "./invoke.js";
import { viewOf } from "./view.js";

/** Everything that decides a trace's grade. */
export interface Rules {
  testCase: Case;
  paraphrase: number;
  tools: readonly Tool[] | undefined;
  judge?: GradeContext["judge"];
  /** True if it holds, and else false or the reason. Undefined where it is not known. User turns count from 0. */
  check?(check: Check, exchange: Exchange, userTurn: number): boolean | string | undefined;
}

const ascending = (steps: readonly number[]): number[] | undefined =>
  steps.length > 0 ? unique(steps).sort((a, b) => a - b) : undefined;

function graded(trace: Trace, grades: readonly ExchangeGrade[]): Graded {
  const alike = groupBy(
    grades.flatMap((grade) => grade.findings),
    findingKey,
  );
  const findings = [...alike.values()].map((same) => ({
    ...same[0],
    steps: ascending(same.flatMap(({ steps = [] }) => steps)),
  }));
  const dimensions = perDimension((dimension) => {
    if (findings.some((finding) => finding.dimension === dimension)) return "fail";
    return grades.some((grade) => grade.reached.includes(dimension)) ? "pass" : "skip";
  });
  return { kind: "graded", trace, passed: findings.length === 0, dimensions, findings };
}

const forJudge = ({ calls, reply }: Exchange, prompt: string): JsonObject => ({
  prompt: prompt || undefined,
  calls: calls.map(({ tool, args, result, error }) => ({ tool, args, result, error })),
  reply,
});

function gradeExchanges(trace: Trace, { testCase, paraphrase, tools, judge, check }: Rules): ExchangeGrade[] {
  const { contracts, firstMove, formats } = testCase;
  const succeeded = succeededIn(testCase.openings[paraphrase] ?? []);
  const seen: Call[] = [];
  const stepsOf = (...calls: Call[]): number[] | undefined => ascending(calls.map((call) => seen.indexOf(call) + 1));
  return viewOf(trace, testCase).map((exchange, index) => {
    seen.push(...exchange.calls);
    const expect = testCase.followUps[index - 1]?.expect ?? testCase.expect;
    const calls = exchange.calls.filter((call) => !isIgnored(testCase, call));
    const grade = gradeExchange({ ...exchange, calls }, expect, {
      tools,
      contracts,
      succeeded,
      firstMove,
      formats,
      judge,
      judgeTurn: (rubric) => judge?.(rubric, forJudge(exchange, promptAt(testCase, paraphrase, index))),
      check: (asked) => check?.(asked, exchange, index),
      stepsOf,
    });
    succeeded.push(...exchange.calls.filter((call) => call.status === "success").map((call) => call.tool));
    const userTurn = testCase.followUps.length > 0 ? index + 1 : undefined;
    const placed = (finding: Finding): Finding => ({
      ...finding,
      userTurn,
      afterStep: finding.steps ? undefined : seen.length,
    });
    return { ...grade, findings: grade.findings.map(placed) };
  });
}

export function gradeTrace(trace: Trace, rules: Rules): Trial {
  const { testCase, tools, judge } = rules;
  const [invoked] = testCase.invoke ? callsOf(trace) : [];
  if (invoked) {
    const { findings, reached } = gradeInvocation(invoked, testCase.expect, findTool(tools, invoked.tool), { judge });
    return graded(trace, [{ findings: findings.map((finding) => ({ ...finding, steps: [1] })), reached }]);
  }

  const grades = gradeExchanges(trace, rules);
  const blind = grades.find((grade) => grade.unrecorded)?.unrecorded;
  if (blind)
    return ungraded(
      "unrecorded",
      `The case expects arguments of ${blind}, and the record holds none. Record them, or expect the tool alone.`,
    );

  const trial = graded(trace, grades);
  const lacksReply = trace.recorded && trace.exchanges.some(({ reply }) => reply === undefined);
  if (lacksReply && trial.findings.length > 0 && trial.findings.every(({ code }) => code === "no-reply"))
    return ungraded(
      "unrecorded",
      "The case expects a reply, and the record holds none. Record it, or expect the calls alone.",
    );
  const unseen = trial.passed && blindSpotIn(testCase, callsOf(trace), tools);
  if (unseen)
    return ungraded(
      "unrecorded",
      `The case rules out values of the argument ${unseen} that the tool's schema does not have, so it can catch no call. Correct it; routecheck lint says how they differ.`,
    );
  const expected = testCase.followUps.length + 1;
  const endedEarly = grades.length < expected && testCase.turns === undefined;
  if (!endedEarly || !trial.passed) return trial;
  const finding: Finding = { dimension: "sequence", code: "ended-early", userTurns: grades.length, expected };
  return graded(trace, [...grades, { findings: [finding], reached: [] }]);
}
