import type { Contracts } from "../../core/case.js";
import type { StagedDecision, Stakes } from "../../core/decision.js";
import type { Reading } from "../../core/reading.js";
import { renameInScene } from "../../core/rename.js";
import type { Scene } from "../../core/scene.js";
import { oneTurnAfter } from "../../core/scene.js";
import type { FurtherModel } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { moveOf } from "../../grade/decision.js";
import type { StoredBaseline } from "../../ledger/baseline.js";
import type { DecisionProbe, Evidence } from "./probe.js";

export interface ChosenTraffic {
  stakes: Stakes;
  reading: Reading;
  decisions: readonly StagedDecision[];
  contracts: Contracts;
  tools?: readonly Tool[];
  /** Each decision is put to these too. */
  further: readonly FurtherModel[];
  /** Both sides are one program with the same files, so no request needs a look. */
  isSameProgram: boolean;
}

/** The evidence with a probe for each decision and model. With no baseline, the agent is only seen to start. */
export function withDecisions(evidence: Evidence, traffic: ChosenTraffic, baseline?: StoredBaseline): Evidence {
  const { oldNames } = evidence;
  const probeOf = (decision: StagedDecision, further?: FurtherModel): DecisionProbe => {
    const { opening, ignored, isPrivate, logged } = decision;
    const common: Scene = {
      ...oneTurnAfter(opening, traffic.contracts),
      id: further ? `${decision.id}@${further.model}` : decision.id,
      model: further?.model,
      ignored: ignored.length > 0 ? { tools: [...ignored], except: [] } : undefined,
      isPrivate,
    };
    const scene = { ...common, ...decision.head };
    return {
      kind: "decision",
      key: [scene.id, "head", 0],
      scene,
      stage: "traffic",
      isUnedited: true,
      isWatched: further?.blocks === false,
      isAlike: (traffic.isSameProgram && !scene.request && !scene.edits) || undefined,
      decision,
      logged: logged && moveOf(decision, logged, traffic.reading),
      reading: traffic.reading,
      stakes: traffic.stakes,
      onBaseline: baseline && {
        scene: renameInScene({ ...common, ...decision.base }, oldNames),
        oldNames,
        tools: baseline.suite.agent.tools,
        canRepeat: true,
        requests: baseline.requests,
        provenance: { hasSameCode: baseline.hasSameCode, hasSameSettings: baseline.hasSameSettings },
        skipsIfUntouched: true,
      },
    };
  };
  const models = [undefined, ...traffic.further];
  const probes = models.flatMap((further) => traffic.decisions.map((decision) => probeOf(decision, further)));
  return { ...evidence, probes: [...evidence.probes, ...probes] };
}

/** The same decisions, with the calls of these tools answered and no part of a move. */
export function passingOver(evidence: Evidence, tools: readonly string[]): Evidence {
  const probes = evidence.probes.map((probe) => {
    if (probe.kind !== "decision") return probe;
    const { decision, scene, onBaseline } = probe;
    const all = [...decision.ignored, ...tools];
    const ignored = { tools: all, except: [] };
    return {
      ...probe,
      isAskedAnew: true,
      decision: { ...decision, ignored: all },
      scene: { ...scene, ignored },
      onBaseline: onBaseline && { ...onBaseline, scene: { ...onBaseline.scene, ignored } },
    };
  });
  return { ...evidence, probes };
}

/** The same decisions, read in another way. Their trials are those that they had. */
export const readAs = (evidence: Evidence, reading: Reading): Evidence => ({
  ...evidence,
  probes: evidence.probes.map((probe) => (probe.kind === "decision" ? { ...probe, reading } : probe)),
});
