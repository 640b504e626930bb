// Whether the change can be seen, with no model call, to do what the baseline does.

import type { Prepared } from "../agents/types.js";
import type { StoredTrials } from "../core/report.js";
import type { Likeness, Tape } from "../core/tape.js";
import { roughDefinition } from "../core/volatile.js";
import { withoutChance } from "../edits/by-chance.js";
import type { Provenance } from "../ledger/trust.js";
import { mayStand, trustIn } from "../ledger/trust.js";

/** Code that asks no model shows too little, unless it is known to be the same. */
const isSame = (likeness: Likeness | undefined, tape: Tape, isLoose: boolean): boolean =>
  isLoose ? likeness === "same" || likeness === "alike" : likeness === "same" && tape.turns.length > 0;

async function replaysAll(head: Prepared, tapes: readonly Tape[], isLoose: boolean): Promise<boolean> {
  for (const tape of tapes) if (!isSame(await head.replay?.(tape), tape, isLoose)) return false;
  return tapes.length > 0;
}

/** Whether the stored request differs only where two starts of the change differ from each other, as in a session's id. */
async function differsByChance(head: Prepared, kept: StoredTrials, again: () => Promise<Prepared>): Promise<boolean> {
  const { definition, settle, inputsWith } = head;
  const { captured } = kept;
  if (!definition || !captured || !settle || !inputsWith || inputsWith(captured) !== kept.inputs) return false;
  const theirs = settle(captured);
  const ours = settle(definition);
  if (inputsWith(roughDefinition(theirs)) !== inputsWith(roughDefinition(ours))) return false;
  const second = (await again()).definition;
  return (
    second !== undefined && inputsWith(withoutChance([theirs, theirs], [ours, settle(second)])) === inputsWith(ours)
  );
}

/** Whether stored trials may stand for the change's own. `again` starts the change once more. */
export async function standFor(
  kept: StoredTrials,
  head: Prepared,
  provenance: Provenance,
  again: () => Promise<Prepared>,
): Promise<boolean> {
  // A tape shows all that the code does, so the trials do not depend on what it is.
  if (kept.tapes) return replaysAll(head, kept.tapes, trustIn(provenance) === "loose");
  // An older report has no tapes, so all that it shows of code is the first request.
  const showsTooLittle = head.inputs === undefined || (head.canReplay && !head.definition);
  if (showsTooLittle || !mayStand({ ...provenance, dependsOnCode: head.dependsOnCode })) return false;
  return kept.inputs === head.inputs || differsByChance(head, kept, again);
}

/**
 * With no stored trial, both sides are led along the expected path. That is one path of many, so the change must also
 * leave alone every file that its code has been seen to use.
 */
export async function rehearseAlike(
  head: Prepared,
  startBase: () => Promise<Prepared>,
  changedCode: () => Promise<string[] | undefined>,
  { hasSameSettings }: Provenance,
): Promise<boolean> {
  const isLeftAlone = async (): Promise<boolean> => (await changedCode())?.length === 0;
  const tape = await head.rehearse?.();
  if (!tape || !(await isLeftAlone())) return false;
  const base = await startBase();
  return base.inputs === head.inputs && isSame(await base.replay?.(tape), tape, hasSameSettings) && isLeftAlone();
}
