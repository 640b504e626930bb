// Reads a zip file one entry at a time. fflate's own reader wants it all in memory, and knows no Zstandard.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import zlib from "node:zlib";
import { LIMITS } from "../../core/limits.js";

const END_MARK = Buffer.from("PK\x05\x06", "latin1");
const LONGEST_END = 22 + 0xffff;
const [STORED, DEFLATE, ZSTANDARD] = [0, 8, 93];

type Inflate = (packed: Buffer, options: { maxOutputLength: number }) => Buffer;
type ReadAt = (position: number, length: number) => Buffer;

interface Entry {
  method: number;
  packedSize: number;
  position: number;
}

/** Node has Zstandard from 22.15 on. */
export class NoZstandard extends Error {}

/** Of two entries with one name, the later replaces the earlier. */
function entriesOf(readAt: ReadAt, size: number): Map<string, Entry> {
  const tail = readAt(Math.max(0, size - LONGEST_END), Math.min(size, LONGEST_END));
  const end = tail.lastIndexOf(END_MARK);
  if (end < 0) throw new Error("it is not a whole zip file");
  const [length, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (start + length > size || size >= 2 ** 31) throw new Error("it is damaged, or over 2 GiB");
  const directory = readAt(start, length);
  const entries = new Map<string, Entry>();
  for (let at = 0; at < directory.length; ) {
    const nameEnd = at + 46 + directory.readUInt16LE(at + 28);
    entries.set(directory.toString("utf8", at + 46, nameEnd), {
      method: directory.readUInt16LE(at + 10),
      packedSize: directory.readUInt32LE(at + 20),
      position: directory.readUInt32LE(at + 42),
    });
    at = nameEnd + directory.readUInt16LE(at + 30) + directory.readUInt16LE(at + 32);
  }
  return entries;
}

function unpack(readAt: ReadAt, { method, packedSize, position }: Entry): Buffer {
  if (packedSize > LIMITS.fileBytes) throw new Error("one of its entries is too large");
  const header = readAt(position, 30);
  const packed = readAt(position + 30 + header.readUInt16LE(26) + header.readUInt16LE(28), packedSize);
  if (method === STORED) return packed;
  if (method !== DEFLATE && method !== ZSTANDARD) throw new Error(`it uses the unknown compression ${method}`);
  const inflate =
    method === DEFLATE ? zlib.inflateRawSync : (zlib as { zstdDecompressSync?: Inflate }).zstdDecompressSync;
  if (!inflate) throw new NoZstandard();
  return inflate(packed, { maxOutputLength: LIMITS.fileBytes });
}

export function* unzipped(file: string, wanted: RegExp): Generator<Buffer> {
  const handle = openSync(file, "r");
  const readAt: ReadAt = (position, length) => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(handle, bytes, 0, length, position));
  };
  try {
    for (const [name, entry] of entriesOf(readAt, fstatSync(handle).size))
      if (wanted.test(name)) yield unpack(readAt, entry);
  } finally {
    closeSync(handle);
  }
}
