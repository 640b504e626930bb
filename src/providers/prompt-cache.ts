// Trials of a case share their whole request, and cases share their tools and prompt. A provider reads that from its cache
// for a tenth of the price, but only once a first answer has begun.
import { digest, type JsonObject, toJson } from "../core/json.js";
import { historyOf, isInstruction } from "../wire/request.js";
import type { Transport, Wire } from "../wire/types.js";

// No vendor caches fewer tokens than these characters make.
export const LEAST_CACHED = 2048;

/** What requests share before their conversation: a digest of it, and its length. */
export interface Prefix {
  key: string;
  characters: number;
}

export function prefixOf(wire: Wire, request: JsonObject): Prefix {
  const instructions = [
    wire.instructions && request[wire.instructions],
    historyOf(wire, request).filter(isInstruction),
  ];
  const text = toJson([request.model, request.tools ?? null, instructions]);
  return { key: digest(text), characters: text.length };
}

/** Lets the first request with some key go ahead of the others, so that it alone writes to the cache. */
export class Leads {
  #begun = new Map<string, Promise<void>>();

  /** Waits for each key's leader. Gives what to call once this request has had its first answer. */
  async waitFor(keys: readonly string[]): Promise<() => void> {
    const own: (() => void)[] = [];
    for (const key of keys) {
      const lead = this.#begun.get(key);
      if (lead) await lead;
      else this.#begun.set(key, new Promise((resolve) => own.push(resolve)));
    }
    return () => {
      for (const release of own) release();
    };
  }
}

/** A server that does not know the marks says so, and from then on gets none. */
export function markingFor(wire: Wire, send: Transport): Transport {
  let isKnown = true;
  return async (request, caching) => {
    const marked = caching && isKnown ? (wire.withCacheMarks?.(request, caching) ?? request) : request;
    const reply = await send(marked, caching);
    const isRefused =
      marked !== request &&
      reply.kind === "answered" &&
      /^4(00|03|22)$/.test(String(reply.status)) &&
      /cach/i.test(reply.text);
    isKnown &&= !isRefused;
    return isRefused ? send(request, caching) : reply;
  };
}
