import type { JudgeSpec } from "../core/agent.js";
import { withFields } from "../core/collections.js";
import type { Trial } from "../core/finding.js";
import type { Json } from "../core/json.js";
import { rulingKey } from "../core/judge.js";
import { asUngraded, type Ruling, type Trace, ungraded } from "../core/trace.js";
import { gradeTrace, type Rules } from "../grade/trial.js";
import type { Judge } from "../providers/judge.js";

interface Pass {
  trial: Trial;
  /** The rulings that the grade rests on. */
  used: Ruling[];
  /** What the judge has yet to be asked, by the key of its ruling. */
  open: Map<string, [rubric: string, data: Json]>;
}

/** Grades with the rulings that the trace already has, for those rubrics that count. */
function gradeByRulings(trace: Trace, rules: Rules, spec: JudgeSpec, counts: (rubric: string) => boolean): Pass {
  const used: Pass["used"] = [];
  const open: Pass["open"] = new Map();
  const judge = (rubric: string, data: Json): boolean | undefined => {
    if (!counts(rubric)) return undefined;
    const key = rulingKey(spec, rubric, data);
    const ruling = trace.rulings?.[key];
    if (ruling) used.push(ruling);
    else open.set(key, [rubric, data]);
    return ruling?.holds;
  };
  return { trial: gradeTrace(trace, { ...rules, judge }), used, open };
}

async function askJudge(trace: Trace, rules: Rules, judge: Judge): Promise<Trial> {
  const { trial, used, open } = gradeByRulings(trace, rules, judge.spec, () => true);
  if (open.size > 0) {
    const answers = await Promise.all([...open].map(async ([key, question]) => [key, await judge.rule(...question)]));
    // One ruling can open the way to the next question, as in a list of alternatives.
    return askJudge({ ...trace, rulings: { ...trace.rulings, ...Object.fromEntries(answers) } }, rules, judge);
  }
  if (trial.kind === "ungraded" || trial.passed) return trial;

  const trusted = gradeByRulings(trace, rules, judge.spec, (rubric) => judge.spec.trusted.includes(rubric)).trial;
  const isAdvisory = trusted.kind === "graded" && trusted.passed;
  const judgeReason = used.find((ruling) => !ruling.holds)?.reason;
  const findings = trial.findings.map((finding) => ({ ...finding, judgeReason, advisory: isAdvisory || undefined }));
  return { ...trial, passed: isAdvisory, findings };
}

/** Grades by rules first, and asks the judge only about a trial that the rules alone would pass. */
export async function gradeWithJudge(trace: Trace, rules: Rules, judge: Judge | undefined): Promise<Trial> {
  let needsJudge = false;
  const noteNeed = (): undefined => {
    needsJudge = true;
  };
  const byRules = gradeTrace(trace, withFields(rules, { judge: noteNeed }));
  if (!needsJudge || byRules.kind === "ungraded") return byRules;
  const { passed, dimensions } = byRules;
  if (!passed)
    return {
      ...byRules,
      dimensions: { ...dimensions, outcome: dimensions.outcome === "pass" ? "skip" : dimensions.outcome },
    };
  if (!judge) return ungraded("judge", "The case needs a judge, and none can be reached as it was set up.");
  return askJudge(trace, rules, judge).catch(asUngraded);
}
