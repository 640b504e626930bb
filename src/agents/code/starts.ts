import { NoGrade, type Ungraded } from "../../core/trace.js";

// A crash before the first request may be chance, so it is given one more start.
const MOST_SILENT_FAILURES = 2;
const HANGING_ROUNDS = 2;

/** What one start of the agent showed. */
export interface StartSeen {
  /** It came to the interceptor at all. */
  wasHeard: boolean;
  showedTools: boolean;
  failure?: Ungraded;
}

/**
 * Decides whether the agent may be started. One that goes past the interceptor runs its real tools, so until it has
 * been seen to use the interceptor for them, it is started alone.
 */
export class Starts {
  /** Why it is not started again. */
  stopped?: Ungraded;
  #isProven = false;
  #turn: Promise<unknown> = Promise.resolve();
  #silentFailures = 0;
  #hangs = 0;

  constructor(
    private readonly concurrency: number,
    private readonly unreached: () => Ungraded,
  ) {}

  async admit<T>(start: () => Promise<T>): Promise<T> {
    const begin = (): Promise<T> => (this.stopped ? Promise.reject(NoGrade.of(this.stopped)) : start());
    if (this.#isProven) return begin();
    const alone = this.#turn.then(async () => (this.#isProven ? undefined : { result: await begin() }));
    this.#turn = alone.catch(() => {});
    const done = await alone;
    return done ? done.result : begin();
  }

  note({ wasHeard, showedTools, failure }: StartSeen): void {
    if (failure?.reason === "cancelled" || failure?.reason === "no-key") return;
    this.#isProven ||= showedTools;
    if (failure?.reason === "writes-code" && !this.#isProven) this.stopped = failure;
    this.#hangs = failure?.reason === "hang" ? this.#hangs + 1 : 0;
    if (this.#hangs >= HANGING_ROUNDS * Math.max(2, this.concurrency)) this.stopped = failure;
    if (this.#isProven || wasHeard) return;
    if (!failure) this.stopped = this.unreached();
    else if (++this.#silentFailures >= MOST_SILENT_FAILURES) this.stopped = failure;
  }
}
