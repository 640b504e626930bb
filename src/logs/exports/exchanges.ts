// The plain form of a model call: the body of its request and that of its answer, as any vendor has them.

import { DataError } from "../../core/errors.js";
import { asObject, digest, isObject, type JsonObject, omit } from "../../core/json.js";
import { fieldsSent, itemsAnswered, itemsSent } from "../requests/payloads.js";
import { requestFieldsIn } from "../requests/read.js";
import type { GatewayRequest } from "./requests.js";

/** Undefined for any other record. A request that failed holds no turn of the model. */
export function exchangesIn(row: JsonObject): GatewayRequest[] | undefined {
  const { request, response } = row;
  if (!isObject(request) || !isObject(response) || row.messages !== undefined) return undefined;
  const sent = itemsSent(request);
  if (sent.length === 0) return undefined;
  if (asObject(response).error) return [];
  const record = omit(row, ["request", "response"]);
  const known = { id: digest(response), fields: requestFieldsIn({ ...record, ...fieldsSent(request) }) };
  try {
    return [{ ...known, record: { ...record, messages: [...sent, ...itemsAnswered(response)] } }];
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    return [{ ...known, record, gap: error.problem }];
  }
}
