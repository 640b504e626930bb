import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { NoGrade } from "../../core/trace.js";
import { destinationOf } from "../../providers/endpoint.js";
import { unreachable } from "../../providers/failure.js";
import type { Provider } from "../../wire/index.js";
import type { HttpRequest } from "../../wire/vendor.js";
import type { Incoming } from "./server.js";
import { type Setting, upstreamOf } from "./upstream.js";

export function pipeThrough(
  { method, url, headers, body }: HttpRequest,
  response: Incoming["response"],
  signal: AbortSignal,
  listen?: (answer: IncomingMessage) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => reject(NoGrade.of(unreachable(error.message)));
    const send = url.startsWith("https:") ? httpsRequest : httpRequest;
    const onward = send(url, { method, headers, signal }, (answer) => {
      listen?.(answer);
      answer.on("error", fail).on("end", resolve);
      // These belong to one hop, and HTTP/2 forbids them.
      const { connection: _, "keep-alive": __, "transfer-encoding": ___, ...received } = answer.headers;
      answer.pipe(response.writeHead(answer.statusCode ?? 502, received));
    });
    onward.on("error", fail).end(body);
  });
}

/** Passes on, byte for byte, a request whose answer can hold no call, and streams that answer back. */
export async function forward(incoming: Incoming, provider: Provider, setting: Setting): Promise<void> {
  const { vendor } = provider;
  const { providers } = setting;
  const { env, signal } = providers.options;
  const { address, access } = upstreamOf(provider, incoming, "other", setting);
  const lacking = providers.lacksKey(address, access);
  if (lacking) throw NoGrade.of(lacking);
  const request = {
    method: incoming.request.method ?? "GET",
    path: incoming.fullPath + incoming.query,
    headers: { "content-type": incoming.headers["content-type"] ?? "application/json", ...access.headers },
    body: incoming.body,
  };
  await pipeThrough(
    await vendor.address(request, destinationOf(vendor, address, access, env)),
    incoming.response,
    signal,
  );
}
