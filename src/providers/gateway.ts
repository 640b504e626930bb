// A gateway may answer equal requests from its cache. One answer would then count as every trial.
import { asObject, asText, digest, type JsonObject } from "../core/json.js";
import { NoGrade } from "../core/trace.js";
import type { Reply, Transport } from "../wire/types.js";

/** HTTP's own way to ask for a new answer, and those of Cloudflare, Portkey, OpenRouter and Helicone. */
export const SKIP_CACHE = {
  "cache-control": "no-cache",
  "cf-aig-skip-cache": "true",
  "x-portkey-cache-force-refresh": "true",
  "x-openrouter-cache": "false",
  "helicone-cache-enabled": "false",
};

// LiteLLM is asked in the body, where any other server would refuse the key.
const SKIP_LITELLM = { cache: { "no-cache": true } };

/** Knows an answer that comes again, id and all, for the same request. */
class Repeats {
  #byId = new Map<string, string>();
  #idsAreUnique = true;

  holds(request: JsonObject, reply: Reply & { kind: "answered" }): boolean {
    const { id, responseId } = asObject(reply.body);
    const key = asText(id ?? responseId);
    if (key === undefined || !this.#idsAreUnique) return false;
    const seen = digest([request, reply.text]);
    const earlier = this.#byId.get(key);
    this.#byId.set(key, seen);
    // Some servers give every answer the same id, or one of a few.
    if (earlier !== undefined && earlier !== seen) this.#idsAreUnique = false;
    return earlier === seen && this.#byId.size > 1;
  }
}

/** Gives only answers that the model wrote for this request. */
export function pastCaches(send: Transport): Transport {
  const repeats = new Repeats();
  let isLiteLlm = false;
  const sendOnce = async (request: JsonObject): Promise<Reply | undefined> => {
    const reply = await send(isLiteLlm ? { ...request, ...SKIP_LITELLM } : request);
    if (reply.kind !== "answered" || reply.status >= 300) return reply;
    const headers = [...(reply.headers ?? [])];
    isLiteLlm ||= headers.some(([name]) => name.startsWith("x-litellm-"));
    const isMarked = headers.some(
      ([name, value]) => /cache(-status)?$/.test(name) && /^(semantic )?hit\b/i.test(value),
    );
    return repeats.holds(request, reply) || isMarked ? undefined : reply;
  };
  return async (request) => {
    const reply = (await sendOnce(request)) ?? (await sendOnce(request));
    if (reply) return reply;
    throw new NoGrade(
      "outage",
      "A gateway answers from its cache, so the model was not asked. Switch its cache off, or give the header that skips it under agent.headers.",
    );
  };
}
