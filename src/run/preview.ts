// A dry run is a run that has no key: whatever is reused or resumed is decided, and every other case would be run.

import { MOST_TRYOUT_CALLS } from "../core/account.js";
import { asksModel, expectationsOf, turnLimit } from "../core/case.js";
import { groupBy, sum, sumKnown, totalsOf, unique } from "../core/collections.js";
import { asList } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import type { Amount, Outlook, Preview } from "../core/preview.js";
import type { Scene } from "../core/scene.js";
import { measureTools } from "../core/tool.js";
import { sellerOf } from "../providers/endpoint.js";
import { ALLOWANCE } from "../providers/meter.js";
import { BYTES_PER_TOKEN, sizeOf } from "../providers/size.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quotingOthers } from "../report/words/quote.js";
import { MOST_VARIANT_CALLS } from "../sampling/sampler.js";
import { firstRoundOn } from "../sampling/terms.js";
import type { CasePlan } from "../verdict/probes/line-up.js";
import type { Probe } from "../verdict/probes/probe.js";
import { ofCases, ofDecisions, ownerOf, trialsIn } from "../verdict/probes/probe.js";
import { editsNear } from "../verdict/rules/expectation/near.js";
import { MOST_PAIRED_TRIALS, SCREEN_TRIALS } from "../verdict/statistics/moves.js";
import { MOST_TRIALS } from "../verdict/statistics/screen.js";
import { SPENDING } from "../verdict/statistics/spending.js";
import { type Workspace, withWorkspace } from "../workspace/workspace.js";
import { begin, mayTryOut } from "./begin.js";
import { gatherEvidence } from "./gather.js";
import type { Past } from "./resume.js";
import { obstacleBeforeTrials } from "./traffic/report.js";

// Of one answer, where no stored trial tells.
const USUAL_OUTPUT = 100;

const TRYOUTS = `A new rule or tool that nothing reaches takes up to ${MOST_TRYOUT_CALLS} more calls, for model-written requests. Set tryouts: false in the suite to spare them.`;

/** `charge` is what counts against a bound, which is known even where the price is not. */
type Estimate = Amount & { charge: number };

const wantsModel = (probe: Probe): boolean => trialsIn(probe).some(({ ungraded }) => ungraded[0]?.reason === "no-key");

/** One turn for each expected call, and one for each reply. */
function expectedTurns(scene: Scene): number {
  const calls = sum(expectationsOf(scene).map(({ slots = [] }) => slots.filter(({ optional }) => !optional).length));
  return Math.min(turnLimit(scene) ?? Number.POSITIVE_INFINITY, calls + 1 + scene.followUps.length);
}

/** One whole trial: as a stored one was, or else as the case and its request suggest. */
async function oneTrial(
  { scene, head, onBaseline }: Probe,
  { ledger }: Past,
  { providers, env }: Workspace,
): Promise<Estimate> {
  const earlier = ledger.rowsOf(scene.id).flatMap(({ traces }) => traces);
  const stored = [...earlier, ...(onBaseline?.kept?.traces ?? [])].find(({ guided }) => !guided);
  const modelCalls = stored?.exchanges.at(-1)?.turns ?? expectedTurns(scene);
  const sent = head?.definition ?? head?.requests?.[0];
  if (!sent) return { modelCalls, costUsd: null, charge: 0 };
  const { prices } = providers.options.meter;
  await prices.lookUp(sent.model, sellerOf(sent, env));
  const characters = measureTools(sent.tools).characters + sizeOf([sent.system ?? "", scene.opening]);
  const input = modelCalls * Math.ceil(characters / BYTES_PER_TOKEN + (USUAL_OUTPUT * (modelCalls - 1)) / 2);
  const tokens = { input: stored?.tokens?.input ?? input, output: stored?.tokens?.output ?? modelCalls * USUAL_OUTPUT };
  return {
    modelCalls,
    costUsd: prices.costOf(sent.model, tokens) ?? null,
    charge: prices.chargeFor(sent.model, tokens),
  };
}

const times = ({ modelCalls, costUsd, charge }: Estimate, factor: number): Estimate => ({
  modelCalls: modelCalls * factor,
  costUsd: costUsd === null ? null : costUsd * factor,
  charge: charge * factor,
});

const together = (amounts: readonly Estimate[]): Estimate => ({
  ...totalsOf(amounts, "modelCalls", "charge"),
  costUsd: sumKnown(amounts.map(({ costUsd }) => costUsd)),
});

const within = (amount: Estimate, dollars: number): Estimate =>
  amount.charge > dollars ? times(amount, dollars / amount.charge) : amount;

const amountOf = ({ modelCalls, costUsd }: Estimate): Amount => ({ modelCalls: Math.round(modelCalls), costUsd });

/** The trials of a probe if it always passes, the most that its screen can take, and the most pairs. */
function trialsFor(probe: Probe, turns: number): { well: number; screen: number; pairs: number } {
  if (probe.kind === "decision")
    return { well: 2, screen: SCREEN_TRIALS.head + SCREEN_TRIALS.base, pairs: MOST_PAIRED_TRIALS };
  const { plan, head, onBaseline } = probe;
  const { mostPairs } = SPENDING[plan.effort];
  const have = head?.graded.length ?? 0;
  const first = Math.max(0, plan.firstRound - have);
  const sides = onBaseline ? 2 : 1;
  if (plan.fixed) return { well: first * (onBaseline?.kept ? 1 : sides), screen: first * sides, pairs: 0 };
  // Near an edit, the further trials pay for one turn each.
  const further = Math.max(0, firstRoundOn(probe).head - Math.max(have, plan.firstRound)) / turns;
  const screen = sides * Math.max(plan.firstRound, MOST_TRIALS[plan.critical ? "critical" : "other"]);
  // What an earlier run left in doubt goes on for at least the trials that it was about to have.
  const awaited = sum(trialsIn(probe).map(({ ungraded }) => ungraded.length));
  // One more shows whether the change has mended it.
  const onMain = Number(first > 0 && onBaseline !== undefined && !onBaseline.kept);
  return { well: first + further + onMain || awaited, screen, pairs: onBaseline ? 2 * mostPairs.case : 0 };
}

/** `probes` are those of one case or decision. */
function outlookOf(
  probes: readonly Probe[],
  change: CasePlan["change"],
  { fresh }: RunOptions,
  { suite, secrets }: Workspace,
): Outlook {
  const open = probes.filter(wantsModel);
  const [first] = open;
  if (first) {
    const goesOn = first.head?.graded.length ? "goes-on" : undefined;
    const why = goesOn ?? change ?? (fresh ? "fresh" : first.onBaseline ? "differs" : "no-baseline");
    return { kind: "runs", why, near: unique(ofCases(open).flatMap(editsNear)) };
  }
  const [any] = probes;
  const obstacle = probes.flatMap(({ head }) => head?.ungraded ?? [])[0];
  const quote = quotingOthers({ suite, secrets }, any?.scene.isPrivate);
  if (obstacle) return { kind: "cannot-run", reason: ungradedText(obstacle, quote) };
  if (!any || !suite.abilities.canRepeat || (any.kind === "decision" && !any.onBaseline)) return { kind: "no-model" };
  if (probes.every((probe) => probe.kind === "case" && probe.isShared)) return { kind: "reused" };
  return { kind: probes.some(({ head }) => head?.graded.length) ? "resumed" : "unchanged" };
}

async function previewIn(workspace: Workspace, options: RunOptions): Promise<Preview> {
  const setup = await begin(workspace, options);
  const { plan, past, samplerWith, traffic } = setup;
  // A script or a direct call would run real tools.
  const planned = plan.probes.filter(({ scene }) => asksModel(scene));
  const { probes } = await gatherEvidence({ ...plan, probes: planned }, samplerWith(past));

  const open = probes.filter(wantsModel);
  const amounts = await Promise.all(
    open.map(async (probe) => {
      const trial = await oneTrial(probe, past, workspace);
      return { trial, ...trialsFor(probe, trial.modelCalls) };
    }),
  );
  const total = (key: "well" | "screen" | "pairs"): Estimate =>
    together(amounts.map((item) => times(item.trial, item[key])));
  const ifAllIsWell = total("well");
  const pairs = total("pairs");
  const { cause, hunks, fix } = MOST_VARIANT_CALLS;
  const turns = amounts.flatMap(({ trial }, index) => (open[index]?.kind === "case" ? trial.modelCalls : []));
  const groupCalls = (2 * SPENDING[plan.effort].mostPairs.group * sum(turns)) / (turns.length || 1);
  const late = pairs.modelCalls > 0 ? times(pairs, 1 + (groupCalls + cause + hunks + fix) / pairs.modelCalls) : pairs;
  const { maxCost } = options;
  const triesOut = open.length > 0 && mayTryOut(setup, workspace);
  if (triesOut) workspace.notes.push(TRYOUTS);
  const tryouts = times(ifAllIsWell, triesOut ? MOST_TRYOUT_CALLS / (ifAllIsWell.modelCalls || 1) : 0);
  const whole = together([total("screen"), late, tryouts]);
  const afterFirstRound = together([whole, times(ifAllIsWell, -1)]);
  const atMost =
    maxCost === undefined ? together([ifAllIsWell, within(afterFirstRound, ALLOWANCE)]) : within(whole, maxCost);
  if (maxCost !== undefined && (ifAllIsWell.costUsd ?? 0) > maxCost)
    workspace.notes.push("The cost limit may be too low even for a run that goes well. Raise it, or resume that run.");
  const byOwner = groupBy(probes, ownerOf);
  const lineOf = (id: string, ofCase?: CasePlan): Preview["cases"][number] => ({
    id,
    isDecision: !ofCase,
    holdout: ofCase?.testCase?.holdout === true,
    outlook: outlookOf(byOwner.get(id) ?? [], ofCase?.change, options, workspace),
  });
  return workspace.secrets.mask({
    cases: [
      ...plan.cases.map((item) => lineOf(item.id, item)),
      ...ofDecisions(probes).map((probe) => lineOf(ownerOf(probe))),
    ],
    ifAllIsWell: amountOf(ifAllIsWell),
    atMost: amountOf(atMost),
    notes: [...workspace.notes, ...asList(traffic && obstacleBeforeTrials(traffic))],
  });
}

export const previewRun = (options: RunOptions): Promise<Preview> =>
  withWorkspace({ ...options, callsNoModel: true }, (workspace) => previewIn(workspace, options));
