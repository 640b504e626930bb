import { asObject, isObject, type Json } from "../../core/json.js";
import type { Reading } from "../files/lines.js";
import { eachRecord } from "../files/records.js";
import { inspectRunsIn } from "./inspect.js";
import { liteLlmRequestsIn } from "./litellm.js";
import { Requests } from "./requests.js";

/** `gap` says why the record's calls are not known. */
export type ExportVisitor = (record: Json, line: () => number, gap?: string) => void;

/** Reads files of records, and turns those that another tool exported into records of messages. */
export class ExportReader {
  #requests = new Requests();
  #withRequests = new Map<string, ExportVisitor>();

  /** A gateway's requests are held back until `finish`. */
  read(file: string, visit: ExportVisitor, reading?: Reading): Promise<void> {
    const take = (written: Json, line: () => number): void => {
      const requests = isObject(written) ? liteLlmRequestsIn(written) : undefined;
      const runs = inspectRunsIn(asObject(written));
      if (requests?.length) this.#withRequests.set(file, visit);
      if (requests) for (const request of requests) this.#requests.note(request);
      else if (runs) for (const { record, gap } of runs) visit(record, line, gap);
      else visit(written, line);
    };
    return eachRecord(file, take, reading);
  }

  /** Reads the files of requests again, which spares holding their conversations. */
  async finish(): Promise<void> {
    for (const [file, visit] of this.#withRequests) {
      const take = (written: Json, line: () => number): void => {
        for (const request of liteLlmRequestsIn(asObject(written)) ?? [])
          if (this.#requests.take(request)) visit(request.record, line, request.gap);
      };
      // Bad lines were reported the first time.
      await eachRecord(file, take, { skip: () => {} });
    }
  }
}
