import type { JsonObject } from "../../core/json.js";
import { atifRunsIn } from "./atif.js";
import { exchangesIn } from "./exchanges.js";
import type { Exported } from "./export.js";
import { inspectRunsIn } from "./inspect.js";
import { liteLlmRequestsIn } from "./litellm.js";
import { miniSweRunsIn } from "./mini-swe-agent.js";
import type { GatewayRequest } from "./requests.js";
import { tau2RunsIn } from "./tau2.js";
import { vapiRunsIn } from "./vapi.js";

/** Undefined for a record that holds no single requests. */
export const requestsExportedIn = (record: JsonObject): GatewayRequest[] | undefined =>
  liteLlmRequestsIn(record) ?? exchangesIn(record);

/** Turns what another tool exported into records of messages. Undefined for any other record. */
export const runsExportedIn = (record: JsonObject): Exported[] | undefined =>
  inspectRunsIn(record) ?? atifRunsIn(record) ?? tau2RunsIn(record) ?? miniSweRunsIn(record) ?? vapiRunsIn(record);
