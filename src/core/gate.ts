/** Lets a number of tasks run at once, in the order in which they came. It narrows under a rate limit and widens again. */
export class Gate {
  #width: number;
  #running = 0;
  #waiting: (() => void)[] = [];
  #closedUntil = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly widest: number,
    signal?: AbortSignal,
  ) {
    this.#width = widest;
    signal?.addEventListener("abort", () => {
      this.#closedUntil = 0;
      clearTimeout(this.#timer);
      this.#admit();
    });
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    try {
      return await task();
    } finally {
      this.#running--;
      this.#admit();
    }
  }

  /** Refusals that come in one burst narrow the gate once. */
  backOff(waitMs: number): void {
    const now = performance.now();
    if (now >= this.#closedUntil) this.#width = Math.max(1, this.#width * 0.7);
    this.#closedUntil = Math.max(this.#closedUntil, now + waitMs);
  }

  recover(): void {
    this.#width = Math.min(this.widest, this.#width + 0.25);
  }

  #admit(): void {
    const wait = this.#closedUntil - performance.now();
    if (wait > 0 && this.#waiting.length > 0) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#admit(), Math.ceil(wait));
      return;
    }
    while (this.#running + 1 <= this.#width && this.#waiting.length > 0) {
      this.#running++;
      this.#waiting.shift()?.();
    }
  }
}
