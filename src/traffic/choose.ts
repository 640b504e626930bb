// Picks a run's decisions in one pass over the logs, holding only those that could still be picked.
import { draw } from "../core/chance.js";
import { cached, groupBy, sum } from "../core/collections.js";
import { decisionId, type Sort, type Survey, sortKey } from "../core/decision.js";
import type { Message } from "../core/trace.js";
import { type Replayable, sortOf, type Turn } from "./turns.js";

// The turn before a write is where an agent asks first, and no case about calls protects that.
const WEIGHTS = { write: 2, "reply-before": 4, other: 1, nearEdit: 3, forAllTraffic: 6 };
// A conversation's further turns of one sort wait for this many other conversations.
const PATIENCE = 3;

export interface Chosen<Source> extends Turn {
  id: string;
  sort: Sort;
  /** Counted from 1. */
  turn: number;
  messages: Message[];
  source: Source;
}

interface Candidate<Source> extends Chosen<Source> {
  /** Its conversation's, which depends on nothing but what the user said. */
  lot: number;
  rank: number;
}

interface Pile<Source> {
  sort: Sort;
  decisions: number;
  conversations: number;
  /** The lowest ranks so far, in order. */
  kept: Candidate<Source>[];
}

export class Chooser<Source> {
  #piles = new Map<string, Pile<Source>>();

  constructor(
    private readonly most: number,
    private readonly isWrite: (tool: string) => boolean,
  ) {}

  /** One lot ranks all turns of a conversation, so those that are chosen tend to share a prefix. */
  add({ messages, turns }: Replayable, source: Source): void {
    const lot = draw(0, ...messages.flatMap(({ role, text }) => (role === "user" ? text : [])));
    const sorted = turns.map((turn, index) => ({ index, sort: sortOf(turn, turns[index + 1], this.isWrite) }));
    for (const [key, same] of groupBy(sorted, ({ sort }) => sortKey(sort))) {
      const pile = cached(this.#piles, key, () => ({ sort: same[0].sort, decisions: 0, conversations: 0, kept: [] }));
      pile.decisions += same.length;
      pile.conversations++;
      for (const [place, { index, sort }] of same.entries()) {
        const nth = (place + Math.floor(lot * 2 ** 32)) % same.length;
        const rank = lot * (1 + PATIENCE * nth);
        if (this.#hasRoom(pile, rank)) {
          const { at, calls } = turns[index] as Turn;
          const id = decisionId(messages.slice(0, at));
          this.#keep(pile, { at, calls, id, sort, turn: index + 1, messages, source, lot, rank });
        }
      }
    }
  }

  #hasRoom({ kept }: Pile<Source>, rank: number): boolean {
    return rank < (kept[this.most - 1]?.rank ?? Number.POSITIVE_INFINITY) && kept.every((other) => other.rank !== rank);
  }

  #keep(pile: Pile<Source>, candidate: Candidate<Source>): void {
    if (pile.kept.some(({ id, rank }) => id === candidate.id && rank < candidate.rank)) return;
    const others = pile.kept.filter(({ id }) => id !== candidate.id);
    pile.kept = [...others, candidate].sort((a, b) => a.rank - b.rank).slice(0, this.most);
  }

  get sorts(): Survey["sorts"] {
    return new Map([...this.#piles].map(([key, { decisions, conversations }]) => [key, { decisions, conversations }]));
  }

  #weightOf({ sort, decisions }: Pile<Source>, near: readonly string[], total: number): number {
    const tool = "tool" in sort ? sort.tool : "";
    const isWrite = sort.turn === "call" && this.isWrite(tool);
    const weight = WEIGHTS[sort.turn === "reply-before" ? sort.turn : isWrite ? "write" : "other"];
    return weight * (near.includes(tool) ? WEIGHTS.nearEdit : 1) + (WEIGHTS.forAllTraffic * decisions) / total;
  }

  /** Each sort gets one place, and the rest go by weight. `near` are the tools that the change edits. */
  choose(near: readonly string[]): Chosen<Source>[] {
    const piles = [...this.#piles.values()];
    const total = sum(piles.map(({ decisions }) => decisions));
    const queue = piles
      .flatMap((pile) => {
        const weight = this.#weightOf(pile, near, total);
        return pile.kept.map((candidate, place) => ({ candidate, due: place / weight, weight }));
      })
      .sort((a, b) => a.due - b.due || b.weight - a.weight || a.candidate.rank - b.candidate.rank);
    return [...groupBy(queue, ({ candidate }) => candidate.id).values()]
      .slice(0, this.most)
      .map(([{ candidate }]) => candidate)
      .sort((a, b) => a.lot - b.lot || a.at - b.at);
  }
}
