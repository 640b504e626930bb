// Every trial of a run is entered here, so that none is bought twice and a later run can find each again.
import { cached, sum, withFields } from "../core/collections.js";
import { digest } from "../core/json.js";
import type { LedgerRow, PastRow } from "../core/report.js";
import { type Attempt, asksAgain, type Trace, traced } from "../core/trace.js";

/** Trials that are alike, and differ only by their number. */
export interface Row extends Pick<LedgerRow, "side" | "isOfCode"> {
  /** The id of a case or a decision. */
  owner: string;
  /** All that the agent is sent, or else the probe that the trials belong to. */
  inputs: unknown;
  /** The same without dates and ids. */
  looseInputs?: unknown;
  /** What they are evidence in: the screen, a test of pairs, or an experiment. No trial counts in two. */
  test: string;
  /** Its inputs say all that there is to its trials, so a later run may take them up. */
  isKept: boolean;
}

/** One row's trials. */
export class Page {
  #attempts: Promise<Attempt>[];
  #traces: (Trace | undefined)[];
  #wanted = 0;

  /** `earlier` are the trials that it starts with. */
  constructor(
    readonly row: LedgerRow | undefined,
    readonly earlier: readonly Trace[],
  ) {
    this.#traces = [...earlier];
    this.#attempts = traced(earlier).map((known) => Promise.resolve(known));
  }

  /** The trial of this number. It is played only if the page lacks it. */
  trial(number: number, play: () => Promise<Attempt>): Promise<Attempt> {
    this.#wanted = Math.max(this.#wanted, number + 1);
    this.#attempts[number] ??= play().then((attempt) => {
      if (attempt.kind === "traced") this.#traces[number] = attempt.trace;
      return attempt;
    });
    return this.#attempts[number];
  }

  /** A judge's rulings are paid for too, so they are kept with the trace. */
  noteGraded(number: number, trace: Trace): void {
    this.#traces[number] = trace;
  }

  get traces(): Trace[] {
    return this.#traces.filter((trace) => trace !== undefined);
  }

  /** How many of the earlier trials have been wanted. */
  get resumed(): number {
    return Math.min(this.#wanted, this.earlier.length);
  }
}

// Enough for a case's every test over a few edits.
const MOST_ROWS = 100;

export class Ledger {
  #owners = new Map<string, Map<string, Page>>();
  #today = new Date().toISOString().slice(0, 10);

  /** `past` holds an earlier run's rows, by their owner. */
  constructor(private readonly past: ReadonlyMap<string, readonly PastRow[]> = new Map()) {}

  hasPast(owner: string): boolean {
    return Boolean(this.past.get(owner)?.length);
  }

  /** `stored` are trials to start with where the past has none, such as the baseline's. */
  open({ owner, side, inputs, looseInputs, test, isOfCode, isKept }: Row, stored: readonly Trace[] = []): Page {
    const key = digest([side, inputs, test]);
    return cached(
      cached(this.#owners, owner, () => new Map()),
      key,
      () => {
        if (!isKept) return new Page(undefined, stored);
        const looseKey = looseInputs === undefined ? undefined : digest([side, looseInputs, test]);
        const rows = this.past.get(owner) ?? [];
        const found = rows.find((row) => row.key === key) ?? rows.find((row) => looseKey && row.looseKey === looseKey);
        return new Page({ key, looseKey, side, isOfCode, date: found?.date ?? this.#today }, found?.traces ?? stored);
      },
    );
  }

  /** The rows of this run, and then the earlier ones that it did not need: an edit may yet be taken back. */
  rowsOf = (owner: string): PastRow[] => {
    const pages = [...(this.#owners.get(owner)?.values() ?? [])];
    const own = pages.flatMap(({ row, traces }) => {
      // A real reply can lead the agent's code to requests that its first one does not show.
      const isOfCode = row?.isOfCode || traces.some(asksAgain) || undefined;
      return row && traces.length > 0 ? withFields(row, { isOfCode, traces }) : [];
    });
    const unneeded = this.past.get(owner)?.filter(({ traces }) => pages.every(({ earlier }) => earlier !== traces));
    return [...own, ...(unneeded ?? [])].slice(0, MOST_ROWS);
  };

  /** The trials that were taken from the past. */
  get resumed(): number {
    const pages = [...this.#owners.values()].flatMap((own) => [...own.values()]);
    const past = new Set([...this.past.values()].flatMap((rows) => rows.map(({ traces }) => traces)));
    return sum(pages.map((page) => (past.has(page.earlier as Trace[]) ? page.resumed : 0)));
  }

  /** A ledger with this run's own trials as its past, and none of the earlier run's. */
  withoutPast(): Ledger {
    const own = [...this.#owners].map(([owner, pages]): [string, PastRow[]] => [
      owner,
      [...pages.values()].flatMap(({ row, traces, earlier }) =>
        row ? { ...row, date: this.#today, traces: traces.slice(earlier.length) } : [],
      ),
    ]);
    return new Ledger(new Map(own));
  }
}
