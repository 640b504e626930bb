// Code that runs between requests can be compared at no cost: it is given the answers of an earlier trial.
import { digest, type JsonObject } from "../../core/json.js";
import type { Likeness, Print, Tape } from "../../core/tape.js";
import { NoGrade, type Trace } from "../../core/trace.js";
import { roughDefinition, roughly, settled } from "../../core/volatile.js";
import type { Answer } from "../../providers/connection.js";
import type { Model } from "../../providers/providers.js";
import type { Provider } from "../../wire/index.js";
import { readRequest } from "../../wire/request.js";
import type { Setting } from "./upstream.js";

/** Where a trial's answers come from. `live` gives the model that the agent asked for. */
export type Answers = (provider: Provider, live: () => Model) => Model;

function printOfRequest({ name, api }: Provider, request: JsonObject, { agent, volatility, folder }: Setting): Print {
  const { baseUrl, headersDigest } = agent;
  const definition = { provider: name, baseUrl, headersDigest, ...readRequest(api, request) };
  const sent = settled(definition, { ...volatility, folder });
  return { exact: digest(sent), rough: digest(roughDefinition(sent)) };
}

function printOfTrace({ exchanges }: Trace): Print {
  const done = exchanges.map(({ calls, reply, state, end }) => [
    calls.map(({ tool, args, turn, status, result, error }) => [tool, args, turn, status, result, error]),
    [reply, state, end],
  ]);
  return { exact: digest(done), rough: digest(roughly(done)) };
}

/** Makes the tape of one trial. */
export class Recorder {
  #turns: Tape["turns"] = [];

  constructor(
    private readonly setting: Setting,
    private readonly source: Answers = (_, live) => live(),
  ) {}

  answers: Answers = (provider, live) => {
    const model = this.source(provider, live);
    const ask = async (request: JsonObject): Promise<Answer> => {
      const turn: Tape["turns"][number] = { request: printOfRequest(provider, request, this.setting) };
      this.#turns.push(turn);
      const answer = await model.ask(request);
      turn.response = answer.response;
      return answer;
    };
    return { ...model, ask };
  };

  tapeOf(trace: Trace): Tape {
    return { turns: this.#turns.map((turn) => ({ ...turn })), trace: printOfTrace(trace) };
  }
}

/** Answers each request that the tape holds, in whatever order they come, and no other. */
export class TapePlayer {
  #left: Tape["turns"];
  #likeness: Likeness = "same";

  constructor(
    private readonly setting: Setting,
    private readonly tape: Tape,
  ) {
    this.#left = [...tape.turns];
  }

  #responseTo({ exact, rough }: Print): JsonObject | undefined {
    const found =
      this.#left.find(({ request }) => request.exact === exact) ??
      this.#left.find(({ request }) => request.rough === rough);
    this.#left = this.#left.filter((turn) => turn !== found);
    if (!found) this.#likeness = "other";
    else if (found.request.exact !== exact && this.#likeness === "same") this.#likeness = "alike";
    return found?.response;
  }

  answers: Answers = (provider) => ({
    wire: provider.api,
    isScripted: true,
    ask: async (request) => {
      const response = this.#responseTo(printOfRequest(provider, request, this.setting));
      const turn = response && provider.api.readTurn(response);
      if (!turn) throw new NoGrade("rejected", "The stored trial holds no answer to this request.");
      return { turn, response };
    },
  });

  likenessOf(trace: Trace): Likeness {
    const { exact, rough } = printOfTrace(trace);
    if (this.#left.length > 0 || this.#likeness === "other" || rough !== this.tape.trace.rough) return "other";
    return exact === this.tape.trace.exact ? this.#likeness : "alike";
  }
}
