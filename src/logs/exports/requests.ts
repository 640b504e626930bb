// A gateway logs every request, each with the conversation so far. They come in any order, and in any of the files.
import { DataError, ifReadable } from "../../core/errors.js";
import { asList, asObject, asText, digest, type Json, type JsonObject } from "../../core/json.js";
import { type Log, type Place, readOrFault } from "../log.js";
import { readMessages } from "../messages/read.js";
import { type AnsweredRequest, actsAsAgent, answerIn, chainsOf, turnDigests } from "../requests/chains.js";
import { itemsAnswered } from "../requests/payloads.js";
import { SharedValues } from "../requests/pool.js";
import { logsTools, requestFieldsIn } from "../requests/read.js";
import { conversationOfChain } from "../turns/chain.js";
import type { Exported } from "./export.js";
import { KeptByProvider, type KeptPiece, keptFor, refuseUnseen } from "./kept.js";

/** Its record has no messages. */
export interface GatewayRequest extends Exported {
  /** The same in two downloads that overlap. */
  id: string;
  /** All but the conversation, which is in `items`. */
  body: JsonObject;
  provider?: string;
  items: Json[];
  response: Json;
}

type Held = KeptPiece & Exported & { place: Place; provider?: string };
export type PlacedExport = Exported & { place: Place };

export class ExportedRequests {
  #held = new Map<string, Held>();
  #pool = new SharedValues();
  #kept = new KeptByProvider();

  add({ id, record, gap, body, provider, items, response }: GatewayRequest, place: Place): void {
    const held: Held = {
      ...keptFor(body),
      place,
      gap,
      provider,
      record: this.#pool.fields(record),
      fields: this.#pool.fields({
        ...requestFieldsIn(body),
        route: provider?.startsWith("vertex") ? body.route : undefined,
      }),
      items: this.#pool.list(items),
      answered: [],
      answerId: asText(asObject(response).id),
    };
    const answered = gap ? [] : readOrFault(() => itemsAnswered(response));
    if (answered instanceof DataError) held.gap = answered.problem;
    else held.answered = answered;
    const key = digest([id, record.case, held.answered]);
    if (this.#held.has(key)) return;
    this.#held.set(key, held);
    if (!held.gap) this.#kept.add(held);
  }

  #runOf(held: Held): PlacedExport {
    const { record, gap, place } = held;
    if (gap) return { record, gap, place };
    const whole = readOrFault(() => this.#kept.whole(held));
    if (whole instanceof DataError) return { record, gap: whole.problem, place };
    return { record: { ...record, messages: [...whole.items, ...held.answered] }, place };
  }

  /** The last request of each conversation, which holds all its turns. */
  runs(): PlacedExport[] {
    const continued = new Set<string>();
    const marked = [...this.#held.values()].map((held) => {
      const run = this.#runOf(held);
      // Whoever reads the run reports what cannot be read.
      const marks = turnDigests(ifReadable(() => readMessages(asList(run.record.messages))) ?? [], run.record.case);
      const own = marks.pop() ?? "";
      for (const mark of marks) if (mark !== own) continued.add(mark);
      return { run, own };
    });
    return marked.filter(({ own }) => !continued.has(own)).map(({ run }) => run);
  }

  #answeredIn(held: Held): AnsweredRequest {
    if (held.gap) throw new DataError(held.gap, "");
    const { fields, items } = this.#kept.whole(held);
    refuseUnseen(held, items);
    const messages = this.#pool.list(readMessages(items));
    const answer = answerIn(readMessages(held.answered)) ?? { role: "assistant", text: "", calls: [] };
    return { sent: { fields, items, messages, provider: held.provider }, answer };
  }

  /** Every request as a turn of one conversation, which stands at the place of its last. */
  *conversations(): Generator<Log | PlacedExport> {
    const calls: (AnsweredRequest & PlacedExport)[] = [];
    for (const held of this.#held.values()) {
      const { record, place } = held;
      const call = readOrFault(() => this.#answeredIn(held));
      if (call instanceof DataError) yield { record: { ...record, messages: held.answered }, place, gap: call.problem };
      else calls.push({ record, place, ...call });
    }
    const showTools = calls.some(({ sent }) => logsTools(sent));
    for (const chain of chainsOf(calls)) {
      const { record, place } = chain.at(-1) ?? chain[0];
      const isSideCall = showTools && !chain.some(actsAsAgent);
      yield { ...place, case: record.case, record, read: () => ({ ...conversationOfChain(chain), isSideCall }) };
    }
  }
}
