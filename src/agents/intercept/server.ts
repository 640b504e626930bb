import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../../core/errors.js";
import { type Json, toJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import type { HttpHeaders } from "../../wire/vendor.js";

const PORT = 4790;

export interface Incoming {
  request: IncomingMessage;
  response: ServerResponse;
  headers: HttpHeaders;
  /** After the trial's token, without the query. */
  fullPath: string;
  /** The same without `/v1`, which clients add once, twice or not at all. */
  path: string;
  query: string;
  body: Buffer;
}

export function sendJson(response: ServerResponse, status: number, body: Json): void {
  // The SDKs would retry a 5xx, and routecheck has done its own retrying by then.
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" }).end(toJson(body));
}

export const refuse = (response: ServerResponse, status: number, message: string): void =>
  sendJson(response, status, { type: "error", error: { type: "routecheck_error", message: `routecheck: ${message}` } });

async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LIMITS.responseBytes) chunks.push(chunk);
  }
  return size <= LIMITS.responseBytes ? Buffer.concat(chunks) : undefined;
}

/** One server on loopback for a whole run. Each trial has its own unguessable address on it. */
export class Interceptor {
  #handlers = new Map<string, (incoming: Incoming) => Promise<void>>();
  #server: Server = createServer((request, response) => {
    this.#serve(request, response).catch((error) =>
      response.headersSent ? response.destroy() : refuse(response, 500, messageOf(error)),
    );
  });

  static async start(): Promise<Interceptor> {
    const interceptor = new Interceptor();
    const listen = (port: number): Promise<unknown> => once(interceptor.#server.listen(port, "127.0.0.1"), "listening");
    await listen(PORT).catch(() => listen(0));
    return interceptor;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, token = "", written = "", query = ""] = /^\/t\/(\w+)([^?]*)(.*)$/.exec(request.url ?? "") ?? [];
    const handler = this.#handlers.get(token);
    if (!handler)
      return refuse(response, 403, "this address belongs to no trial that is under way. Use ROUTECHECK_URL.");
    const body = await readBody(request);
    if (!body) return refuse(response, 413, `the request is over the limit of ${mebibytes(LIMITS.responseBytes)}.`);
    const fullPath = written.replace(/^\/*/, "/");
    const path = fullPath.replace(/^(\/+v1(?=\/|$))*\/*/, "/").replace(/(?<=.)\/$/, "");
    const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
    await handler({ request, response, headers, fullPath, path, query, body });
  }

  async withTrial<T>(handler: (incoming: Incoming) => Promise<void>, work: (url: string) => Promise<T>): Promise<T> {
    const token = randomBytes(16).toString("hex");
    this.#handlers.set(token, handler);
    try {
      return await work(`http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/t/${token}`);
    } finally {
      this.#handlers.delete(token);
    }
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
