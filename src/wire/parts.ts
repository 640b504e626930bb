// The pictures, sounds and files of a message. A log may hold them in any vendor's or framework's form, and each API
// takes only its own.
import { asObject, asText, isObject, type Json, type JsonObject, objectsIn, omit } from "../core/json.js";
import type { ToolMessage } from "../core/trace.js";
import { textOfContent } from "./common.js";

export interface Attachment {
  kind: "image" | "audio" | "video" | "file";
  mediaType: string;
  /** In base64. */
  data?: string;
  url?: string;
  /** Of a file that a provider keeps. */
  id?: string;
  name?: string;
  /** How closely OpenAI's models look at a picture. */
  detail?: string;
}

/** How one API writes the parts of a message. */
export interface PartWriter {
  /** Such a part goes as it is, since it may hold settings that only this API knows. */
  isOwn?(part: JsonObject): boolean;
  text(text: string): JsonObject;
  /** Undefined if the API has no form for it. */
  attachment(attachment: Attachment, index: number): JsonObject | undefined;
}

const MEDIA_TYPES: Record<string, string> = {
  png: "image/png",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  mp3: "audio/mpeg",
  wav: "audio/wav",
  mp4: "video/mp4",
  pdf: "application/pdf",
  txt: "text/plain",
  md: "text/markdown",
  doc: "application/msword",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xls: "application/vnd.ms-excel",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv",
  html: "text/html",
};
const USUAL_TYPE = { image: "image/jpeg", audio: "audio/mpeg", video: "video/mp4", file: "application/pdf" };

/** The short name of its format, such as `png`. */
export const formatOf = ({ mediaType }: Attachment): string =>
  Object.keys(MEDIA_TYPES).find((format) => MEDIA_TYPES[format] === mediaType) ?? mediaType.replace(/^.*\/(x-)?/, "");

/** Its address, or its bytes as one. */
export const urlOf = ({ url, data, mediaType }: Attachment): string | undefined =>
  data === undefined ? url : `data:${mediaType};base64,${data}`;

// The forms differ mostly in what they call the same few things, and in how deep they wrap them.
const LABEL = /^(input_)?(image|audio|video|file|document|blob|uri|binary|media)([-_](url|data))?$/;
const HOLDER = /^((input_)?(image|audio|video|file|document)(_url)?|(inline|file)_?data)$/i;
const WRAPPER = new RegExp(`${HOLDER.source}|^(source|bytes|data|s3location)$`, "i");
const FIELDS = {
  content: /^(data|bytes|base64|content|file_data|(input_)?(image|audio|video|document|file)|(\w+_?)?ur[li])$/i,
  mediaType: /^(mime|media)_?type$/i,
  id: /^file_?id$/i,
  name: /^(file_?name|display_?name|name|title)$/i,
};
const ADDRESS = /^[a-z][\w+.-]*:\/\//i;
const DATA_URL = /^data:([^;,]*)[^,]*;base64,/;

const fieldsOf = (part: JsonObject): [string, Json | undefined][] =>
  Object.entries(part).flatMap(([key, value]) =>
    isObject(value) && WRAPPER.test(key) ? fieldsOf(value) : [[key, value]],
  );

function labelOf(part: JsonObject): string | undefined {
  const named = asText(part.type ?? part.kind);
  if (named !== undefined) return LABEL.test(named) ? named : undefined;
  return Object.keys(part).find((key) => HOLDER.test(key) && isObject(part[key]));
}

function sourceOf(content: string, isPlainText: boolean): Pick<Attachment, "data" | "url"> & { mediaType?: string } {
  if (isPlainText) return { data: Buffer.from(content).toString("base64") };
  if (ADDRESS.test(content)) return { url: content };
  const [head = "", mediaType] = DATA_URL.exec(content) ?? [];
  // Google's and Pydantic's Python libraries write the URL-safe alphabet.
  return { data: content.slice(head.length).replaceAll("-", "+").replaceAll("_", "/"), mediaType };
}

const kindIn = (name: Json | undefined): Attachment["kind"] | undefined =>
  (["image", "audio", "video"] as const).find((kind) => String(name).includes(kind));

/** Undefined for text, and for a part that does not say where its content is. */
export function readAttachment(part: JsonObject): Attachment | undefined {
  const label = labelOf(part);
  if (!label) return undefined;
  const fields = fieldsOf(part);
  const field = (name: RegExp): string | undefined =>
    fields.flatMap(([key, value]) => (name.test(key) && asText(value)) || [])[0];
  const content = field(FIELDS.content);
  const name = field(FIELDS.name);
  const id = field(FIELDS.id) ?? (part.source_type === "id" ? asText(part.id) : undefined);
  if (content === undefined && id === undefined) return undefined;

  const isPlainText = asObject(part.source).type === "text";
  const source = content === undefined ? {} : sourceOf(content, isPlainText);
  const format = field(/^format$/) ?? /\.(\w+)(\?|$)/.exec(name ?? source.url ?? "")?.[1]?.toLowerCase();
  const stated = source.mediaType || field(FIELDS.mediaType) || MEDIA_TYPES[format ?? ""];
  const kind = kindIn(stated) ?? kindIn(label) ?? kindIn(part.modality) ?? "file";
  const mediaType = stated && !stated.endsWith("*") ? stated : USUAL_TYPE[kind];
  return { ...source, kind, mediaType, id, name, detail: field(/^detail$/) };
}

/** The words of a part that is text. */
function textOfPart({ type, text, content, thought }: JsonObject): string | undefined {
  if (thought || /thinking|reasoning/.test(String(type))) return undefined;
  return asText(text) ?? (type === "text" ? asText(content) : undefined);
}

/** What a message says, without its reasoning. */
export const wordsIn = (content: Json | undefined): string =>
  Array.isArray(content) ? objectsIn(content).map(textOfPart).join("") : textOfContent(content);

/** A logged message's `parts`, which it needs only if it holds more than text. */
export function partsIn(content: Json | undefined): JsonObject[] | undefined {
  const listed = Array.isArray(content) ? content : [];
  if (!objectsIn(listed).some(readAttachment)) return undefined;
  return objectsIn(listed.map((part) => (typeof part === "string" ? { type: "text", text: part } : part))).filter(
    (part) => textOfPart(part) !== undefined || readAttachment(part),
  );
}

/** A call's result. `content` is what it was written as, where that may hold pictures or files. */
export function readResult(text: string, { id, tool, content, failed }: JsonObject): ToolMessage {
  return {
    role: "tool",
    id: asText(id),
    tool: asText(tool),
    text,
    parts: partsIn(content),
    failed: Boolean(failed) || undefined,
  };
}

export const attachmentsIn = (parts: Json[] | undefined): JsonObject[] => objectsIn(parts).filter(readAttachment);

/** A part that the API has no form for goes as it is, so that the provider refuses it and nothing is lost in silence. */
export function writeParts(parts: Json[], writer: PartWriter): JsonObject[] {
  return objectsIn(parts).flatMap((part, index): JsonObject[] => {
    const text = textOfPart(part);
    if (text !== undefined) return text.trim() ? [writer.text(text)] : [];
    const attachment = writer.isOwn?.(part) ? undefined : readAttachment(part);
    // A logged mark would pay for a cache that this run may never read.
    return [(attachment && writer.attachment(attachment, index)) ?? omit(part, ["cache_control"])];
  });
}

/** For an API that takes plain text in place of a list of parts. */
export const contentOf = ({ parts, text }: { parts?: Json[]; text: string }, writer: PartWriter): Json =>
  parts ? writeParts(parts, writer) : text;
