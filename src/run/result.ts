import { promptOf, type Slot } from "../core/case.js";
import { groupBy, sumKnown, unique } from "../core/collections.js";
import type { CaseResult, Sample, Score, SideResult } from "../core/report.js";
import { severity } from "../core/status.js";
import { count, show } from "../core/text.js";
import { callsOf, type Finding, type Graded, perDimension } from "../core/trace.js";
import { diagnose } from "../grade/diagnose.js";
import { locate } from "../system/locate.js";
import { firstChoices, firstToolsOf } from "../verdict/first-choices.js";
import { tally } from "../verdict/sampler.js";
import type { CaseRun } from "./case.js";
import type { Outcome } from "./paraphrase.js";
import type { Trials } from "./trials.js";

const MOST_FINDINGS = 20;

const scoreOf = (trials: readonly Graded[]): Score => ({
  trials: trials.length,
  passed: trials.filter((trial) => trial.passed).length,
});
const failureRate = ({ head }: Outcome): number => tally(head.seen, "failed").events / Math.max(1, head.seen.length);

const worstOf = (outcomes: readonly Outcome[]): Outcome | undefined =>
  outcomes.toSorted((a, b) => severity(a.status) - severity(b.status) || failureRate(b) - failureRate(a))[0];

/** The most frequent first. */
function findingsOf(trials: readonly Graded[]): Finding[] {
  const groups = groupBy(
    trials.flatMap((trial) => trial.findings),
    (finding) => finding.message,
  );
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_FINDINGS)
    .map(([first]) => first);
}

function sideOf(perParaphrase: readonly (Trials | undefined)[], example: Graded | undefined): SideResult {
  const mostly = perDimension((dimension) => {
    const grades = perParaphrase.map((trials) => trials?.graded.map((trial) => trial.dimensions[dimension]) ?? []);
    if (grades.some((all) => 2 * all.filter((grade) => grade === "fail").length > all.length)) return "fail";
    return grades.flat().some((grade) => grade !== "skip") ? "pass" : "skip";
  });
  return { mostly, example: example?.trace };
}

function sampleOf({ contest, paraphrase, subject, head, base, firstRound, reused }: Outcome): Sample {
  const failures = (trials: Trials): number => tally(trials.seen.slice(0, firstRound), "failed").events;
  const hasBoth = base && !reused && Math.min(head.seen.length, base.seen.length) >= firstRound;
  const captured = subject.definition?.frame && subject.definition;
  // A real reply can lead the agent's code to a further request that the capture never saw.
  const isMoreThanCaptured = captured && head.graded.some(({ trace }) => (trace.requests ?? 1) > 1);
  return {
    prompt: promptOf(contest.testCase.openings[paraphrase] ?? []),
    // Trials cut short by an outage must not stand in for a later run's.
    inputs: head.problem || isMoreThanCaptured ? undefined : subject.inputs,
    captured: isMoreThanCaptured ? undefined : captured,
    traces: head.graded.map((trial) => trial.trace),
    firstRound: hasBoth ? { head: failures(head), base: failures(base) } : undefined,
  };
}

function reasonOf({ decision, head, base }: Outcome): string | undefined {
  if (decision.kind === "cut-short")
    return decision.side === "head"
      ? head.problem?.detail
      : `The baseline could not be sampled. ${base?.problem?.detail}`;
  if (decision.kind !== "worse" || decision.event !== "mishap") return undefined;
  const [ours, theirs] = [tally(head.seen, "mishap"), tally(base?.seen ?? [], "mishap")];
  return `The agent crashed or overran in ${ours.events} of ${count(ours.trials, "trial")} before a retry got through, against ${theirs.events} of ${theirs.trials} on the baseline.`;
}

const slotText = ({ tools, args, optional }: Slot): string =>
  `${tools.join(" or ")}${args === undefined ? "" : ` ${show(args, 200)}`}${optional ? " (optional)" : ""}`;

/** The outcome that the case is shown by: the baseline's version of it, where that is the one that matters. */
export function decisiveOf({ outcomes, guards }: CaseRun): Outcome | undefined {
  const [own, guard] = [worstOf(outcomes), worstOf(guards)];
  return !own || guard?.status === "regressed" || (guard?.status === "error" && own.status !== "regressed")
    ? guard
    : own;
}

export function resultOf(run: CaseRun): CaseResult {
  const { planned, outcomes, guards, lostGuard } = run;
  const worst = decisiveOf(run);
  const isGuard = worst?.contest.asWrittenOn === "base";
  const shown = isGuard ? guards : outcomes;
  const heads = shown.flatMap(({ head }) => head.graded);
  const bases = shown.flatMap(({ base }) => base?.graded ?? []);
  const status = lostGuard || (isGuard && worst.status === "regressed") ? "weakened" : (worst?.status ?? "failing");
  const critical = planned.critical || status === "weakened" || isGuard;
  const failsAlone = outcomes.some((outcome) => outcome.status === "failing" && !outcome.base);
  const findings = findingsOf(worst ? [...worst.head.graded, ...heads] : []);
  const typical =
    worst?.head.graded.find((trial) => trial.findings.some(({ message }) => message === findings[0]?.message)) ??
    worst?.head.graded[0];
  const baseTypical = worst?.base?.graded.find((trial) => trial.passed) ?? worst?.base?.graded[0];
  const testCase = planned.testCase ?? planned.baseCase;
  const where = planned.testCase?.where;
  const unmocked = unique(
    heads.flatMap(({ trace }) => callsOf(trace).flatMap((call) => (call.unmocked ? call.tool : []))),
  );
  const isQuiet = status === "passed" || status === "unchanged";

  return {
    id: planned.id,
    critical,
    status,
    head: scoreOf(heads),
    base: bases.length > 0 ? scoreOf(bases) : null,
    dimensions: perDimension(
      (dimension) =>
        (["fail", "pass"] as const).find((grade) => heads.some((trial) => trial.dimensions[dimension] === grade)) ??
        "skip",
    ),
    findings,
    causes: [],
    blocks: critical && (status === "weakened" || status === "regressed" || (failsAlone && planned.critical)),
    undecided: [...outcomes, ...guards].some((outcome) => outcome.status === "error") || undefined,
    unconfirmed: (worst?.decision.kind === "worse" && worst.decision.unconfirmed) || undefined,
    change: planned.change,
    reused: (shown.length > 0 && shown.every((outcome) => outcome.reused)) || undefined,
    reason: lostGuard ?? (worst && status !== "unchanged" ? reasonOf(worst) : undefined),
    notes: unique([
      ...shown.flatMap((outcome) => outcome.note ?? []),
      ...(unmocked.length > 0 ? [`No mock answered ${unmocked.join(", ")}, so the model got {"ok":true}.`] : []),
    ]),
    hints:
      worst && typical && !typical.passed
        ? diagnose(
            typical,
            worst.contest.testCase.expect.slots ?? [],
            worst.subject.tools,
            baseTypical?.passed ? baseTypical.trace : undefined,
          )
        : undefined,
    choices: worst && firstChoices(heads, firstToolsOf(worst.contest.testCase.expect)),
    costUsd: heads.length > 0 ? sumKnown(heads.map(({ trace }) => trace.costUsd)) : null,
    durationMs: heads.length > 0 ? sumKnown(heads.map(({ trace }) => trace.durationMs)) : null,
    tags: testCase?.tags ?? [],
    holdout: testCase?.holdout || undefined,
    prompt: promptOf((worst ? worst.contest.testCase.openings[worst.paraphrase] : testCase?.openings[0]) ?? []),
    expected: isQuiet ? undefined : worst?.contest.testCase.expect.slots?.map(slotText),
    location: where && !isQuiet ? locate(where) : undefined,
    sides: {
      head: sideOf(
        shown.map(({ head }) => head),
        isQuiet && findings.length === 0 ? undefined : typical,
      ),
      base:
        bases.length > 0
          ? sideOf(
              shown.map(({ base }) => base),
              isQuiet ? undefined : baseTypical,
            )
          : undefined,
    },
    samples: outcomes.map(sampleOf),
  };
}
