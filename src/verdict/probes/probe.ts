// A probe is one scene, to be played on two arms: the change (`head`) and the baseline (`base`).

import type { Definition } from "../../core/agent.js";
import type { Case } from "../../core/case.js";
import type { Decision, Stakes } from "../../core/decision.js";
import type { Effort } from "../../core/effort.js";
import type { Graded, Marked } from "../../core/finding.js";
import type { Move } from "../../core/move.js";
import type { Reading } from "../../core/reading.js";
import type { Names } from "../../core/rename.js";
import type { Run, Seen, StoredTrials } from "../../core/report.js";
import type { Scene } from "../../core/scene.js";
import type { Tool } from "../../core/tool.js";
import type { Provenance } from "../../ledger/trust.js";
import type { FalseBlocks } from "../statistics/false-blocks.js";
import type { SamplingPlan } from "../statistics/spending.js";
import type { CasePlan } from "./line-up.js";
import type { Trials } from "./trials.js";

export type Side = "head" | "base";

/** What is known of the baseline's arm before any trial. */
export interface OnBaseline {
  /** The scene in the baseline's words for its tools, with the baseline's own tools. */
  scene: Scene;
  /** The tools that its stored trials are graded against. */
  tools?: Tool[];
  /** The baseline's names for the tools that the change renames. */
  oldNames: Names;
  canRepeat: boolean;
  /** Its report's trials, if they hold all that the scene looks at. */
  kept?: StoredTrials;
  /** The kinds of request that its report holds. */
  requests?: readonly Definition[];
  /** If the change has the inputs of `kept`, these trials stand for its own: as they are, or with more added. */
  reuse?: "as-they-are" | "topped-up";
  provenance: Provenance;
  /** Equal inputs are looked for before any trial, and then none is run. */
  skipsIfUntouched: boolean;
}

/** What can block is sampled first. */
export const STAGES = ["critical", "traffic", "other"] as const;

interface AnyProbe<T extends Marked> {
  /** Tells it from all others. The very same list is in every later version of the probe. */
  key: readonly (string | number)[];
  scene: Scene;
  stage: (typeof STAGES)[number];
  /** It asks what the baseline's suite asks. */
  isUnedited: boolean;
  /** It is of a further model that cannot block, and so has no say over the run. */
  isWatched: boolean;
  onBaseline?: OnBaseline;
  head?: Trials<T>;
  /** The baseline's trials of this run. */
  base?: Trials<T>;
  /** Whether the two arms are one program, or were seen to send the same when given the same answers. */
  isAlike?: boolean;
  /** Fresh pairs, by the test that they were run for. They are kept apart from the trials that chose the suspects. */
  pairs?: Readonly<Record<string, Record<Side, Trials<T>>>>;
  /** Trials of the change with some of its edits undone, by `variantKey`. */
  variants?: Readonly<Record<string, Trials<T>>>;
}

/** One paraphrase of one case. Its rule is expectation: both arms are graded against what the case expects. */
export interface CaseProbe extends AnyProbe<Graded> {
  kind: "case";
  testCase: Case;
  paraphrase: number;
  /** With `base`, this is the case as the baseline wrote it, kept as a guard because the change alters it. */
  writtenOn: Side;
  plan: SamplingPlan;
  /** It stands for a critical case in the groups that the case is in. Where the case has a guard, that does. */
  isInGroups: boolean;
  /** The break that has been accepted in it already. */
  accepted?: Seen | "any";
  /** `history` holds the case's earlier runs. */
  onBaseline?: OnBaseline & { testCase: Case; history: readonly Run[] };
  /** The baseline's kept trials, graded again. */
  stored?: Trials;
  /** The change has the baseline's inputs, so `head` holds the trials of both. */
  isShared?: boolean;
}

/** One logged decision. Its rule is difference: nothing is expected, and the arms' moves are compared. */
export interface DecisionProbe extends AnyProbe<Marked> {
  kind: "decision";
  decision: Decision;
  logged?: Move;
  stakes: Stakes;
  reading: Reading;
  /** It is asked anew, and has had the trials that the allowance does not count. */
  isAskedAnew?: boolean;
}

export type Probe = CaseProbe | DecisionProbe;

/** The change's arm has been looked at, and may have trials. */
export type Begun<P extends Probe> = P & Required<Pick<P, "head">>;

export const hasBegun = <P extends Probe>(probe: P): probe is Begun<P> => probe.head !== undefined;

/** All that is known of a run so far. It is plain data and is never changed: more trials make new evidence. */
export interface Evidence {
  cases: readonly CasePlan[];
  probes: readonly Probe[];
  /** The baseline's names for the tools that the change renames. */
  oldNames: Names;
  /** Under a budget few cases are open at once, so that it ends with cases decided, not with all of them begun. */
  mostOpen?: number;
  /** Whether trials may be spent on finding causes. */
  allowsExperiments: boolean;
  effort: Effort;
  falseBlocks: FalseBlocks;
}

export const ofCases = (probes: readonly Probe[]): CaseProbe[] => probes.filter((probe) => probe.kind === "case");

export const ofDecisions = (probes: readonly Probe[]): DecisionProbe[] =>
  probes.filter((probe) => probe.kind === "decision");

/** The id of the case or the decision that a probe is of. */
export const ownerOf = ({ scene }: Probe): string => scene.id;

/** All that was asked for in a probe, on either arm and in any test. */
export const trialsIn = ({ head, base, pairs = {}, variants = {} }: Probe): Trials<Marked>[] =>
  [head, base, ...Object.values(pairs).flatMap(Object.values), ...Object.values(variants)].filter(Boolean);
