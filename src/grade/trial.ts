import { type Case, succeededIn } from "../core/case.js";
import { uniqueBy } from "../core/collections.js";
import { findTool, type Tool } from "../core/tool.js";
import {
  callsOf,
  type Dimension,
  type Finding,
  type Grade,
  perDimension,
  type Trace,
  type Trial,
  ungraded,
} from "../core/trace.js";
import type { GradeContext } from "./context.js";
import { type ExchangeGrade, gradeExchange } from "./exchange.js";
import { gradeInvocation } from "./invoke.js";
import { viewOf } from "./view.js";

/** Everything that decides a trace's grade. */
export interface Rules {
  testCase: Case;
  paraphrase: number;
  tools: readonly Tool[] | undefined;
  judge?: GradeContext["judge"];
}

function toGrade(all: readonly Finding[], reached: readonly Dimension[]): Grade {
  const findings = uniqueBy(all, (finding) => finding.message);
  const dimensions = perDimension((dimension) => {
    if (findings.some((finding) => finding.dimension === dimension)) return "fail";
    return reached.includes(dimension) ? "pass" : "skip";
  });
  return { passed: findings.every((finding) => finding.advisory), dimensions, findings };
}

function gradeExchanges(trace: Trace, { testCase, paraphrase, tools, judge }: Rules): ExchangeGrade[] {
  const { contracts, firstMove } = testCase;
  const succeeded = succeededIn(testCase.openings[paraphrase] ?? []);
  return viewOf(trace, testCase).map((exchange, index) => {
    const expect = testCase.followUps[index - 1]?.expect ?? testCase.expect;
    const grade = gradeExchange(exchange, expect, { tools, contracts, succeeded, firstMove, judge });
    succeeded.push(...exchange.calls.filter((call) => call.status === "success").map((call) => call.tool));
    return grade;
  });
}

export function gradeTrace(trace: Trace, rules: Rules): Trial {
  const [invoked] = rules.testCase.invoke ? callsOf(trace) : [];
  if (invoked) {
    const { findings, reached } = gradeInvocation(invoked, rules.testCase.expect, findTool(rules.tools, invoked.tool), {
      judge: rules.judge,
    });
    return { kind: "graded", trace, ...toGrade(findings, reached) };
  }
  const grades = gradeExchanges(trace, rules);
  const blind = grades.find((grade) => grade.unrecorded)?.unrecorded;
  if (blind)
    return ungraded(
      "unrecorded",
      `The case expects arguments of ${blind}, and the record holds none. Record them, or expect the tool alone.`,
    );

  const userTurns = rules.testCase.followUps.length + 1;
  const findings = grades.flatMap((grade, index) =>
    grade.findings.map((finding) =>
      userTurns > 1 ? { ...finding, message: `user turn ${index + 1}: ${finding.message}` } : finding,
    ),
  );
  if (grades.length < userTurns && rules.testCase.turns === undefined && findings.length === 0)
    findings.push({
      dimension: "sequence",
      message: `the conversation ended after user turn ${grades.length}, expected ${userTurns}`,
    });
  return {
    kind: "graded",
    trace,
    ...toGrade(
      findings,
      grades.flatMap((grade) => grade.reached),
    ),
  };
}
