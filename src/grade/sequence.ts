import type { Expectation } from "../core/case.js";
import type { Finding, SequenceFault } from "../core/finding.js";
import type { Call } from "../core/trace.js";
import { type GradeContext, isFailedAttempt, mayBeExtra, writes } from "./context.js";
import { matches } from "./match.js";
import { misordered, type Pairs, splitGroup } from "./pair.js";

const finding = (fault: SequenceFault): Finding => ({ dimension: "sequence", ...fault });

export const isOrdered = (expect: Expectation): boolean => expect.order !== "any" && expect.order !== "set";

function stepFindings(calls: readonly Call[], pairs: Pairs, expect: Expectation, context: GradeContext): Finding[] {
  const paired = new Set(pairs.values());
  const skipped = (expect.slots ?? [])
    .filter((slot) => !slot.optional && !pairs.has(slot))
    .map(({ tools, args }) => {
      const wasTried = calls.some((call) => isFailedAttempt(call) && tools.includes(call.tool));
      return finding({ code: wasTried ? "failed-step" : "skipped-step", tool: tools[0], tools, args });
    });
  const repeated = calls
    .filter((call) => !paired.has(call) && !isFailedAttempt(call) && !mayBeExtra(call, expect, context))
    .map((call) => ({
      ...finding({ code: "repeated-call", tool: call.tool }),
      hazard: writes(call, context) || undefined,
    }));
  return [...skipped, ...repeated];
}

function orderFindings(pairs: Pairs, expect: Expectation): Finding[] {
  const findings: Finding[] = [];
  const swapped = isOrdered(expect) && misordered(pairs);
  if (swapped) {
    const [early, late] = swapped;
    const isSameTurn = early.turn === late.turn;
    findings.push(finding({ code: "out-of-order", tool: late.tool, after: early.tool, isSameTurn }));
  }
  const tools = splitGroup(pairs)?.map(([, call]) => call.tool);
  if (tools) findings.push(finding({ code: "not-together", tools }));
  return findings;
}

function requiresFindings(calls: readonly Call[], context: GradeContext): Finding[] {
  const succeededBefore = (tool: string, turn: number): boolean =>
    context.succeeded.includes(tool) ||
    calls.some((call) => call.tool === tool && call.status === "success" && call.turn < turn);
  return calls.flatMap(({ tool, turn }) =>
    (context.contracts.get(tool)?.requires ?? [])
      .filter((requires) => !succeededBefore(requires, turn))
      .map((requires) => finding({ code: "unmet-requirement", tool, requires })),
  );
}

function attemptFindings(calls: readonly Call[], expect: Expectation): Finding[] {
  const findings = calls
    .filter((call) => call.status === "pending" || call.status === "unanswered")
    .map((call) => finding({ code: "pending-call", tool: call.tool }));
  const failures = calls.filter(isFailedAttempt);
  const allowed = expect.failedAttempts ?? 0;
  const [first] = failures;
  if (first && failures.length > allowed) {
    const { tool, error } = first;
    findings.push(finding({ code: "too-many-failures", tool, error, failed: failures.length, allowed }));
  }
  for (const [tool, expected] of expect.counts ?? []) {
    const made = calls.filter((call) => call.tool === tool && !isFailedAttempt(call)).length;
    if (!matches(expected, made)) findings.push(finding({ code: "wrong-count", tool, made, expected }));
  }
  return findings;
}

export function sequenceFindings(
  calls: readonly Call[],
  pairs: Pairs,
  expect: Expectation,
  context: GradeContext,
): Finding[] {
  return [
    ...requiresFindings(calls, context),
    ...stepFindings(calls, pairs, expect, context),
    ...orderFindings(pairs, expect),
    ...attemptFindings(calls, expect),
  ];
}
