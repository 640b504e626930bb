import { createParser } from "eventsource-parser";
import { asObject, type Json, type JsonObject, omit, toJson, tryParseJson } from "../core/json.js";
import type { Api, HttpHeaders } from "./vendor.js";

/** The routes of an API that has one path, and names the model and the wish for a stream in the body. */
export const postedTo = (path: string, atInterceptor = path): Pick<Api, "toPost" | "serves" | "fromPost"> => ({
  toPost: (body) => ({ path, body }),
  serves: (asked) => asked === atInterceptor,
  fromPost: ({ body }) => ({ request: omit(body, ["stream", "stream_options"]), wantsStream: Boolean(body.stream) }),
});

export const bearerIn = (headers: HttpHeaders): string | undefined => headers.authorization?.replace(/^Bearer /i, "");

export const eventStream = (body: string): ReturnType<Api["stream"]> => ({ contentType: "text/event-stream", body });

export const namedEvents = (events: JsonObject[]): ReturnType<Api["stream"]> =>
  eventStream(events.map((event) => `event: ${event.type}\ndata: ${toJson(event)}\n\n`).join(""));

/** The JSON objects in a stream of server-sent events. */
export function readEvents(body: Buffer): JsonObject[] {
  const events: JsonObject[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(asObject(tryParseJson(data))) });
  parser.feed(`${body}\n\n`);
  return events;
}

/** A stream may tell its usage in parts, of which the later ones count. */
export const mergedUsage = (parts: readonly (Json | undefined)[]): JsonObject => ({
  usage: Object.assign({}, ...parts.map((part) => asObject(part).usage)),
});
