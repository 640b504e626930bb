import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { TextDecoder } from "node:util";
import { InputError, messageOf } from "../../core/errors.js";
import { asList, type Json, nestsDeeperThan, parseJson, tryParseJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { checkJson } from "./data.js";
import { noteInputs } from "./inputs.js";
import { forgetPositions, locate } from "./locate.js";
import { displayPath } from "./names.js";
import { decoderFor, encodingError, readText } from "./text.js";

/** `line` is a function because a JSON file has to be parsed again to tell it. */
export type RecordVisitor = (record: Json, line: () => number) => void;

async function eachLine(file: string, visit: (text: string, line: number) => void): Promise<string> {
  noteInputs(() => [file]);
  const hash = createHash("sha256");
  let decoder: TextDecoder | undefined;
  let rest = "";
  let line = 0;
  const decode = (chunk?: Buffer): string => {
    try {
      return decoder?.decode(chunk, { stream: chunk !== undefined }) ?? "";
    } catch {
      throw encodingError(file, line + (String(chunk).split("\ufffd")[0] ?? "").split("\n").length);
    }
  };
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
    hash.update(chunk);
    decoder ??= decoderFor(chunk);
    const lines = (rest + decode(chunk)).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() ?? "";
    for (const text of lines) visit(text, ++line);
    if (rest.length > LIMITS.fileBytes)
      throw new InputError(
        `this line is over the limit of ${mebibytes(LIMITS.fileBytes)}.`,
        "Write one record per line.",
        `${displayPath(file)}:${line + 1}`,
      );
  }
  visit(rest + decode(), line + 1);
  return hash.digest("hex");
}

/** Reads a JSON Lines file as a stream, or a JSON file whole, and gives its SHA-256. With `skip`, it goes on after a bad line. */
export async function eachRecord(
  file: string,
  visit: RecordVisitor,
  skip?: (bad: InputError) => void,
): Promise<string> {
  let isOneDocument: boolean | undefined;
  const sha256 = await eachLine(file, (written, line) => {
    // Trimming also drops the byte-order marks that joining files leaves behind.
    const text = isOneDocument ? "" : written.trim();
    if (text === "") return;
    isOneDocument ??= /^(\[|\{$)/.test(text) || (/\.json$/i.test(file) && tryParseJson(text) === undefined);
    if (isOneDocument) return;
    let record: Json;
    try {
      record = parseJson(text);
      if (nestsDeeperThan(record, LIMITS.nesting)) throw new Error(`it is nested over ${LIMITS.nesting} levels deep`);
    } catch (error) {
      const reason = messageOf(error).replace(/, (\.\.\.)?".*/s, "");
      const bad = new InputError(
        `this line is not a JSON record: ${reason}.`,
        "Write one JSON object per line.",
        `${displayPath(file)}:${line}`,
      );
      if (!skip) throw bad;
      return skip(bad);
    }
    visit(record, () => line);
  });
  if (isOneDocument) {
    const text = readText(file);
    checkJson(file, text);
    forgetPositions(file);
    for (const [index, record] of asList(parseJson(text)).entries())
      visit(record, () => locate({ file, path: [index] }).line);
  }
  return sha256;
}

export async function firstRecord(file: string): Promise<Json | undefined> {
  const enough = new Error("The first record has been read.");
  let first: Json | undefined;
  await eachRecord(file, (record) => {
    first = record;
    throw enough;
  }).catch((error) => {
    if (error !== enough) throw error;
  });
  return first;
}
