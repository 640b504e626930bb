// Passes a request on to where it was meant to go, with the headers and the key that it came with.
import type { IncomingMessage } from "node:http";
import { pipeThrough } from "../../agents/intercept/forward.js";
import type { Incoming } from "../../agents/intercept/server.js";
import type { Env } from "../../core/secrets.js";
import { destinationOf } from "../../providers/endpoint.js";
import type { Provider } from "../../wire/index.js";
import { type HttpRequest, NO_KEY } from "../../wire/vendor.js";

// Without accept-encoding the answer comes as plain text, which can be saved.
const PER_HOP = /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|expect|te)$/;
const OF_A_SIGNATURE = /^(authorization|x-amz-(date|security-token|content-sha256))$/;
// A client may hang up on the last event, just before its stream ends.
const LINGER_MS = 500;

export interface Target {
  provider: Provider;
  /** Absent for the vendor's own service. */
  baseUrl?: string;
}

export async function onwardRequest(incoming: Incoming, { provider, baseUrl }: Target, env: Env): Promise<HttpRequest> {
  const { request, fullPath, query, body } = incoming;
  const { vendor, name } = provider;
  // A signature covers the host, so it has to be made again.
  const isSigned = incoming.headers.authorization?.startsWith("AWS4-") === true;
  const isOwn = (header: string): boolean => !PER_HOP.test(header) && !(isSigned && OF_A_SIGNATURE.test(header));
  const own = Object.fromEntries(Object.entries(incoming.headers).filter(([header]) => isOwn(header)));
  const { key, headers } = vendor.readKey(incoming.headers, new URLSearchParams(query));
  const to = destinationOf(vendor, { provider: name, baseUrl: baseUrl ?? vendor.hostedUrl }, { key, headers: {} }, env);
  if (isSigned && to.key === NO_KEY)
    throw new Error(`its signature has to be made again. Set ${vendor.keyVariables.join(" or ")}.`);
  const unsent = { method: request.method ?? "GET", path: fullPath + query, headers: { ...own, ...headers }, body };
  const onward = await vendor.address(unsent, to);
  return key || isSigned ? onward : { ...onward, headers: own };
}

/** Gives what came of the answer, which is not all if either side hung up. Throws if nothing came. */
export async function passOn(onward: HttpRequest, { response }: Incoming): Promise<{ status: number; body: Buffer }> {
  const hungUp = new AbortController();
  response.once("close", () => setTimeout(() => hungUp.abort(), LINGER_MS));
  const chunks: Buffer[] = [];
  let status = 0;
  const listen = (answer: IncomingMessage): void => {
    status = answer.statusCode ?? 0;
    answer.on("data", (chunk) => chunks.push(chunk));
  };
  await pipeThrough(onward, response, hungUp.signal, listen).catch((error) => {
    if (status === 0) throw error;
    response.destroy();
  });
  return { status, body: Buffer.concat(chunks) };
}
