import type { ScriptedTurn } from "../../core/case.js";
import { remembered } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { Focus, ModelCall, Trace } from "../../core/trace.js";
import type { Model } from "../../providers/providers.js";
import { scriptedAnswer } from "./loop.js";

/** What a turn does. Its words are no part of that. */
const moveOf = (calls: readonly ModelCall[]): string =>
  toJson(calls.map(({ tool, args, malformed }) => [tool, args ?? malformed]));

const turnsOf = remembered(({ exchanges }: Trace): (ScriptedTurn & { move: string })[] =>
  exchanges.flatMap(({ calls: made, turns, reply = "" }, index) => {
    const before = exchanges[index - 1]?.turns ?? 0;
    return Array.from({ length: turns - before }, (_, offset) => {
      const own = made.filter(({ turn }) => turn === before + offset + 1);
      const calls = own.map(({ id, tool, args, malformed, custom, native, group }, place) => ({
        tool,
        args,
        malformed,
        custom,
        native,
        group,
        id: id ?? `call_${before + offset}_${place}`,
      }));
      return { text: calls.length > 0 ? "" : reply, calls, move: moveOf(calls) };
    });
  }),
);

/** Takes the turns of one trial that are not in doubt from an earlier trial that has gone the same way so far. */
export class Guide {
  #moves: string[] = [];
  #hasGuided = false;

  /** `hasCode` is for an agent in code. Its traces hold what the code printed, which need not be what the model said. */
  constructor(
    private readonly focus: Focus | undefined,
    private readonly hasCode = false,
  ) {}

  #next({ turns, guides }: Focus): ScriptedTurn | undefined {
    const taken = this.#moves;
    if (turns.includes(taken.length + 1)) return undefined;
    const fitting = guides.map(turnsOf).filter((own) => taken.every((move, index) => own[index]?.move === move));
    const next = fitting.map((own) => own[taken.length]).find(Boolean);
    return this.hasCode && !next?.calls.length ? undefined : next;
  }

  leading(model: Model): Model {
    const { focus } = this;
    if (!focus) return model;
    const ask: Model["ask"] = async (request) => {
      const next = this.#next(focus);
      this.#hasGuided ||= next !== undefined;
      const answer = next ? scriptedAnswer(model.wire, request, next.text, next.calls) : await model.ask(request);
      this.#moves.push(moveOf(answer.turn.calls));
      return answer;
    };
    return { ...model, ask };
  }

  /** Its tokens would say nothing of a whole trial. */
  marked(trace: Trace): Trace {
    return this.#hasGuided ? { ...trace, guided: true, tokens: undefined } : trace;
  }
}
