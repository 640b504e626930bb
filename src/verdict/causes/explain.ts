import { asksModel } from "../../core/case.js";
import { cached, groupBy, remembered, uniqueBy } from "../../core/collections.js";
import type { Edit } from "../../core/edit.js";
import { editKey, editName } from "../../core/edit.js";
import { toJson } from "../../core/json.js";
import type { CaseResult } from "../../core/report.js";
import type { Unproven } from "../../core/report-parts.js";
import type { Tally } from "../../core/status.js";
import type { Harm } from "../breaks/harm.js";
import type { Probe, Side } from "../probes/probe.js";
import type { Want, Wanting } from "../probes/wants.js";
import { wanting } from "../probes/wants.js";
import { together } from "../statistics/observation.js";
import { findCause, passesAtOnce } from "./bisect.js";
import { differencesIn, wantedToSee } from "./differences.js";
import { benchFor } from "./experiment.js";
import { isNearTie } from "./near-tie.js";

/** The edits that a break is due to. */
export interface Explanation {
  causes: Edit[];
  experiment?: CaseResult["experiment"];
  unproven?: { why: Unproven["why"]; edits: readonly Edit[] };
}

/** `harm` is given where further experiments can tell which lines of the causes are guilty. */
type Found = Explanation & { kind: "found"; harm?: Harm };

const NO_CAUSE: Found = { kind: "found", causes: [] };

/** Runs the search on the trials that there are. Where it runs out of them, those are the trials to get next. */
function search(harm: Harm, edits: readonly Edit[], suspects: readonly string[]): Found | Wanting {
  const { experiment, wanted } = benchFor<Edit>(harm.seats, "cause", (seat, made) => {
    const kept = made.map(editKey);
    return differencesIn(seat).edits.filter((edit) => !kept.includes(editKey(edit)));
  });
  const likely = edits.filter((edit) => suspects.includes(editName(edit)));
  const others = edits.filter((edit) => !likely.includes(edit));
  const restored =
    harm.together && likely.length > 0 && passesAtOnce(harm.together, (trials) => experiment(others, trials));
  if (wanted().length > 0) return wanting(...wanted());
  const cause = restored
    ? { guilty: likely, restored }
    : findCause(edits, harm.head, harm.base, experiment, likely, harm.scale);
  if (wanted().length > 0) return wanting(...wanted());
  if (!cause) return { ...NO_CAUSE, experiment: "unsettled", unproven: { why: "unsettled", edits } };
  const { trials, events } = cause.restored;
  return { kind: "found", causes: cause.guilty, experiment: { trials, passed: trials - events }, harm };
}

function explain(harm: Harm, suspects: readonly string[], allowsExperiments: boolean): Found | Wanting {
  const probes = harm.seats.map(({ probe }) => probe);
  const differences = harm.seats.map(differencesIn);
  const edits = uniqueBy(
    differences.flatMap((found) => found.edits),
    editKey,
  );
  const areAll = (...kinds: string[]): boolean => differences.every(({ known }) => kinds.includes(known));
  const unproven = (why: Unproven["why"]): Found => ({ ...NO_CAUSE, unproven: { why, edits } });
  // With one edit and no code between requests, the trials of the change and of the baseline are the experiment.
  const isLone = edits.length === 1 && areAll("whole") && !probes.some(({ onBaseline }) => onBaseline?.oldNames.size);

  if (harm.evidentFrom) return { kind: "found", causes: isLone ? edits : harm.evidentFrom };
  if (probes.some(({ onBaseline }) => onBaseline?.canRepeat === false))
    return edits.length > 0 ? unproven("recorded") : NO_CAUSE;
  if (!probes.every(({ scene }) => asksModel(scene))) return NO_CAUSE;
  if (!areAll("whole", "kinds")) {
    const wants = allowsExperiments ? harm.seats.flatMap(wantedToSee) : [];
    return wants.length > 0 ? wanting(...wants) : unproven("unknown-requests");
  }
  if (edits.length === 0) return unproven("same-requests");
  // One that looks like a break with a proved cause is not asked about again.
  const tie = allowsExperiments && !(harm.together && suspects.length > 0) && isNearTie(harm, edits);
  if (tie) return tie === true ? { ...NO_CAUSE, unproven: { why: "near-tie", edits: [] } } : tie;
  if (isLone) return { kind: "found", causes: edits, harm };
  return allowsExperiments ? search(harm, edits, harm.suspects ?? suspects) : unproven("fixed-trials");
}

/** Every round goes through the earlier breaks again, and the search in a probe that has had no trial since is over. */
const searchesOf = remembered((_: Probe) => new Map<string, Found | Wanting>());

/**
 * Explains the first break first, since its cause is every other search's first suspect. Then all others go side by
 * side, but one that looks like an earlier one waits for that. It goes as far as the evidence allows.
 */
export function explainAll(
  harms: readonly Harm[],
  allowsExperiments: boolean,
): { explanations: Map<Harm, Found>; wants: Want[] } {
  const explanations = new Map<Harm, Found>();
  const wants: Want[] = [];
  const run = (harm: Harm, after: Found | undefined, ofAll?: Harm["together"]): void => {
    const suspects = typeof after?.experiment === "object" ? after.causes.map(editName) : [];
    const [seat, ...others] = harm.seats;
    const searches = seat && others.length === 0 ? searchesOf(seat.probe) : new Map<string, Found | Wanting>();
    const found = cached(searches, toJson([harm.id, suspects]), () =>
      explain({ ...harm, together: ofAll }, suspects, allowsExperiments),
    );
    if (found.kind === "wanting") wants.push(...found.wants);
    else explanations.set(harm, found);
  };
  for (const alike of groupBy(harms, (harm) => harm.likeness ?? harm).values()) {
    const [leader, ...followers] = alike;
    run(leader, explanations.values().next().value);
    if (explanations.size === 0) break;
    const found = explanations.get(leader);
    const allOn = (side: Side): Tally => alike.map((harm) => harm[side]).reduce(together);
    const ofAll = { head: allOn("head"), base: allOn("base") };
    if (found) for (const follower of followers) run(follower, found, ofAll);
  }
  return { explanations, wants };
}
