// Inspect's .eval file, which is a zip with one JSON file for each sample.
import type { Hash } from "node:crypto";
import { InputError, messageOf } from "../../core/errors.js";
import { type Json, nestsDeeperThan, parseJson } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { noteInputs } from "./inputs.js";
import { displayPath } from "./names.js";
import { NoZstandard, unzipped } from "./zip.js";

const CONVERT = "inspect log convert FILE --to json --output-dir DIR";

export const isInspectLog = (file: string): boolean => /\.eval$/i.test(file);

export function* samplesIn(file: string, hash?: Hash): Generator<Json> {
  noteInputs(() => [file]);
  try {
    for (const bytes of unzipped(file, /^samples\/.*\.json$/)) {
      hash?.update(bytes);
      const sample = parseInspectJson(bytes.toString());
      if (nestsDeeperThan(sample, LIMITS.nesting)) throw new Error(`it is nested over ${LIMITS.nesting} levels deep`);
      yield sample;
    }
  } catch (error) {
    if (!(error instanceof NoZstandard))
      throw new InputError(
        `cannot be read: ${messageOf(error)}.`,
        `Fetch it again, or run ${CONVERT}.`,
        displayPath(file),
      );
    throw new InputError(
      `this log is compressed with Zstandard, which Node ${process.versions.node} cannot read.`,
      `Use Node 22.15 or later, or run ${CONVERT}.`,
      displayPath(file),
    );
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
