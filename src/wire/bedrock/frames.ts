// Amazon's binary event stream. It is loaded only when an agent asks Bedrock for a stream.
import { EventStreamCodec } from "@smithy/core/event-streams";
import { asObject, type JsonObject, toJson, tryParseJson } from "../../core/json.js";
import type { Stream } from "../vendor.js";

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);
const header = (value: string): { type: "string"; value: string } => ({ type: "string", value });
const SHORTEST_FRAME = 16;

export function writeFrames(events: readonly (readonly [type: string, body: JsonObject])[]): Stream {
  const frames = events.map(([type, body]) =>
    codec.encode({
      headers: {
        ":event-type": header(type),
        ":content-type": header("application/json"),
        ":message-type": header("event"),
      },
      body: Buffer.from(toJson(body)),
    }),
  );
  return { contentType: "application/vnd.amazon.eventstream", body: Buffer.concat(frames) };
}

/** The bodies of the whole frames. Each starts with its own length. */
export function readFrames(stream: Buffer): JsonObject[] {
  const bodies: JsonObject[] = [];
  for (let start = 0; start + SHORTEST_FRAME <= stream.length; ) {
    const end = start + stream.readUInt32BE(start);
    if (end > stream.length) break;
    bodies.push(asObject(tryParseJson(Buffer.from(codec.decode(stream.subarray(start, end)).body).toString())));
    start = end;
  }
  return bodies;
}
