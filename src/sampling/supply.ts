// From an arm that is ready to its marked trials.

import type { LiveSource, Prepared } from "../agents/types.js";
import type { AgentInputs, Definition } from "../core/agent.js";
import { withFields } from "../core/collections.js";
import type { Marked } from "../core/finding.js";
import type { Attempt, Trace, Ungraded } from "../core/trace.js";
import { NoGrade } from "../core/trace.js";
import type { Page } from "../ledger/ledger.js";
import type { Terms } from "../providers/terms.js";
import { onTerms } from "../providers/terms.js";
import type { Side } from "../verdict/probes/probe.js";
import type { Trials } from "../verdict/probes/trials.js";
import { NOT_BEGUN } from "../verdict/probes/trials.js";

export type Marker = (trace: Trace) => Promise<Marked | Ungraded>;

export interface Supply {
  /** Gives an arm's trials once there are this many, or once no more can be had. */
  upTo(wanted: number): Promise<Trials<Marked>>;
  /** Puts the trial of this number in the queue, ahead of `upTo`. Absent if the agent is not live. */
  queue?(number: number): void;
}

const extended = (trials: Trials<Marked>, added: readonly (Marked | Ungraded)[]): Trials<Marked> => ({
  ...trials,
  graded: [...trials.graded, ...added.filter((trial) => trial.kind === "graded")],
  ungraded: [...trials.ungraded, ...added.filter((trial) => trial.kind === "ungraded")],
});

/** Trials to which no more can be added. */
export async function closedTrials(
  inputs: AgentInputs,
  attempts: readonly Attempt[],
  mark: Marker,
): Promise<Trials<Marked>> {
  const added = await Promise.all(
    attempts.map((attempt) => (attempt.kind === "traced" ? mark(attempt.trace) : attempt)),
  );
  return extended(withFields(inputs, { ...NOT_BEGUN, canGrow: false }), added);
}

export interface SupplyMeans {
  page: Page;
  play(sourceNow: () => LiveSource, terms: Terms): Promise<Attempt>;
  termsOf(number: number): Terms;
  mark: Marker;
  /** The trials that the arm has had in this test so far. */
  sofar?: Trials<Marked>;
  /** The agent's code is spared once a trial through it has passed, and until any trial fails. */
  takesShortcuts?: boolean;
  /** The kinds of request that the agent sent in the page's earlier trials. */
  earlierRequests?: readonly Definition[];
}

/** An agent with no key, as one that lacks it only when a new trial is wanted. Trials that are paid for need none. */
export function asFarAsPaid(prepared: Prepared): Prepared {
  const { source } = prepared;
  if (source.kind !== "unavailable" || source.why.reason !== "no-key") return prepared;
  return { ...prepared, source: { kind: "live", isLight: true, play: () => Promise.reject(NoGrade.of(source.why)) } };
}

export function supplyOf(prepared: Prepared, means: SupplyMeans): Supply {
  const { page, play, termsOf, mark, sofar, takesShortcuts, earlierRequests = [] } = means;
  const { source, inputs, dependsOnCode, canReplay, tapes, tools, offered, definition } = prepared;
  const known = { inputs, dependsOnCode, canReplay, tapes, tools, offered, definition };
  if (source.kind !== "live")
    return { upTo: () => closedTrials(known, source.kind === "recorded" ? source.attempts : [source.why], mark) };
  let trials = sofar?.graded.length || sofar?.ungraded.length ? sofar : withFields(known, NOT_BEGUN);
  const isUneventful = ({ passed, trace }: Marked): boolean => passed !== false && trace.mishaps === undefined;
  const maySpare = (): boolean =>
    takesShortcuts === true && source.shortcut !== undefined && trials.graded.every(isUneventful);
  const sourceNow = (): LiveSource => (trials.graded.length > 0 && maySpare() && source.shortcut?.()) || source;
  const attemptAt = (number: number): Promise<Attempt> => page.trial(number, () => play(sourceNow, termsOf(number)));
  const trialAt = async (number: number): Promise<Marked | Ungraded> => {
    const attempt = await attemptAt(number);
    const trial = attempt.kind === "traced" ? await onTerms(termsOf(number), () => mark(attempt.trace)) : attempt;
    if (trial.kind === "graded") page.noteGraded(number, trial.trace);
    return trial;
  };
  return {
    queue(number) {
      // `upTo` meets the same error, and reports it.
      if (number >= trials.graded.length && trials.ungraded.length === 0) attemptAt(number).catch(() => {});
    },
    async upTo(wanted) {
      while (trials.graded.length < wanted && trials.ungraded.length === 0) {
        const have = trials.graded.length;
        // It may take two starts to show that the request repeats.
        const length = have < 2 && maySpare() ? 1 : wanted - have;
        const added = await Promise.all(Array.from({ length }, (_, index) => trialAt(have + index)));
        const sent = prepared.requestsSoFar?.();
        const requests = sent?.length === 0 && page.earlier.length > 0 ? [...earlierRequests] : sent;
        trials = withFields(extended(trials, added), {
          doubt: prepared.doubt?.(),
          requests,
          hasLostRequests: requests?.length === 0 && have + length <= page.earlier.length,
          tapes: prepared.tapesSoFar && [...(tapes ?? []), ...prepared.tapesSoFar()],
        });
      }
      return trials;
    },
  };
}

/** Runs two arms' trials side by side. Chance decides who goes first in each pair, so a provider's bad minute is fair. */
export async function inPairs(
  head: Supply,
  base: Supply,
  wanted: number,
  isHeadFirst: (pair: number) => boolean,
): Promise<Record<Side, Trials<Marked>>> {
  for (let pair = 0; pair < wanted; pair++)
    for (const supply of isHeadFirst(pair) ? [head, base] : [base, head]) supply.queue?.(pair);
  const [ours, theirs] = await Promise.all([head.upTo(wanted), base.upTo(wanted)]);
  return { head: ours, base: theirs };
}
