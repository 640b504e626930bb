import { groupBy } from "../core/collections.js";
import { decideRun } from "./decide.js";
import type { Evidence, Probe } from "./probes/probe.js";
import { ofCases, ofDecisions, ownerOf, STAGES } from "./probes/probe.js";
import type { Want } from "./probes/wants.js";
import { decideTraffic } from "./rules/difference/confirm.js";
import { screenDecision } from "./rules/difference/screen.js";
import { pairsWanted } from "./rules/expectation/confirm.js";
import { screenParaphrase } from "./rules/expectation/screen.js";

/** What a probe's screen wants next. Nothing, once it is over. */
export function wantedInScreen(probe: Probe): Want[] {
  const next = probe.kind === "case" ? screenParaphrase(probe) : screenDecision(probe);
  return next.kind === "wanting" ? next.wants : [];
}

/** The screen of a stage's probes, and once that is over, their pairs. */
function wantedInStage(evidence: Evidence, stage: Probe["stage"]): Want[] {
  const probes = evidence.probes.filter((probe) => probe.stage === stage);
  const open = groupBy(probes.flatMap(wantedInScreen), ({ probe }) => ownerOf(probe));
  if (open.size > 0) return [...open.values()].slice(0, evidence.mostOpen).flat();
  return [...pairsWanted(ofCases(probes), evidence), ...decideTraffic(ofDecisions(probes), evidence).wants];
}

/** The trials that the verdict wants next, or none if the evidence is complete. */
export function nextTrials(evidence: Evidence): Want[] {
  let wants: Want[] = [];
  for (const stage of STAGES) {
    wants = wants.concat(wantedInStage(evidence, stage));
    // Under a budget, each stage waits until those before it are decided.
    if (wants.length > 0 && evidence.mostOpen !== undefined) break;
  }
  return wants.length > 0 ? wants : decideRun(evidence).causes.wants;
}
