import { groupBy } from "../core/collections.js";
import { findCauses } from "./causes/causes.js";
import { screenCase } from "./decide/case.js";
import { decideAll, pairsWanted } from "./decide/suite.js";
import { decideTraffic, screenDecision } from "./decide/traffic.js";
import type { CaseEvidence, CaseWants, Evidence } from "./evidence/evidence.js";

/** What the screen of one case or decision wants next, unless it is over. */
export function nextInScreen(entry: CaseEvidence): CaseWants["wants"] | undefined {
  const next = entry.decision ? screenDecision(entry) : screenCase(entry);
  return Array.isArray(next) ? next : undefined;
}

const STAGES = ["critical", "traffic", "other"] as const;
type Stage = (typeof STAGES)[number];

const stageOf = ({ decision, critical, guard }: CaseEvidence): Stage =>
  decision ? "traffic" : critical || guard ? "critical" : "other";

/** The screen of a stage's entries, and once that is over, their pairs. */
function forStage(evidence: Evidence, stage: Stage): CaseWants[] {
  const positions = evidence.cases.flatMap((entry, index) => (stageOf(entry) === stage ? index : []));
  const open: CaseWants[] = [];
  for (const index of positions) {
    const wants = nextInScreen(evidence.cases[index] as CaseEvidence);
    if (wants) open.push({ index, wants });
    if (open.length === evidence.mostOpen) break;
  }
  if (open.length > 0) return open;
  return stage === "traffic" ? decideTraffic(evidence.cases).wanted : pairsWanted(evidence, positions);
}

/** What can block comes first. Under a budget, each stage waits until those before it are decided. */
function forVerdict(evidence: Evidence): CaseWants[] {
  const waits = (earlier: CaseWants[]): boolean => evidence.mostOpen !== undefined && earlier.length > 0;
  return STAGES.reduce<CaseWants[]>(
    (wanted, stage) => (waits(wanted) ? wanted : wanted.concat(forStage(evidence, stage))),
    [],
  );
}

/** The trials that the verdict wants next, with one entry for a case, or none if the evidence is complete. */
export function nextTrials(evidence: Evidence): CaseWants[] {
  const open = forVerdict(evidence);
  const wanted = open.length > 0 ? open : findCauses(evidence, decideAll(evidence)).next;
  return [...groupBy(wanted, ({ index }) => index)].map(([index, parts]) => ({
    index,
    wants: parts.flatMap(({ wants }) => wants),
  }));
}
