// What each kind of probe means for getting its trials.

import { turnLimit } from "../core/case.js";
import { draw } from "../core/chance.js";
import { inverse } from "../core/rename.js";
import type { Tool } from "../core/tool.js";
import { asUngraded } from "../core/trace.js";
import { dividerFor, type Variation } from "../core/variation.js";
import { withMove } from "../grade/decision.js";
import type { Judge } from "../providers/judge.js";
import type { Terms } from "../providers/terms.js";
import type { Probe, Side } from "../verdict/probes/probe.js";
import { SWEEPING, samplesAlike, VARIED } from "../verdict/probes/varied.js";
import { MISHAPS } from "../verdict/rules/difference/mishaps.js";
import { editsNear } from "../verdict/rules/expectation/near.js";
import { SPENDING } from "../verdict/statistics/spending.js";
import type { Checks } from "./checks.js";
import { gradeWithJudge } from "./judged.js";
import { keyFor, SCREEN } from "./rows.js";
import type { Marker } from "./supply.js";

/** The trials that each arm takes even if all is well. Every other trial is paid from the allowance. */
export function firstRoundOn(probe: Probe): Record<Side, number> {
  if (probe.kind === "decision") return probe.isAskedAnew ? { head: 0, base: 0 } : { head: 1, base: 1 };
  const { plan } = probe;
  if (plan.fixed) return { head: plan.firstRound, base: plan.firstRound };
  const isNear = plan.critical && editsNear(probe).length > 0;
  return { head: Math.max(plan.firstRound, isNear ? SPENDING[plan.effort].nearRound : 0), base: 0 };
}

/** A decision's first pair is as the agent sends it, and so are those that count mishaps. A case is held to its own words. */
function isVaried({ kind }: Probe, test: string, number: number): boolean {
  if (kind === "case") return test === VARIED;
  return test === SCREEN ? number > 0 : test !== MISHAPS && test !== SWEEPING;
}

/** It does not depend on the run's seed, so the two halves of a pair agree even if two runs paid for them. */
const variationOf = (probe: Probe, test: string, number: number): Variation => ({
  divider: dividerFor(draw(0, keyFor(probe, test), number)),
  mayWarm: samplesAlike(probe),
});

export function termsOf(probe: Probe, side: Side, test: string, hasAllowance = false): (number: number) => Terms {
  const firstRound = test === SCREEN ? firstRoundOn(probe)[side] : 0;
  const startsWithOneTrial = probe.kind === "decision" || probe.plan.firstRound === 1;
  return (number) => ({
    isLate: hasAllowance && number >= firstRound,
    isWatched: probe.isWatched,
    isSentOnce: test === SCREEN && number === 0 && startsWithOneTrial && turnLimit(probe.scene) === 1,
    variation: isVaried(probe, test, number) ? variationOf(probe, test, number) : undefined,
  });
}

/**
 * A definition that the provider rejects is bad input on the change, and stops the run with the provider's words. For a
 * decision those may be about its own log, and repeat it.
 */
export const mayStopRun = ({ kind, isWatched }: Probe): boolean => kind === "case" && !isWatched;

export interface Graders {
  /** A case is graded by the judge of the suite that wrote it. */
  judges: Partial<Record<Side, Judge>>;
  checks: Checks;
}

/** Gives an arm's traces the marks of the probe's rule. `tools` are those that its calls are held to. */
export function markerFor(probe: Probe, side: Side, tools: Tool[] | undefined, { checks, judges }: Graders): Marker {
  if (probe.kind === "decision") {
    const newNames = inverse(probe.onBaseline?.oldNames ?? new Map());
    return async (trace) => withMove(trace, probe.decision, probe.reading, newNames, tools);
  }
  const { paraphrase, writtenOn, onBaseline } = probe;
  const { testCase } = side === "base" && onBaseline ? onBaseline : probe;
  return (trace) =>
    checks
      .answered(trace, { testCase, paraphrase, tools })
      .then((rules) => gradeWithJudge(trace, rules, judges[writtenOn]), asUngraded);
}
