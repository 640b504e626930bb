import { departuresFrom } from "../../core/move.js";
import { ungraded } from "../../core/trace.js";
import type { Probe } from "../probes/probe.js";
import { tracesIn } from "../probes/trials.js";

const UNSEEN = ungraded(
  "unreached",
  "The agent sent no model any tool and called none, in any trial, so its routing was not seen and its real tools may have run. " +
    "Some of its requests reach the interceptor, so the one with the tools is likely on another client.",
);

const showsTools = ({ head }: Probe): boolean =>
  head?.offered !== undefined ||
  head?.graded.some(({ trace }) => trace.requests !== undefined && !trace.showedNoTools) === true;

/** The baseline got to its tools, and a guardrail that answers otherwise explains why the change did not. */
function isTurnedAway({ head, base }: Probe): boolean {
  const [ours, theirs] = [tracesIn(head)[0], tracesIn(base)[0]];
  if (!ours?.move || !theirs?.move || theirs.showedNoTools) return false;
  return departuresFrom(theirs.move, ours.move).some(({ isAside }) => isAside);
}

const showsNoTools = ({ head }: Probe): boolean => tracesIn(head).some(({ showedNoTools }) => showedNoTools);

const withoutGrades = (probe: Probe): Probe => ({
  ...probe,
  head: { ...probe.head, graded: [], ungraded: [UNSEEN], canGrow: false },
});

/**
 * A guardrail may rightly stop one prompt before any tool is offered. If that happens to every prompt, what passes for
 * "no call" is more likely a call that went past the interceptor, and so none of those trials has a grade.
 */
export const unlessUnseen = (probes: readonly Probe[]): readonly Probe[] =>
  probes.some(showsTools) || probes.some(isTurnedAway)
    ? probes
    : probes.map((probe) => (showsNoTools(probe) ? withoutGrades(probe) : probe));
