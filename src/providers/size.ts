import { remembered, sum } from "../core/collections.js";
import type { Json, JsonObject } from "../core/json.js";
import { isObject } from "../core/json.js";
import { type Attachment, readAttachment } from "../wire/parts.js";

export const BYTES_PER_TOKEN = 4;
// Providers scale a picture down, so its bytes say little. A page or a short sound takes about as much.
const PICTURE_TOKENS = 1600;
const BYTES_PER_MEDIA_TOKEN = { file: 50, audio: 500, video: 500 };

function tokensIn({ kind, mediaType, data = "" }: Attachment): number {
  const bytes = 0.75 * data.length;
  if (kind === "image") return PICTURE_TOKENS;
  if (data && mediaType.startsWith("text/")) return bytes / BYTES_PER_TOKEN;
  return Math.max(PICTURE_TOKENS, bytes / BYTES_PER_MEDIA_TOKEN[kind]);
}

/** About its bytes as JSON. A picture, a sound or a file counts as the text that would cost as much. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value) + '""'.length;
  if (Array.isArray(value)) return sum(value.map(sizeOf)) + value.length;
  if (!isObject(value)) return String(value).length;
  const attachment = readAttachment(value);
  if (attachment) return Math.ceil(BYTES_PER_TOKEN * tokensIn(attachment));
  return sum(Object.entries(value).map(([key, item]) => (item === undefined ? 0 : `"${key}":,`.length + sizeOf(item))));
}

// Requests share their list of tools, which is most of a short one.
const sizeOfTools = remembered((tools: Json[]) => sizeOf(tools));

export const sizeOfRequest = ({ tools, ...rest }: JsonObject): number =>
  sizeOf(rest) + (Array.isArray(tools) ? sizeOfTools(tools) : 0);
