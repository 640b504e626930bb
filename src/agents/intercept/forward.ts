import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { asObject, isObject, type JsonObject, toJson, tryParseJson } from "../../core/json.js";
import { NoGrade } from "../../core/trace.js";
import { destinationOf } from "../../providers/endpoint.js";
import { unreachable } from "../../providers/failure.js";
import type { Spent } from "../../providers/meter.js";
import type { Providers } from "../../providers/providers.js";
import type { Api, HttpRequest } from "../../wire/vendor.js";
import type { ModelRequest } from "./router.js";
import type { Incoming } from "./server.js";
import type { Upstream } from "./upstream.js";

async function spentOn(api: Api, body: Buffer): Promise<Spent> {
  const whole = tryParseJson(body.toString());
  return (isObject(whole) ? api.readTokens(whole) : await api.readStreamedTokens(body)) ?? "unknown";
}

/** Sends a request, streams the answer into `response`, and gives its status. */
function pipeThrough(
  { method, url, headers, body }: HttpRequest,
  response: Incoming["response"],
  signal: AbortSignal,
  onChunk: (chunk: Buffer) => void,
): Promise<number> {
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => reject(NoGrade.of(unreachable(error.message)));
    const send = url.startsWith("https:") ? httpsRequest : httpRequest;
    const onward = send(url, { method, headers, signal }, (answer) => {
      const status = answer.statusCode ?? 502;
      answer.on("data", onChunk).on("error", fail);
      answer.on("end", () => resolve(status));
      // These belong to one hop, and HTTP/2 forbids them.
      const { connection: _, "keep-alive": __, "transfer-encoding": ___, ...received } = answer.headers;
      answer.pipe(response.writeHead(status, received));
    });
    onward.on("error", fail).end(body);
  });
}

/** Passes a request on byte for byte, streams the answer back, and gives its status. `modelRequest` has it counted. */
export async function forward(
  incoming: Incoming,
  { provider: { vendor, api }, address, access }: Upstream,
  providers: Providers,
  modelRequest?: JsonObject,
): Promise<number> {
  const { env, meter, signal } = providers.options;
  const lacking = providers.lacksKey(address, access);
  if (lacking) throw NoGrade.of(lacking);
  const request = {
    method: incoming.request.method ?? "GET",
    path: incoming.fullPath + incoming.query,
    headers: { "content-type": incoming.headers["content-type"] ?? "application/json", ...access.headers },
    body: incoming.body,
  };
  const authorized = await vendor.address(request, destinationOf(vendor, address, access, env));
  if (!modelRequest) return pipeThrough(authorized, incoming.response, signal, () => {});

  const book = await meter.admit(String(modelRequest.model), () => request.body.length);
  let spent: Spent = "nothing";
  try {
    const chunks: Buffer[] = [];
    const status = await pipeThrough(authorized, incoming.response, signal, (chunk) => chunks.push(chunk));
    if (status < 300) spent = await spentOn(api, Buffer.concat(chunks));
    return status;
  } finally {
    book(spent);
  }
}

/** A request with no tools as it goes on, where the clock or an experiment has changed what the model is told. */
export function rewritten({ provider: { api }, body, incoming }: ModelRequest, request: JsonObject): Incoming {
  const changed = Object.keys({ ...body, ...request }).filter((key) => toJson(body[key]) !== toJson(request[key]));
  if (changed.length === 0) return incoming;
  const { stream, stream_options } = asObject(tryParseJson(incoming.body.toString()));
  const [old, name] = [body.model, request.model].map((model) => encodeURIComponent(String(model)));
  const fullPath = incoming.fullPath.replace(`/${old}`, () => `/${name}`);
  return { ...incoming, fullPath, body: Buffer.from(toJson({ ...api.toPost(request).body, stream, stream_options })) };
}
