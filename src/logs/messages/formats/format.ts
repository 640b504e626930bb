import { DataError } from "../../../core/errors.js";
import { asText, type Json, type JsonObject, toJson } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { partsIn } from "../../../wire/parts.js";

/** A message, or a part of one. An assistant's row may continue the last one, or the one with the same `turn`. */
export type Row = Message & { turn?: string; continues?: boolean };

/** One way in which a framework or a vendor writes a conversation down. */
export interface LogFormat {
  fits(item: JsonObject): boolean;
  read(item: JsonObject): Row[];
}

export const FORMATS_REMEDY = "The manual's page on recorded runs lists the formats that are read.";

/** A part that is not known may stand for a call, so it is never passed over. */
export function refusePart(name: Json | undefined): never {
  throw new DataError(`a "${String(name)}" part is in no format that routecheck reads.`, FORMATS_REMEDY);
}

/** A result or a reply as text. */
export const asWritten = (value: Json | undefined): string => asText(value) ?? (value == null ? "" : toJson(value));

/** Text beside results is a framework's note to the model, not a new user turn. */
export const resultsOrPrompt = (results: Row[], text: string, content: Json): Row[] =>
  results.length > 0 ? results : [{ role: "user", text, parts: partsIn(content) }];
