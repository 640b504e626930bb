// The plain form of a model call: the body of its request and that of its answer, as any vendor has them.
import { asObject, asText, digest, isObject, type JsonObject, omit } from "../../core/json.js";
import { fieldsSent, itemsSent } from "../requests/payloads.js";
import { providerOfExchange } from "../requests/provider.js";
import type { GatewayRequest } from "./requests.js";

/** Undefined for any other record. A request that failed holds no turn of the model. */
export function exchangesIn(row: JsonObject): GatewayRequest[] | undefined {
  const { request, response } = row;
  if (!isObject(request) || response === undefined || row.messages !== undefined) return undefined;
  const items = itemsSent(request);
  if (items.length === 0 && !request.previous_response_id) return undefined;
  const { error, model, modelVersion } = asObject(response);
  if (error || response === null) return [];
  const format = providerOfExchange(request, asObject(response));
  const named = request.modelId ?? row.model ?? model ?? modelVersion;
  return [
    {
      id: digest([request, response]),
      record: omit(row, ["request", "response"]),
      body: { agent: row.agent, model: asText(named), ...fieldsSent(request) },
      provider: format === "gemini" && row.provider === "vertex" ? row.provider : format,
      items,
      response,
    },
  ];
}
