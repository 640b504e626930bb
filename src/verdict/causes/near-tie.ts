// A case that a model answers alike every time may have been tipped by an edit that means nothing.

import type { Edit } from "../../core/edit.js";
import type { Graded } from "../../core/finding.js";
import { toJson } from "../../core/json.js";
import type { Harm } from "../breaks/harm.js";
import { VARIED } from "../probes/varied.js";
import type { Wanting } from "../probes/wants.js";
import { wanting } from "../probes/wants.js";

const PAIRS = { first: 3, most: 12 };
/** The share of varied pairs by which the change may be worse in a tie. */
const MOST_LEAD = 1 / 3;

/** Another model or a first prompt is no slight edit. */
const isSlight = (edit: Edit): boolean =>
  edit.part === "system" ? Boolean(edit.before.system && edit.after.system) : edit.part !== "model";

const wayOf = ({ findings: [first] }: Graded): string => toJson([first?.code, first && "tool" in first && first.tool]);

/** Only trials that all went one way can be copies of each other. */
export function isNearTie({ seats: [seat, ...others], head, base }: Harm, edits: readonly Edit[]): boolean | Wanting {
  const isUnanimous = head.events === head.trials && base.events === 0;
  if (seat?.probe.kind !== "case" || others.length > 0 || !isUnanimous || !edits.every(isSlight)) return false;
  const { probe, shows } = seat;
  const pairs = probe.pairs?.[VARIED];
  const upTo = (trials: number): Wanting => wanting({ probe, of: "pairs", test: VARIED, trials });
  if (!pairs) return upTo(PAIRS.first);
  if ([pairs.head, pairs.base].some(({ canGrow, ungraded }) => !canGrow || ungraded.length > 0)) return false;
  const { length } = pairs.head.graded;
  // A baseline that a divider breaks in some other way is no sign of a tie between these two.
  const ways = probe.head?.graded.map(wayOf) ?? [];
  const failingAlike = pairs.base.graded.filter((trial) => shows(trial) && ways.includes(wayOf(trial)));
  const lead = pairs.head.graded.filter(shows).length - failingAlike.length;
  if (lead === length) return false;
  return length < PAIRS.most ? upTo(PAIRS.most) : lead <= MOST_LEAD * length;
}
