import type { Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import type { TextDecoder } from "node:util";
import { createGunzip } from "node:zlib";
import { InputError, messageOf } from "../../core/errors.js";
import { asList, type Json, nestsDeeperThan, parseJson, tryParseJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { checkJson } from "./data.js";
import { noteInputs } from "./inputs.js";
import { isInspectLog, samplesIn } from "./inspect-log.js";
import { forgetPositions, locate } from "./locate.js";
import { displayPath } from "./names.js";
import { decoderFor, encodingError, readText } from "./text.js";

/** `line` is a function because a JSON file has to be parsed again to tell it. */
export type RecordVisitor = (record: Json, line: () => number) => void;

async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  const stream = createReadStream(file, { highWaterMark: 1 << 20 });
  try {
    yield* /\.gz$/i.test(file) ? pipeline(stream, createGunzip({ chunkSize: 1 << 20 }), () => {}) : stream;
  } catch (error) {
    throw new InputError(`cannot be read: ${messageOf(error)}.`, "Fetch it again.", displayPath(file));
  }
}

async function eachLine(file: string, visit: (text: string, line: number) => void, hash?: Hash): Promise<void> {
  noteInputs(() => [file]);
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
  for await (const chunk of chunksOf(file)) {
    hash?.update(chunk);
    decoder ??= decoderFor(chunk);
    const text = rest + decode(chunk);
    const lines = text.split(text.includes("\r") ? /\r?\n|\r(?!$)/ : "\n");
    rest = lines.pop() ?? "";
    for (const whole of lines) visit(whole, ++line);
    if (rest.length > LIMITS.fileBytes)
      throw new InputError(
        `this line is over the limit of ${mebibytes(LIMITS.fileBytes)}.`,
        "Write one record per line.",
        `${displayPath(file)}:${line + 1}`,
      );
  }
  visit(rest + decode(), line + 1);
}

export interface Reading {
  /** With this, it goes on after a bad line. */
  skip?(bad: InputError): void;
  /** Is given the file's bytes. */
  hash?: Hash;
}

/** Reads a JSON Lines file as a stream, or a JSON file whole. In Inspect's log, a sample's number stands for its line. */
export async function eachRecord(file: string, visit: RecordVisitor, { skip, hash }: Reading = {}): Promise<void> {
  if (isInspectLog(file)) {
    let count = 0;
    for await (const sample of samplesIn(file, hash)) {
      const number = ++count;
      visit(sample, () => number);
    }
    return;
  }
  let isOneDocument: boolean | undefined;
  let list: { text: string; line: number } | undefined;
  const take = (written: string, line: number): void => {
    // Trimming also drops the byte-order marks that joining files leaves behind.
    const text = written.trim();
    if (text === "") return;
    if (list) {
      // A second line shows that each line is a list of its own.
      const first = list;
      [list, isOneDocument] = [undefined, false];
      take(first.text, first.line);
    }
    if (isOneDocument === undefined && text.startsWith("[") && tryParseJson(text)) list = { text, line };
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
      skip(bad);
      return;
    }
    visit(record, () => line);
  };
  await eachLine(file, take, hash);
  if (isOneDocument) {
    const text = readText(file);
    checkJson(file, text);
    forgetPositions(file);
    for (const [index, record] of asList(parseJson(text)).entries())
      visit(record, () => locate({ file, path: [index] }).line);
  }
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
