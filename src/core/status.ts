import type { CaseResult, Report, Status } from "./report.js";
import type { Gap, Moved, MovedDecision } from "./traffic-report.js";

// Among paraphrases, one that is undecided or still flaky outweighs one that is untouched or fixed.
const WORST_FIRST: readonly Status[] = [
  "weakened",
  "regressed",
  "error",
  "drifted",
  "failing",
  "unchanged",
  "flaky",
  "fixed",
  "passed",
];

export const severity = (status: Status): number => WORST_FIRST.indexOf(status);

type Ranked = Pick<CaseResult, "blocks" | "accepted" | "critical" | "status" | "head">;

const weight = (result: Ranked): number => (result.blocks && !result.accepted ? 0 : 2) + (result.critical ? 0 : 1);
const passShare = ({ head }: Ranked): number => head.passed / (head.trials || 1);

/** Sorts the worst case first. */
export const byUrgency = (a: Ranked, b: Ranked): number =>
  weight(a) - weight(b) || severity(a.status) - severity(b.status) || passShare(a) - passShare(b);

export const isRegression = ({ status }: Pick<CaseResult, "status">): boolean =>
  status === "regressed" || status === "weakened";

export const movesIn = ({ traffic }: Pick<Report, "traffic">): Moved[] => traffic?.moves ?? [];

/** The gaps that keep the traffic from passing. */
export const openGaps = ({ traffic }: Pick<Report, "traffic">): Gap[] =>
  traffic?.gaps.filter(({ isKnown }) => !isKnown) ?? [];

export const isUndecided = (result: CaseResult): boolean => result.critical && result.undecided === true;

export interface Tally {
  trials: number;
  /** The trials in which the thing under test happened. */
  events: number;
}

/** What "most trials" means everywhere. Half is not most, so a case at 2 of 4 is flaky and does not count as failing. */
export const isMost = (events: number, trials: number): boolean => 2 * events > trials;

/** Whether a run happens to prove a thin loss in one case too is chance. A collapse or an unwanted write is another matter. */
export const isPartOfLoss = ({ status, sides, findings }: CaseResult): boolean =>
  status === "regressed" && !sides.head.failsMost && !findings.some((finding) => finding.hazard);

export const wordsShown = ({ words, privateWords }: MovedDecision): MovedDecision["words"] => words ?? privateWords;
