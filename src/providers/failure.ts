import {
  asNumber,
  asObject,
  asText,
  isObject,
  type JsonObject,
  objectsIn,
  toJson,
  tryParseJson,
} from "../core/json.js";
import { clip } from "../core/text.js";
import type { ModelCall, UngradedReason } from "../core/trace.js";
import type { Reply } from "./transport.js";

export type Failure =
  | { kind: "transient"; reason: UngradedReason; detail: string; limited?: boolean; waitMs?: number }
  /** `stopsAll` if no other request to this model can fare better. */
  | { kind: "final"; reason: UngradedReason; detail: string; stopsAll?: boolean }
  | { kind: "bad-tool"; tool?: string; detail: string }
  | { kind: "malformed-call"; call: ModelCall };

function rejectedTool(message: string, request: JsonObject): string | undefined {
  const names = objectsIn(request.tools).map(
    (tool) => asText(asObject(tool.function ?? tool.custom).name ?? tool.name ?? tool.type) ?? "",
  );
  const index = /tools[.[](\d+)/.exec(message)?.[1];
  const words = new Set(message.match(/[\w.-]*\w/g));
  return index === undefined ? names.find((name) => words.has(name)) : names[Number(index)];
}

function malformedCall(error: JsonObject, message: string): ModelCall {
  const generated = asText(error.failed_generation) ?? message;
  const named =
    asText(asObject(tryParseJson(generated)).name) ?? /(?:<function=|"name":\s*")([\w.-]+)/.exec(generated)?.[1];
  return { id: "call_0", tool: named ?? "", malformed: generated };
}

/** Why a reply holds no model turn, and whether asking again can help. */
export function classify(reply: Reply, request: JsonObject): Failure {
  if (reply.kind === "timeout")
    return {
      kind: "transient",
      reason: "timeout",
      detail: "The model did not answer in time. Raise --timeout if it is just slow.",
    };
  if (reply.kind === "unreachable")
    return { kind: "transient", reason: "outage", detail: `The provider cannot be reached: ${reply.detail}` };

  const body = asObject(reply.body);
  const error = isObject(body.error) ? body.error : body;
  const message = asText(error.message) ?? asText(body.error) ?? reply.text;
  const said = `${message} ${toJson([error.code ?? null, error.type ?? null, error.param ?? null])}`;
  // Some gateways put the real status inside a 200.
  const status = reply.status === 200 ? (asNumber(error.code) ?? asNumber(error.status) ?? 200) : reply.status;
  const quoted = /^(\d+ )?\s*</.test(message) ? "an HTML page" : clip(message.replace(/\s+/g, " "), 300);
  const detail = `The provider answered ${reply.status}${reply.status === 200 && !body.error ? " with no model turn" : ""}: ${quoted}`;

  if (error.code === "tool_use_failed") return { kind: "malformed-call", call: malformedCall(error, message) };
  if (status === 402 || /insufficient_quota|credit balance|billing_(hard_limit|error|not_active)/i.test(said))
    return { kind: "final", reason: "quota", detail, stopsAll: true };
  if (status === 401 || status === 403 || /invalid_api_key|authentication_error/.test(said))
    return {
      kind: "final",
      reason: "auth",
      detail: `The provider refused the key (${reply.status}). Check the key and its rights.`,
      stopsAll: true,
    };
  if (status === 429) return { kind: "transient", reason: "outage", detail, limited: true, waitMs: reply.retryAfterMs };
  if (status < 300 || status >= 500 || status === 408 || status === 409)
    return { kind: "transient", reason: "outage", detail, waitMs: reply.retryAfterMs };
  if (status === 413 || /context.(length|window|size)|prompt is too long/i.test(said))
    return { kind: "final", reason: "truncated", detail };
  if (/content.(filter|policy|management)/i.test(said)) return { kind: "final", reason: "filtered", detail };
  if (status === 404 || status < 400 || /model_(not_found|decommissioned)/.test(said))
    return {
      kind: "final",
      reason: "rejected",
      detail: `${detail} Check the model's name and baseUrl.`,
      stopsAll: true,
    };
  if (/tools[.[]\d|schema|'tools'|"tools"|invalid_function|function.name/i.test(said))
    return { kind: "bad-tool", tool: rejectedTool(said, request), detail };
  return { kind: "final", reason: "rejected", detail };
}
