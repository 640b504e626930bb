import { groupBy, remembered } from "../core/collections.js";
import type { Harm } from "./breaks/harm.js";
import { SCALES } from "./breaks/harm.js";
import type { Causes } from "./causes/causes.js";
import { findCauses } from "./causes/causes.js";
import type { Evidence } from "./probes/probe.js";
import { ofCases, ofDecisions, ownerOf } from "./probes/probe.js";
import type { DecidedTraffic } from "./rules/difference/confirm.js";
import { decideTraffic } from "./rules/difference/confirm.js";
import type { DecidedCase } from "./rules/expectation/case.js";
import { decideCase } from "./rules/expectation/case.js";
import type { ConfirmedCases } from "./rules/expectation/confirm.js";
import { confirmParaphrases } from "./rules/expectation/confirm.js";
import { unlessUnseen } from "./rules/unseen.js";

export interface DecidedRun extends Pick<ConfirmedCases, "losses" | "pairsToGo"> {
  cases: DecidedCase[];
  traffic: DecidedTraffic;
  causes: Causes;
}

/** The order in which breaks are explained: what surely blocks comes first. */
function harmsIn({ cases, losses, traffic }: Omit<DecidedRun, "causes" | "pairsToGo">): Harm[] {
  const isUrgent = ({ blocks, harm }: DecidedCase): boolean => blocks && harm?.scale === SCALES.collapse;
  const later = cases.filter((item) => item.harm && !isUrgent(item));
  const breaks = [
    ...cases.filter(isUrgent),
    ...traffic.moves.filter(({ blocks }) => blocks),
    ...losses,
    ...later.sort((a, b) => Number(b.blocks) - Number(a.blocks)),
  ];
  return breaks.flatMap(({ harm }) => harm ?? []);
}

/** All the cases, losses and moves, once no more trials are wanted for them, and their causes as far as they are known. */
export const decideRun = remembered((evidence: Evidence): DecidedRun => {
  const probes = unlessUnseen(evidence.probes);
  const { paraphrases, losses, pairsToGo } = confirmParaphrases(ofCases(probes), evidence);
  const byCase = groupBy(paraphrases, ({ probe }) => ownerOf(probe));
  const cases = evidence.cases.map((plan) => decideCase(plan, byCase.get(plan.id) ?? []));
  const traffic = decideTraffic(ofDecisions(probes), evidence);
  const causes = findCauses(harmsIn({ cases, losses, traffic }), evidence.allowsExperiments, cases);
  return { cases, losses, traffic, pairsToGo, causes };
});
