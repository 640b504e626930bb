import { asObject, type Json, type JsonObject } from "../../core/json.js";
import { eachRecord } from "../files/records.js";
import type { Place } from "../log.js";
import { exchangesIn } from "./exchanges.js";
import type { Exported } from "./export.js";
import { inspectRunsIn } from "./inspect.js";
import { liteLlmRequestsIn } from "./litellm.js";
import { type GatewayRequest, Requests } from "./requests.js";

const requestsIn = (record: JsonObject): GatewayRequest[] | undefined =>
  liteLlmRequestsIn(record) ?? exchangesIn(record);

/** Turns the records that another tool exported into records of messages. */
export class ExportReader {
  #requests = new Requests();
  #filesOfRequests = new Set<string>();

  constructor(private readonly visit: (run: Exported, place: Place) => void) {}

  /** Tells whether the record is such a tool's. A gateway's requests are held back until `finish`. */
  add(record: JsonObject, place: Place): boolean {
    const requests = requestsIn(record);
    const runs = requests ? [] : inspectRunsIn(record);
    if (requests?.length) this.#filesOfRequests.add(place.file);
    for (const request of requests ?? []) this.#requests.note(request);
    for (const run of runs ?? []) this.visit(run, place);
    return runs !== undefined;
  }

  /** Reads the files of requests again, which spares holding their conversations. */
  async finish(): Promise<void> {
    for (const file of this.#filesOfRequests) {
      const take = (written: Json, line: () => number): void => {
        const requests = requestsIn(asObject(written)) ?? [];
        for (const run of requests.flatMap((request) => this.#requests.take(request) ?? []))
          this.visit(run, { file, line });
      };
      // Bad lines were reported the first time.
      await eachRecord(file, take, { skip: () => {} });
    }
  }
}
