// Counts what the logs hold, and what of it cannot be asked again.

import { innerNames } from "../core/act.js";
import { cached } from "../core/collections.js";
import type { LeftOut, LeftOutReason, Survey } from "../core/decision.js";
import { isAmongDecisions } from "../core/decision.js";
import type { Message } from "../core/trace.js";
import type { Conversation } from "../logs/log.js";
import type { CandidateTurn, Fit, Replayable } from "./turns.js";
import type { Whole } from "./whole.js";

/** Where something was left out. Finding a line takes time, so it is asked for only where it will be shown. */
export type LeftOutPlace = () => Pick<LeftOut, "first" | "privateFirst">;

/** The two ways in which a conversation's turns are asked again. */
export interface Taken {
  own?: Replayable;
  whole: Whole;
}

export class Surveyor {
  #counts = { conversations: 0, simulated: 0, turns: 0 };
  #leftOut = new Map<LeftOutReason, LeftOut>();
  #called = new Set<string>();
  #wrapped = new Set<string>();
  #lost = new Map<string, LeftOut>();
  #behind = new Map<string, Set<string>>();
  #handoffs = new Set<string>();

  constructor(
    private readonly names: Fit["names"],
    private readonly mayHandOver: (tool: string) => boolean,
  ) {}

  /** For each model turn, the tools that it calls. */
  #turnsIn(messages: readonly Message[]): string[][] {
    const turns = messages.filter((message) => message.role === "assistant");
    return turns.map(({ calls }) => calls.map(({ tool }) => this.names.get(tool) ?? tool));
  }

  leave(why: LeftOutReason, count: number, place: LeftOutPlace, tools: readonly string[] = []): void {
    if (count === 0) return;
    cached(this.#leftOut, why, () => ({ why, count: 0, ...place() })).count += count;
    if (isAmongDecisions(why)) this.#counts.turns += count;
    for (const tool of tools) cached(this.#lost, tool, () => ({ why, count: 0, ...place() })).count++;
  }

  /** `own` are the turns that the agent can be asked, and `whole` those that are replayed from their requests. */
  add(
    { messages: log, recalled = 0, isSideCall }: Conversation,
    isSimulated: boolean,
    { own, whole }: Taken,
    place: LeftOutPlace,
  ): void {
    this.#counts.conversations += Number(!isSideCall);
    this.#counts.simulated += Number(isSimulated);
    // A recalled turn is counted in the run that took it.
    const ownTurns = own ? own.turns.length - this.#turnsIn(log.slice(0, recalled)).length : 0;
    this.#counts.turns += ownTurns + whole.turns.filter(({ at }) => at >= recalled).length;
    for (const { calls = [] } of [...(own?.turns ?? []), ...whole.turns])
      for (const { tool } of calls) this.#called.add(tool);
    if (own?.leftOut) {
      const lost = this.#turnsIn(own.leftOut.rest);
      this.leave(own.leftOut.why, lost.length, place, lost.flat());
    }
    for (const tool of whole.handoffs) this.#handoffs.add(tool);
    const passed: Set<string>[] = [];
    let handedBy: string[] = [];
    for (const tools of this.#turnsIn(log)) {
      passed.push(...handedBy.map((tool) => cached(this.#behind, tool, () => new Set())));
      for (const later of passed) for (const tool of tools) later.add(tool);
      handedBy = tools.filter((tool) => this.mayHandOver(tool) || this.#handoffs.has(tool));
    }
  }

  noteWrapped(turns: readonly CandidateTurn[]): void {
    for (const name of turns.flatMap(({ acts = [] }) => acts.flatMap(innerNames))) {
      this.#called.add(name);
      this.#wrapped.add(name);
    }
  }

  /** For a conversation that no agent is asked. */
  leaveOthers({ messages, recalled, namesModel }: Conversation, { turns, others }: Whole, place: LeftOutPlace): void {
    const lost = namesModel ? others : this.#turnsIn(messages.slice(recalled));
    const isAside = namesModel && lost.flat().length === 0;
    this.leave(
      isAside ? "no-tools" : "no-request",
      Math.max(lost.length, Number(turns.length === 0)),
      place,
      lost.flat(),
    );
  }

  surveyWith(sorts: Survey["sorts"], chosen: number): Survey {
    // A turn that is only recalled can be chosen too.
    const turns = Math.max(this.#counts.turns, chosen);
    const leftOut = [...this.#leftOut.values()];
    const tools = { called: this.#called, lost: this.#lost, behind: this.#behind, handoffs: this.#handoffs };
    return { ...this.#counts, turns, sorts, leftOut, wrapped: this.#wrapped, ...tools };
  }
}
