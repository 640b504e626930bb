import { staleBuild } from "../baseline/stale.js";
import { letsRun } from "../core/agent.js";
import { unique } from "../core/collections.js";
import { asList } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import type { Report } from "../core/report.js";
import { count } from "../core/text.js";
import { callsOf } from "../core/trace.js";
import { learning } from "../grade/acts/languages.js";
import { quotingOthers } from "../report/words/quote.js";
import { passingOver, readAs } from "../verdict/probes/of-decisions.js";
import type { Evidence } from "../verdict/probes/probe.js";
import { ofDecisions } from "../verdict/probes/probe.js";
import { tracesIn } from "../verdict/probes/trials.js";
import { conclude } from "../verdict/results/results.js";
import { decideTraffic } from "../verdict/rules/difference/confirm.js";
import { stepsBeforeWrites } from "../verdict/rules/difference/reach.js";
import { type Workspace, withWorkspace } from "../workspace/workspace.js";
import { accountOf } from "./account/account.js";
import type { Setup } from "./begin.js";
import { begin, type HostOptions } from "./begin.js";
import { gatherEvidence } from "./gather.js";
import { coverageOf } from "./reporting/coverage.js";
import { reportOf } from "./reporting/report.js";
import { untestedIn } from "./reporting/untested.js";
import {
  notesOnNoKey,
  TRAFFIC_ENDS,
  warningsOnBudget,
  warningsOnDemotion,
  warningsOnTools,
  wordsOnAsides,
} from "./reporting/warnings.js";
import { type Gathered, movedModel, type Past } from "./resume.js";
import { hasPrivate, warningsOnTraffic } from "./traffic/report.js";

/** Only a new answer shows that a model has another version by now. The run then goes on from its own trials alone. */
async function gather({ plan, past, samplerWith, options }: Setup, { providers, notes }: Workspace): Promise<Gathered> {
  const from = (known: Past): Promise<Evidence> => gatherEvidence(plan, samplerWith(known), options.onProgress);
  const evidence = await from(past);
  const moved = movedModel(past, providers.served);
  if (moved === undefined) {
    const { resumed } = past.ledger;
    if (resumed > 0) notes.push(`${count(resumed, "trial was", "trials were")} taken from the earlier run.`);
    return { evidence, past };
  }
  notes.push(`Another version now answers for ${moved}, so the earlier run's trials were not used.`);
  const own = { ledger: past.ledger.withoutPast() };
  return { evidence: await from(own), past: own };
}

/** A list of prompts shows no call, so only the baseline's trials can tell that an argument is a command or a query. */
async function gatherAsRead(begun: Setup, workspace: Workspace): Promise<Gathered> {
  const first = await gatherPastSteps(begun, workspace);
  const known = begun.traffic?.reading;
  const unlogged = ofDecisions(first.evidence.probes).filter(({ logged }) => !logged);
  const calls = unlogged.flatMap(({ base }) => tracesIn(base).flatMap(callsOf));
  const reading = known && learning(calls, known);
  if (!reading || reading === known) return first;
  return gatherPastSteps({ ...begun, past: first.past, plan: readAs(begun.plan, reading) }, workspace);
}

/** A step that is newer than the logs, such as a tool for thinking, hides every write behind it. So the run goes on past it. */
async function gatherPastSteps(begun: Setup, workspace: Workspace): Promise<Gathered> {
  const first = await gather(begun, workspace);
  const { traffic, baseline, plan } = begun;
  const decisions = ofDecisions(first.evidence.probes);
  const mayRun = (tool: string): boolean =>
    [workspace, baseline].some((side) => side && letsRun(side.suite.agent, tool));
  const steps = traffic ? stepsBeforeWrites(decisions, traffic.survey.called).filter((tool) => !mayRun(tool)) : [];
  // A change that drops such a step has moved, which would not show once it is passed over.
  if (steps.length === 0 || decideTraffic(decisions, first.evidence).moves.some(({ blocks }) => blocks)) return first;
  workspace.notes.push(
    `The baseline calls ${steps.join(", ")} before it acts, which no log does, so the turn after that was compared too. To spare the first round, list such tools under ignore.`,
  );
  return gather({ ...begun, past: first.past, plan: passingOver(plan, steps) }, workspace);
}

async function runIn(workspace: Workspace, given: RunOptions & HostOptions): Promise<Report> {
  const { suite, notes, signal, providers } = workspace;
  const { prices, usage } = providers.options.meter;
  const begun = await begin(workspace, given);
  const { options, baseline, schemas, traffic } = begun;
  const { evidence, past } = await gatherAsRead(begun, workspace);
  const account = await accountOf(evidence, past, begun, workspace);

  notes.push(...notesOnNoKey(evidence, quotingOthers(workspace, hasPrivate(traffic))));
  notes.push(...wordsOnAsides(suite, false));
  for (const { model } of past.served ?? []) await prices.lookUp(model);
  const concluded = conclude(evidence, prices.costOf);
  const isBlocked = concluded.all.some(({ blocks }) => blocks);
  const guilty = concluded.all.flatMap(({ causes }) => causes);
  const ofTools = baseline
    ? await warningsOnTools(evidence, { isBlocked, seen: concluded.traffic.seen, guilty }, suite, baseline)
    : { warnings: [] };
  const mayPass = baseline !== undefined && !isBlocked && !signal.aborted;
  const { texts, proof } = await coverageOf(evidence, concluded.traffic, begun, workspace);
  const untested = mayPass ? await untestedIn(concluded, baseline, workspace, texts) : undefined;
  const notSeen = unique([...(proof?.neverSent ?? []).map(({ file }) => file), ...(proof?.untested ?? [])]);
  const warnings = [
    ...warningsOnBudget(evidence, concluded.callsToGo, usage, options.pull),
    ...(baseline?.suite.traffic && !suite.traffic ? [TRAFFIC_ENDS] : []),
    ...(traffic ? warningsOnTraffic(concluded.traffic, traffic, proof) : []),
    ...wordsOnAsides(suite, true),
    ...warningsOnDemotion(evidence, suite),
    ...schemas.warnings,
    ...ofTools.warnings,
    ...asList(untested?.warnings),
  ];
  const incomplete = mayPass ? (ofTools.incomplete ?? (await staleBuild(workspace))) : undefined;
  const files = untested?.files ?? (notSeen.length > 0 ? notSeen : undefined);
  return reportOf(
    { evidence, past, concluded, proof, account, warnings, incomplete, untested: files },
    begun,
    workspace,
  );
}

/** Runs a suite, compares it with the baseline and gives the report. Bad input throws an InputError. */
export const runSuite = (options: RunOptions & HostOptions): Promise<Report> =>
  withWorkspace(options, (workspace) => runIn(workspace, options));
