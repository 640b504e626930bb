import { buffer } from "node:stream/consumers";
import { crc32, deflateRawSync } from "node:zlib";
import yauzl from "yauzl";

const DEFLATE = 8;

/** Each field is its size in bytes and its value. */
function record(signature, ...fields) {
  const numbers = fields.map(([size, value]) => {
    const bytes = Buffer.alloc(size);
    bytes.writeUIntLE(value, 0, size);
    return bytes;
  });
  return Buffer.concat([Buffer.from(signature), ...numbers]);
}

/** An archive of these texts or bytes, by their names. With another `method` they go in as they are. */
export function zipOf(files, method = DEFLATE) {
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path);
    const bytes = Buffer.from(content);
    const data = method === DEFLATE ? deflateRawSync(bytes) : bytes;
    const sizes = [
      [4, data.length],
      [4, bytes.length],
      [2, name.length],
      [2, 0],
    ];
    const entry = [[2, 20], [2, 0], [2, method], [4, 0], [4, crc32(bytes)], ...sizes];
    const listed = record("PK\x01\x02", [2, 20], ...entry, [6, 0], [4, 0], [4, body.length]);
    directory = Buffer.concat([directory, listed, name]);
    body = Buffer.concat([body, record("PK\x03\x04", ...entry), name, data]);
  }
  const { length } = Object.keys(files);
  const end = record("PK\x05\x06", [4, 0], [2, length], [2, length], [4, directory.length], [4, body.length], [2, 0]);
  return Buffer.concat([body, directory, end]);
}

/** The texts in an archive, by their names. */
export async function unzipped(archive) {
  const zip = await yauzl.fromBufferPromise(archive);
  const files = {};
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = String(await buffer(await zip.openReadStreamPromise(entry)));
  return files;
}
