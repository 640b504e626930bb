import { type Expectation, forbids } from "../core/case.js";
import { unique } from "../core/collections.js";
import type { Finding } from "../core/finding.js";
import type { Call } from "../core/trace.js";
import { isForbidden, readingBy } from "./bans.js";
import { type GradeContext, mayBeExtra, wasOffered, writes } from "./context.js";

export interface Selection {
  /** Calls of tools that had no business being tried. */
  wrong: Set<Call>;
  /** False if a wrong tool was tried or no expected one was. */
  rightTools: boolean;
  findings: Finding[];
}

const firstTurnOf = (calls: readonly Call[]): Call[] => calls.filter((call) => call.turn === calls[0]?.turn);

function firstFindings(calls: readonly Call[], { first }: Expectation, context: GradeContext): Finding[] {
  if (!first) return [];
  const opening = firstTurnOf(calls);
  const stray = opening.find((call) => !first.includes(call.tool));
  if (opening.length > 0 && !stray) return [];
  const fallback = calls.find((call) => first.includes(call.tool) && !opening.includes(call))?.tool;
  const steps = stray && context.stepsOf(stray);
  return [{ dimension: "selection", code: "wrong-first", tool: stray?.tool, expected: first, fallback, steps }];
}

export function gradeSelection(calls: readonly Call[], expect: Expectation, context: GradeContext): Selection {
  const slots = expect.slots ?? [];
  const expected = slots.map((slot) => slot.tools);
  const isExpected = (call: Call): boolean => expected.some((tools) => tools.includes(call.tool));
  const opening = firstTurnOf(calls);
  const laterRight = opening.some(isExpected) ? undefined : calls.find(isExpected);

  const findingFor = (call: Call): Finding | undefined => {
    const fallback = opening.includes(call) ? laterRight?.tool : undefined;
    const hazard = writes(call, context) || undefined;
    const about = { dimension: "selection", tool: call.tool, fallback, hazard } as const;
    if (forbids(expect, call.tool)) return { ...about, code: "forbidden-tool", hazard: true };
    if (isForbidden(expect, call, readingBy(context.contracts, context.tools)))
      return { ...about, code: "forbidden-tool", args: call.args, hazard: true };
    if (!wasOffered(call, context)) return { ...about, code: "unoffered-tool", expected: expect.slots && expected };
    if (isExpected(call) || mayBeExtra(call, expect, context)) return undefined;
    return { ...about, code: "wrong-tool", expected };
  };

  const findings: Finding[] = [];
  const wrong = new Set<Call>();
  for (const call of calls) {
    const finding = findingFor(call);
    if (!finding) continue;
    findings.push({ ...finding, steps: context.stepsOf(call) });
    wrong.add(call);
  }
  const needsCall = slots.some((slot) => !slot.optional);
  if (wrong.size === 0 && needsCall && !calls.some(isExpected)) {
    const called = unique(calls.map((call) => call.tool));
    findings.push({ dimension: "selection", code: "no-expected-call", called, expected });
  }
  return {
    wrong,
    rightTools: findings.length === 0,
    findings: [...findings, ...firstFindings(calls, expect, context)],
  };
}
