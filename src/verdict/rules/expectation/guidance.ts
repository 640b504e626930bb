import type { Run } from "../../../core/report.js";
import { scoreOfRuns, sinceChange } from "../../../core/runs.js";
import type { Tally } from "../../../core/status.js";
import type { CaseProbe } from "../../probes/probe.js";
import { seenIn } from "../../probes/trials.js";
import { NO_TRIALS, tally } from "../../statistics/observation.js";
import type { Screening } from "../../statistics/screen.js";

// Older trials say less about a provider that keeps changing.
const MOST_GUIDING_TRIALS = 60;

function earlierFailures({ testCase, isUnedited, onBaseline }: CaseProbe): Tally {
  const recent: Run[] = [];
  for (const run of isUnedited ? sinceChange(onBaseline?.history ?? []).reverse() : [])
    if (scoreOfRuns(recent).trials < MOST_GUIDING_TRIALS) recent.push(run);
  const { trials, passed } = scoreOfRuns(recent);
  const paraphrases = testCase.openings.length;
  // A history does not say which paraphrase failed.
  if (paraphrases > 1 && passed < trials) return NO_TRIALS;
  return { trials: Math.floor(trials / paraphrases), events: trials - passed };
}

/** What earlier runs say of the baseline, to guide the screen. Its stored trials are the latest of them. */
export function guidanceFor(probe: CaseProbe): Screening["history"] {
  const stored = seenIn(probe.stored);
  const earlier = stored.length > 0 ? earlierFailures(probe) : NO_TRIALS;
  return {
    failed: earlier.trials > stored.length ? earlier : tally(stored, "failed"),
    hazard: tally(stored, "hazard"),
    mishap: tally(stored, "mishap"),
  };
}
