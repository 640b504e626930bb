// Whether something is broken in the way that somebody saw, or in another.
import type { Break } from "../../core/break.js";
import { groupBy, sum, unique } from "../../core/collections.js";
import { wilson } from "../../core/interval.js";
import { digest } from "../../core/json.js";
import type { CaseResult, Fault, Loss, Report, Seen } from "../../core/report.js";
import type { Moved, MovedDecision } from "../../core/traffic-report.js";
import { faultKey } from "../rules/expectation/faults.js";
import { rounded } from "../statistics/exact-tests.js";

/** How something is broken. */
export interface Symptoms {
  faults: Fault[];
  /** The 95% interval of the share of trials that fail, or of the size of the loss. */
  interval: number[];
  /** For a move: what the change gives the tool in each decision. */
  values?: ({ decision: string } & NonNullable<MovedDecision["values"]>)[];
}

const markOf = (fault: Fault): string => digest(faultKey(fault)).slice(0, 8);

const ofCase = ({ faults = [], head }: CaseResult): Symptoms => ({
  faults,
  interval: wilson(head.trials - head.passed, head.trials),
});

function ofLoss({ failing, interval }: Loss, { cases }: Report): Symptoms {
  const ids = new Set(failing);
  const members = cases.filter(({ id }) => ids.has(id));
  const failures = sum(members.map(({ head }) => head.trials - head.passed));
  const faults = [
    ...groupBy(
      members.flatMap((member) => member.faults ?? []),
      faultKey,
    ).values(),
  ].map((same) => {
    const trials = sum(same.map((fault) => fault.trials));
    return { ...same[0], trials, leads: 2 * trials >= failures };
  });
  return { faults, interval };
}

const ofMove = ({ id, decisions, among }: Moved): Symptoms => ({
  faults: [{ code: "moved", at: id, trials: decisions.length, leads: true }],
  interval: wilson(decisions.length, among),
  values: decisions.flatMap(({ id: decision, values }) => (values ? { decision, ...values } : [])),
});

export function symptomsOf(item: Break, report: Report): Symptoms {
  if (item.kind === "loss") return ofLoss(item.of, report);
  return item.kind === "move" ? ofMove(item.of) : ofCase(item.of);
}

/** Which cases of a loss stand out is chance, and so are the tools and arguments of those. */
export const symptomsOfPart = ({ faults = [] }: CaseResult): Symptoms => ({
  faults: faults.filter(({ at }) => at === undefined),
  interval: [0, 1],
});

const shortened = (decision: string): string => decision.slice(0, 8);

export const seenOf = ({ faults, interval: [, most = 1], values = [] }: Symptoms): Seen => ({
  faults: unique(faults.map(markOf)),
  most: rounded(most),
  values:
    values.length > 0 ? Object.fromEntries(values.map(({ decision, seen }) => [shortened(decision), seen])) : undefined,
});

/** Which decisions move is partly chance, so only those of both runs are compared. With none, nobody was shown these values. */
function hasSameValues({ values: shown }: Seen, { values = [] }: Symptoms): boolean {
  if (!shown || values.length === 0) return true;
  const common = values.flatMap(({ decision, steady }) => {
    const seen = shown[shortened(decision)];
    return seen ? { seen, steady } : [];
  });
  return common.length > 0 && common.every(({ seen, steady }) => steady.every((value) => seen.includes(value)));
}

/** A new fault in a few trials is noise, unless it is a hazard. So is a change in how often it fails that chance explains. */
export function hasSameSymptoms(seen: Seen, symptoms: Symptoms): boolean {
  const [least = 0] = symptoms.interval;
  const isNew = (fault: Fault): boolean => Boolean(fault.leads || fault.hazard) && !seen.faults.includes(markOf(fault));
  return !symptoms.faults.some(isNew) && least <= seen.most && hasSameValues(seen, symptoms);
}
