// LiteLLM's logs, with one row for each request: what its callbacks write, and the proxy's spend logs.
import { DataError } from "../../core/errors.js";
import { asObject, asText, isObject, type Json, type JsonObject, omit, parsed, toJson } from "../../core/json.js";
import { itemsAnswered, itemsSent } from "../requests/payloads.js";
import { requestFieldsIn } from "../requests/read.js";
import { caseIn, rowsIn } from "./export.js";
import type { GatewayRequest } from "./requests.js";

const NO_CONVERSATION = /embedding|image|speech|transcription|moderation|rerank|mcp/;
const WITHHELD = /redacted-by-litellm|litellm_truncated/;

const isRow = ({ call_type, startTime }: JsonObject): boolean =>
  typeof call_type === "string" && startTime !== undefined;
const isEmpty = (value: Json | undefined): boolean => !value || (isObject(value) && Object.keys(value).length === 0);

function messagesOf(row: JsonObject, body: JsonObject): Json[] {
  const logged = parsed(row.messages);
  const response = parsed(row.response);
  // The spend logs leave `messages` empty, and keep the request's body.
  const sent = itemsSent(isEmpty(logged) ? body : logged);
  if (sent.length === 0 || !response || isEmpty(response))
    throw new DataError("LiteLLM kept no messages of this request. Set store_prompts_in_spend_logs.", "");
  if (body.previous_response_id)
    throw new DataError(
      "This request goes on from a response that the provider keeps, so its conversation is not logged.",
      "",
    );
  const messages = [...sent, ...itemsAnswered(response)];
  if (WITHHELD.test(toJson(messages.filter((message) => asObject(message).role !== "system"))))
    throw new DataError("LiteLLM redacted or shortened the messages of this request.", "");
  return messages;
}

function requestOf(row: JsonObject): GatewayRequest {
  const body = asObject(parsed(row.proxy_server_request ?? row.model_parameters));
  const metadata = asObject(parsed(row.metadata));
  const named = [metadata.requester_metadata, metadata.spend_logs_metadata, metadata].map(caseIn);
  const record = { ...omit(row, ["messages"]), metadata, case: row.case ?? named.find((id) => id !== undefined) };
  const id = toJson([asText(row.request_id ?? row.id) ?? null, row.startTime]);
  const fields = requestFieldsIn({ model: row.model, ...body });
  try {
    return { id, fields, record: { ...record, messages: messagesOf(row, body) } };
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    return { id, fields, record, gap: error.problem };
  }
}

/** Undefined for a record that is not LiteLLM's. A request that failed holds no turn of the model. */
export function liteLlmRequestsIn(record: JsonObject): GatewayRequest[] | undefined {
  return rowsIn(record, isRow)
    ?.filter(({ status, call_type }) => status !== "failure" && !NO_CONVERSATION.test(String(call_type)))
    .map(requestOf);
}
