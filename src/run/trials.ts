import type { Subject } from "../agents/types.js";
import { cancelled } from "../core/cancel.js";
import {
  type Attempt,
  asUngraded,
  type Graded,
  type Trace,
  type Trial,
  type Ungraded,
  ungraded,
} from "../core/trace.js";
import { RejectedTool } from "../providers/connection.js";
import type { Observation, Side } from "../verdict/sampler.js";
import type { RunContext } from "./context.js";

const ATTEMPTS = 3;
/** Outages are retried request by request. These need the whole trial again, and are counted against the side. */
const MISHAPS = ["crash", "hang", "truncated"];

/** The attempt at each place in a sequence of trials. It is made once, however many readers there are. */
export type Sequence = (index: number) => Promise<Attempt>;

export function liveSequence(
  play: () => Promise<Trace>,
  { gate, signal }: RunContext,
  known: readonly Trace[] = [],
): Sequence {
  const attempt = async (): Promise<Attempt> => {
    for (let mishaps = 0; ; mishaps++) {
      if (signal.aborted) return asUngraded(cancelled());
      try {
        const started = performance.now();
        const trace = await play();
        return {
          kind: "traced",
          trace: { ...trace, mishaps: mishaps || undefined, durationMs: Math.round(performance.now() - started) },
        };
      } catch (error) {
        const failure = asUngraded(error);
        if (!MISHAPS.includes(failure.reason) || mishaps + 1 >= ATTEMPTS) return failure;
      }
    }
  };
  const made = known.map((trace): Promise<Attempt> => Promise.resolve({ kind: "traced", trace }));
  return (index) => {
    made[index] ??= gate.run(attempt);
    return made[index];
  };
}

/** A definition that the provider rejects is bad input on the change. On the baseline it only means that it cannot run. */
export const forgiving =
  (sequence: Sequence): Sequence =>
  (index) =>
    sequence(index).catch((error) => {
      if (error instanceof RejectedTool) return ungraded("rejected", error.detail);
      throw error;
    });

const observe = ({ passed, findings, trace }: Graded): Observation => ({
  failed: !passed,
  hazard: findings.some((finding) => finding.hazard),
  mishap: trace.mishaps !== undefined,
});

/** One side's graded trials of one paraphrase. */
export class Trials implements Side {
  readonly graded: Graded[] = [];
  readonly seen: Observation[] = [];
  /** The first trial that had no grade. Sampling stops there. */
  problem?: Ungraded;
  fill?: Side["fill"];

  private constructor(private readonly grade: (trace: Trace) => Promise<Trial>) {}

  async #add(attempts: readonly (Attempt | Promise<Attempt>)[]): Promise<void> {
    const grade = (attempt: Attempt): Trial | Promise<Trial> =>
      attempt.kind === "traced" ? this.grade(attempt.trace) : attempt;
    for (const trial of await Promise.all(attempts.map(async (attempt) => grade(await attempt)))) {
      if (trial.kind === "ungraded") this.problem ??= trial;
      else {
        this.graded.push(trial);
        this.seen.push(observe(trial));
      }
    }
  }

  static async closed(attempts: readonly Attempt[], grade: Trials["grade"]): Promise<Trials> {
    const trials = new Trials(grade);
    await trials.#add(attempts);
    return trials;
  }

  static open(sequence: Sequence, grade: Trials["grade"]): Trials {
    const trials = new Trials(grade);
    trials.fill = async (wanted) => {
      const have = trials.seen.length;
      if (have < wanted && !trials.problem)
        await trials.#add(Array.from({ length: wanted - have }, (_, index) => sequence(have + index)));
      return trials.seen.length >= wanted;
    };
    return trials;
  }

  static of(
    { source }: Subject,
    sequence: (play: () => Promise<Trace>) => Sequence,
    grade: Trials["grade"],
  ): Trials | Promise<Trials> {
    if (source.kind === "live") return Trials.open(sequence(source.play), grade);
    return Trials.closed(source.kind === "recorded" ? source.attempts : [source.why], grade);
  }
}
