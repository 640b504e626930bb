import { buffer } from "node:stream/consumers";
import type { Entry } from "yauzl";
import { InputError, messageOf } from "../../core/errors.js";
import { type Json, nestsDeeperThan, parseJson } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { noteInputs } from "../../system/files/inputs.js";
import { displayPath } from "../../system/files/names.js";
import { type LineOptions, refuse, startsWith } from "./lines.js";

const ZSTANDARD = 93;
const ZIP = Buffer.from("PK\x03\x04");

export const isInspectLog = (file: string): boolean => startsWith(file, ZIP);

async function* entriesIn(file: string): AsyncGenerator<Buffer> {
  const [{ default: yauzl }, { decompress }] = await Promise.all([import("yauzl"), import("fzstd")]);
  const zip = await yauzl.openPromise(file, { autoClose: false });
  try {
    // A sample that was run again is appended under the same name.
    const latest = new Map<string, Entry>();
    for await (const entry of zip.eachEntry())
      if (/^samples\/.*\.json$/.test(entry.fileName)) latest.set(entry.fileName, entry);
    if (latest.size === 0) throw new Error("it is a zip file with none of Inspect's samples");
    for (const entry of latest.values()) {
      if (entry.uncompressedSize > LIMITS.fileBytes) throw new Error("one of its samples is too large");
      const isZstandard = entry.compressionMethod === ZSTANDARD;
      const bytes = await buffer(await zip.openReadStreamPromise(entry, isZstandard ? { decodeFileData: false } : {}));
      yield isZstandard ? Buffer.from(decompress(bytes, new Uint8Array(entry.uncompressedSize))) : bytes;
    }
  } finally {
    zip.close();
  }
}

export async function* samplesIn(file: string, { skip = refuse, hash }: LineOptions): AsyncGenerator<Json> {
  noteInputs(() => [file]);
  try {
    for await (const bytes of entriesIn(file)) {
      hash?.update(bytes);
      const sample = parseInspectJson(bytes.toString());
      if (nestsDeeperThan(sample, LIMITS.nesting)) throw new Error(`it is nested over ${LIMITS.nesting} levels deep`);
      yield sample;
    }
  } catch (error) {
    const remedy = "Fetch it again, or run inspect log convert FILE --to json --output-dir DIR.";
    skip(new InputError(`cannot be read: ${messageOf(error)}.`, remedy, displayPath(file)));
  }
}

/** Python writes a score that is no number as a bare NaN. */
function parseInspectJson(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return parseJson(
      text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g, (found) => (found[0] === '"' ? found : "null")),
    );
  }
}
