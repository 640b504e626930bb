import type { Status } from "../../../core/report.js";
import { isMost } from "../../../core/status.js";
import { type Judgement, type Observation, tally } from "../../statistics/observation.js";

export const failsMost = (seen: readonly Observation[]): boolean => isMost(tally(seen, "failed").events, seen.length);

interface Grounds {
  judgement: Judgement;
  head: readonly Observation[];
  /** The baseline's trials that the judgement rests on. */
  base: readonly Observation[];
  /** Its stored trials for the same inputs, if `base` was sampled afresh. */
  stored: readonly Observation[];
}

export function statusOf({ judgement, head, base, stored }: Grounds): Status {
  if (judgement.kind === "worse") return judgement.event === "mishap" ? "error" : "regressed";
  if (judgement.kind === "cut-short" || head.length === 0) return "error";
  if (judgement.isNoise) return "flaky";
  const passedWhenStored = stored.length > 0 && stored.every(({ failed }) => !failed);
  if (failsMost(head)) return failsMost(base) && passedWhenStored ? "drifted" : "failing";
  if (head.some(({ failed }) => failed)) return "flaky";
  return failsMost(base) ? "fixed" : "passed";
}
