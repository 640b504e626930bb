import { createParser } from "eventsource-parser";
import { asObject, type JsonObject, omit, toJson, tryParseJson } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import type { Api, Destination, HttpHeaders, HttpRequest, Stream, Unsent } from "./vendor.js";

/** The routes of an API that has one path, and names the model and the wish for a stream in the body. */
export const postedTo = (path: string, atInterceptor = path): Pick<Api, "toPost" | "serves" | "fromPost"> => ({
  toPost: (body) => ({ path, body }),
  serves: (asked) => asked === atInterceptor,
  fromPost: ({ body }) => ({ request: omit(body, ["stream", "stream_options"]), wantsStream: Boolean(body.stream) }),
});

export const bearerIn = (headers: HttpHeaders): string | undefined => headers.authorization?.replace(/^Bearer /i, "");

export const PLACEHOLDER_KEY = "routecheck-placeholder";

export const placeholdersFor = (variables: readonly string[], env: Env): Env =>
  Object.fromEntries(variables.map((name) => [name, env[name] || PLACEHOLDER_KEY]));

/** Clients add `/v1` once, twice or not at all. */
export const withoutVersion = (path: string): string => path.replace(/^(\/+v1(?=[/?]|$))*\/*/, "/");

/** The request at `url`, with the base URL's query. Headers of its own win over `authorization`. */
export function addressed(
  { method, headers, body }: Unsent,
  url: string,
  { query }: Destination,
  authorization: HttpHeaders,
): HttpRequest {
  const target = new URL(url);
  for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
  return { method, body, url: target.href, headers: { ...authorization, ...headers } };
}

export const eventStream = (body: string): Stream => ({ contentType: "text/event-stream", body });

export const namedEvents = (events: JsonObject[]): Stream =>
  eventStream(events.map((event) => `event: ${event.type}\ndata: ${toJson(event)}\n\n`).join(""));

/** The JSON objects in a stream of server-sent events. */
export function readEvents(body: Buffer): JsonObject[] {
  const events: JsonObject[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(asObject(tryParseJson(data))) });
  parser.feed(`${body}\n\n`);
  return events;
}

/** Events in the form that the SDKs gather into a whole answer. */
export const asLines = (events: readonly JsonObject[]): ReadableStream =>
  new Blob(events.map((event) => `${toJson(event)}\n`)).stream();
