import type { Effort } from "../../core/effort.js";

/** How hard a run looks. None of this bears on how often an unchanged agent is blocked. */
export interface Spending {
  firstRound: number;
  /** The first round of a critical case that is near an edit. */
  nearRound: number;
  /** The odds of a loss below which a case is cleared: one that is near an edit, and any other. */
  clearBelow: { near: number; other: number };
  /** The odds from which a group is a suspect, and below which it no longer is. */
  group: { suspectFrom: number; clearBelow: number };
  mostPairs: { case: number; group: number };
  /** Of the traffic. */
  decisions: number;
}

export const SPENDING: Record<Effort, Spending> = {
  quick: {
    firstRound: 1,
    nearRound: 5,
    clearBelow: { near: 0.3, other: 1 },
    group: { suspectFrom: 1, clearBelow: 0.15 },
    mostPairs: { case: 40, group: 600 },
    decisions: 40,
  },
  normal: {
    firstRound: 3,
    nearRound: 10,
    clearBelow: { near: 0.18, other: 0.42 },
    group: { suspectFrom: 8, clearBelow: 1 },
    mostPairs: { case: 100, group: 600 },
    decisions: 100,
  },
  thorough: {
    firstRound: 8,
    nearRound: 20,
    clearBelow: { near: 0.05, other: 0.15 },
    group: { suspectFrom: 1, clearBelow: 0.05 },
    mostPairs: { case: 200, group: 1500 },
    decisions: 300,
  },
};

/** How one paraphrase is sampled. */
export interface SamplingPlan {
  effort: Effort;
  firstRound: number;
  /** No sampling beyond the first round. */
  fixed: boolean;
  critical: boolean;
  /** The paraphrases that can block, in the whole suite and not just in one shard. */
  criticalTests: number;
}
