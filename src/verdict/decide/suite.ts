// The decisions that take the whole suite: which suspects share the error rate, which groups lost, and what is noise.

import { remembered } from "../../core/collections.js";
import { type CaseEvidence, type CaseWants, casesIn, type Evidence, seenIn } from "../evidence/evidence.js";
import type { Candidate } from "../statistics/confirm.js";
import { flipsOfNoise, noiseIn, type RecordedCase } from "../statistics/noise.js";
import { tally } from "../statistics/observation.js";
import { type Convictions, confirmSuspects } from "../statistics/suspects.js";
import { afterPairs } from "./after-pairs.js";
import { type DecidedCase, judged, type ScreenedCase, screenCase } from "./case.js";
import { type Decided, decided } from "./paraphrase.js";
import { type Seat, wantFor } from "./seat.js";
import { type DecidedTraffic, decideTraffic } from "./traffic.js";
import { unlessUnseen } from "./unseen.js";

/** A group of critical cases that is proved to pass less often. */
export interface ProvedLoss {
  id: string;
  members: Seat[];
}

/** The cases at these positions, of which none may still be in its screen. */
function seatsIn(cases: readonly CaseEvidence[], positions: Iterable<number>): Seat[] {
  return [...positions].flatMap((index) => {
    const { own, guards } = screened(cases[index] as CaseEvidence);
    return [...own, ...guards].map((paraphrase) => ({ index, paraphrase }));
  });
}

function screened(evidence: CaseEvidence): ScreenedCase {
  const next = screenCase(evidence);
  if (Array.isArray(next)) throw new Error(`The case ${evidence.id} still needs trials.`);
  return next;
}

function convictionsAmong(
  paraphrases: readonly Seat[],
  evidence: Evidence,
): Convictions<Candidate> & { seatOf(candidate: Candidate): Seat } {
  const seats = new Map(
    paraphrases.flatMap((seat) => (seat.paraphrase.candidate ? [[seat.paraphrase.candidate, seat] as const] : [])),
  );
  const shards = evidence.shards * (evidence.hasTraffic ? 2 : 1);
  return {
    ...confirmSuspects([...seats.keys()], { ...evidence, shards }),
    seatOf: (candidate) => seats.get(candidate) as Seat,
  };
}

/** The pairs that are wanted among some screened cases. They must include all the cases that can block, or none. */
export function pairsWanted(evidence: Evidence, positions: readonly number[]): CaseWants[] {
  const { wanted, seatOf } = convictionsAmong(seatsIn(evidence.cases, positions), evidence);
  return wanted.map(({ candidate, test, pairs }) =>
    wantFor(evidence, seatOf(candidate), { of: "pairs", test, trials: pairs }),
  );
}

function noiseAmong(paraphrases: readonly Seat[]): Set<Decided> {
  const recorded = paraphrases.flatMap(({ paraphrase }): (RecordedCase & { paraphrase: Decided })[] => {
    const { comparison, judgement, head, base } = paraphrase;
    const { onBaseline, isUnedited } = comparison;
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

/** All the cases, losses and moves, once no more trials are wanted for them. */
export function decideAll(evidence: Evidence): {
  cases: DecidedCase[];
  losses: ProvedLoss[];
  traffic: DecidedTraffic;
  pairsToGo: [Decided, number][];
} {
  const entries = unlessUnseen(evidence.cases);
  const cases = casesIn({ cases: entries });
  const paraphrases = seatsIn(cases, cases.keys());
  const { worse, losses, wanted, pairsToGo, seatOf } = convictionsAmong(paraphrases, evidence);
  if (wanted.length > 0) throw new Error("Some suspects still need trials.");
  const noise = noiseAmong(paraphrases);
  const final = remembered((paraphrase: Decided): Decided => {
    const { comparison, base, candidate } = paraphrase;
    if (noise.has(paraphrase)) return decided(comparison, { kind: "level", isNoise: true }, base);
    return candidate ? afterPairs(paraphrase, worse.get(candidate)) : paraphrase;
  });
  return {
    cases: cases
      .map(screened)
      .map((item) => judged({ ...item, own: item.own.map(final), guards: item.guards.map(final) })),
    traffic: decideTraffic(entries),
    pairsToGo: [...pairsToGo].map(([candidate, pairs]) => [seatOf(candidate).paraphrase, pairs]),
    losses: losses.map(({ id, members }) => ({
      id,
      members: members.map(seatOf).map(({ index, paraphrase }) => ({ index, paraphrase: final(paraphrase) })),
    })),
  };
}
