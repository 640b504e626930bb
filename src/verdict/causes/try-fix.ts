// Tries the change with only its guilty hunks taken back, on trials that had no part in finding them.

import { groupBy, totalsOf, unique } from "../../core/collections.js";
import { type Edit, editKey, editName } from "../../core/edit.js";
import type { Hunk } from "../../core/hunk.js";
import type { Fix, Tried } from "../../core/report.js";
import { isMost, isRegression, type Tally } from "../../core/status.js";
import { partIn, partOf } from "../../edits/hunks.js";
import type { Harm, Seat } from "../breaks/harm.js";
import { ownerOf } from "../probes/probe.js";
import { seenIn } from "../probes/trials.js";
import type { Want } from "../probes/wants.js";
import type { DecidedCase } from "../rules/expectation/case.js";
import { seatOf } from "../rules/expectation/screen.js";
import { failsMost } from "../rules/expectation/status.js";
import { needsCode } from "./differences.js";
import { benchFor, isRepaired } from "./experiment.js";
import { type Narrowed, partsFor } from "./narrow.js";

const MOST = { broken: 50, near: 20 };
// A case near the fix is let go after a few passes, and gets the rest only if it fails one of them.
const NEAR_TRIALS = { first: 3, more: 7 };

/** What the trials say of the fix, before it is found in the files. */
export type FixResult = Pick<Fix, "holds" | "broken" | "near" | "failing"> & { hunks: Hunk[] };

interface FixTest {
  seats: readonly Seat[];
  /** Undefined while trials are lacking. */
  seen?: Tally & { fails: boolean };
  /** It has no more trials to be had, and none of those that it had failed. */
  isCutOff?: boolean;
  wants: Want[];
}

/** Long conversations use up the calls for a fix before every case has had its turn. */
const hold = (tests: readonly FixTest[]): boolean =>
  tests.every(({ seen, isCutOff }) => (seen ? !seen.fails : isCutOff));

function onBroken(harm: Harm, hunks: readonly Hunk[]): FixTest {
  const { experiment, wanted } = benchFor(harm.seats, "fix", (seat) => partsFor(seat, hunks));
  let hasFailed = false;
  const next = (trials: number): boolean[] | undefined => {
    const faults = experiment([], trials);
    hasFailed ||= faults?.includes(true) === true;
    return faults;
  };
  const seen = isRepaired(harm, next, "sure");
  return { seats: harm.seats, seen, isCutOff: !hasFailed && wanted().length === 0, wants: wanted() };
}

function onNear({ seat, undone }: { seat: Seat; undone: Edit[] }): FixTest {
  const seats = [seat];
  const { experiment, wanted } = benchFor(seats, "fix", () => undone);
  const first = experiment([], NEAR_TRIALS.first);
  const more = first?.includes(true) ? experiment([], NEAR_TRIALS.more) : [];
  if (!first || !more) return { seats, isCutOff: !first && wanted().length === 0, wants: wanted() };
  const events = [...first, ...more].filter(Boolean).length;
  const trials = first.length + more.length;
  return { seats, seen: { trials, events, fails: isMost(events, trials) }, wants: [] };
}

/** The cases that pass on the change and that the fix could break: first those that the change fixed, then critical ones. */
function nearSeats(cases: readonly DecidedCase[], hunks: readonly Hunk[]): { seat: Seat; undone: Edit[] }[] {
  const byEdit = [...groupBy(hunks, ({ edit }) => editKey(edit)).values()];
  const weight = ({ status, critical }: DecidedCase): number => 2 * Number(status === "fixed") + Number(critical);
  const found: { seat: Seat; undone: Edit[] }[] = [];
  for (const decided of cases.toSorted((a, b) => weight(b) - weight(a))) {
    const [paraphrase] = decided.own;
    if (found.length === MOST.near) break;
    if (!paraphrase || isRegression(decided) || paraphrase.probe.testCase.script) continue;
    const { head, near = [] } = paraphrase;
    const isNear = hunks.some(({ edit }) => edit.part === "system" || edit.kind || near.includes(editName(edit)));
    if (!isNear || !head.canGrow || head.graded.length === 0 || failsMost(seenIn(head))) continue;
    const undone = byEdit.flatMap((same) => {
      const [{ edit }] = same;
      if (edit.kind) return partOf(edit, same);
      return (head.definition && !needsCode(head) && partIn(head.definition, edit, same)) || [];
    });
    if (undone.length > 0) found.push({ seat: seatOf(paraphrase, "failed"), undone });
  }
  return found;
}

const idsIn = (trials: readonly FixTest[]): string[] =>
  unique(trials.flatMap(({ seats }) => seats.map(({ probe }) => ownerOf(probe))));

function tried(trials: readonly FixTest[]): Tried {
  const seen = trials.flatMap((trial) => trial.seen ?? []);
  // The cases of a loss take turns, and may outnumber its trials.
  const reached = trials.map((trial) => ({ ...trial, seats: trial.seats.slice(0, trial.seen?.trials ?? 0) }));
  const all = totalsOf(seen, "trials", "events");
  return { cases: idsIn(reached).length, trials: all.trials, passed: all.trials - all.events };
}

export function tryFix(cases: readonly DecidedCase[], { hunks, harms }: Narrowed): { fix?: FixResult; wants: Want[] } {
  if (harms.length === 0) return { wants: [] };
  const broken = harms.slice(0, MOST.broken).map((harm) => onBroken(harm, hunks));
  const wanted = broken.flatMap(({ wants }) => wants);
  if (wanted.length > 0) return { wants: wanted };

  const repairs = broken.some(({ seen }) => seen) && hold(broken);
  const isBroken = new Set(idsIn(broken));
  const near = (repairs ? nearSeats(cases, hunks) : [])
    .filter(({ seat }) => !isBroken.has(ownerOf(seat.probe)))
    .map((item) => onNear(item));
  const fix = {
    hunks,
    holds: repairs && hold(near),
    broken: tried(broken),
    near: tried(near),
    failing: idsIn([...broken, ...near].filter(({ seen }) => seen?.fails)),
  };
  return { fix, wants: near.flatMap(({ wants }) => wants) };
}
