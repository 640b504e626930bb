import { asObject, type Json, type JsonObject } from "../../core/json.js";
import type { RequestFields } from "../requests/read.js";

/** A store's record in the form that routecheck reads, with its other fields left in place. */
export interface Exported {
  record: JsonObject;
  /** Says why its calls are not known. */
  gap?: string;
  /** For each of its model turns. */
  requests?: (RequestFields | undefined)[];
  subAgentTurns?: number;
}

/** The case that a store's metadata names. */
export const caseIn = (metadata: Json | undefined): Json | undefined =>
  asObject(metadata)["routecheck.case"] ?? asObject(metadata).case ?? undefined;

const KEYS_OF_PAGES = ["data", "items", "runs", "events"];
const PAGING = /^(meta|(next_)?cursors?|total(_pages)?|page(_size)?)$/;

/** The rows of a record that is one row of a store, or a page of its API. An empty page has none. */
export function rowsIn(record: JsonObject, isRow: (row: JsonObject) => boolean): JsonObject[] | undefined {
  if (isRow(record)) return [record];
  // A run of the user's own may have a key of the same name.
  if (record.messages !== undefined || record.steps !== undefined || record.prompt !== undefined) return undefined;
  const page = KEYS_OF_PAGES.map((key) => record[key])
    .find(Array.isArray)
    ?.map(asObject);
  const isPage =
    page?.length !== 0 || Object.keys(record).every((key) => KEYS_OF_PAGES.includes(key) || PAGING.test(key));
  return isPage && page?.every(isRow) ? page : undefined;
}
