// Amazon's binary event stream. It is loaded only when an agent asks Bedrock for a stream.
import { EventStreamCodec } from "@smithy/core/event-streams";
import { asObject, type JsonObject, toJson, tryParseJson } from "../../core/json.js";
import type { Stream } from "../vendor.js";

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);
const header = (value: string): { type: "string"; value: string } => ({ type: "string", value });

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

/** The bodies of the frames that came whole. Each starts with its length. */
export function readFrames(bytes: Buffer): JsonObject[] {
  const bodies: JsonObject[] = [];
  let rest = bytes;
  while (rest.length >= 4 && rest.readUInt32BE() <= rest.length) {
    const { body } = codec.decode(rest.subarray(0, rest.readUInt32BE()));
    bodies.push(asObject(tryParseJson(Buffer.from(body).toString())));
    rest = rest.subarray(rest.readUInt32BE());
  }
  return bodies;
}
