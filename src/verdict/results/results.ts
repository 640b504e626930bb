import { promptOf, type Slot } from "../../core/case.js";
import { sum, unique } from "../../core/collections.js";
import type { Obstacle, WithoutBaseline } from "../../core/diagnosis.js";
import type { Edit } from "../../core/edit.js";
import type { Where } from "../../core/errors.js";
import { toolsNamedBy } from "../../core/named-tools.js";
import type { CaseResult, Run, StoredTrials } from "../../core/report.js";
import type { Tool } from "../../core/tool.js";
import { asksAgain, turnsIn } from "../../core/trace.js";
import type { Harm } from "../breaks/harm.js";
import type { Causes } from "../causes/causes.js";
import type { Explanation } from "../causes/explain.js";
import { decideRun } from "../decide.js";
import type { Evidence } from "../probes/probe.js";
import { seenIn, tracesIn, wholeIn } from "../probes/trials.js";
import type { DecidedCase } from "../rules/expectation/case.js";
import { faultsOf } from "../rules/expectation/faults.js";
import { focusOf } from "../rules/expectation/focus.js";
import { type Decided, firstRoundOf, isReused } from "../rules/expectation/screen.js";
import { tally } from "../statistics/observation.js";
import { type CostOf, consumptionIn } from "./consumption.js";
import { runOf } from "./history.js";
import { type LossResult, lossResult } from "./losses.js";
import { concludeTraffic, type TrafficConclusion } from "./traffic.js";
import { promptIn, scoreOf, type TrialFields, trialFields } from "./trial-fields.js";

/** The fields of a report's case that are sentences or places, and so are not the verdict's to fill in. */
type Worded =
  | "causes"
  | "unproven"
  | "reason"
  | "notes"
  | "baselineNote"
  | "hints"
  | "expected"
  | "location"
  | "history"
  | "passRate";

/** What the evidence says of one case, before any of it is masked or put into words. */
export interface Result extends Omit<CaseResult, Worded | keyof TrialFields>, TrialFields {
  causes: Edit[];
  unproven?: Explanation["unproven"];
  obstacle?: Obstacle;
  withoutBaseline: WithoutBaseline[];
  expected?: Slot[];
  /** The tools that its calls were graded against. */
  tools?: Tool[];
  where?: Where;
  /** The case's runs on the baseline, and what this run adds to them. */
  history: { earlier: readonly Run[]; now?: Omit<Run, "commit" | "date"> };
}

function toKeep(paraphrase: Decided): StoredTrials {
  const { head } = paraphrase;
  const captured = head.definition?.frame ? head.definition : undefined;
  // A real reply can lead the agent's code to a further request that the capture never saw.
  const isMoreThanCaptured = captured && head.graded.some(({ trace }) => asksAgain(trace));
  // Trials cut short by an outage must not stand in for a later run's.
  const isCutShort = head.ungraded.length > 0;
  return {
    prompt: promptIn(paraphrase),
    inputs: isCutShort || isMoreThanCaptured ? undefined : head.inputs,
    captured: isMoreThanCaptured ? undefined : captured,
    traces: wholeIn(head),
    tapes: (head.canReplay || isMoreThanCaptured) && !isCutShort ? head.tapes : undefined,
    firstRound: firstRoundOf(paraphrase),
  };
}

function obstacleOf({ judgement, status, head, base }: Decided): Obstacle | undefined {
  if (status !== "error") return undefined;
  if (judgement.kind === "worse")
    return { code: "more-mishaps", head: tally(seenIn(head), "mishap"), base: tally(seenIn(base), "mishap") };
  const isBase = judgement.kind === "cut-short" && judgement.side === "base";
  const why = isBase ? (base?.ungraded[0] ?? base?.doubt) : head.ungraded[0];
  return why && { code: isBase ? "baseline-ungraded" : "ungraded", why };
}

/** `loss` is the one that the case fails in, if it does not block by itself. */
function resultFor(
  decided: DecidedCase,
  explanation: Explanation,
  loss: LossResult | undefined,
  prices: CostOf,
): Result {
  const { plan, status, critical, blocks, own, guards, decisive, lostGuard } = decided;
  const shown = decisive?.probe.writtenOn === "base" ? guards : own;
  const testCase = plan.testCase ?? plan.baseCase;
  const opening = decisive?.probe.scene.opening ?? testCase?.openings[0];
  const isQuiet = status === "passed" || status === "unchanged";
  const judgement = decisive?.judgement;
  const confirmAt = judgement?.kind === "worse" ? judgement.confirmAt : undefined;
  const near = unique(shown.flatMap((paraphrase) => paraphrase.near ?? []));
  const fields = trialFields(shown, decisive, isQuiet);
  const ownTrials = own.flatMap(({ head }) => head.graded);
  const tools = own[0]?.head.tools ?? own[0]?.head.offered;
  return {
    id: plan.id,
    critical: critical || loss !== undefined,
    status,
    blocks: blocks || loss !== undefined,
    loss: loss?.id,
    faults: blocks || loss ? faultsOf([...own, ...guards], lostGuard) : undefined,
    undecided: [...own, ...guards].some((paraphrase) => paraphrase.status === "error") || undefined,
    unconfirmed: confirmAt !== undefined || undefined,
    confirmAt,
    withinNoise: (judgement?.kind === "level" && judgement.isNoise) || undefined,
    near: near.length > 0 ? near : undefined,
    change: plan.change,
    reused: (shown.length > 0 && shown.every(isReused)) || undefined,
    tags: testCase?.tags ?? [],
    guards: testCase && toolsNamedBy(testCase, tools),
    holdout: testCase?.holdout || undefined,
    prompt: promptOf(opening ?? []),
    ...fields,
    rewritten: shown !== own && ownTrials.length > 0 ? scoreOf(ownTrials) : undefined,
    ...explanation,
    causes: !decided.harm && loss ? loss.causes : explanation.causes,
    obstacle: lostGuard ?? (decisive && obstacleOf(decisive)),
    withoutBaseline: shown.flatMap((paraphrase) => paraphrase.withoutBaseline ?? []),
    expected: isQuiet ? undefined : (fields.failed?.expect ?? decisive?.probe.testCase.expect)?.slots,
    where: isQuiet ? undefined : plan.testCase?.where,
    tools,
    use: consumptionIn(own[0], prices),
    samples: own.map(toKeep),
    history: { earlier: own[0]?.probe.onBaseline?.history ?? [], now: runOf(own) },
  };
}

export interface Conclusion extends Pick<Causes, "hunks" | "fix"> {
  results: Result[];
  losses: LossResult[];
  traffic: TrafficConclusion;
  /** The cases, losses and moves in one list, with the cases that block first. */
  all: (Explanation & { blocks: boolean })[];
  /** About how many more model calls the bets that were stopped would take. */
  callsToGo: number;
}

/** Turns complete evidence into one result for each case, loss and move. */
export function conclude(evidence: Evidence, prices: CostOf = () => undefined): Conclusion {
  const run = decideRun(evidence);
  const { explanations, hunks, fix } = run.causes;
  const explanationOf = (harm: Harm | undefined): Explanation => {
    const found = harm && explanations.get(harm);
    return { causes: found?.causes ?? [], experiment: found?.experiment, unproven: found?.unproven };
  };
  const losses = run.losses.map((loss) => lossResult(loss, explanationOf(loss.harm)));
  const lossByCase = new Map(losses.flatMap((loss) => loss.failing.map((id) => [id, loss])));
  const results = run.cases.map((decided) =>
    resultFor(
      decided,
      explanationOf(decided.harm),
      decided.blocks ? undefined : lossByCase.get(decided.plan.id),
      prices,
    ),
  );
  const turnsOf = ({ probe, head }: Decided): number =>
    focusOf(probe)?.turns.length ?? tracesIn(head).map(turnsIn)[0] ?? 1;
  const callsToGo = sum(run.pairsToGo.map(([paraphrase, pairs]) => 2 * pairs * turnsOf(paraphrase)));
  const traffic = concludeTraffic(run.traffic, explanationOf);
  const all = [
    ...results.toSorted((a, b) => Number(b.blocks) - Number(a.blocks)),
    ...losses.map((loss) => ({ ...loss, blocks: true })),
    ...traffic.moves,
  ];
  return { results, losses, traffic, all, hunks, fix, callsToGo };
}
