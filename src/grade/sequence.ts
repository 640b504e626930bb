import type { Expectation } from "../core/case.js";
import { clip, count, show } from "../core/text.js";
import type { Call, Finding } from "../core/trace.js";
import { type GradeContext, isFailedAttempt, mayBeExtra, writes } from "./context.js";
import { matches } from "./match.js";
import { misordered, type Pairs, splitGroup } from "./pair.js";
import { toolNames } from "./selection.js";

const finding = (message: string, tool?: string): Finding => ({ dimension: "sequence", message, tool });

export const isOrdered = (expect: Expectation): boolean => expect.order !== "any" && expect.order !== "set";

function stepFindings(calls: readonly Call[], pairs: Pairs, expect: Expectation, context: GradeContext): Finding[] {
  const paired = new Set(pairs.values());
  const skipped = (expect.slots ?? [])
    .filter((slot) => !slot.optional && !pairs.has(slot))
    .map((slot) => {
      const failed = calls.some((call) => isFailedAttempt(call) && slot.tools.includes(call.tool));
      const step = `${toolNames(slot.tools)}${slot.args === undefined ? "" : ` ${show(slot.args)}`}`;
      return finding(failed ? `${step} never succeeded` : `skipped ${step}`, slot.tools[0]);
    });
  const repeated = calls
    .filter((call) => !paired.has(call) && !isFailedAttempt(call) && !mayBeExtra(call, expect, context))
    .map((call) => ({
      ...finding(`called ${call.tool} more often than expected`, call.tool),
      hazard: writes(call, context) || undefined,
    }));
  return [...skipped, ...repeated];
}

function orderFindings(pairs: Pairs, expect: Expectation): Finding[] {
  const findings: Finding[] = [];
  const swapped = isOrdered(expect) && misordered(pairs);
  if (swapped) {
    const [early, late] = swapped;
    const when = early.turn === late.turn ? "in the same turn as" : "before";
    findings.push(finding(`called ${late.tool} ${when} ${early.tool}, expected it afterwards`, late.tool));
  }
  const split = splitGroup(pairs)?.map(([, call]) => call.tool);
  if (split) findings.push(finding(`called ${split.join(" and ")} in separate turns, expected them together`));
  return findings;
}

function requiresFindings(calls: readonly Call[], context: GradeContext): Finding[] {
  return calls.flatMap((call) =>
    (context.contracts.get(call.tool)?.requires ?? [])
      .filter((needed) => !context.succeeded.includes(needed))
      .filter(
        (needed) =>
          !calls.some((other) => other.tool === needed && other.status === "success" && other.turn < call.turn),
      )
      .map((needed) =>
        finding(`called ${call.tool} without an earlier successful ${needed}, which it requires`, call.tool),
      ),
  );
}

function attemptFindings(calls: readonly Call[], expect: Expectation): Finding[] {
  const findings = calls
    .filter((call) => call.status === "pending" || call.status === "unanswered")
    .map((call) => finding(`${call.tool} is still pending, expected it to finish`, call.tool));
  const failed = calls.filter(isFailedAttempt);
  const allowed = expect.failedAttempts ?? 0;
  const [first] = failed;
  if (first && failed.length > allowed) {
    const example = `${first.tool}${first.error ? `: ${clip(first.error, 100)}` : ""}`;
    findings.push(
      finding(`${count(failed.length, "call")} failed (${example}), expected at most ${allowed}`, first.tool),
    );
  }
  for (const [tool, matcher] of expect.counts ?? []) {
    const made = calls.filter((call) => call.tool === tool && !isFailedAttempt(call)).length;
    if (!matches(matcher, made))
      findings.push(finding(`called ${tool} ${count(made, "time")}, expected ${show(matcher)}`, tool));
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
