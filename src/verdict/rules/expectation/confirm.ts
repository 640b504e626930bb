// The decisions that take the whole suite: which suspects share the error rate, which groups lost, and what is noise.

import { remembered } from "../../../core/collections.js";
import { kindOfGroup, nameOfGroup } from "../../../core/group.js";
import { asList } from "../../../core/json.js";
import type { Harm } from "../../breaks/harm.js";
import { harmIn } from "../../breaks/harm.js";
import type { CaseProbe, Evidence } from "../../probes/probe.js";
import { seenIn } from "../../probes/trials.js";
import type { Want } from "../../probes/wants.js";
import { settledOf } from "../../probes/wants.js";
import type { Candidate } from "../../statistics/confirm.js";
import type { RecordedCase } from "../../statistics/noise.js";
import { flipsOfNoise, noiseIn } from "../../statistics/noise.js";
import { isClean, tally } from "../../statistics/observation.js";
import type { Convictions } from "../../statistics/suspects.js";
import { confirmSuspects } from "../../statistics/suspects.js";
import { afterPairs } from "./after-pairs.js";
import type { Decided } from "./screen.js";
import { decidedAs, screenParaphrase, seatOf } from "./screen.js";

/** A group of critical cases that is proved to pass less often. */
export interface ProvedLoss {
  members: Decided[];
  harm: Harm;
}

export interface ConfirmedCases {
  paraphrases: Decided[];
  losses: ProvedLoss[];
  /** For bets that were stopped: about how many more pairs they would take. */
  pairsToGo: [Decided, number][];
}

function convictionsAmong(
  probes: readonly CaseProbe[],
  evidence: Evidence,
): Convictions<Candidate> & { screened: Decided[]; paraphraseOf(candidate: Candidate): Decided } {
  const screened = probes.map((probe) => settledOf(screenParaphrase(probe)));
  const byCandidate = new Map<Candidate, Decided>();
  for (const paraphrase of screened) if (paraphrase.candidate) byCandidate.set(paraphrase.candidate, paraphrase);
  const paraphraseOf = (candidate: Candidate): Decided => byCandidate.get(candidate) as Decided;
  return { ...confirmSuspects([...byCandidate.keys()], evidence), screened, paraphraseOf };
}

/** The pairs that are wanted among some screened probes. They must include all the probes that can block, or none. */
export function pairsWanted(probes: readonly CaseProbe[], evidence: Evidence): Want[] {
  const { wanted, paraphraseOf } = convictionsAmong(probes, evidence);
  return wanted.map(({ candidate, test, pairs }) => ({
    probe: paraphraseOf(candidate).probe,
    of: "pairs",
    test,
    trials: pairs,
  }));
}

function noiseAmong(paraphrases: readonly Decided[]): Set<Decided> {
  const recorded = paraphrases.flatMap((paraphrase): (RecordedCase & { paraphrase: Decided })[] => {
    const { probe, judgement, head, base } = paraphrase;
    const { onBaseline, isUnedited } = probe;
    if (!base || onBaseline?.canRepeat !== false) return [];
    const today = tally(seenIn(base), "failed");
    const earlier = noiseIn(isUnedited ? onBaseline.history : []);
    const hasFlipped = judgement.kind === "worse" && judgement.confirmAt !== undefined;
    return [
      {
        paraphrase,
        base: earlier.trials > today.trials ? earlier : today,
        atRisk: today.events === 0 ? head.graded.length : 0,
        hasFlipped,
      },
    ];
  });
  return new Set(flipsOfNoise(recorded).map(({ paraphrase }) => paraphrase));
}

function provedLoss(id: string, members: Decided[]): ProvedLoss {
  const paired = members.filter(({ probe }) => probe.pairs?.[id]);
  // A loss shows soonest in the cases that the baseline never fails.
  const steady = paired.filter(({ base }) => isClean(seenIn(base)));
  const seats = (steady.length >= paired.length / 2 ? steady : paired).map((member) => seatOf(member, "failed"));
  const suspects = kindOfGroup(id) === "near" ? asList(nameOfGroup(id)) : undefined;
  return { members, harm: { ...harmIn(id, seats, "loss", id), suspects } };
}

/** No more trials may be wanted for any of the probes. */
export function confirmParaphrases(probes: readonly CaseProbe[], evidence: Evidence): ConfirmedCases {
  const { worse, losses, wanted, pairsToGo, screened, paraphraseOf } = convictionsAmong(probes, evidence);
  if (wanted.length > 0) throw new Error("Some suspects still need trials.");
  const noise = noiseAmong(screened);
  const final = remembered((paraphrase: Decided): Decided => {
    const { probe, base, candidate } = paraphrase;
    if (noise.has(paraphrase)) return decidedAs(probe, { kind: "level", isNoise: true }, base);
    return candidate ? afterPairs(paraphrase, worse.get(candidate)) : paraphrase;
  });
  return {
    paraphrases: screened.map(final),
    losses: losses.map(({ id, members }) => provedLoss(id, members.map(paraphraseOf).map(final))),
    pairsToGo: [...pairsToGo].map(([candidate, pairs]) => [paraphraseOf(candidate), pairs]),
  };
}
