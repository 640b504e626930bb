// Preloaded into an agent's Node processes, so that no model is offered its tools past the interceptor.
import { writeSync } from "node:fs";
import { Socket } from "node:net";

const interceptor = process.env.ROUTECHECK_URL ?? process.env.ROUTECHECK_CAPTURE_URL ?? "";
const { ROUTECHECK_HOSTS: hosts = "", ROUTECHECK_ROUTES: routes } = process.env;
const models = process.env.ROUTECHECK_MODELS?.split(" ") ?? [];
const isVendors = new RegExp(hosts);
const isModelRoute = new RegExp(`${routes}/?(\\?|$)`);

function redirected(url: string): string | undefined {
  const address = models.find((known) => url.startsWith(`${known}/`));
  if (isVendors.test(url)) return interceptor + url.slice(new URL(url).origin.length);
  return address && isModelRoute.test(url) ? interceptor + url.slice(address.length) : undefined;
}

/** Sends `fetch` to the interceptor where a client has its model's address from anywhere but the environment. */
function redirectFetch(original: typeof fetch): void {
  globalThis.fetch = function fetch(input, init) {
    const url = input instanceof Request ? input.url : String(input);
    const target = url.startsWith(interceptor) ? undefined : redirected(url);
    if (!target) return original(input, init);
    return original(input instanceof Request ? new Request(target, input) : target, init);
  };
}

/** Any other client ends here, whatever it is built on. The process is ended before the request's tools are sent. */
function guardSockets(): void {
  const askingModel = new WeakMap<Socket, string | undefined>();
  Socket.prototype.write = new Proxy(Socket.prototype.write, {
    apply(write, socket: Socket, args) {
      const [chunk] = args;
      const textOf = (length?: number): string =>
        typeof chunk === "string" ? chunk.slice(0, length) : Buffer.from(chunk?.subarray?.(0, length) ?? "").toString();
      const [, method, path = ""] = /^([A-Z]+) (\S+) HTTP\/1/.exec(textOf(2048)) ?? [];
      if (method) {
        const isPast = method === "POST" && isModelRoute.test(path) && !path.includes(new URL(interceptor).pathname);
        askingModel.set(socket, isPast ? (/^host: *(\S+)/im.exec(textOf())?.[1] ?? "a model") : undefined);
      }
      const host = askingModel.get(socket);
      if (host && /"(tools|toolConfig|functions)"\s*:\s*[[{]\s*[{"]/.test(textOf())) {
        writeSync(
          2,
          `\nError: routecheck ended the agent, which was sending its tools to ${host} and not to the interceptor. Give that address as agent.baseUrl, and have the agent read it from the environment.\n`,
        );
        process.exit(1);
      }
      return Reflect.apply(write, socket, args);
    },
  });
}

if (interceptor && globalThis.fetch) redirectFetch(globalThis.fetch);
if (interceptor && process.env.ROUTECHECK_LOOP === "harness") guardSockets();
