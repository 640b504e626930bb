// LiteLLM's logs, with one row for each request: what its callbacks write, and the proxy's spend logs.
import { asObject, digest, isObject, type Json, type JsonObject, omit, parsed, toJson } from "../../core/json.js";
import { itemsSent } from "../requests/payloads.js";
import { caseIn, rowsIn } from "./export.js";
import type { GatewayRequest } from "./requests.js";

const NO_CONVERSATION = /embedding|image|speech|transcription|moderation|rerank|mcp/;
const WITHHELD = /redacted-by-litellm|litellm_truncated/;

const isRow = ({ call_type, startTime }: JsonObject): boolean =>
  typeof call_type === "string" && startTime !== undefined;
const isEmpty = (value: Json | undefined): boolean => !value || (isObject(value) && Object.keys(value).length === 0);

function gapIn(items: readonly Json[], response: Json): string | undefined {
  if (items.length === 0 || isEmpty(response))
    return "LiteLLM kept no messages of this request. Set store_prompts_in_spend_logs.";
  const said = toJson([items.filter((item) => asObject(item).role !== "system"), response]);
  return WITHHELD.test(said) ? "LiteLLM redacted or shortened the messages of this request." : undefined;
}

function requestOf(row: JsonObject): GatewayRequest {
  const body = asObject(parsed(row.proxy_server_request ?? row.model_parameters));
  const metadata = asObject(parsed(row.metadata));
  const named = [metadata.requester_metadata, metadata.spend_logs_metadata, metadata].map(caseIn);
  const record = {
    ...omit(row, ["messages", "proxy_server_request"]),
    metadata,
    case: row.case ?? named.find((id) => id !== undefined),
  };
  const logged = parsed(row.messages);
  // The spend logs leave `messages` empty, and keep the request's body.
  const items = itemsSent(isEmpty(logged) ? body : logged);
  const id = digest([row.request_id ?? row.id, row.startTime, items]);
  const response = parsed(row.response) ?? null;
  // A run can be graded without its whole prompt and tools, but its requests cannot be sent again.
  const isCut = WITHHELD.test(toJson([items, body.system, body.instructions, body.tools]));
  const model = isCut ? undefined : (body.model ?? row.model);
  return { id, record, items, response, body: { ...body, model }, gap: gapIn(items, response) };
}

/** Undefined for a record that is not LiteLLM's. A request that failed holds no turn of the model. */
export function liteLlmRequestsIn(record: JsonObject): GatewayRequest[] | undefined {
  return rowsIn(record, isRow)
    ?.filter(({ status, call_type }) => status !== "failure" && !NO_CONVERSATION.test(String(call_type)))
    .map(requestOf);
}
