// A file as lines of text, gzipped or not. Each line is decoded by itself, so damage to one spares the others.
import type { Hash } from "node:crypto";
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import type { TextDecoder } from "node:util";
import { createGunzip } from "node:zlib";
import { InputError, messageOf } from "../../core/errors.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { noteInputs } from "../../system/files/inputs.js";
import { displayPath, isFile } from "../../system/files/names.js";
import { decoderFor, encodingError } from "../../system/files/text.js";

export interface Line {
  text: string;
  /** Counted from 1. */
  line: number;
}

/** Is told of what cannot be read. */
export type Skip = (bad: InputError) => void;

export interface LineOptions {
  /** With this, it goes on after what cannot be read. */
  skip?: Skip;
  /** Is given the file's bytes. */
  hash?: Hash;
}

export function refuse(bad: InputError): never {
  throw bad;
}

const GZIP = Buffer.of(0x1f, 0x8b);
const CHUNK = 1 << 20;
const SMALL_CHUNK = 1 << 16;
const NEWLINES: Record<string, Buffer> = { "utf-16le": Buffer.of(10, 0), "utf-16be": Buffer.of(0, 10) };

export function startsWith(file: string, mark: Buffer): boolean {
  // Looking into a pipe would use up its first bytes.
  if (!isFile(file)) return false;
  try {
    const descriptor = openSync(file, "r");
    const start = Buffer.alloc(mark.length);
    readSync(descriptor, start);
    closeSync(descriptor);
    return start.equals(mark);
  } catch {
    // Whoever reads the file says why that fails.
    return false;
  }
}

function bytesOf(file: string): AsyncIterable<Buffer> | Buffer[] {
  // For a small file, setting up a stream takes many times as long as reading it.
  const stat = statSync(file);
  const whole = stat.isFile() && stat.size > 0 && stat.size < CHUNK ? readFileSync(file) : undefined;
  if (whole && !GZIP.equals(whole.subarray(0, GZIP.length))) return [whole];
  const chunkSize = whole ? SMALL_CHUNK : CHUNK;
  const stream = whole ? Readable.from([whole]) : createReadStream(file, { highWaterMark: CHUNK });
  return whole || startsWith(file, GZIP) ? pipeline(stream, createGunzip({ chunkSize }), () => {}) : stream;
}

async function* chunksOf(file: string, { skip = refuse, hash }: LineOptions): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of bytesOf(file)) {
      hash?.update(chunk);
      yield chunk;
    }
  } catch (error) {
    const reason = messageOf(error).replace(/, \w+ '.*/s, "");
    skip(new InputError(`cannot be read to its end: ${reason}.`, "Fetch it again.", displayPath(file)));
  }
}

/** In UTF-16 the same bytes can also be the halves of two letters. */
function endOfLine(bytes: Buffer, newline: Buffer): number {
  let end = bytes.indexOf(newline);
  while (end > 0 && end % newline.length > 0) end = bytes.indexOf(newline, end + 1);
  return end;
}

function decoded(bytes: Buffer, decoder: TextDecoder | undefined): string | undefined {
  try {
    const text = decoder?.decode(bytes);
    return text?.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

const lengthError = (file: string, line: number): InputError =>
  new InputError(
    `this line is over the limit of ${mebibytes(LIMITS.fileBytes)}.`,
    "Write one record per line.",
    `${displayPath(file)}:${line}`,
  );

/** Stops early if `visit` gives true. */
export async function eachLine(file: string, visit: (line: Line) => unknown, reading: LineOptions = {}): Promise<void> {
  noteInputs(() => [file]);
  const { skip = refuse } = reading;
  let decoder: TextDecoder | undefined;
  let rest: Buffer = Buffer.alloc(0);
  let isTooLong = false;
  let line = 0;

  function textOf(bytes: Buffer): string {
    const text = isTooLong ? undefined : decoded(bytes, decoder);
    if (text === undefined) skip((isTooLong ? lengthError : encodingError)(file, line + 1));
    isTooLong = false;
    return text ?? "";
  }
  const take = (bytes: Buffer): boolean =>
    textOf(bytes)
      .replace(/\r$/, "")
      .split("\r")
      .some((text) => visit({ text, line: ++line }) === true);

  for await (const chunk of chunksOf(file, reading)) {
    decoder ??= decoderFor(chunk);
    const newline = NEWLINES[decoder.encoding] ?? Buffer.of(10);
    rest = Buffer.concat([rest, chunk]);
    for (let end = endOfLine(rest, newline); end >= 0; end = endOfLine(rest, newline)) {
      if (take(rest.subarray(0, end))) return;
      rest = rest.subarray(end + newline.length);
    }
    if (rest.length > LIMITS.fileBytes) [isTooLong, rest] = [true, Buffer.alloc(0)];
  }
  if (decoder) take(rest);
}
