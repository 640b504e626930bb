import { request as httpRequest, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import { isObject, type JsonObject, tryParseJson } from "../../core/json.js";
import { NoGrade } from "../../core/trace.js";
import { baseUrlOf, keyOf } from "../../providers/endpoint.js";
import { unreachable } from "../../providers/failure.js";
import type { Spent } from "../../providers/meter.js";
import type { Providers } from "../../providers/providers.js";
import type { Api, HttpRequest } from "../../wire/vendor.js";
import type { Incoming } from "./server.js";
import type { Upstream } from "./upstream.js";

function spentOn(api: Api, body: Buffer): Spent {
  const whole = tryParseJson(body.toString());
  return (isObject(whole) ? api.readTokens(whole) : api.readStreamedTokens(body)) ?? "unknown";
}

/** Sends a request, streams the answer into `response`, and gives its status. */
function pipeThrough(
  { method, url, headers, body }: HttpRequest,
  response: ServerResponse,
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
      answer.pipe(response.writeHead(status, answer.headers));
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
  const request: HttpRequest = {
    method: incoming.request.method ?? "GET",
    url: vendor.forwardUrl(baseUrlOf(vendor, address, env), incoming.path) + incoming.query,
    headers: { "content-type": incoming.headers["content-type"] ?? "application/json", ...access.headers },
    body: incoming.body,
  };
  const authorization = await vendor.authorize(request, keyOf(address, access, env) ?? "none");
  const authorized = { ...request, headers: { ...authorization, ...request.headers } };
  if (!modelRequest) return pipeThrough(authorized, incoming.response, signal, () => {});

  const book = await meter.admit(String(modelRequest.model), () => request.body.length);
  let spent: Spent = "nothing";
  try {
    const chunks: Buffer[] = [];
    const status = await pipeThrough(authorized, incoming.response, signal, (chunk) => chunks.push(chunk));
    if (status < 300) spent = spentOn(api, Buffer.concat(chunks));
    return status;
  } finally {
    book(spent);
  }
}
