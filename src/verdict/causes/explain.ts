import { cached, groupBy, remembered, uniqueBy } from "../../core/collections.js";
import { type Edit, editKey, editName } from "../../core/edit.js";
import { kindOfGroup, nameOfGroup } from "../../core/group.js";
import { asList, toJson } from "../../core/json.js";
import type { CaseResult, Unproven } from "../../core/report.js";
import { isRegression, type Tally } from "../../core/status.js";
import type { DecidedCase } from "../decide/case.js";
import type { Decided } from "../decide/paraphrase.js";
import type { Seat } from "../decide/seat.js";
import type { ProvedLoss } from "../decide/suite.js";
import type { ProvedMove } from "../decide/traffic.js";
import { type CaseWants, type Comparison, type Evidence, seenIn } from "../evidence/evidence.js";
import { isClean, tally } from "../statistics/observation.js";
import { findCause, passesAtOnce } from "./bisect.js";
import { differencesIn } from "./differences.js";
import { benchFor, type Harm } from "./experiment.js";

/** The edits that a regression, a loss or a move is due to. */
export interface Explanation {
  causes: Edit[];
  experiment?: CaseResult["experiment"];
  unproven?: { why: Unproven["why"]; edits: readonly Edit[] };
  harm?: Harm;
}

export type Explainable = DecidedCase | ProvedLoss | ProvedMove;

/** What a run has decided. */
export interface Findings {
  cases: readonly DecidedCase[];
  losses: readonly ProvedLoss[];
  traffic: { moves: readonly ProvedMove[] };
}

// The thinner the harm, the more trials an experiment takes to see it.
const SCALE = { collapse: 1, thin: 3, loss: 6 };
const NO_CAUSE: Explanation = { causes: [] };

/** Runs the search on the trials that there are. Where it runs out of them, those are the trials to get next. */
function search(
  evidence: Evidence,
  harm: Harm,
  edits: readonly Edit[],
  suspects: readonly string[],
): Explanation | CaseWants[] {
  const { experiment, wanted } = benchFor<Edit>(evidence, harm, "cause", ({ paraphrase }, made) => {
    const kept = made.map(editKey);
    return differencesIn(paraphrase).edits.filter((edit) => !kept.includes(editKey(edit)));
  });
  const likely = edits.filter((edit) => suspects.includes(editName(edit)));
  const others = edits.filter((edit) => !likely.includes(edit));
  const restored =
    harm.together && likely.length > 0 && passesAtOnce(harm.together, (trials) => experiment(others, trials));
  if (wanted().length > 0) return wanted();
  const cause = restored
    ? { guilty: likely, restored }
    : findCause(edits, harm.head, harm.base, experiment, likely, harm.scale);
  if (wanted().length > 0) return wanted();
  if (!cause) return { causes: [], experiment: "unsettled", unproven: { why: "unsettled", edits } };
  const { trials, events } = cause.restored;
  return { causes: cause.guilty, experiment: { trials, passed: trials - events }, harm };
}

function explain(evidence: Evidence, harm: Harm, suspects: readonly string[]): Explanation | CaseWants[] {
  const differences = harm.seats.map(({ paraphrase }) => differencesIn(paraphrase));
  const edits = uniqueBy(
    differences.flatMap((found) => found.edits),
    editKey,
  );
  const areAll = (...kinds: string[]): boolean => differences.every(({ known }) => kinds.includes(known));
  const unproven = (why: Unproven["why"]): Explanation => ({ causes: [], unproven: { why, edits } });
  if (harm.seats.some(({ paraphrase }) => paraphrase.comparison.onBaseline?.canRepeat === false))
    return edits.length > 0 ? unproven("recorded") : NO_CAUSE;
  // A script or a direct call involves no request.
  if (harm.seats.some(({ paraphrase: { comparison } }) => comparison.testCase.script || comparison.testCase.invoke))
    return NO_CAUSE;
  if (!areAll("whole", "kinds")) return unproven("unknown-requests");
  if (edits.length === 0) return unproven("same-requests");

  const isRenamed = harm.seats.some(({ paraphrase }) => paraphrase.comparison.onBaseline?.oldNames.size);
  // With one edit and no code between requests, the trials of the change and of the baseline are the experiment.
  if (edits.length === 1 && !isRenamed && areAll("whole")) return { causes: edits, harm };
  return evidence.allowsExperiments ? search(evidence, harm, edits, suspects) : unproven("fixed-trials");
}

function isThin({ judgement, head }: Decided): boolean {
  const { events, trials } = tally(seenIn(head), judgement.kind === "worse" ? judgement.event : "failed");
  return events < trials / 3;
}

/** By their suspects. Every round goes through the earlier cases again, whose searches are over. */
const searchesOf = remembered((_: Comparison) => new Map<string, Explanation | CaseWants[]>());

function explainEvident(paraphrase: Decided, known: Edit[]): Explanation {
  const { edits, known: how } = differencesIn(paraphrase);
  const isLone = how === "whole" && edits.length === 1 && !paraphrase.comparison.onBaseline?.oldNames.size;
  return { causes: isLone ? edits : known };
}

function explainRegression(
  evidence: Evidence,
  seat: Seat,
  suspects: readonly string[],
  together?: Harm["together"],
): Explanation | CaseWants[] {
  const { comparison, judgement, head, base, evidentFrom } = seat.paraphrase;
  if (judgement.kind !== "worse") return NO_CAUSE;
  if (evidentFrom) return explainEvident(seat.paraphrase, evidentFrom);
  const { event } = judgement;
  const scale = isThin(seat.paraphrase) ? SCALE.thin : SCALE.collapse;
  const harm = {
    seats: [seat],
    event,
    head: tally(seenIn(head), event),
    base: tally(seenIn(base), event),
    scale,
    together,
  };
  return cached(searchesOf(comparison), toJson(suspects), () => explain(evidence, harm, suspects));
}

function explainLoss(
  evidence: Evidence,
  { id, members }: ProvedLoss,
  suspects: readonly string[],
): Explanation | CaseWants[] {
  const paired = members.filter(({ paraphrase }) => paraphrase.comparison.pairs?.[id]);
  // A loss shows soonest in the cases that the baseline never fails.
  const steady = paired.filter(({ paraphrase }) => isClean(seenIn(paraphrase.base)));
  const seats = steady.length >= paired.length / 2 ? steady : paired;
  const failures = (side: "head" | "base"): Tally =>
    tally(
      seats.flatMap(({ paraphrase }) => seenIn(paraphrase.comparison.pairs?.[id]?.[side])),
      "failed",
    );
  const harm = { seats, event: "failed" as const, head: failures("head"), base: failures("base"), scale: SCALE.loss };
  return explain(evidence, harm, kindOfGroup(id) === "near" ? asList(nameOfGroup(id)) : suspects);
}

function explainMove(
  evidence: Evidence,
  { members }: ProvedMove,
  suspects: readonly string[],
): Explanation | CaseWants[] {
  const on = (side: "head" | "base"): Tally => {
    const shown = members.flatMap(({ paraphrase, shows }) => paraphrase[side]?.graded.map(shows) ?? []);
    return { trials: shown.length, events: shown.filter(Boolean).length };
  };
  const harm = { seats: members, event: "failed" as const, head: on("head"), base: on("base"), scale: SCALE.collapse };
  return explain(evidence, harm, suspects);
}

function failuresOf(cases: readonly DecidedCase[]): Harm["together"] {
  const on = (side: "head" | "base"): Tally =>
    tally(
      cases.flatMap(({ decisive }) => seenIn(decisive?.[side])),
      "failed",
    );
  return { head: on("head"), base: on("base") };
}

/**
 * Explains the worst regression or loss first, since its cause is every other search's first suspect. Then all others go
 * side by side, but one that fails like an earlier one waits for that. It goes as far as the evidence allows.
 */
export function explainAll(
  evidence: Evidence,
  { cases, losses, traffic }: Findings,
): { explanations: Map<Explainable, Explanation>; next: CaseWants[] } {
  const explanations = new Map<Explainable, Explanation>();
  const regressions = cases.filter(isRegression);
  const isUrgent = ({ blocks, decisive }: DecidedCase): boolean => blocks && !(decisive && isThin(decisive));
  const later = regressions.filter((item) => !isUrgent(item)).sort((a, b) => Number(b.blocks) - Number(a.blocks));
  const moves = traffic.moves.filter(({ blocks }) => blocks);
  const items = [...regressions.filter(isUrgent), ...moves, ...losses, ...later];
  const sets = groupBy(items, (item) => ("members" in item ? undefined : item.decisive?.candidate?.likeness) ?? item);
  const next: CaseWants[] = [];
  const run = (item: Explainable, suspects: string[], together?: Harm["together"]): Explanation | undefined => {
    let found: Explanation | CaseWants[] = NO_CAUSE;
    if ("departure" in item) found = explainMove(evidence, item, suspects);
    else if ("members" in item) found = explainLoss(evidence, item, suspects);
    else if (item.decisive)
      found = explainRegression(
        evidence,
        { index: cases.indexOf(item), paraphrase: item.decisive },
        suspects,
        together,
      );
    if (Array.isArray(found)) return void next.push(...found);
    explanations.set(item, found);
    return found;
  };
  const suspectsFrom = ({ causes, experiment }: Explanation): string[] =>
    typeof experiment === "object" ? causes.map(editName) : [];
  let first: Explanation | undefined;
  for (const [leader, ...followers] of sets.values()) {
    const found = run(leader, first ? suspectsFrom(first) : []);
    first ??= found;
    if (!first) break;
    const together = followers.length > 0 ? failuresOf([leader, ...followers] as DecidedCase[]) : undefined;
    if (found) for (const follower of followers) run(follower, suspectsFrom(found), together);
  }
  return { explanations, next };
}
