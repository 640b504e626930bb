// The fields of a case's result that say what its trials did.

import { promptOf } from "../../core/case.js";
import { sumKnown, unique, withFields } from "../../core/collections.js";
import type { Failed } from "../../core/diagnosis.js";
import type { Finding, Graded } from "../../core/finding.js";
import type { CaseResult, Score, SideResult } from "../../core/report.js";
import { isMost } from "../../core/status.js";
import { callsOf, type Dimensions, perDimension } from "../../core/trace.js";
import type { Side } from "../probes/probe.js";
import { seenIn } from "../probes/trials.js";
import type { Decided } from "../rules/expectation/screen.js";
import { failsMost } from "../rules/expectation/status.js";
import { firstChoices, firstToolsOf } from "./first-choices.js";
import { commonestFailure, failureIn, findingsIn, leadOf, startingWith } from "./lead.js";
import { fullest, pathsOf, type TakenPath } from "./paths.js";

export interface SideFields extends Omit<SideResult, "paths"> {
  paths?: (TakenPath & { prompt: string; userTurns?: number })[];
}

export interface TrialFields
  extends Pick<
    CaseResult,
    "head" | "base" | "paraphrases" | "dimensions" | "choices" | "lead" | "costUsd" | "durationMs"
  > {
  /** The commonest first mistake leads. */
  findings: Finding[];
  sides: { head: SideFields; base?: SideFields };
  /** The tools that no mock answered. */
  unmocked: string[];
  /** A typical failure, to be diagnosed. */
  failed?: Failed;
}

export const scoreOf = (trials: readonly Graded[]): Score => ({
  trials: trials.length,
  passed: trials.filter((trial) => trial.passed).length,
});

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

export const promptIn = ({ probe }: Decided): string => promptOf(probe.scene.opening);

function pathsIn(shown: readonly Decided[], side: Side, typical: Graded | undefined): SideFields["paths"] {
  const trialsOf = (paraphrase: Decided): readonly Graded[] => paraphrase[side]?.graded ?? [];
  return pathsOf(shown.flatMap(trialsOf), typical).flatMap((path) => {
    const paraphrase = shown.find((candidate) => trialsOf(candidate).includes(path.leader));
    if (!paraphrase) return [];
    const { length: followUps } = paraphrase.probe.testCase.followUps;
    const userTurns = followUps > 0 ? Math.min(followUps + 1, path.leader.trace.exchanges.length) : undefined;
    return withFields(path, { prompt: promptIn(paraphrase), userTurns });
  });
}

/** `shown` holds the paraphrases of the decisive version of the case. */
export function trialFields(shown: readonly Decided[], decisive: Decided | undefined, isQuiet: boolean): TrialFields {
  const heads = shown.flatMap(({ head }) => head.graded);
  const bases = shown.flatMap(({ base }) => base?.graded ?? []);
  const own = decisive?.head.graded ?? [];
  const { typical, mistake } = commonestFailure(own);
  const findings = findingsIn(heads, mistake);
  const testCase = decisive?.probe.testCase;
  const failed = testCase && typical && mistake && failureIn(typical, mistake, testCase, decisive?.head.tools);
  const ownBase = decisive?.base?.graded ?? [];
  const baseTypical = fullest(ownBase.filter((trial) => trial.passed)) ?? fullest(ownBase);
  const isHoldout = decisive?.probe.testCase.holdout === true;
  const baseAddsNothing =
    shown.every(({ probe }) => probe.isShared) || (isQuiet && bases.every((trial) => trial.passed));
  const expect = decisive?.probe.testCase.expect;
  const total = (key: "costUsd" | "durationMs"): number | null =>
    heads.length > 0 ? sumKnown(heads.map(({ trace }) => trace[key])) : null;
  const sideOf = (side: Side, leading: Graded | undefined, hasExample: boolean, hasPaths: boolean): SideFields => {
    const perParaphrase = shown.flatMap((paraphrase) => paraphrase[side] ?? []);
    const graded = perParaphrase.map((trials) => trials.graded);
    return {
      mostly: dimensionsOf(graded, isMost),
      failsMost: perParaphrase.some((trials) => failsMost(seenIn(trials))),
      example: hasExample ? leading?.trace : undefined,
      paths: hasPaths && !isHoldout ? pathsIn(shown, side, leading) : undefined,
    };
  };
  return {
    head: scoreOf(heads),
    base: bases.length > 0 ? scoreOf(bases) : null,
    paraphrases:
      shown.length > 1 ? shown.map((item) => ({ prompt: promptIn(item), ...scoreOf(item.head.graded) })) : undefined,
    dimensions: dimensionsOf([heads], (failed) => failed > 0),
    findings,
    failed: typical?.passed === false ? failed : undefined,
    lead: failed && !typical.passed ? leadOf(mistake, failed, testCase, startingWith(heads, mistake)) : undefined,
    unmocked: unique(heads.flatMap(({ trace }) => callsOf(trace).flatMap((call) => (call.unmocked ? call.tool : [])))),
    choices: expect && firstChoices(heads, firstToolsOf(expect), decisive?.probe.testCase.ignored),
    costUsd: total("costUsd"),
    durationMs: total("durationMs"),
    sides: {
      head: sideOf("head", typical, !isQuiet || findings.length > 0, true),
      base: bases.length > 0 ? sideOf("base", baseTypical, !isQuiet, !baseAddsNothing) : undefined,
    },
  };
}
