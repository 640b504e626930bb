import { DataError } from "../../../core/errors.js";
import { type Json, type JsonObject, objectsIn } from "../../../core/json.js";
import type { Message } from "../../../core/trace.js";
import { unknownTypeIn } from "../../../wire/common.js";
import { partsIn } from "../../../wire/parts.js";

/** A message, or a part of one. */
export type MessageRow = Message & {
  /** An assistant's row continues the one with the same id, or with `continues` the last one. */
  turnId?: string;
  continues?: boolean;
  isSubAgents?: boolean;
  /** The number of the item in which a model's turn starts. */
  item?: number;
};

/** One way in which a framework or a vendor writes a conversation down. */
export interface LogFormat {
  fits(item: JsonObject): boolean;
  read(item: JsonObject): MessageRow[];
  /** What an item tells of the requests from there on, such as their `model`, `system` prompt or `agent`. */
  requestIn?(item: JsonObject): JsonObject;
}

export const FORMATS_REMEDY = "The manual's page on recorded runs lists the formats that are read.";

/** A part that is not known may stand for a call, so it is never passed over. */
export function refusePart(name: string | undefined): void {
  if (name !== undefined)
    throw new DataError(`a "${name}" part is in no format that routecheck reads.`, FORMATS_REMEDY);
}

export function knownParts(written: Json | undefined, known: RegExp, typeKey?: string): JsonObject[] {
  const parts = objectsIn(written);
  refusePart(unknownTypeIn(parts, known, typeKey));
  return parts;
}

/** Text beside results is a framework's note to the model, not a new user turn. */
export const resultsOrPrompt = (results: MessageRow[], text: string, content: Json): MessageRow[] =>
  results.length > 0 ? results : [{ role: "user", text, parts: partsIn(content) }];
