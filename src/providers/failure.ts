import { once } from "../core/collections.js";
import { asList, asObject, type JsonObject, toJson } from "../core/json.js";
import { MASK } from "../core/secrets.js";
import { type ModelCall, type Ungraded, type UngradedReason, ungraded } from "../core/trace.js";
import { VENDORS } from "../wire/index.js";
import { historyOf } from "../wire/request.js";
import { readTool } from "../wire/tools.js";
import type { Reply, Wire } from "../wire/types.js";
import type { ErrorMeaning } from "../wire/vendor.js";

export type Failure =
  /** `pushBack` is a provider's way of asking for fewer requests. */
  | { kind: "transient"; why: Ungraded; pushBack?: "rate-limit" | "overload"; waitMs?: number }
  /** `stopsAll` if no other request to this model can fare better. */
  | { kind: "final"; why: Ungraded; stopsAll?: boolean }
  | { kind: "bad-tool"; why: Ungraded; tool?: string }
  | { kind: "malformed-call"; call: ModelCall };

// A provider may quote a part of the key, which no list of secrets holds.
const KEY_LIKE = /\b(sk-|AIza)[\w*.-]{4,}/g;

// Servers that validate with Pydantic end their complaint with what they were sent.
const ECHO = /['"]input\\?['"]: |input_value=/;
// Gateways have many words for a spent budget. A budget of thinking tokens is something else.
const MONEY = /\b(budget|quota|credits?|balance|funds|(usage|spend\w*|monthly|billing) (limit|cap)s?)\b/i;
const USED_UP = /\b(exceed|reach|exhaust|insufficient|deplet|too low|out of|over\b)/i;
const OF_TOKENS = /token|thinking|reasoning/i;
const MISSING_FILE = /\b(file|image|document|attachment|item).{0,120}(not (be )?found|not exist|expired)|no such file/i;
const OVERLOADED = /overloaded/i;

export interface FailedRequest {
  wire: Wire;
  request: JsonObject;
  /** Where its key came from, in words. */
  keyName: string;
}

/** What an error says of its own. It may repeat the conversation, in which a customer can say "credit balance". */
function signsIn(said: string, { wire, request }: FailedRequest): (sign: RegExp | undefined) => boolean {
  const conversation = once(() => toJson(historyOf(wire, request)));
  return (sign) =>
    sign !== undefined && [...said.matchAll(new RegExp(sign, "gi"))].some(([words]) => !conversation().includes(words));
}

function rejectedTool(said: string, request: JsonObject): string | undefined {
  const names = asList(request.tools ?? []).map((tool) => readTool(tool).name);
  const index = (/function_?declarations\[(\d+)/i.exec(said) ?? /tools[.[](\d+)(?!\.member)/.exec(said))?.[1];
  if (index !== undefined) return names[Number(index)];
  const words = new Set(said.match(/[\w.-]*\w/g));
  return names.find((name) => words.has(name));
}

function classifyAnswer(reply: Reply & { kind: "answered" }, sent: FailedRequest): Failure {
  const { wire, request, keyName } = sent;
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

  const [said = ""] = error.said.split(ECHO);
  const shows = signsIn(said, sent);
  // Every vendor's signs count, because a gateway passes on the words of the vendor behind it.
  const means = (meaning: ErrorMeaning): boolean => VENDORS.some(({ errorSigns }) => shows(errorSigns[meaning]));

  const isSpent = [400, 403, 422].includes(status) && shows(MONEY) && shows(USED_UP) && !OF_TOKENS.test(said);
  if (status === 402 || isSpent || means("quota")) return { kind: "final", why: because("quota"), stopsAll: true };
  if (status === 401 || means("auth")) {
    // The message is left out, since it often holds part of the key.
    const why = ungraded("auth", `The provider refused ${keyName} (${reply.status}). Check the key and its rights.`);
    return { kind: "final", why, stopsAll: true };
  }
  if (status === 429) return { kind: "transient", why: because("outage"), pushBack: "rate-limit", waitMs };
  if (status < 300 || status >= 500 || status === 408 || status === 409) {
    const isOverload = status === 503 || status === 529 || shows(OVERLOADED);
    return { kind: "transient", why: because("outage"), pushBack: isOverload ? "overload" : undefined, waitMs };
  }
  if (status === 413 || means("too-long")) return { kind: "final", why: because("truncated") };
  if (means("filtered")) return { kind: "final", why: because("filtered") };
  if ((status === 403 || status === 404) && shows(MISSING_FILE)) return { kind: "final", why: because("rejected") };
  // It may be about this request alone, so others are still sent.
  if (status === 403) return { kind: "final", why: because("auth", `Check the rights of ${keyName}.`) };
  const lacksModel = status < 400 || means("no-such-model") || (status === 404 && shows(/\b(model|deployment)s?\b/));
  if (lacksModel || status === 404)
    return { kind: "final", why: because("rejected", "Check the model's name and baseUrl."), stopsAll: lacksModel };
  if (request.tools && means("bad-tool"))
    return { kind: "bad-tool", why: because("rejected"), tool: rejectedTool(said, request) };
  return { kind: "final", why: because("rejected") };
}

export const unreachable = (quote: string): Ungraded =>
  ungraded("outage", "The provider cannot be reached.", { quote });

/** Why a reply holds no model turn, and whether asking again can help. */
export function classify(reply: Reply, sent: FailedRequest): Failure {
  if (reply.kind === "answered") return classifyAnswer(reply, sent);
  if (reply.kind === "unreachable") return { kind: "transient", why: unreachable(reply.detail) };
  const why = ungraded("timeout", "The model did not answer in time. Raise --timeout if it is just slow.");
  return { kind: "transient", why };
}
