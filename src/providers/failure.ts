import { asList, asObject, type JsonObject } from "../core/json.js";
import { MASK } from "../core/secrets.js";
import { type ModelCall, type Ungraded, type UngradedReason, ungraded } from "../core/trace.js";
import { VENDORS } from "../wire/index.js";
import { readTool } from "../wire/tools.js";
import type { ProviderError, Reply, Wire } from "../wire/types.js";
import type { ErrorMeaning } from "../wire/vendor.js";

export type Failure =
  | { kind: "transient"; why: Ungraded; isRateLimit?: boolean; waitMs?: number }
  /** `stopsAll` if no other request to this model can fare better. */
  | { kind: "final"; why: Ungraded; stopsAll?: boolean }
  | { kind: "bad-tool"; why: Ungraded; tool?: string }
  | { kind: "malformed-call"; call: ModelCall };

// A provider may quote a part of the key, which no list of secrets holds.
const KEY_LIKE = /\b(sk-|AIza)[\w*.-]{4,}/g;

/** Every vendor's signs count, because a gateway passes on the words of the vendor behind it. */
const means = (meaning: ErrorMeaning, { said }: ProviderError): boolean =>
  VENDORS.some((vendor) => vendor.errorSigns[meaning]?.test(said));

function rejectedTool({ said }: ProviderError, request: JsonObject): string | undefined {
  const names = asList(request.tools ?? []).map((tool) => readTool(tool).name);
  const index = (/function_?declarations\[(\d+)/i.exec(said) ?? /tools[.[](\d+)(?!\.member)/.exec(said))?.[1];
  if (index !== undefined) return names[Number(index)];
  const words = new Set(said.match(/[\w.-]*\w/g));
  return names.find((name) => words.has(name));
}

function classifyAnswer(reply: Reply & { kind: "answered" }, wire: Wire, request: JsonObject): Failure {
  // Google's compatible endpoint puts its error in a list.
  const body = asObject(asList(reply.body)[0]);
  const error = wire.readError(body, reply.text);
  if (error.malformedCall) return { kind: "malformed-call", call: error.malformedCall };

  const status = reply.status === 200 ? (error.status ?? 200) : reply.status;
  const isEmpty = reply.status === 200 && !body.error;
  const detail = `The provider answered ${reply.status}${isEmpty ? " with no model turn" : ""}.`;
  const quote = /^\s*</.test(error.message) ? "an HTML page" : error.message.replace(KEY_LIKE, MASK);
  const because = (reason: UngradedReason, remedy?: string): Ungraded => ungraded(reason, detail, { quote, remedy });
  const waitMs = reply.retryAfterMs ?? error.waitMs;

  if (status === 402 || means("quota", error)) return { kind: "final", why: because("quota"), stopsAll: true };
  if (status === 401 || means("auth", error)) {
    // The message is left out, since it often holds part of the key.
    const why = ungraded("auth", `The provider refused the key (${reply.status}). Check the key and its rights.`);
    return { kind: "final", why, stopsAll: true };
  }
  if (status === 429) return { kind: "transient", why: because("outage"), isRateLimit: true, waitMs };
  if (status < 300 || status >= 500 || status === 408 || status === 409)
    return { kind: "transient", why: because("outage"), waitMs };
  if (status === 413 || means("too-long", error)) return { kind: "final", why: because("truncated") };
  if (means("filtered", error)) return { kind: "final", why: because("filtered") };
  // It may be about this request alone, so others are still sent.
  if (status === 403) return { kind: "final", why: because("auth", "Check the key's rights.") };
  if (status === 404 || status < 400 || means("no-such-model", error))
    return { kind: "final", why: because("rejected", "Check the model's name and baseUrl."), stopsAll: true };
  if (means("bad-tool", error))
    return { kind: "bad-tool", why: because("rejected"), tool: rejectedTool(error, request) };
  return { kind: "final", why: because("rejected") };
}

export const unreachable = (quote: string): Ungraded =>
  ungraded("outage", "The provider cannot be reached.", { quote });

/** Why a reply holds no model turn, and whether asking again can help. */
export function classify(reply: Reply, wire: Wire, request: JsonObject): Failure {
  if (reply.kind === "answered") return classifyAnswer(reply, wire, request);
  if (reply.kind === "unreachable") return { kind: "transient", why: unreachable(reply.detail) };
  const why = ungraded("timeout", "The model did not answer in time. Raise --timeout if it is just slow.");
  return { kind: "transient", why };
}
