import type { Expectation, Slot } from "../core/case.js";
import type { Finding, SequenceFault } from "../core/finding.js";
import type { Call } from "../core/trace.js";
import { type GradeContext, isFailedAttempt, mayBeExtra, writes } from "./context.js";
import { matches } from "./match.js";
import { misordered, type Pairs, splitGroup } from "./pair.js";

const finding = (fault: SequenceFault, steps: number[] | undefined): Finding => ({
  dimension: "sequence",
  ...fault,
  steps,
});

export const isOrdered = (expect: Expectation): boolean => expect.order !== "any" && expect.order !== "set";

/** The call that was made where a skipped one was due. Without an order, none was due at any place. */
function madeInstead(skipped: Slot, pairs: Pairs, expect: Expectation): Call[] {
  const later = isOrdered(expect) ? [...pairs].filter(([slot]) => slot.stage > skipped.stage) : [];
  return later
    .map(([, call]) => call)
    .sort((a, b) => a.turn - b.turn)
    .slice(0, 1);
}

function stepFindings(calls: readonly Call[], pairs: Pairs, expect: Expectation, context: GradeContext): Finding[] {
  const paired = new Set(pairs.values());
  const skipped = (expect.slots ?? [])
    .filter((slot) => !slot.optional && !pairs.has(slot))
    .map((slot) => {
      const { tools, args } = slot;
      const tries = calls.filter((call) => isFailedAttempt(call) && tools.includes(call.tool));
      const about = { tool: tools[0], tools, args };
      return tries.length > 0
        ? finding({ code: "failed-step", ...about }, context.stepsOf(...tries))
        : finding({ code: "skipped-step", ...about }, context.stepsOf(...madeInstead(slot, pairs, expect)));
    });
  const repeated = calls
    .filter((call) => !paired.has(call) && !isFailedAttempt(call) && !mayBeExtra(call, expect, context))
    .map((call) => ({
      ...finding({ code: "repeated-call", tool: call.tool }, context.stepsOf(call)),
      hazard: writes(call, context) || undefined,
    }));
  return [...skipped, ...repeated];
}

function orderFindings(pairs: Pairs, expect: Expectation, context: GradeContext): Finding[] {
  const findings: Finding[] = [];
  const swapped = isOrdered(expect) && misordered(pairs);
  if (swapped) {
    const [early, late] = swapped;
    const isSameTurn = early.turn === late.turn;
    findings.push(
      finding({ code: "out-of-order", tool: late.tool, after: early.tool, isSameTurn }, context.stepsOf(late)),
    );
  }
  const apart = splitGroup(pairs)?.map(([, call]) => call);
  if (apart)
    findings.push(finding({ code: "not-together", tools: apart.map(({ tool }) => tool) }, context.stepsOf(...apart)));
  return findings;
}

function requiresFindings(calls: readonly Call[], context: GradeContext): Finding[] {
  const succeededBefore = (tool: string, turn: number): boolean =>
    context.succeeded.includes(tool) ||
    calls.some((call) => call.tool === tool && call.status === "success" && call.turn < turn);
  return calls.flatMap((call) =>
    (context.contracts.get(call.tool)?.requires ?? [])
      .filter((requires) => !succeededBefore(requires, call.turn))
      .map((requires) => finding({ code: "unmet-requirement", tool: call.tool, requires }, context.stepsOf(call))),
  );
}

function attemptFindings(calls: readonly Call[], expect: Expectation, context: GradeContext): Finding[] {
  const findings = calls
    .filter((call) => call.status === "pending" || call.status === "unanswered")
    .map((call) => finding({ code: "pending-call", tool: call.tool }, context.stepsOf(call)));
  const failures = calls.filter(isFailedAttempt);
  const allowed = expect.failedAttempts ?? 0;
  const [first] = failures;
  if (first && failures.length > allowed) {
    const { tool, error } = first;
    const steps = context.stepsOf(...failures.slice(allowed));
    findings.push(finding({ code: "too-many-failures", tool, error, failed: failures.length, allowed }, steps));
  }
  return findings;
}

function countFindings(calls: readonly Call[], pairs: Pairs, expect: Expectation, context: GradeContext): Finding[] {
  return (expect.counts ?? []).flatMap(([tool, expected]) => {
    const made = calls.filter((call) => call.tool === tool && !isFailedAttempt(call));
    if (matches(expected, made.length)) return [];
    // The calls to spare are the last of those that no expected call accounts for. With too few, there are none.
    const enough = made.findLastIndex((_, fewer) => matches(expected, fewer));
    const paired = [...pairs.values()];
    const spare = enough < 0 ? [] : made.filter((call) => !paired.includes(call)).slice(enough - made.length);
    return finding({ code: "wrong-count", tool, made: made.length, expected }, context.stepsOf(...spare));
  });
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
    ...orderFindings(pairs, expect, context),
    ...attemptFindings(calls, expect, context),
    ...countFindings(calls, pairs, expect, context),
  ];
}
