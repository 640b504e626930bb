// Where a failed trial went wrong. The findings say it, so a call that the case allows is never blamed.
import type { Expectation } from "../core/case.js";
import type { Failed, Parting } from "../core/diagnosis.js";
import type { Finding } from "../core/finding.js";
import { type Call, callsOf } from "../core/trace.js";
import { isOrdered } from "./sequence.js";

/** The tools of the first expected call that was still to be made. Without an order, a later call can make up for it. */
function dueAt(step: number, calls: readonly Call[], expect: Expectation): string[] | undefined {
  const made = (isOrdered(expect) ? calls.slice(0, step - 1) : calls).map(({ tool }) => tool);
  for (const { tools } of expect.slots?.filter((slot) => !slot.optional) ?? []) {
    const index = made.findIndex((tool) => tools.includes(tool));
    if (index < 0) return tools;
    made.splice(index, 1);
  }
  return undefined;
}

function atCall(finding: Finding, step: number, calls: readonly Call[], expect: Expectation): Parting {
  const at = { step, called: calls[step - 1]?.tool ?? "" };
  const instead = (expected: string[] | undefined): Parting =>
    expected ? { kind: "replaced", ...at, expected } : { kind: "unwanted", ...at };
  switch (finding.code) {
    case "wrong-tool":
    case "unoffered-tool":
    case "forbidden-tool":
      return instead(finding.alternatives ? undefined : dueAt(step, calls, expect));
    case "wrong-first":
      return instead(finding.expected);
    case "skipped-step":
      return instead(finding.tools);
    case "out-of-order":
      return finding.isSameTurn ? { kind: "early", ...at } : instead([finding.after]);
    case "unmet-requirement":
      return instead([finding.requires]);
    case "repeated-call":
    case "wrong-count":
      return { kind: "unwanted", ...at };
    case "failed-step":
    case "pending-call":
    case "too-many-failures":
      return { kind: "failed", ...at };
    case "not-together":
      return { kind: "apart", ...at };
    default:
      return { kind: finding.dimension === "outcome" ? "result" : "arguments", ...at };
  }
}

/** The tools that a finding about no call misses, if it misses any. */
function missedBy(finding: Finding): string[] | undefined {
  if (finding.code === "skipped-step") return finding.tools;
  if (finding.code === "no-expected-call") return finding.expected[0];
  if (finding.code === "wrong-first") return finding.expected;
  return finding.code === "wrong-count" ? [finding.tool] : undefined;
}

/** The tools of which one should have been called where the finding is. */
export function dueInPlaceOf(finding: Finding, { trace, expect }: Failed): string[] | undefined {
  const [step] = finding.steps ?? [];
  if (step === undefined) return missedBy(finding);
  const parting = atCall(finding, step, callsOf(trace), expect);
  return parting.kind === "replaced" ? parting.expected : undefined;
}

export function partingOf({ trace, findings, expect }: Failed): Parting | undefined {
  const calls = callsOf(trace);
  const required = expect.slots?.filter((slot) => !slot.optional) ?? [];
  // A path of one step has nowhere else to part.
  if (Math.max(calls.length, required.length) < 2) return undefined;
  // A contract knows what a call needs, and the case knows better what was due in its place.
  const isOfContract = ({ code }: Finding): number => Number(code === "unmet-requirement");
  const ranked = findings.toSorted((a, b) => isOfContract(a) - isOfContract(b));
  const partings = ranked.flatMap((finding): Parting[] => {
    const [step] = finding.steps ?? [];
    if (step !== undefined) return [atCall(finding, step, calls, expect)];
    const expected = missedBy(finding);
    return expected ? [{ kind: "stopped", step: finding.afterStep ?? calls.length, expected }] : [];
  });
  const place = ({ kind, step }: Parting): number => step + (kind === "stopped" ? 0.5 : 0);
  return partings.sort((a, b) => place(a) - place(b))[0];
}
