// What a run has and has not tested of the change.

import { once } from "../../core/collections.js";
import type { Evidence, Probe } from "../../verdict/probes/probe.js";
import { ofCases } from "../../verdict/probes/probe.js";
import { sendingOf } from "../../verdict/results/sent.js";
import type { TrafficConclusion } from "../../verdict/results/traffic.js";
import type { Fate } from "../../verdict/rules/difference/screen.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Setup } from "../begin.js";
import { type ChangedText, changedTextsOf } from "../changed-texts.js";
import { type Proof, proofOf } from "../traffic/proof.js";

export interface Coverage {
  texts(): Promise<ChangedText[] | undefined>;
  /** Absent in a run with no traffic. */
  proof?: Proof;
}

export async function coverageOf(
  evidence: Evidence,
  concluded: TrafficConclusion,
  { baseline, traffic, earlier, options }: Setup,
  workspace: Workspace,
): Promise<Coverage> {
  const fated = (...kinds: Fate["kind"][]): Probe[] =>
    concluded.fates.flatMap(({ kind, probe }) => (probe.head && kinds.includes(kind) ? probe : []));
  const compared = once(() => {
    const tried = ofCases(evidence.probes).filter(({ head, isShared }) => head?.graded.length && !isShared);
    return [...tried, ...fated("alike", "suspect")].map(sendingOf);
  });
  const texts = once(async () => {
    // Where both sides send a text alike, its rewording has been seen to make no difference.
    const untouched = [
      ...ofCases(evidence.probes).filter(({ head, isShared }) => isShared || !head?.graded.length),
      ...fated("untouched"),
    ];
    const lacksRequests = compared().some(({ head, base, sort }) => sort && (head.length === 0 || base.length === 0));
    const sentEarlier = lacksRequests && !options.fresh ? earlier?.traffic?.sent : undefined;
    const sendings = [...compared(), ...untouched.map(sendingOf), ...(traffic?.observed ?? [])];
    const known = { logged: traffic?.sources, moved: traffic?.moved, sentEarlier };
    return baseline ? changedTextsOf(baseline, workspace, sendings, known) : [];
  });
  if (!traffic) return { texts };
  const rival = options.storesBaseline ? undefined : baseline;
  const seen = { concluded, compared: compared(), texts: rival ? await texts() : [] };
  return { texts, proof: await proofOf(seen, traffic, rival, workspace) };
}
