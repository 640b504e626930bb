import type { Graded } from "../../core/finding.js";
import type { CaseWants, Evidence, Want } from "../evidence/evidence.js";
import type { Decided } from "./paraphrase.js";

/** A paraphrase, with its case's position in the evidence. */
export interface Seat {
  index: number;
  paraphrase: Decided;
  /** For a decision, which fails no expectation: whether a trial makes the move. */
  shows?(trial: Graded): boolean;
}

export const wantFor = (evidence: Evidence, { index, paraphrase }: Seat, want: Want): CaseWants => ({
  index,
  wants: [{ ...want, comparison: evidence.cases[index]?.comparisons.indexOf(paraphrase.comparison) ?? -1 }],
});
