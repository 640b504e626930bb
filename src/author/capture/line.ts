// One model call as a line of a log.
import type { Incoming } from "../../agents/intercept/server.js";
import { asText, isObject, type JsonObject, tryParseJson } from "../../core/json.js";
import type { Provider } from "../../wire/index.js";

const CREDENTIAL = /(api_?key|access_key(_id)?|secret|token|headers|credentials|authorization)$/i;
// A hosted tool or an MCP server is given its own credentials in the body.
const LISTS_OF_SERVERS = ["tools", "mcp_servers"];

function withoutCredentials(body: JsonObject): JsonObject {
  const bare = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).filter(([key]) => !CREDENTIAL.test(key)));
  const kept = bare(body);
  for (const key of LISTS_OF_SERVERS) {
    const list = kept[key];
    if (Array.isArray(list)) kept[key] = list.map((entry) => (isObject(entry) ? bare(entry) : entry));
  }
  return kept;
}

/** Undefined for a request to a model that has no tools. Throws for a call that cannot be read. */
export async function lineOf(
  { name, api }: Provider,
  incoming: Incoming,
  answer: Buffer,
): Promise<JsonObject | undefined> {
  const body = tryParseJson(incoming.body.toString());
  if (!isObject(body)) throw new Error("its request is compressed, or is not JSON");
  const read = api.fromPost({ path: incoming.fullPath + incoming.query, body });
  if (!read) return undefined;
  // Some servers answer whole, whatever was asked.
  const whole = tryParseJson(answer.toString());
  const response = isObject(whole) ? whole : await api.gather(answer);
  if (!response || !api.readTurn(response)) throw new Error("its answer was cut off, or holds no turn");
  // These two stand in the path, for some APIs.
  const { model, route } = read.request;
  return {
    provider: name,
    request: withoutCredentials({ model: asText(model), route, ...body }),
    response: withoutCredentials(response),
  };
}
