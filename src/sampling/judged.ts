import type { Json } from "../core/json.js";
import { rulingKey } from "../core/judge.js";
import { asUngraded, type Ruling, type Trace, type Trial, ungraded } from "../core/trace.js";
import { gradeTrace, type Rules } from "../grade/trial.js";
import type { Judge } from "../providers/judge.js";

/** Grades by rules first, and asks the judge only about a trial that the rules alone would pass. */
export async function gradeWithJudge(trace: Trace, rules: Rules, judge: Judge | undefined): Promise<Trial> {
  const open = new Map<string, [string, Json]>();
  const used = new Set<Ruling>();
  let needsJudge = false;
  const gradeBy = (counts: (rubric: string) => boolean): Trial =>
    gradeTrace(trace, {
      ...rules,
      judge(rubric, data) {
        needsJudge = true;
        if (!judge || !counts(rubric)) return undefined;
        const key = rulingKey(judge.spec, rubric, data);
        const ruling = trace.rulings?.[key];
        if (ruling) used.add(ruling);
        else open.set(key, [rubric, data]);
        return ruling?.holds;
      },
    });

  const byRules = gradeBy(() => false);
  if (!needsJudge || byRules.kind === "ungraded" || !byRules.passed) return byRules;
  if (!judge) return ungraded("judge", "The case needs a judge, and none can be reached as it was set up.");
  let full = gradeBy(() => true);
  // One ruling can open the way to the next question, as in a list of alternatives.
  while (open.size > 0) {
    try {
      const rulings = await Promise.all([...open].map(async ([key, question]) => [key, await judge.rule(...question)]));
      trace.rulings = { ...trace.rulings, ...Object.fromEntries(rulings) };
    } catch (error) {
      return asUngraded(error);
    }
    open.clear();
    full = gradeBy(() => true);
  }
  if (full.kind === "ungraded" || full.passed) return full;

  const trusted = gradeBy((rubric) => judge.spec.trusted.includes(rubric));
  const advisory = trusted.kind === "graded" && trusted.passed;
  const reason = [...used].find((ruling) => !ruling.holds)?.reason;
  const suffix = `${reason ? ` (${reason})` : ""}${advisory ? "; the judge is not calibrated for this rubric, so it does not block" : ""}`;
  return {
    ...full,
    passed: advisory,
    findings: full.findings.map((finding) => ({
      ...finding,
      message: finding.message + suffix,
      advisory: advisory || undefined,
    })),
  };
}
