import type { Definition } from "../core/agent.js";
import { type Case, expectationsOf, lastTurn, turnLimit } from "../core/case.js";
import { sceneInputs } from "../core/identity.js";
import { digest } from "../core/json.js";
import type { Run, StoredTrials } from "../core/report.js";
import type { Scene } from "../core/scene.js";
import { sceneOf } from "../core/scene.js";
import type { Suite } from "../core/suite.js";
import { callsOf, type Trace } from "../core/trace.js";
import type { Provenance } from "./trust.js";

/** What is known of the baseline before any trial. */
export interface StoredBaseline extends Pick<Provenance, "hasSameCode" | "hasSameSettings"> {
  suite: Suite;
  /** Its report's trials, by case. */
  samples: ReadonlyMap<string, StoredTrials[]>;
  /** Its report's history, by case. */
  histories?: ReadonlyMap<string, Run[]>;
  /** The kinds of request that its report holds. */
  requests?: readonly Definition[];
}

/** Whether a stored trace holds all that the scene looks at. */
function covers(trace: Trace, scene: Scene): boolean {
  const last = trace.exchanges.at(-1);
  const limit = lastTurn(scene, callsOf(trace), turnLimit(scene));
  if (trace.recorded || !last) return true;
  // The state at an earlier turn was not kept.
  if (last.turns > limit) return expectationsOf(scene).every((expect) => expect.state === undefined);
  if (last.turns === limit) return true;
  return last.end === "overrun"
    ? scene.turns === undefined
    : last.end === "finished" && trace.exchanges.length > scene.followUps.length;
}

/** Those of a case's stored trials that were given what this scene gives. */
export function matchingTrials(
  samples: readonly StoredTrials[] | undefined,
  baseCase: Case | undefined,
  scene: Scene,
): StoredTrials | undefined {
  if (!samples || !baseCase) return undefined;
  const wanted = digest(sceneInputs(scene));
  return samples.find((_, paraphrase) => digest(sceneInputs(sceneOf(baseCase, paraphrase))) === wanted);
}

/** The baseline's stored trials that can be graded as trials of this scene. */
export function keptTrials({ suite, samples }: StoredBaseline, baseCase: Case, scene: Scene): StoredTrials | undefined {
  const ofCase = samples.get(baseCase.id);
  const kept = suite.abilities.canRepeat ? matchingTrials(ofCase, baseCase, scene) : ofCase?.[0];
  return kept?.traces.length && kept.traces.every((trace) => covers(trace, scene)) ? kept : undefined;
}
