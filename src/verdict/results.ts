import { promptOf, type Slot } from "../core/case.js";
import { groupBy, sumKnown, unique } from "../core/collections.js";
import type { Failed, Obstacle, WithoutBaseline } from "../core/diagnosis.js";
import type { Edit } from "../core/edit.js";
import type { Where } from "../core/errors.js";
import { type Finding, findingKey, type Graded } from "../core/finding.js";
import { guardsOf } from "../core/guards.js";
import type { CaseResult, Run, Score, SideResult, StoredTrials } from "../core/report.js";
import { isMost } from "../core/status.js";
import type { Tool } from "../core/tool.js";
import { callsOf, type Dimensions, perDimension } from "../core/trace.js";
import type { DecidedCase } from "./case.js";
import { type Evidence, seenIn, type Trials } from "./evidence.js";
import type { Explanation } from "./explain.js";
import { firstChoices, firstToolsOf } from "./first-choices.js";
import { type FollowUp, followUp } from "./follow-up.js";
import { runOf } from "./history.js";
import { type LossResult, lossResult } from "./losses.js";
import { tally } from "./observation.js";
import { type Decided, firstRoundOf, isReused } from "./paraphrase.js";
import { fullest, pathsOf, type TakenPath } from "./paths.js";
import { failsMost } from "./status.js";
import { type Prices, useIn } from "./use.js";
import { decideAll } from "./whole.js";

const MOST_FINDINGS = 20;

/** The fields of a report's case that are sentences or places, and so are not the verdict's to fill in. */
type Worded =
  | "findings"
  | "causes"
  | "unproven"
  | "reason"
  | "notes"
  | "baselineNote"
  | "hints"
  | "expected"
  | "location"
  | "sides"
  | "history"
  | "passRate";

export interface Side extends Omit<SideResult, "paths"> {
  paths?: (TakenPath & { prompt: string; userTurns?: number })[];
}

/** What the evidence says of one case, before any of it is masked or put into words. */
export interface Result extends Omit<CaseResult, Worded> {
  /** The most frequent first. */
  findings: Finding[];
  sides: { head: Side; base?: Side };
  causes: Edit[];
  unproven?: Explanation["unproven"];
  obstacle?: Obstacle;
  withoutBaseline: WithoutBaseline[];
  /** The tools that no mock answered. */
  unmocked: string[];
  expected?: Slot[];
  /** The tools that its calls were graded against. */
  tools?: Tool[];
  /** A typical failure, to be diagnosed. */
  failed?: Failed;
  where?: Where;
  /** The case's runs on the baseline, and what this run adds to them. */
  history: { earlier: readonly Run[]; now?: Omit<Run, "commit" | "date"> };
}

const scoreOf = (trials: readonly Graded[]): Score => ({
  trials: trials.length,
  passed: trials.filter((trial) => trial.passed).length,
});

function commonestFindings(trials: readonly Graded[]): Finding[] {
  const groups = groupBy(
    trials.flatMap((trial) => trial.findings),
    findingKey,
  );
  const ranked = [...groups.values()].sort((a, b) => b.length - a.length);
  return ranked.slice(0, MOST_FINDINGS).map(([first]) => first);
}

/** `fail` where a group of trials fails the dimension by `fails`, and `skip` where no trial reached it. */
function dimensionsOf(
  groups: readonly (readonly Graded[])[],
  fails: (failed: number, trials: number) => boolean,
): Dimensions {
  return perDimension((dimension) => {
    const failures = (trials: readonly Graded[]): number =>
      trials.filter((trial) => trial.dimensions[dimension] === "fail").length;
    if (groups.some((trials) => fails(failures(trials), trials.length))) return "fail";
    return groups.some((trials) => trials.some((trial) => trial.dimensions[dimension] !== "skip")) ? "pass" : "skip";
  });
}

const sideOf = (perParaphrase: readonly Trials[], example: Graded | undefined): Side => ({
  mostly: dimensionsOf(
    perParaphrase.map((trials) => trials.graded),
    isMost,
  ),
  failsMost: perParaphrase.some((trials) => failsMost(seenIn(trials))),
  example: example?.trace,
});

const promptIn = ({ comparison }: Decided): string =>
  promptOf(comparison.testCase.openings[comparison.paraphrase] ?? []);

function pathsIn(shown: readonly Decided[], side: "head" | "base", typical: Graded | undefined): Side["paths"] {
  const trialsOf = (paraphrase: Decided): readonly Graded[] => paraphrase[side]?.graded ?? [];
  return pathsOf(shown.flatMap(trialsOf), typical).flatMap((path) => {
    const paraphrase = shown.find((candidate) => trialsOf(candidate).includes(path.leader));
    if (!paraphrase) return [];
    const { length: followUps } = paraphrase.comparison.testCase.followUps;
    const userTurns = followUps > 0 ? Math.min(followUps + 1, path.leader.trace.exchanges.length) : undefined;
    return { ...path, prompt: promptIn(paraphrase), userTurns };
  });
}

function toKeep(paraphrase: Decided): StoredTrials {
  const { head } = paraphrase;
  const captured = head.definition?.frame ? head.definition : undefined;
  // A real reply can lead the agent's code to a further request that the capture never saw.
  const isMoreThanCaptured = captured && head.graded.some(({ trace }) => (trace.requests ?? 1) > 1);
  // Trials cut short by an outage must not stand in for a later run's.
  const isCutShort = head.ungraded.length > 0;
  return {
    prompt: promptIn(paraphrase),
    inputs: isCutShort || isMoreThanCaptured ? undefined : head.inputs,
    captured: isMoreThanCaptured ? undefined : captured,
    traces: head.graded.map((trial) => trial.trace),
    firstRound: firstRoundOf(paraphrase),
  };
}

function obstacleOf({ decision, status, head, base }: Decided): Obstacle | undefined {
  if (status !== "error") return undefined;
  if (decision.kind === "worse")
    return { code: "more-mishaps", head: tally(seenIn(head), "mishap"), base: tally(seenIn(base), "mishap") };
  const isBase = decision.kind === "cut-short" && decision.side === "base";
  const why = isBase ? (base?.ungraded[0] ?? base?.doubt) : head.ungraded[0];
  return why && { code: isBase ? "baseline-ungraded" : "ungraded", why };
}

type TrialFields = Pick<
  Result,
  "head" | "base" | "dimensions" | "findings" | "failed" | "unmocked" | "choices" | "costUsd" | "durationMs" | "sides"
>;

/** The fields that say what the trials did. `shown` holds the paraphrases of the decisive version of the case. */
function trialFields(shown: readonly Decided[], decisive: Decided | undefined, isQuiet: boolean): TrialFields {
  const heads = shown.flatMap(({ head }) => head.graded);
  const bases = shown.flatMap(({ base }) => base?.graded ?? []);
  const own = decisive?.head.graded ?? [];
  // The decisive paraphrase counts twice, so that its findings lead.
  const findings = commonestFindings([...own, ...heads]);
  const leading = findings[0] && findingKey(findings[0]);
  const hasLeading = (trial: Graded): boolean => trial.findings.some((finding) => findingKey(finding) === leading);
  const typical = fullest(own.filter(hasLeading)) ?? fullest(own);
  const ownBase = decisive?.base?.graded ?? [];
  const baseTypical = fullest(ownBase.filter((trial) => trial.passed)) ?? fullest(ownBase);
  const isHoldout = decisive?.comparison.testCase.holdout === true;
  const baseAddsNothing =
    shown.every(({ comparison }) => comparison.isShared) || (isQuiet && bases.every((trial) => trial.passed));
  const expect = decisive?.comparison.testCase.expect;
  const total = (key: "costUsd" | "durationMs"): number | null =>
    heads.length > 0 ? sumKnown(heads.map(({ trace }) => trace[key])) : null;
  const head = sideOf(
    shown.map((paraphrase) => paraphrase.head),
    isQuiet && findings.length === 0 ? undefined : typical,
  );
  const base = sideOf(
    shown.flatMap((paraphrase) => paraphrase.base ?? []),
    isQuiet ? undefined : baseTypical,
  );
  return {
    head: scoreOf(heads),
    base: bases.length > 0 ? scoreOf(bases) : null,
    dimensions: dimensionsOf([heads], (failed) => failed > 0),
    findings,
    failed:
      expect && typical?.passed === false
        ? { trace: typical.trace, findings: typical.findings, expect, tools: decisive?.head.tools }
        : undefined,
    unmocked: unique(heads.flatMap(({ trace }) => callsOf(trace).flatMap((call) => (call.unmocked ? call.tool : [])))),
    choices: expect && firstChoices(heads, firstToolsOf(expect)),
    costUsd: total("costUsd"),
    durationMs: total("durationMs"),
    sides: {
      head: { ...head, paths: isHoldout ? undefined : pathsIn(shown, "head", typical) },
      base:
        bases.length > 0
          ? { ...base, paths: isHoldout || baseAddsNothing ? undefined : pathsIn(shown, "base", baseTypical) }
          : undefined,
    },
  };
}

/** `loss` is the one that the case fails in, if it does not block by itself. */
function resultFor(
  decided: DecidedCase,
  explanation: Explanation | undefined,
  loss: LossResult | undefined,
  prices: Prices,
): Result {
  const { evidence, status, critical, blocks, own, guards, decisive, lostGuard } = decided;
  const shown = decisive?.comparison.writtenOn === "base" ? guards : own;
  const testCase = evidence.testCase ?? evidence.baseCase;
  const opening = decisive
    ? decisive.comparison.testCase.openings[decisive.comparison.paraphrase]
    : testCase?.openings[0];
  const isQuiet = status === "passed" || status === "unchanged";
  const decision = decisive?.decision;
  const confirmAt = decision?.kind === "worse" ? decision.confirmAt : undefined;
  const near = unique(shown.flatMap((paraphrase) => paraphrase.near ?? []));
  const tools = own[0]?.head.tools ?? own[0]?.head.offered;
  return {
    id: evidence.id,
    critical: critical || loss !== undefined,
    status,
    blocks: blocks || loss !== undefined,
    loss: loss?.id,
    undecided: [...own, ...guards].some((paraphrase) => paraphrase.status === "error") || undefined,
    unconfirmed: confirmAt !== undefined || undefined,
    confirmAt,
    withinNoise: (decision?.kind === "level" && decision.isNoise) || undefined,
    near: near.length > 0 ? near : undefined,
    change: evidence.change,
    reused: (shown.length > 0 && shown.every(isReused)) || undefined,
    tags: testCase?.tags ?? [],
    guards: testCase && guardsOf(testCase, tools),
    holdout: testCase?.holdout || undefined,
    prompt: promptOf(opening ?? []),
    paraphrases:
      shown.length > 1 ? shown.map((item) => ({ prompt: promptIn(item), ...scoreOf(item.head.graded) })) : undefined,
    ...trialFields(shown, decisive, isQuiet),
    causes: explanation?.causes ?? loss?.causes ?? [],
    experiment: explanation?.experiment,
    unproven: explanation?.unproven,
    obstacle: lostGuard ?? (decisive && obstacleOf(decisive)),
    withoutBaseline: shown.flatMap((paraphrase) => paraphrase.withoutBaseline ?? []),
    expected: isQuiet ? undefined : decisive?.comparison.testCase.expect.slots,
    where: isQuiet ? undefined : evidence.testCase?.where,
    tools,
    use: useIn(own[0], prices),
    samples: own.map(toKeep),
    history: { earlier: own[0]?.comparison.onBaseline?.history ?? [], now: runOf(own) },
  };
}

export interface Conclusion extends Pick<FollowUp, "hunks" | "fix"> {
  results: Result[];
  losses: LossResult[];
}

/** Turns complete evidence into one result for each case and each loss. */
export function conclude(evidence: Evidence, prices: Prices = new Map()): Conclusion {
  const all = decideAll(evidence);
  const { explanations, hunks, fix } = followUp(evidence, all);
  const losses = all.losses.map((loss) => lossResult(loss, evidence, explanations.get(loss)));
  const lossByCase = new Map(losses.flatMap((loss) => loss.failing.map((id) => [id, loss])));
  const results = all.cases.map((decided) =>
    resultFor(
      decided,
      explanations.get(decided),
      decided.blocks ? undefined : lossByCase.get(decided.evidence.id),
      prices,
    ),
  );
  return { results, losses, hunks, fix };
}
