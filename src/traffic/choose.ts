// Picks a run's decisions in one pass over the logs, holding only those that could still be picked.

import { draw } from "../core/chance.js";
import { cached, groupBy, sum, uniqueBy, withFields } from "../core/collections.js";
import type { LoggedRequest } from "../core/decision.js";
import { decisionId, type Sort, type Survey, sortKey } from "../core/decision.js";
import type { Message } from "../core/trace.js";
import { type CandidateTurn, type Replayable, sortsOf } from "./turns.js";

// The turn before a write is where an agent asks first, and no case about calls protects that.
const WEIGHTS = { write: 2, "reply-before": 4, other: 1, nearEdit: 3, forAllTraffic: 6 };
// A conversation's further turns of one sort wait for this many other conversations.
const PATIENCE = 3;
// A shell runs any number of programs. Those beyond these are of one sort.
const MOST_ACTS = 30;

export interface Chosen<Source> extends CandidateTurn {
  id: string;
  sort: Sort;
  messages: Message[];
  source: Source;
}

interface Candidate<Source> extends Chosen<Source> {
  /** Its conversation's, which depends on nothing but what the user said and the tools answered. */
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

/** Two agents may be asked the same, and so may one agent about two customers. */
const askedIn = ({ system = "", tools = [], messages }: LoggedRequest): Message[] => [
  { role: "system", text: `${system} ${tools.map(({ name }) => name)}` },
  ...messages,
];

/** What is known of the change, for choosing. */
export interface Favour {
  /** The tools that it edits. */
  near: readonly string[];
  /** By `sortKey`: those in which both sides seem to send the same. One of each is enough to tell. */
  untouched: ReadonlySet<string>;
}

export class Chooser<Source> {
  #piles = new Map<string, Pile<Source>>();
  #acts = new Set<string>();

  constructor(
    private readonly most: number,
    private readonly isWrite: (tool: string) => boolean,
    private readonly isMarked: (tool: string) => boolean,
  ) {}

  /** One lot ranks all turns of a conversation, so those that are chosen tend to share a prefix. */
  add({ messages, turns }: Replayable, source: Source): void {
    const lot = draw(0, ...messages.filter(({ role }) => role !== "assistant").map(({ text }) => text));
    const sorted = turns.flatMap((turn, index) =>
      sortsOf(turn, turns[index + 1], this.isWrite).map((sort) => ({ turn, sort: this.#bounded(sort) })),
    );
    for (const [key, same] of groupBy(sorted, ({ sort }) => sortKey(sort))) {
      const pile = cached(this.#piles, key, () => ({ sort: same[0].sort, decisions: 0, conversations: 0, kept: [] }));
      pile.decisions += same.length;
      pile.conversations++;
      for (const [place, { turn, sort }] of same.entries()) {
        const nth = (place + Math.floor(lot * 2 ** 32)) % same.length;
        const rank = lot * (1 + PATIENCE * nth);
        if (this.#hasRoom(pile, rank)) {
          const id = decisionId(turn.request ? askedIn(turn.request) : messages.slice(0, turn.at));
          this.#keep(pile, withFields(turn, { id, sort, messages, source, lot, rank }));
        }
      }
    }
  }

  #bounded(sort: Sort): Sort {
    const { does } = sort;
    if (!does || this.isMarked(does.name)) return sort;
    if (this.#acts.size < MOST_ACTS) this.#acts.add(does.name);
    return this.#acts.has(does.name) ? sort : { ...sort, does: { ...does, name: "other" } };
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

  /** The decision that each sort would give first. */
  get firsts(): Chosen<Source>[] {
    return [...this.#piles.values()].flatMap(({ kept }) => kept.slice(0, 1));
  }

  #isOfWrite(sort: Sort): boolean {
    if (sort.turn !== "call") return false;
    return (sort.does && this.isMarked(sort.does.name)) || (sort.does?.writes ?? this.isWrite(sort.tool));
  }

  #weightOf({ sort, decisions }: Pile<Source>, near: readonly string[], total: number): number {
    const tool = "tool" in sort ? sort.tool : "";
    const weight = WEIGHTS[sort.turn === "reply-before" ? sort.turn : this.#isOfWrite(sort) ? "write" : "other"];
    return (
      weight * (near.includes(tool) || sort.isEdited ? WEIGHTS.nearEdit : 1) +
      (WEIGHTS.forAllTraffic * decisions) / total
    );
  }

  /** Each write gets one place, however many there are. Then each other sort does, and the rest go by weight. */
  choose({ near, untouched }: Favour): Chosen<Source>[] {
    const isUntouched = ({ sort }: Pile<Source>): boolean => untouched.has(sortKey(sort));
    const all = [...this.#piles.values()];
    // Where no edit is seen to reach any, a decision that is no first may still hold one.
    const piles = all.every(isUntouched) ? all : all.filter((pile) => !isUntouched(pile));
    const spared = all.filter((pile) => !piles.includes(pile)).flatMap(({ kept }) => kept.slice(0, 1));
    const total = sum(piles.map(({ decisions }) => decisions));
    const queue = piles
      .flatMap((pile) => {
        const weight = this.#weightOf(pile, near, total);
        const isOfWrite = this.#isOfWrite(pile.sort);
        return pile.kept.map((candidate, place) => ({
          candidate,
          due: isOfWrite && place === 0 ? -1 : place / weight,
          weight,
        }));
      })
      .sort((a, b) => a.due - b.due || b.weight - a.weight || a.candidate.rank - b.candidate.rank);
    const chosen = uniqueBy(queue, ({ candidate }) => candidate.id)
      .filter(({ due }, place) => due < 0 || place < this.most)
      .map(({ candidate }) => candidate);
    return uniqueBy([...chosen, ...spared], ({ id }) => id).sort((a, b) => a.lot - b.lot || a.at - b.at);
  }
}
