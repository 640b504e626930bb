import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { type AddressInfo, createServer as createTcpServer, type Socket } from "node:net";
import { messageOf } from "../../core/errors.js";
import { type Json, toJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { withoutVersion } from "../../wire/http.js";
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

export const sendRefusal = (response: ServerResponse, status: number, message: string): void =>
  sendJson(response, status, {
    type: "error",
    error: { type: "routecheck_error", code: status, message: `routecheck: ${message}` },
    // Where the AWS SDKs look.
    message: `routecheck: ${message}`,
  });

async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LIMITS.responseBytes) chunks.push(chunk);
  }
  return size <= LIMITS.responseBytes ? Buffer.concat(chunks) : undefined;
}

export type Handler = (incoming: Incoming) => Promise<void>;

/** One server on loopback for a whole run. Each trial, or each of the agent's servers, has its own unguessable address on it. */
export class Interceptor {
  #handlers = new Map<string, Handler>();
  #sockets = new Set<Socket>();
  #answer = (request: IncomingMessage, response: ServerResponse): void => {
    this.#serve(request, response).catch((error) =>
      response.headersSent ? response.destroy() : sendRefusal(response, 500, messageOf(error)),
    );
  };
  #http1 = createServer(this.#answer);
  // The AWS SDK for JavaScript speaks HTTP/2 at once, with no TLS to announce it. Both kinds of request look the same here.
  #http2 = createHttp2Server(this.#answer as never);
  #server = createTcpServer({ noDelay: true }, (socket) => {
    this.#sockets.add(socket);
    socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
    socket.once("data", (first: Buffer) => {
      const isHttp2 = first.toString("latin1", 0, 3) === "PRI";
      socket.pause().unshift(first);
      (isHttp2 ? this.#http2 : this.#http1).emit("connection", socket);
      if (!isHttp2) socket.resume();
    });
  });

  static async start(): Promise<Interceptor> {
    const interceptor = new Interceptor();
    // An agent's server may keep a connection for as long as it lives.
    interceptor.#http1.keepAliveTimeout = 0;
    const listen = (port: number): Promise<unknown> => once(interceptor.#server.listen(port, "127.0.0.1"), "listening");
    await listen(PORT).catch(() => listen(0));
    return interceptor;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, token = "", written = "", query = ""] = /^\/t\/(\w+)([^?]*)(.*)$/.exec(request.url ?? "") ?? [];
    const handler = this.#handlers.get(token);
    if (!handler)
      return sendRefusal(response, 403, "this address belongs to no trial that is under way. Use ROUTECHECK_URL.");
    const body = await readBody(request);
    if (!body)
      return sendRefusal(response, 413, `the request is over the limit of ${mebibytes(LIMITS.responseBytes)}.`);
    const fullPath = written.replace(/^\/*/, "/").replace(/(?<=.)\/$/, "");
    const named = Object.entries(request.headers).filter(([name]) => !name.startsWith(":"));
    const headers = Object.fromEntries(named.map(([name, value]) => [name, String(value)]));
    await handler({ request, response, headers, fullPath, path: withoutVersion(fullPath), query, body });
  }

  /** Gives `handler` an address until `close` is called. */
  open(handler: Handler): { url: string; close(): void } {
    const token = randomBytes(16).toString("hex");
    this.#handlers.set(token, handler);
    const url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/t/${token}`;
    return { url, close: () => void this.#handlers.delete(token) };
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}
